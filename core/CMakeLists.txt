fixwright_sources(sources)
if(FIXWRIGHT_PORTABLE)
  list(FILTER sources EXCLUDE REGEX "/system/platform/linux.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "/system/platform/portable.cpp$")
endif()

# The code of these directories runs once for each request or command, and not for each finding or byte.
set(cold_pattern
  "/core/(app|exec|forge|gate|handoff|load|own_changes|pull_requests|setup|sources|verify)/")
set(cold_sources ${sources})
list(FILTER cold_sources INCLUDE REGEX "${cold_pattern}")
list(FILTER sources EXCLUDE REGEX "${cold_pattern}")

add_library(fixwright_core_cold OBJECT ${cold_sources})
fixwright_configure(fixwright_core_cold)
fixwright_group_by_directory(fixwright_core_cold)
fixwright_mark_cold(fixwright_core_cold)

add_library(fixwright_core STATIC ${sources} $<TARGET_OBJECTS:fixwright_core_cold>)
fixwright_configure(fixwright_core)
fixwright_group_by_directory(fixwright_core)
