fixwright_sources(sources)
add_library(fixwright_core STATIC ${sources})
fixwright_configure(fixwright_core)
