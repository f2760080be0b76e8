#pragma once

#include <sys/types.h>

#include <string>

#include "core/base/strings.hpp"
#include "core/system/files.hpp"

namespace fixwright {

/// The number that a child knows `Launch::extra` by.
inline constexpr int extra_descriptor = 3;

struct Launch {
  std::string program;  ///< Looked for on our own PATH.
  Strings arguments;
  Strings variables;
  std::string directory;
  /// The child's standard input, output and error. It gets no other descriptor but `extra`.
  int in = 0;
  int out = 1;
  int err = 2;
  int extra = -1;
  bool own_session = true;
};

/// The child's id, or a negated `errno`.
pid_t launch(Launch what);

/// For a child to read. Unlike a pipe it never blocks us, whether or not the child does.
Descriptor file_holding(std::string_view bytes);

/// This process's environment, as `NAME=value`.
Strings own_variables();

}  // namespace fixwright
