#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/interned_string.hpp"
#include "core/text/patch.hpp"

namespace fixwright {

enum class Action : std::uint8_t { edit, create, remove };

/// What a fix does to one file. Its offsets refer to the text that the fix was written for, which is its baseline.
class FileFix {
public:
  /// For `Action::create` the change starts from the empty text, and for `Action::remove` its result is the empty text.
  FileFix(InternedString path, Action action, Change change, std::optional<bool> executable = {});
  static FileFix of(InternedString path, const FileChange& file);

  const std::string& path() const { return path_; }
  Action action() const { return action_; }
  const Change& change() const { return change_; }
  const Text& baseline() const { return change_.base(); }
  std::optional<bool> executable() const { return executable_; }

  /// The digest is equal for equal edits of the same baseline, whichever finding or report they came from.
  std::uint64_t digest() const { return digest_; }

  /// Returns the result of applying the fix to its baseline.
  FileChange on_baseline() const;

private:
  InternedString path_;
  Action action_;
  std::optional<bool> executable_;
  Change change_;
  std::uint64_t digest_;
};

/// A fix has at most one file fix for each file.
using Fix = std::vector<FileFix>;

Fix fix_of(const Patch& patch);
/// Returns a digest of the file fixes and their mode changes, which does not depend on their order.
std::uint64_t digest_of(const Fix& fix);

}  // namespace fixwright
