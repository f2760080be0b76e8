# A project of its own, built by scripts/fuzz: it needs clang, and only the parsers.
cmake_minimum_required(VERSION 3.25)
project(fixwright_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
cmake_path(SET top NORMALIZE "${PROJECT_SOURCE_DIR}/../..")
include("${top}/cmake/Dependencies.cmake")

add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
  "-fsanitize-ignorelist=${top}/cmake/sanitizer-ignorelist.txt")
# clang 19 warns inside the stable_sort of g++ 12.
add_compile_options(-Wno-deprecated-declarations)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,address,undefined)

file(GLOB parsers CONFIGURE_DEPENDS
  "${top}/core/base/*.cpp" "${top}/core/data/*.cpp" "${top}/core/reports/*.cpp" "${top}/core/text/*.cpp")
add_library(parsers STATIC ${parsers} "${top}/core/system/platform/linux.cpp"
  "${top}/core/config/policy.cpp" "${top}/core/config/setting.cpp"
  "${top}/core/locate/edit_binding.cpp" "${top}/core/model/vocabulary.cpp" "${top}/protocol/framing.cpp")
target_include_directories(parsers PUBLIC "${top}")
target_link_libraries(parsers PUBLIC fixwright_dependencies)
target_precompile_headers(parsers PRIVATE <algorithm> <functional> <map> <memory> <unordered_map> <fmt/core.h>)

foreach(target framing report unified_diff written_text)
  add_executable(${target} ${target}.cpp entry.cpp)
  target_link_libraries(${target} PRIVATE parsers)
endforeach()
