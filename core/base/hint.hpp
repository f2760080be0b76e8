#pragma once

#include <cstdint>
#include <string>

namespace fixwright {

/// The user's next step after a refusal or an error, where each front end has its own way to take it.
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
    choose_start,  ///< `subject` is the subdirectory from which the path fits too.
    map_lost_paths,
    add_fixer,
    add_fixer_or_skip,
    use_fixer,  ///< `subject` is its name.
    select,
    select_information,
    select_protected,
    select_outsider,
    allow,  ///< `subject` is the safety.
    add_check,
    raise_budget,
    approve_suppression,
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

  bool is_about_base() const {
    return kind == Kind::rescan_or_name_base || kind == Kind::name_base || kind == Kind::fetch_or_name_base;
  }
};

/// A front end's way to say a cause together with its hint.
using HintRenderer = std::string (*)(const std::string& cause, const Hint& next);

}  // namespace fixwright
