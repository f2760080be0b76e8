#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/strings.hpp"

namespace fixwright {

inline constexpr std::string_view shared_dismissals_file = "fixwright.dismissed.toml";

/// A finding that a team has dismissed. The entry names no line number and no commit, so it works in every clone and
/// never needs updating.
struct SharedDismissal {
  std::string file;
  std::string rule;
  std::string tool;
  std::string title;
  std::string code;  ///< The text of the finding's line.
  std::string spot;  ///< Distinguishes findings that are equal in all fields above. See `Fingerprint`.
  std::string reason;
  Strings comments;  ///< The comments that people have written above or beside the entry.
};

/// The file fixwright.dismissed.toml in the repository root. It has one line for each entry, in sorted order, so that
/// branches merge well.
class SharedDismissals {
public:
  /// Loads the file, which may be missing. Throws, naming the line, if the file is invalid.
  explicit SharedDismissals(const std::string& root);

  /// Reads the file as a commit or the index has it. The result must not be saved.
  static SharedDismissals parse(const std::string& bytes);
  /// Writes the file, or removes it if it would hold no entries and only the default heading.
  void save() const;

  std::vector<SharedDismissal> entries;

private:
  SharedDismissals() = default;
  void read(const std::string& bytes);
  void read_comments(std::string_view text, const std::vector<int>& entry_lines);

  std::string path_;
  Strings heading_;
  bool crlf_ = false;
};

}  // namespace fixwright
