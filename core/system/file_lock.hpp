#pragma once

#include <optional>
#include <string>

#include "core/system/files.hpp"

namespace fixwright {

/// An advisory lock that the system releases when its last holder ends, however it ends.
class FileLock {
public:
  enum class Sharing : std::uint8_t { exclusive, shared };
  static FileLock wait_for(const std::string& path, Sharing sharing = Sharing::exclusive);
  static std::optional<FileLock> try_take(const std::string& path);

  /// A child that inherits this holds the lock too.
  int descriptor() const { return file_.get(); }

private:
  explicit FileLock(const std::string& path);
  Descriptor file_;
};

}  // namespace fixwright
