find_package(Catch2 REQUIRED)
include(Catch)

fixwright_sources(sources)
list(FILTER sources EXCLUDE REGEX "/fuzz/")
add_executable(fixwright_tests ${sources})
fixwright_configure(fixwright_tests "${CMAKE_CURRENT_SOURCE_DIR}/support/catch.hpp")
target_link_libraries(fixwright_tests PRIVATE fixwright_core fixwright_protocol Catch2::Catch2)
# The tests spend their time in other processes, so optimising them would only slow the build.
target_compile_options(fixwright_tests PRIVATE -O0)
target_compile_definitions(fixwright_tests PRIVATE
  FIXWRIGHT_BINARY="$<TARGET_FILE:fixwright>" FIXWRIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
add_dependencies(fixwright_tests fixwright)
catch_discover_tests(fixwright_tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED for want of")
