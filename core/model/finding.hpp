#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/strings.hpp"
#include "core/model/file_fix.hpp"
#include "core/model/refusal.hpp"

namespace fixwright {

/// Shared by all findings of one rule.
struct RuleInfo {
  std::string url;
  std::string help;
  bool is_about_security = false;  ///< Its tool gave it a security score.
};

/// What a reviewer or an evaluator says beyond a title and a description.
struct Review {
  std::string suggested_fix;
  std::string root_cause;
  std::string evidence;
  /// The fields that fix-plan.json repeats, each as the JSON that the report held.
  std::vector<std::pair<std::string, std::string>> plan_fields;
  bool skip = false;  ///< `fix_strategy: skip`.

  // Only in evaluation reports.
  std::string feature;
  std::string gate;       ///< The name of the one check to run.
  std::string criterion;  ///< What the contract says under that name.
  Strings documents;      ///< The feature's spec and plan.
  bool test_failure = false;
  bool missing_from_contract = false;

  // Only for a pull request's threads.
  bool is_thread = false;
  bool opened_by_outsider = false;  ///< Then the title is the outsider's too.
  std::string trusted_description;  ///< Without what outsiders wrote.
};

/// What a report says of a finding, apart from its places and fixes.
struct FindingInfo {
  std::string id;
  std::string tool;
  std::string rule;
  std::string title;
  std::string description;
  Strings dependencies;
  std::shared_ptr<const RuleInfo> rule_info;
  std::shared_ptr<const Review> review;  ///< Null for a tool's finding.
  Severity severity = Severity::medium;

  /// What editors show as its code, and what `--rule` matches.
  const std::string& rule_or_id() const { return rule.empty() ? id : rule; }
};

/// What a report says of an option, apart from its edits.
struct OptionInfo {
  char letter = '\0';
  Safety safety = Safety::safe;
  std::string label;
  std::string description;
  std::string complexity;  ///< LOW, MEDIUM, HIGH or empty.
  bool from_outsider = false;
};

struct Option : OptionInfo {
  Fix fix;
  /// Why the option's edits cannot be made, whatever else happens.
  std::shared_ptr<const Refusal> problem;

  /// It holds no edits, so a fixer or the user must make them.
  bool is_prose_only() const { return fix.empty() && !problem; }
  /// Such as "A: Add a null check [LOW]".
  std::string heading() const;
};

struct Place {
  std::string path;  ///< From the top of the work tree if `resolved`, else as the report has it.
  bool resolved = false;
  std::size_t line = 0;  ///< From 1, in `text`; 0 if the report names none.
  Text text;             ///< The text that the report saw, or the best guess at it.
  Range range;
  std::string note;

  /// Such as "src/a.c:12", safe to show. `line_now` is where the place has moved to.
  std::string where(std::size_t line_now) const;
  std::string where() const { return where(line); }
};

struct Finding : FindingInfo {
  /// Tells this finding from all others ever seen in the repository. Ids are unique only within a catalog.
  std::string key;
  bool has_own_id = false;
  std::size_t report = 0;
  Place place;
  std::vector<Place> related;
  /// Each resolved file that it names or that an option touches. The place's file is first.
  Strings files;
  std::shared_ptr<const Refusal> path_problem;
  std::vector<Option> options;

  const Option* option(char letter) const;
  const Review& review_or_empty() const;
  /// Whether an option waits for the user to say which text the report saw.
  bool needs_base() const;
  /// What a commit's subject names: the feature, else the report's own id, else the rule.
  std::string scope() const;
};

}  // namespace fixwright
