#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "core/base/strings.hpp"

namespace fixwright {

/// Recognises the paths of a list of files inside free text. Letter case is ignored, and a backslash counts as a slash.
/// For the files src/my a.c and setup.py:
///
///     text                      known_end           because
///     see src/my a.c            src/my a.c          a path may hold spaces
///     error:my a.c              my a.c              a tool may have run in src
///     /ci/app/setup.py          setup.py            the checkout may have been elsewhere
///     /usr/include/my a.c       (empty)             a name alone is not a file in another directory
class FileIndex {
public:
  /// `list` is called on first use, because listing files is slow and most reports never need it.
  explicit FileIndex(std::function<Strings()> list) : list_(std::move(list)) {}

  const Strings& paths();
  /// Returns the longest end of `text` that names one of the files, or an empty view. The time depends on the length of
  /// the longest path, and not on that of `text`.
  std::string_view known_end(std::string_view text);

private:
  /// What a piece of text is to the paths that end with it.
  enum class Ending : std::uint8_t { words, segments, whole_path };

  std::function<Strings()> list_;
  std::optional<Strings> paths_;
  /// Has the hash of each end of a path that starts at the start of a word.
  std::unordered_map<std::uint64_t, Ending> endings_;
};

/// Whether the byte continues a word of a file's name. Other bytes may be in a name too, but they also separate a name
/// from the text around it.
bool is_name_byte(char c);

}  // namespace fixwright
