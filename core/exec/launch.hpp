#pragma once

#include <sys/types.h>

#include <string>

#include "core/base/strings.hpp"
#include "core/system/files.hpp"

namespace fixwright {

/// The descriptor number under which a child receives `Launch::extra`.
inline constexpr int extra_descriptor = 3;

/// The low-level description of a child process. Most code uses `Command` instead.
struct Launch {
  std::string program;  ///< It is searched for on our PATH, not on the child's.
  Strings arguments;
  Strings variables;  ///< The child's whole environment, as `NAME=value`.
  std::string directory;
  /// The child's standard input, output and error. The only other descriptor that the child inherits is `extra`.
  int in = 0;
  int out = 1;
  int err = 2;
  int extra = -1;
  bool own_session = true;
};

/// Starts a child without waiting for it. Returns its process id, or a negated `errno`.
pid_t launch(Launch spec);

/// Returns an anonymous file that holds `bytes`, for use as a child's input. Writing to a pipe instead would block us
/// if the child did not read it.
Descriptor file_holding(std::string_view bytes);

/// Returns this process's environment, as `NAME=value`.
Strings own_variables();

}  // namespace fixwright
