// New pages are the largest cost of a large run, so what one step frees, even a whole report, must serve the next.
// Huge pages are not asked for: a virtual machine that hands its free memory back is very slow to supply them.
#include "server/allocator.hpp"

#ifdef FIXWRIGHT_USE_JEMALLOC

#include <jemalloc/jemalloc.h>

#include <cstdint>

const char* malloc_conf = "narenas:1,oversize_threshold:0,lg_extent_max_active_fit:20";

namespace {

/// jemalloc 5.3 sets up its first arena before it applies `oversize_threshold`, and so gives large blocks back at once.
[[gnu::constructor]] void keep_large_blocks() {
  std::size_t never = SIZE_MAX;
  mallctl("arena.0.oversize_threshold", nullptr, nullptr, &never, sizeof never);
}

}  // namespace

void fixwright::release_unused_memory() {
  mallctl("arena.0.purge", nullptr, nullptr, nullptr, 0);
}

#else

/// The system's allocator unmaps a large block as soon as it is freed.
void fixwright::release_unused_memory() {}

#endif
