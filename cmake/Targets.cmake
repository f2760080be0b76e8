# Gives a target of ours its include path, libraries, warnings and precompiled headers.
function(fixwright_configure target)
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PUBLIC fixwright_dependencies)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wnon-virtual-dtor -Wno-missing-field-initializers)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # g++ 12 raises these inside the standard library, on correct code.
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-maybe-uninitialized -Wno-stringop-overflow
      -Wno-array-bounds -Wno-stringop-overread)
  endif()
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    # It raises this inside the stable_sort of g++ 12.
    target_compile_options(${target} PRIVATE -Wno-deprecated-declarations)
  endif()
  if(FIXWRIGHT_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
  target_precompile_headers(${target} PRIVATE
    <algorithm> <functional> <map> <memory> <optional> <set> <stop_token> <string> <unordered_map> <unordered_set>
    <variant> <vector> <fmt/core.h> ${ARGN})
endfunction()

# Every .cpp file below the current folder.
function(fixwright_sources variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cpp")
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# With CMAKE_UNITY_BUILD, compiles the files of each folder as one, which more than halves a whole build.
function(fixwright_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    # Each reader of a format has its own `read` and `recognises`.
    if(NOT folder MATCHES "/core/reports")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
