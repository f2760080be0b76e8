# scripts/fuzz builds the fuzz targets as a separate project, because they need clang and only the parsers' sources.
cmake_minimum_required(VERSION 3.25)
project(fixwright_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../..")
include("${root}/cmake/Dependencies.cmake")

add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
  "-fsanitize-ignorelist=${root}/cmake/sanitizer-ignorelist.txt")
# clang 19 warns inside the stable_sort of g++ 12.
add_compile_options(-Wno-deprecated-declarations)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,address,undefined)

file(GLOB_RECURSE parser_sources CONFIGURE_DEPENDS "${root}/core/base/*.cpp" "${root}/core/data/*.cpp"
  "${root}/core/model/*.cpp" "${root}/core/reports/*.cpp" "${root}/core/text/*.cpp")
# This glob is not recursive, because only one of the implementations in core/system/platform may be linked.
file(GLOB system_sources CONFIGURE_DEPENDS "${root}/core/system/*.cpp")
add_library(parsers STATIC ${parser_sources} ${system_sources} "${root}/core/system/platform/linux.cpp"
  "${root}/core/config/policy.cpp" "${root}/core/config/setting.cpp"
  "${root}/core/locate/edit_binding.cpp" "${root}/protocol/framing.cpp")
target_include_directories(parsers PUBLIC "${root}")
target_link_libraries(parsers PUBLIC fixwright_dependencies)
target_precompile_headers(parsers PRIVATE <algorithm> <functional> <map> <memory> <unordered_map> <fmt/core.h>)

foreach(target framing report unified_diff written_text)
  add_executable(${target} ${target}.cpp entry.cpp)
  target_link_libraries(${target} PRIVATE parsers)
endforeach()
