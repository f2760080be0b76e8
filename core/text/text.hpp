#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace fixwright {

/// Half-open, in bytes.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  auto operator<=>(const Range&) const = default;
};

/// A file's immutable bytes, in checkout form. Copies share the bytes, and threads may share a copy.
class Text {
public:
  Text() = default;
  explicit Text(std::string bytes);

  std::string_view view() const;
  std::string_view view(Range range) const { return view().substr(range.begin, range.size()); }
  std::size_t size() const { return view().size(); }

  /// The id that git gives these bytes as a SHA-1 blob. Computed once.
  const std::string& id() const;

  bool operator==(const Text& other) const { return shared_ == other.shared_ || view() == other.view(); }

private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

/// Empty where there is no such file.
using FileText = std::optional<Text>;

/// Whether most lines end in CRLF.
bool uses_crlf(std::string_view text);
bool mixes_line_ends(std::string_view text);
std::string with_lf(std::string_view text);
std::string with_crlf(std::string_view text);

}  // namespace fixwright
