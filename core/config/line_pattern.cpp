#include "core/config/line_pattern.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <vector>

namespace fixwright {
namespace {

using Match = LinePattern::Match;

struct Group {
  const char* name;
  std::string_view Match::*part;
  bool required = false;
};

constexpr std::array groups{
    Group{"file", &Match::file, true}, Group{"line", &Match::line, true}, Group{"message", &Match::message, true},
    Group{"column", &Match::column},   Group{"rule", &Match::rule},       Group{"severity", &Match::severity}};

/// Rewrites `(?<name>` as `(?P<name>`, which is the only form that RE2 knew before 2023. Escapes and character classes
/// are skipped.
std::string with_python_groups(std::string_view pattern) {
  static const RE2 piece(R"((\\Q.*?\\E|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\])|(\(\?<)\w)");
  std::string result(pattern);
  std::size_t added = 0;
  re2::StringPiece rest(pattern.data(), pattern.size());
  re2::StringPiece literal;
  re2::StringPiece opening;
  while (RE2::FindAndConsume(&rest, piece, &literal, &opening)) {
    if (opening.empty()) continue;
    const auto group_start = static_cast<std::size_t>(opening.data() - pattern.data()) + added;
    result.insert(group_start + 2, "P");
    ++added;
  }
  return result;
}

}  // namespace

LinePattern::LinePattern(std::string_view pattern)
    : expression_(std::make_shared<RE2>(with_python_groups(pattern), RE2::Quiet)) {}

std::string LinePattern::problem() const {
  if (!expression_->ok()) {
    return fmt::format(
        "is not a valid regular expression ({}). Use RE2's syntax, which has no look-around or back-references.",
        expression_->error());
  }
  const auto& named = expression_->NamedCapturingGroups();
  for (const auto& group : groups) {
    if (group.required && !named.contains(group.name))
      return fmt::format("lacks the group `{0}`. Mark that part of the line as (?P<{0}>...).", group.name);
  }
  for (const auto& entry : named) {
    if (std::ranges::none_of(groups, [&](const Group& group) { return entry.first == group.name; })) {
      return fmt::format("has the unknown group `{}`. Use file, line, column, rule, severity and message.",
                         entry.first);
    }
  }
  return {};
}

std::optional<Match> LinePattern::match(std::string_view line) const {
  const re2::StringPiece text(line.data(), line.size());
  if (!RE2::PartialMatch(text, *expression_)) return std::nullopt;
  const int count = expression_->NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> captures(static_cast<std::size_t>(count));
  expression_->Match(text, 0, text.size(), RE2::UNANCHORED, captures.data(), count);
  Match found;
  // Several alternatives in the expression may each have a group of the same name.
  for (const auto& [number, name] : expression_->CapturingGroupNames()) {
    const auto part = captures[static_cast<std::size_t>(number)];
    for (const auto& group : groups) {
      if (name == group.name && !part.empty()) found.*group.part = {part.data(), part.size()};
    }
  }
  return found;
}

}  // namespace fixwright
