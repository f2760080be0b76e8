#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/text/patch.hpp"

namespace fixwright {

enum class Action : std::uint8_t { edit, create, remove };

/// What a fix does to one file, in the coordinates of the text that it was written for: its baseline.
class FileFix {
public:
  /// A creation's change starts from the empty text, and a removal's ends in it.
  FileFix(std::string path, Action action, Change change, std::optional<bool> executable = {});
  static FileFix of(std::string path, const FileChange& file);

  const std::string& path() const { return path_; }
  Action action() const { return action_; }
  const Change& change() const { return change_; }
  const Text& baseline() const { return change_.base(); }
  std::optional<bool> executable() const { return executable_; }

  /// Equal for one and the same fix, whichever finding or report it came from.
  std::uint64_t digest() const { return digest_; }

  /// The fix made on its baseline.
  FileChange on_baseline() const;

private:
  std::string path_;
  Action action_;
  std::optional<bool> executable_;
  Change change_;
  std::uint64_t digest_;
};

/// At most one part for each file.
using Fix = std::vector<FileFix>;

Fix fix_of(const Patch& patch);
std::uint64_t digest_of(const Fix& fix);

}  // namespace fixwright
