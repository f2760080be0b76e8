#pragma once

#include <optional>
#include <string>

#include "core/system/files.hpp"

namespace fixwright {

/// An advisory file lock. The system releases it when the last process that holds it exits, even by a crash.
class FileLock {
public:
  enum class Sharing : std::uint8_t { exclusive, shared };
  static FileLock wait_for(const std::string& path, Sharing sharing = Sharing::exclusive);
  /// Takes the lock exclusively, or returns nothing if someone else holds it.
  static std::optional<FileLock> try_take(const std::string& path);

  /// A child process that inherits this descriptor holds the lock too.
  int descriptor() const { return file_.get(); }

private:
  explicit FileLock(const std::string& path);
  Descriptor file_;
};

}  // namespace fixwright
