#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/block_list.hpp"
#include "core/base/digest.hpp"
#include "core/base/interned_string.hpp"
#include "core/base/optional_text.hpp"
#include "core/base/strings.hpp"
#include "core/model/file_fix.hpp"
#include "core/model/refusal.hpp"

namespace fixwright {

/// What a report says about a rule. All findings of the rule share one object.
struct RuleInfo {
  std::string url;
  std::string help;
  bool is_about_security = false;  ///< The tool gave the rule a security score.
};

/// What a reviewer or an evaluator says beyond a title and a description.
struct Review {
  std::string suggested_fix;
  std::string root_cause;
  std::string evidence;
  Strings dependencies;  ///< The ids of the findings that must be fixed first.
  /// The fields that fix-plan.json repeats, each with its value as the JSON text from the report.
  std::vector<std::pair<std::string, std::string>> plan_fields;
  bool skip = false;  ///< The report says `fix_strategy: skip`.

  // These fields are set only by evaluation reports.
  std::string feature;
  std::string evaluation_check;  ///< The name of the check that failed, which is the only check to run on the fix.
  std::string criterion;         ///< What the feature's contract says about that check.
  Strings documents;             ///< The paths of the feature's spec and plan.
  bool test_failure = false;
  bool missing_from_contract = false;

  // These fields are set only for a pull request's review threads.
  bool is_thread = false;
  bool opened_by_outsider = false;  ///< An untrusted author opened the thread, and so also wrote the title.
  std::string trusted_description;  ///< The description without the text of untrusted authors.
};

/// What a report says of a finding, apart from its places and fixes. A report may have millions of findings, so what
/// few of them have belongs in `Review`.
struct FindingInfo {
  std::string id;
  InternedString tool;
  InternedString rule;
  std::string title;
  std::string description;
  std::shared_ptr<const RuleInfo> rule_info;
  std::shared_ptr<const Review> review;  ///< Null for a tool's finding.
  Severity severity = Severity::medium;

  /// Returns the name that editors show as the finding's code, and that `--rule` matches.
  const std::string& rule_or_id() const { return rule.empty() ? id : rule.str(); }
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

/// One of the alternative ways to fix a finding.
struct Option : OptionInfo {
  Fix fix;
  /// Why the option's edits can never be applied, or null if they can.
  std::shared_ptr<const Refusal> problem;

  /// Returns whether the option only describes a fix, so that a fixer or the user must make the edits.
  bool is_prose_only() const { return fix.empty() && !problem; }
  /// Returns a heading such as "A: Add a null check [LOW]".
  std::string heading() const;
};

/// A location in a file that a finding refers to.
struct Place {
  InternedString path;  ///< Relative to the repository root if `resolved`, otherwise as the report wrote it.
  bool resolved = false;
  std::size_t line = 0;  ///< The line in `text`, from 1, or 0 if the report names none.
  Text text;             ///< The text that the report saw, or the best guess at it.
  Range range;
  OptionalText note;

  /// Returns text such as "src/a.c:12", which is safe to show. `current_line` is the line that the place has moved to.
  std::string where(std::size_t current_line) const;
  std::string where() const { return where(line); }
};

/// The files that a finding is about. All findings that are about the same single file share one object.
struct FindingFiles {
  /// Every resolved file that the finding names or that one of its options changes. The primary place's file is first.
  Strings paths;
  std::string former_path;     ///< Where the report saw the primary place's file, if that file has been moved since.
  SharedRefusal path_problem;  ///< Why the primary place's path could not be resolved.
};

struct Finding : FindingInfo {
  bool has_own_id = false;   ///< The `id` comes from the report, and was not generated.
  std::uint32_t report = 0;  ///< The index of the finding's report in its catalog.
  /// Distinguishes this finding from all others ever seen in the repository. An `id` is unique only within a catalog.
  Digest key;
  Place place;
  std::vector<Place> related;
  std::shared_ptr<const FindingFiles> about;  ///< Null if the finding is about no file.
  std::vector<Option> options;

  const Strings& files() const { return about_or_empty().paths; }
  const std::string& former_path() const { return about_or_empty().former_path; }
  const SharedRefusal& path_problem() const { return about_or_empty().path_problem; }
  /// Whether the path is unsafe or fits several files. A fixer would then have to guess which file to edit.
  bool path_rules_out_fixer() const;
  const FindingFiles& about_or_empty() const;
  const Strings& dependencies() const { return review_or_empty().dependencies; }
  void set_dependencies(Strings ids);

  const Option* option(char letter) const;
  const Review& review_or_empty() const;
  /// Returns whether an option cannot be applied until the user names the revision that the report was made from.
  bool needs_base() const;
  /// Returns the scope for a commit's subject: the feature if there is one, else the report's own id, else the rule.
  std::string scope() const;
};

using Findings = BlockList<Finding>;

/// Returns an empty list to which a reference may be kept.
const Findings& no_findings();

}  // namespace fixwright
