#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/data/node.hpp"
#include "core/model/refusal.hpp"
#include "core/system/file_lock.hpp"

namespace fixwright {

/// The version of the stored state. `migrations.hpp` describes the earlier ones.
inline constexpr int state_format = 3;

/// The directory below the git directory that holds fixwright's state. Each `name` is a path relative to it.
class StateDirectory {
public:
  /// Throws if a newer release wrote the directory. If `directory` is empty, nothing is read or stored.
  StateDirectory(std::string directory, Warn warn);

  std::string path(std::string_view name) const;
  /// Is false in a read-only repository, where the commands that only read must still work.
  bool writable() const { return writable_; }
  bool is_of_earlier_format() const;
  const Warn& warn() const { return warn_; }

  /// A directory in the place of the file counts as damage, and is set aside.
  bool has_file(std::string_view name) const;
  std::optional<std::string> read(std::string_view name) const;
  /// Calls `use` with the file's JSON, if there is such a file. If it is not JSON or `use` throws `Error`, the file is
  /// set aside and the result is false.
  bool read_json(std::string_view name, const std::function<void(Node)>& use) const;

  /// These three do nothing if the directory is read-only.
  void write(std::string_view name, std::string_view bytes, Flush flush = Flush::later) const;
  void append(std::string_view name, std::string_view bytes) const;
  void remove(std::string_view name) const;
  /// Renames a damaged file and warns, so that work can go on and nothing is destroyed.
  void set_aside(std::string_view name) const;

  /// Takes the lock that guards a short read-modify-write of a state file. A read-only directory needs no lock.
  std::optional<FileLock> lock_briefly() const;

  /// Stores a command's output and returns the file's path. Only the latest logs are kept.
  std::string keep_log(std::string_view label, std::string_view output) const;

private:
  void ensure_format_file() const;

  std::string directory_;
  bool writable_;
  Warn warn_;
};

}  // namespace fixwright
