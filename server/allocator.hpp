#pragma once

namespace fixwright {

/// Gives the memory that is not in use back to the system. The allocator otherwise keeps it for the next large step.
void release_unused_memory();

}  // namespace fixwright
