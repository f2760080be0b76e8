#pragma once

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace fixwright {

/// A regular expression that matches bytes, since a log need not be valid UTF-8.
struct BytePattern : RE2 {
  explicit BytePattern(const std::string& expression) : RE2(expression, RE2::Latin1) {}
};

/// Whether `expression` matches some part of `text`.
inline bool matches(std::string_view text, const RE2& expression) {
  return RE2::PartialMatch({text.data(), text.size()}, expression);
}

/// The first match of an expression with at most seven groups. Without a match, `before` is the whole text.
class Search {
public:
  Search(std::string_view text, const RE2& expression) : before(text) {
    found_ = expression.Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, groups_.data(),
                              expression.NumberOfCapturingGroups() + 1);
    if (!found_) return;
    before = text.substr(0, static_cast<std::size_t>(groups_[0].data() - text.data()));
    after = text.substr(before.size() + groups_[0].size());
  }

  explicit operator bool() const { return found_; }
  std::string_view operator[](std::size_t group) const { return {groups_.at(group).data(), groups_.at(group).size()}; }
  /// Returns the first of these groups that is not empty, for an expression with alternatives.
  std::string_view either(std::initializer_list<std::size_t> groups) const {
    const auto* const found = std::ranges::find_if(groups, [&](std::size_t group) { return !(*this)[group].empty(); });
    return found == groups.end() ? std::string_view() : (*this)[*found];
  }

  std::string_view before;
  std::string_view after;

private:
  std::array<re2::StringPiece, 8> groups_;
  bool found_ = false;
};

}  // namespace fixwright
