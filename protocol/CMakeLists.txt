fixwright_sources(sources)
add_library(fixwright_protocol STATIC ${sources})
fixwright_configure(fixwright_protocol)
set_target_properties(fixwright_protocol PROPERTIES UNITY_BUILD OFF)
