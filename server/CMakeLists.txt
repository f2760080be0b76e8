fixwright_sources(sources)
add_executable(fixwright ${sources})
fixwright_configure(fixwright)
target_link_libraries(fixwright PRIVATE fixwright_core fixwright_protocol)
set_source_files_properties(cli/arguments.cpp lsp/server.cpp PROPERTIES
  COMPILE_DEFINITIONS FIXWRIGHT_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)
