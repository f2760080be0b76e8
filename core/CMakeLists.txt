fixwright_sources(sources)
add_library(fixwright_core STATIC ${sources})
fixwright_configure(fixwright_core)
fixwright_group_by_folder(fixwright_core)
