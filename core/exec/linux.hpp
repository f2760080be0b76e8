#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "core/base/files.hpp"

// All that running children needs beyond POSIX.
namespace fixwright {

/// The number that a child knows `Launch::extra` by.
inline constexpr int extra_descriptor = 3;

struct Launch {
  std::string program;  ///< Looked for on our own PATH.
  Strings arguments;
  Strings variables;
  std::string folder;
  /// The child's standard input, output and error. It gets no other descriptor but `extra`.
  int in = 0;
  int out = 1;
  int err = 2;
  int extra = -1;
  bool own_session = true;
};

/// The child's id, or a negated `errno`.
pid_t launch(Launch what);

/// To be read from its start. It never blocks us, whether or not a child reads it.
Descriptor file_in_memory(std::string_view bytes);

/// Becomes readable when `child` ends. Not open on an old kernel.
Descriptor ending_of(pid_t child);

/// Becomes readable when any child ends. SIGCHLD must be blocked.
Descriptor endings_of_children();

/// A path that runs this very program, also after an update has replaced its file.
std::optional<std::string> own_program();

/// From now on, a descendant that loses its parent becomes our child. `name` is what `ps` calls us.
void adopt_orphans(const char* name);

std::vector<pid_t> descendants();

}  // namespace fixwright
