#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/identity/fingerprint.hpp"
#include "core/state/state_directory.hpp"
#include "core/text/text.hpp"

namespace fixwright {

inline constexpr std::string_view dismissals_file = "dismissals.json";

/// A finding that the user has hidden in this work tree. It holds all that is needed to recognise the finding in a
/// later report.
struct Dismissal {
  std::string id;
  std::string tool;
  std::string rule;
  std::string title;
  std::string path;
  /// The id of the file's text at the time. In that same text, `id` identifies the finding even if we generated it.
  std::string text;
  /// Empty if the finding has no line, or if its text was already lost when the dismissal was migrated.
  std::optional<Fingerprint> fingerprint;
  std::string reason;

  /// Returns an anchor with the finding's words, and no place.
  FindingAnchor anchor() const { return {tool, rule, title, path}; }
};

using Dismissals = std::vector<Dismissal>;

/// Looks up an earlier version of a file by `Text::id`. Only dismissals that are stored in an older format need it.
using FindText = std::function<FileText(const std::string& id)>;

/// Returns no dismissals if the file is missing or damaged.
Dismissals load_dismissals(const StateDirectory& directory, const FindText& find_text);
/// Loads, edits and saves the dismissals, all under the directory's lock.
void update_dismissals(const StateDirectory& directory, const FindText& find_text,
                       const std::function<void(Dismissals&)>& edit);

}  // namespace fixwright
