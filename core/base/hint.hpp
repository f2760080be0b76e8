#pragma once

#include <cstdint>
#include <string>

namespace fixwright {

/// The user's next step after a refusal or an error. A hint has no text, because each front end describes the step in
/// its own terms: the command line names a flag, and the language server names an action in the editor.
struct Hint {
  enum class Kind : std::uint8_t {
    none,
    rescan_or_name_base,
    name_base,
    fetch_or_name_base,  ///< `subject` is the missing revision.
    // For these four, `subject` is the value that the user gave.
    invalid_base,
    invalid_changed_since,
    invalid_new_since,
    invalid_pull_request,
    unknown_id,  ///< `subject` is the id, if only one was given.
    map_path,
    choose_path,
    choose_start,  ///< `subject` is a subdirectory from which the path also resolves.
    map_lost_paths,
    add_fixer,
    add_fixer_or_skip,
    use_fixer,  ///< `subject` is the fixer's name.
    select,
    select_information,
    select_protected,
    select_outsider,
    allow,  ///< `subject` is the safety level to allow.
    add_check,
    fix_whole_file,
    finish_by_hand,
    fix_before_committing,
    fix_rounds_before_committing,
    undo_without_hooks,  ///< `subject` is the finding's id.
    raise_budget,
    approve_suppression,
    dismiss,
    undismiss,
    scan,
    try_sources,
    use_as_feature,
    use_as_policy,
    use_as_selections,
    name_results_directory,
    invalid_agent,
    add_source_for_rounds,
  };

  Kind kind = Kind::none;
  std::string subject;

  bool operator==(const Hint&) const = default;
  /// Returns whether the user has to say which of several files a path means.
  bool asks_which_file() const { return kind == Kind::choose_path || kind == Kind::choose_start; }
  /// Returns whether the user can go on by naming the revision that the report was made from.
  bool is_about_base() const {
    return kind == Kind::rescan_or_name_base || kind == Kind::name_base || kind == Kind::fetch_or_name_base;
  }
};

/// A front end's function that turns a cause and its hint into one message.
using HintRenderer = std::string (*)(const std::string& cause, const Hint& next);

}  // namespace fixwright
