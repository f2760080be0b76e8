find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(rapidjson REQUIRED IMPORTED_TARGET RapidJSON)

add_library(fixwright_dependencies INTERFACE)
target_link_libraries(fixwright_dependencies INTERFACE
  Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::rapidjson Threads::Threads)

if(FIXWRIGHT_LINK_IN)
  include(cmake/LinkedIn.cmake)
  return()
endif()

find_package(fmt REQUIRED)
# Later releases took fmt::format out of the light header, which keeps our build and lint times down on Debian 12.
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  target_compile_definitions(fixwright_dependencies INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()

find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(simdjson REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(git2 REQUIRED IMPORTED_TARGET libgit2)
pkg_check_modules(pugixml REQUIRED IMPORTED_TARGET pugixml)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)
target_link_libraries(fixwright_dependencies INTERFACE fmt::fmt OpenSSL::Crypto simdjson::simdjson
  tomlplusplus::tomlplusplus PkgConfig::deflate PkgConfig::git2 PkgConfig::pugixml PkgConfig::xxhash PkgConfig::yaml)

# Not as imported targets, which would add RE2's compiler flags to every file.
pkg_check_modules(text_parsers REQUIRED libcmark re2)
target_include_directories(fixwright_dependencies SYSTEM INTERFACE ${text_parsers_INCLUDE_DIRS})
target_link_libraries(fixwright_dependencies INTERFACE ${text_parsers_LINK_LIBRARIES})
