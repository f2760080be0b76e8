# Links every library but the C library into the program, from Debian 12's static archives.

# Debian has no archive of these two. toml++ is used as headers alone.
add_library(fixwright_linked_in STATIC "${FIXWRIGHT_SIMDJSON_SOURCE}/simdjson.cpp" cmake/fmt_instances.cc)
target_include_directories(fixwright_linked_in SYSTEM PUBLIC "${FIXWRIGHT_SIMDJSON_SOURCE}")
target_link_libraries(fixwright_dependencies INTERFACE fixwright_linked_in)

foreach(name cmark re2 yaml-cpp pugixml deflate xxhash git2
    mbedtls mbedx509 mbedcrypto http_parser ssh2 crypto pcre2-8 z)
  find_library(archive_${name} lib${name}.a REQUIRED)
  target_link_libraries(fixwright_dependencies INTERFACE ${archive_${name}})
endforeach()

# We use libgit2 for objects and diffs only, yet its start-up refers to its network code, and that to Kerberos, of
# which there is no archive. This is the stand-in that libgit2 itself uses when built without it.
target_link_options(fixwright_dependencies INTERFACE -static-libstdc++ -static-libgcc
  LINKER:--defsym=git_http_auth_negotiate=git_http_auth_dummy LINKER:--gc-sections)
