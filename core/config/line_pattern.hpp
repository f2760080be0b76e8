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
  /// What each named group took; empty for one that is absent.
  struct Match {
    std::string_view file, line, column, rule, severity, message;
  };

  explicit LinePattern(std::string_view pattern);

  /// Why it cannot be used, in words that follow the key's name. Empty if it can.
  std::string problem() const;
  std::optional<Match> match(std::string_view line) const;

private:
  std::shared_ptr<const re2::RE2> expression_;
};

}  // namespace fixwright
