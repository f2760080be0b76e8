find_package(Catch2 REQUIRED)
include(Catch)

# Tests share too many private names.
set(CMAKE_UNITY_BUILD OFF)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*.cpp")
set(support_sources ${sources})
set(unit_sources ${sources})
set(server_sources ${sources})
# These tests run a server or the engine on several threads.
set(server_pattern "^(server/(lsp/|mcp/|front_ends_test)|core/app/engine_test)")
list(FILTER support_sources INCLUDE REGEX "^support/")
list(FILTER unit_sources INCLUDE REGEX "^unit/")
list(FILTER server_sources INCLUDE REGEX "${server_pattern}")
list(FILTER sources EXCLUDE REGEX "^(unit|fuzz|support)/|${server_pattern}")

add_library(fixwright_test_support OBJECT ${support_sources})
fixwright_configure(fixwright_test_support "${CMAKE_CURRENT_SOURCE_DIR}/support/catch.hpp")
target_link_libraries(fixwright_test_support PUBLIC fixwright_core Catch2::Catch2)
# The tests spend their time in other processes and in core, so optimising them would only slow the build.
target_compile_options(fixwright_test_support PUBLIC -O0)
# TARGET_FILE would make the unit tests wait for the program, which they do not run.
target_compile_definitions(fixwright_test_support PUBLIC
  FIXWRIGHT_BINARY="$<TARGET_FILE_DIR:fixwright>/$<TARGET_FILE_NAME:fixwright>"
  FIXWRIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

function(fixwright_add_tests target label)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE fixwright_test_support)
  target_compile_options(${target} PRIVATE $<TARGET_PROPERTY:fixwright_test_support,COMPILE_OPTIONS>)
  target_precompile_headers(${target} REUSE_FROM fixwright_test_support)
  catch_discover_tests(${target} TEST_PREFIX "${test_prefix}" PROPERTIES LABELS ${label} SKIP_REGULAR_EXPRESSION "SKIPPED for want of")
endfunction()

fixwright_add_tests(fixwright_unit_tests unit ${unit_sources})

fixwright_add_tests(fixwright_server_tests server ${server_sources})
target_link_libraries(fixwright_server_tests PRIVATE fixwright_protocol)
add_dependencies(fixwright_server_tests fixwright)

fixwright_add_tests(fixwright_tests program ${sources})
target_link_libraries(fixwright_tests PRIVATE fixwright_protocol)
add_dependencies(fixwright_tests fixwright)

# The linker takes the portable functions from this target, and so leaves core's own in their archive.
if(NOT FIXWRIGHT_PORTABLE)
  set(test_prefix "portable: ")
  fixwright_add_tests(fixwright_portable_tests program core/exec/descendants_test.cpp
    "${PROJECT_SOURCE_DIR}/core/system/platform/portable.cpp")
  add_dependencies(fixwright_portable_tests fixwright)
endif()
