#include "core/model/vocabulary.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "core/base/strings.hpp"

namespace fixwright {
namespace {

constexpr std::array severities{"critical", "high", "medium", "low", "info"};
constexpr std::array safeties{"safe", "unknown", "unsafe", "manual"};
constexpr std::array statuses{"open", "fixed", "stale", "dismissed"};
constexpr std::array strategies{"per-fix", "per-phase", "per-rule", "per-file", "none", "fixup"};
constexpr std::array check_modes{"each", "batch"};
constexpr std::array conflict_kinds{"files", "imports", "ranges"};
constexpr std::array groupings{"finding", "file", "rule"};
constexpr std::array validations{"none", "success", "skipped"};
constexpr std::array codes{"stale",
                           "conflict",
                           "overlaps-your-changes",
                           "unresolved-path",
                           "unsafe-path",
                           "protected",
                           "unsupported",
                           "check-failed",
                           "hook-failed",
                           "commit-failed",
                           "fixer-failed",
                           "not-fixed",
                           "new-findings",
                           "silenced",
                           "out-of-scope",
                           "constraint",
                           "edit-declined",
                           "untrusted",
                           "cancelled",
                           "not-selected",
                           "policy",
                           "safety",
                           "no-fix",
                           "already-fixed",
                           "dismissed",
                           "dependency-failed",
                           "test-failure",
                           "budget",
                           "disputed",
                           "proposed"};
static_assert(codes.size() == static_cast<std::size_t>(Code::proposed) + 1);

template <typename Enum>
std::optional<Enum> parse(std::span<const char* const> names, std::string_view word) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (same_name(names[i], trim(word))) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace

bool is_failure(Code code) {
  switch (code) {
    case Code::stale:
    case Code::conflict:
    case Code::overlaps_your_changes:
    case Code::unresolved_path:
    case Code::unsafe_path:
    case Code::protected_path:
    case Code::unsupported:
    case Code::check_failed:
    case Code::hook_failed:
    case Code::commit_failed:
    case Code::fixer_failed:
    case Code::not_fixed:
    case Code::new_findings:
    case Code::silenced:
    case Code::out_of_scope:
    case Code::constraint:
    case Code::edit_declined:
    case Code::untrusted:
    case Code::cancelled: return true;
    case Code::not_selected:
    case Code::policy:
    case Code::safety:
    case Code::no_fix:
    case Code::already_fixed:
    case Code::dismissed:
    case Code::dependency_failed:
    case Code::test_failure:
    case Code::budget:
    case Code::disputed:
    case Code::proposed: return false;
  }
  return true;
}

std::string_view name(Severity severity) {
  return severities.at(static_cast<std::size_t>(severity));
}
std::string_view name(Safety safety) {
  return safeties.at(static_cast<std::size_t>(safety));
}
std::string_view name(Status status) {
  return statuses.at(static_cast<std::size_t>(status));
}
std::string_view name(CommitStrategy strategy) {
  return strategies.at(static_cast<std::size_t>(strategy));
}
std::string_view name(Validation validation) {
  return validations.at(static_cast<std::size_t>(validation));
}
std::string_view name(Proof proof) {
  return proof == Proof::rescan ? "rescan" : "none";
}

std::string_view name(Code code) {
  return codes.at(static_cast<std::size_t>(code));
}

std::optional<Severity> parse_severity(std::string_view word) {
  using enum Severity;
  constexpr auto levels = std::to_array<std::pair<std::string_view, Severity>>(
      {{"error", high},       {"warning", medium}, {"note", low},         {"style", low},
       {"help", low},         {"remark", low},     {"warn", medium},      {"med", medium},
       {"moderate", medium},  {"minor", low},      {"nit", low},          {"nitpick", low},
       {"p0", critical},      {"p1", high},        {"p2", medium},        {"p3", low},
       {"major", high},       {"crit", critical},  {"blocker", critical}, {"fatal", high},
       {"fatal error", high}, {"none", info},      {"hint", info},        {"informational", info},
       {"information", info}});
  // Text that is pasted from a web page often has no-break spaces.
  if (contains(word, "\u00A0")) return parse_severity(replace_all(word, "\u00A0", " "));
  word = trim(word);
  for (const auto& [level, severity] : levels) {
    if (same_name(level, word)) return severity;
  }
  return parse<Severity>(severities, word);
}

std::optional<Severity> parse_tool_level(std::string_view level) {
  if (level.ends_with('.')) level.remove_suffix(1);
  const auto is_level = [&](std::string_view word) { return same_name(word, level); };
  constexpr auto low = std::to_array<std::string_view>(
      {"info", "information", "notice", "hint", "advice", "convention", "refactor", "suggestion", "c", "r", "i"});
  if (std::ranges::any_of(low, is_level)) return Severity::low;
  if (std::ranges::any_of(std::to_array<std::string_view>({"severe", "failure", "e", "f", "s"}), is_level))
    return Severity::high;
  return is_level("w") ? Severity::medium : parse_severity(level);
}

Severity tool_severity(std::string_view level, Severity fallback) {
  return parse_tool_level(level).value_or(fallback);
}

std::optional<Safety> parse_safety(std::string_view word) {
  return parse<Safety>(safeties, word);
}
std::optional<CommitStrategy> parse_commit_strategy(std::string_view word) {
  return parse<CommitStrategy>(strategies, word);
}
std::optional<CheckMode> parse_check_mode(std::string_view word) {
  return parse<CheckMode>(check_modes, word);
}

std::optional<Conflicts> parse_conflicts(std::string_view word) {
  return parse<Conflicts>(conflict_kinds, word);
}

std::optional<Grouping> parse_grouping(std::string_view word) {
  return parse<Grouping>(groupings, word);
}

}  // namespace fixwright
