# Links the libraries into the program, from Debian 12's static archives. Loading them takes longer than a git command,
# and the program starts anew as the supervisor of each check and commit.

# Debian has no archive of fmt or simdjson. toml++ is used as headers alone.
add_library(fixwright_linked_in STATIC cmake/fmt_instances.cc)
target_link_libraries(fixwright_dependencies INTERFACE fixwright_linked_in)
if(FIXWRIGHT_SIMDJSON_SOURCE)
  target_sources(fixwright_linked_in PRIVATE "${FIXWRIGHT_SIMDJSON_SOURCE}/simdjson.cpp")
  target_include_directories(fixwright_linked_in SYSTEM PUBLIC "${FIXWRIGHT_SIMDJSON_SOURCE}")
  # With the C library too, so that the packages run on any Linux. The linker warns of libgit2's unused network code.
  target_link_options(fixwright_dependencies INTERFACE -static-pie)
else()
  find_package(simdjson REQUIRED)
  target_link_libraries(fixwright_dependencies INTERFACE simdjson::simdjson)
endif()

foreach(name cmark re2 yaml-cpp pugixml deflate xxhash git2
    mbedtls mbedx509 mbedcrypto http_parser ssh2 crypto pcre2-8 z)
  find_library(archive_${name} lib${name}.a REQUIRED)
  target_link_libraries(fixwright_dependencies INTERFACE ${archive_${name}})
endforeach()

# We use libgit2 for objects and diffs only, yet its start-up refers to Kerberos, of which there is no archive, and
# reads all the system's certificates. These are the stand-ins that libgit2 itself uses for what it is built without.
target_link_options(fixwright_dependencies INTERFACE LINKER:--gc-sections
  LINKER:--defsym=git_http_auth_negotiate=git_http_auth_dummy
  LINKER:--defsym=git_mbedtls_stream_global_init=git_openssl_stream_global_init)
