fixwright_sources(sources)
add_library(fixwright_protocol STATIC ${sources})
fixwright_configure(fixwright_protocol)
