#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/strings.hpp"

namespace fixwright {

inline constexpr std::string_view shared_dismissals_file = "fixwright.dismissed.toml";

/// A finding that a team has hidden. It names no line and no commit, so it holds in every clone and never needs
/// renewing.
struct SharedDismissal {
  std::string file;
  std::string rule;
  std::string tool;
  std::string title;
  std::string code;  ///< The line that it is on.
  std::string spot;  ///< Tells it from findings that are equal in all of the above. See `Fingerprint`.
  std::string reason;
  Strings comments;  ///< What people have written above it in the file.
};

/// The file at the top of the work tree. It has one sorted line for each entry, so that branches merge well.
class SharedDismissals {
public:
  /// It may be missing. Throws, naming the line, if it is broken.
  explicit SharedDismissals(const std::string& root);

  /// Removes a file that would hold nothing.
  void save() const;

  std::vector<SharedDismissal> entries;

private:
  void read_comments(std::string_view text, const std::vector<int>& entry_lines);

  std::string path_;
  Strings heading_;
  bool crlf_ = false;
};

}  // namespace fixwright
