cmake_minimum_required(VERSION 3.25)
project(fixwright VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(CMakeDependentOption)
option(FIXWRIGHT_WARNINGS_AS_ERRORS "Stop at any compiler warning" OFF)
option(FIXWRIGHT_USE_JEMALLOC "Link the program with jemalloc" ${LINUX})
cmake_dependent_option(FIXWRIGHT_PORTABLE "Use the twins of the calls that only Linux has" OFF LINUX ON)
set(FIXWRIGHT_SIMDJSON_SOURCE "" CACHE PATH "simdjson's singleheader folder. With it, all libraries are linked in")
option(FIXWRIGHT_BUILD_TESTS "Build the tests" ON)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(core)
add_subdirectory(protocol)
add_subdirectory(server)
include(cmake/Install.cmake)

if(FIXWRIGHT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
