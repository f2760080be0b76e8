#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}  // namespace re2

namespace fixwright {

/// A source's `pattern`: a regular expression for one finding's line. Matching takes linear time.
class LinePattern {
public:
  /// The text that each named group captured. A group that is absent gives an empty view.
  struct Match {
    std::string_view file, line, column, rule, severity, message;
  };

  explicit LinePattern(std::string_view pattern);

  /// Returns why the pattern cannot be used, as the rest of a sentence that starts with the key's name. Returns an
  /// empty string for a valid pattern.
  std::string problem() const;
  std::optional<Match> match(std::string_view line) const;

private:
  std::shared_ptr<const re2::RE2> expression_;
};

}  // namespace fixwright
