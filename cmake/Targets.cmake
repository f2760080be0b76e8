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
    <algorithm> <array> <deque> <functional> <future> <list> <map> <memory> <mutex> <optional> <set> <span>
    <stop_token> <string> <unordered_map> <unordered_set> <variant> <vector> <fmt/core.h>
    <boost/container/deque.hpp> <boost/container/small_vector.hpp>
    <boost/unordered/unordered_flat_map.hpp> ${ARGN})
endfunction()

# Every .cpp file below the current directory.
function(fixwright_sources variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cpp")
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# With CMAKE_UNITY_BUILD, compiles each directory such as core/run, with its subdirectories, as one unit. Its files then
# share their template instances, which more than halves a whole build.
function(fixwright_group_by_directory target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(source MATCHES "^\\$<")
      continue()
    endif()
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(RELATIVE_PATH directory BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    # The platform's functions stay in an object file of their own, so that a test can link others in their place.
    string(REGEX MATCH "^[^/]+(/[^/]+)?(/platform)?" directory "${directory}")
    string(MAKE_C_IDENTIFIER "${directory}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Optimises a target only lightly. For code in which no user waits, that saves much of the time to compile it.
# A lower level would not inline, and the linker could pick those slow copies of templates for the other targets too.
function(fixwright_mark_cold target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()
