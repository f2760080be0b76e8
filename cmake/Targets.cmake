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
