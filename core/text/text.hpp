#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace fixwright {

/// A half-open range of byte offsets.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  auto operator<=>(const Range&) const = default;
};

/// A file's immutable bytes, as they are in a checkout: after git's filters and line-end conversion. Copies share the
/// bytes, and several threads may use one `Text` at once.
class Text {
public:
  Text() = default;
  explicit Text(std::string bytes);

  std::string_view view() const;
  std::string_view view(Range range) const { return view().substr(range.begin, range.size()); }
  std::size_t size() const { return view().size(); }

  /// Returns the id that git gives these bytes as a SHA-1 blob. The id is computed only once.
  const std::string& id() const;

  bool operator==(const Text& other) const { return shared_ == other.shared_ || view() == other.view(); }

private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

/// A file's text, or nothing if the file does not exist.
using FileText = std::optional<Text>;

/// Returns whether most lines end in CRLF.
bool uses_crlf(std::string_view text);
/// Returns whether the text has both LF and CRLF line ends, or any lone CR.
bool mixes_line_ends(std::string_view text);
std::string with_lf(std::string_view text);
std::string with_crlf(std::string_view text);

}  // namespace fixwright
