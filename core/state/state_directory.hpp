#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/data/node.hpp"
#include "core/model/refusal.hpp"
#include "core/system/file_lock.hpp"

namespace fixwright {

inline constexpr int state_format = 2;

/// The directory below the git directory in which fixwright remembers things.
class StateDirectory {
public:
  /// Throws if a newer release wrote it. An empty `directory` remembers nothing.
  StateDirectory(std::string directory, Warn warn);

  std::string path(std::string_view name) const;
  /// Commands that only look also work in a repository that we may not write to.
  bool writable() const { return writable_; }
  bool is_of_earlier_format() const;
  const Warn& warn() const { return warn_; }

  bool has_file(std::string_view name) const;
  std::optional<std::string> read(std::string_view name) const;
  /// Calls `use` with the file's JSON, if there is such a file. If it is no JSON or `use` throws `Error`, the file is
  /// set aside and the result is false.
  bool read_json(std::string_view name, const std::function<void(Node)>& use) const;

  /// These do nothing when read-only.
  void write(std::string_view name, std::string_view bytes, Flush flush = Flush::later) const;
  void append(std::string_view name, std::string_view bytes) const;
  void remove(std::string_view name) const;
  /// Renames a damaged file and warns, so that work can go on and nothing is destroyed.
  void set_aside(std::string_view name) const;

  /// Held for a moment, around a read that is followed by a write.
  std::optional<FileLock> lock_briefly() const;

  /// Stores a command's output and gives the file's path. Only the latest logs are kept.
  std::string keep_log(std::string_view label, std::string_view output) const;

private:
  void mark_format() const;

  std::string directory_;
  bool writable_;
  Warn warn_;
};

}  // namespace fixwright
