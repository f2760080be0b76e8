#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// The enumerations that appear in reports, flags and results. Other programs rely on their spellings.
namespace fixwright {

/// The most severe comes first. Compare severities with `is_at_least` or `is_more_severe`.
enum class Severity : std::uint8_t { critical, high, medium, low, info };
/// The safest comes first. Compare safety levels with `is_at_least` or `is_safer`.
enum class Safety : std::uint8_t { safe, unknown, unsafe, manual };
enum class Status : std::uint8_t { open, fixed, stale, dismissed };
enum class CommitStrategy : std::uint8_t { per_fix, per_phase, per_rule, per_file, none, fixup };
enum class CheckMode : std::uint8_t { each, batch };
enum class Conflicts : std::uint8_t { files, imports, ranges };
/// Which findings one call of a fixer is given.
enum class Grouping : std::uint8_t { finding, file, rule };
enum class Proof : std::uint8_t { none, rescan };
enum class Validation : std::uint8_t { none, success, skipped };

/// Why a finding was not fixed.
enum class Code : std::uint8_t {
  stale,
  conflict,
  overlaps_your_changes,
  unresolved_path,
  unsafe_path,
  protected_path,
  unsupported,
  check_failed,
  hook_failed,
  commit_failed,
  fixer_failed,
  not_fixed,
  new_findings,
  silenced,
  out_of_scope,
  constraint,
  edit_declined,
  untrusted,
  cancelled,
  not_selected,
  policy,
  safety,
  no_fix,
  already_fixed,
  dismissed,
  dependency_failed,
  test_failure,
  budget,
  disputed,
  proposed,
};

/// Returns whether `severity` is as severe as `floor`, or more severe.
constexpr bool is_at_least(Severity severity, Severity floor) {
  return severity <= floor;
}
constexpr bool is_more_severe(Severity severity, Severity other) {
  return !is_at_least(other, severity);
}

/// Returns whether `safety` is as safe as `floor`, or safer.
constexpr bool is_at_least(Safety safety, Safety floor) {
  return safety <= floor;
}
constexpr bool is_safer(Safety safety, Safety other) {
  return !is_at_least(other, safety);
}

/// Returns whether a finding that ends with `code` counts as failed. Otherwise it counts as skipped.
bool is_failure(Code code);

std::string_view name(Severity severity);
std::string_view name(Safety safety);
std::string_view name(Status status);
std::string_view name(CommitStrategy strategy);
std::string_view name(Validation validation);
std::string_view name(Proof proof);
std::string_view name(Code code);

/// Also accepts the levels that tools use, such as "error", "warning" and "note".
std::optional<Severity> parse_severity(std::string_view word);
/// Like `parse_severity`, for a linter's level such as "warning" or "W". Its "info" and similar levels are `low`.
std::optional<Severity> parse_tool_level(std::string_view level);
Severity tool_severity(std::string_view level, Severity fallback = Severity::medium);
std::optional<Safety> parse_safety(std::string_view word);
std::optional<CommitStrategy> parse_commit_strategy(std::string_view word);
std::optional<CheckMode> parse_check_mode(std::string_view word);
std::optional<Conflicts> parse_conflicts(std::string_view word);
std::optional<Grouping> parse_grouping(std::string_view word);

inline constexpr std::string_view commit_strategy_names = "per-fix, per-phase, per-rule, per-file, fixup or none";

}  // namespace fixwright
