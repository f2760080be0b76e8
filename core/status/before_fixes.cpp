#include "core/status/before_fixes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/unicode.hpp"
#include "core/git/message_lines.hpp"
#include "core/identity/function_scope.hpp"
#include "core/text/edit_set.hpp"
#include "core/tracking/place_follower.hpp"

namespace fixwright {
namespace {

/// A version of a file that we have fixed.
struct FixedVersion {
  std::string id;
  std::string result_id;  ///< The version after our commits. It is empty if the fixes are known from the ledger.
};

using VersionsByPath = std::map<std::string, std::vector<FixedVersion>>;

struct BlobChange {
  ObjectId before;
  ObjectId after;
};

/// Returns what the recent commits of fixes did to each of the files, newest first.
std::map<std::string, std::vector<BlobChange>> changes_by_fixes(const RepoState& state, const VersionsByPath& files) {
  std::map<std::string, std::vector<BlobChange>> changes;
  if (!state.workspace().git || state.head().commit.empty()) return changes;
  const auto& git = state.workspace().repository().git();
  auto input = git.attempt({"rev-list", "--max-count=5000", state.head().commit, "--"}).out + "--\n";
  for (const auto& file : files) {
    if (!contains(file.first, "\n")) input += fmt::format(":(literal){}\n", file.first);
  }
  const auto log =
      git.attempt({"log", "--no-walk=unsorted", "--stdin", "--no-show-signature", "--no-follow", "--format=", "--raw",
                   "--no-abbrev", "--no-renames", "-z", "--basic-regexp", fmt::format("--grep=^{}: ", finding_trailer)},
                  input);
  // Each change is ":MODE MODE BLOB BLOB STATUS", followed by the path.
  const auto fields = nul_separated(log.out);
  for (std::size_t i = 0; i + 1 < fields.size(); ++i) {
    const auto words = split_copies(trim(fields[i]), ' ');
    if (words.size() == 5 && words[0].starts_with(':')) changes[fields[++i]].push_back({words[2], words[3]});
  }
  return changes;
}

/// A file may have had hundreds of fixes in a row. A dismissal was most likely made before such a series, or else
/// before one of the latest fixes.
void add_committed_versions(const std::vector<BlobChange>& changes, std::vector<FixedVersion>& versions) {
  constexpr std::size_t max_series = 8;
  constexpr std::size_t latest_fixes = 4;
  std::size_t series = 0;
  ObjectId end_of_series;
  for (std::size_t i = 0; i < changes.size() && series < max_series; ++i) {
    const bool starts_series = i + 1 == changes.size() || changes[i + 1].after != changes[i].before;
    if (i == 0 || changes[i - 1].before != changes[i].after) end_of_series = changes[i].after;
    if (starts_series) ++series;
    if (starts_series || i < latest_fixes) versions.push_back({changes[i].before, end_of_series});
  }
}

/// Returns whether the follower's text has the code that `place` marks, unchanged.
bool has_code(PlaceFollower& follower, const Place& place) {
  return follower.lines().text().view(follower.range_of(place)) == place.text.view(place.range);
}

/// A diff may match a line with an equal one in another function.
bool has_same_scope(PlaceFollower& follower, const Place& place) {
  return scope_at(follower.lines().text().view(), follower.range_of(place).begin) ==
         scope_at(place.text.view(), place.range.begin);
}

class MatchAcrossFixes {
public:
  MatchAcrossFixes(const RepoState& state, const Catalog& catalog, std::span<const DismissedPlace> dismissed,
                   const MatchDismissals& match_in)
      : state_(state), catalog_(catalog), dismissed_(dismissed), match_in_(match_in) {}

  DismissalMatches run() && {
    add(match_in_(catalog_));
    auto versions = files_in_doubt();
    if (versions.empty()) return std::move(matches_);
    for (const auto& [path, changes] : changes_by_fixes(state_, versions)) {
      if (versions.contains(path)) add_committed_versions(changes, versions.at(path));
    }
    while (match_in_next_versions(versions)) {
    }
    return std::move(matches_);
  }

private:
  void add(const DismissalMatches& matches) {
    for (const auto& each : matches) {
      matches_.push_back(each);
      matched_dismissals_.insert(each.dismissal);
      matched_findings_.insert(each.finding);
    }
  }

  /// Returns the files in which a dismissal may have lost its finding. Each comes with the versions that the ledger
  /// knows us to have fixed, since a fix that is not committed has no trailer.
  VersionsByPath files_in_doubt() const {
    std::map<std::pair<std::string, std::string>, std::set<std::string>> lost;
    for (std::size_t i = 0; i < dismissed_.size(); ++i) {
      if (!matched_dismissals_.contains(i))
        lost[{dismissed_[i].path, dismissed_[i].rule}].insert(dismissed_[i].text_id);
    }
    VersionsByPath files;
    for (FindingIndex i = 0; i < findings_.size() && !lost.empty(); ++i) {
      const auto& place = findings_[i].place;
      if (matched_findings_.contains(i) || !place.resolved || place.line == 0) continue;
      auto texts = lost.extract({printable(place.path), printable(findings_[i].rule)});
      if (!texts) continue;
      if (const auto& head = state_.head_text(place.path)) texts.mapped().emplace(head->id());
      auto& versions = files[place.path];
      for (const auto& id : texts.mapped()) {
        if (!state_.ledger().for_text(place.path, id).empty()) versions.push_back({id, {}});
      }
    }
    return files;
  }

  Text result_of_fixes(const std::string& path, const FixedVersion& version, const Text& text) const {
    if (!version.result_id.empty()) return state_.stored_text(version.result_id).value_or(text);
    EditSet edits(text);
    for (const auto* entry : state_.ledger().for_text(path, version.id)) {
      for (const auto& part : entry->parts) {
        const auto fix = part.path == path && part.action == Action::edit ? part.bind(text) : std::nullopt;
        if (fix && edits.accepts(fix->change())) edits.add(fix->change());
      }
    }
    return edits.change().apply();
  }

  /// Takes one version of each file out of `versions`, and matches in those. Returns false if none was left.
  bool match_in_next_versions(VersionsByPath& versions) {
    std::erase_if(versions, [](const auto& file) { return file.second.empty(); });
    std::map<std::string, PlaceFollower> followers;
    std::map<std::string, PlaceFollower> in_results;
    for (auto& [path, remaining] : versions) {
      if (const auto text = state_.stored_text(remaining.front().id)) {
        followers.try_emplace(path, *text);
        in_results.try_emplace(path, result_of_fixes(path, remaining.front(), *text));
      }
      remaining.erase(remaining.begin());
    }
    Catalog moved;
    FindingIndexes originals;
    for (FindingIndex i = 0; i < findings_.size(); ++i) {
      const auto& place = findings_[i].place;
      const auto follower = followers.find(place.path);
      if (follower == followers.end() || place.line == 0 || place.range.end > place.text.size()) continue;
      const auto& text = follower->second.lines().text();
      const auto range = follower->second.range_of(place);
      // A finding in code that the earlier version lacks cannot have been dismissed there, unless only our fixes have
      // changed that code.
      if (!has_code(follower->second, place) && (range.empty() || !has_code(in_results.at(place.path), place)))
        continue;
      if (!has_same_scope(follower->second, place) && !has_same_scope(in_results.at(place.path), place)) continue;
      auto& copy = moved.findings.emplace_back(findings_[i]);
      copy.place.text = text;
      copy.place.range = range;
      originals.push_back(i);
    }
    DismissalMatches found;
    for (const auto [dismissal, finding] : match_in_(moved)) {
      if (!matched_dismissals_.contains(dismissal)) found.push_back({dismissal, originals[finding]});
    }
    add(found);
    return !versions.empty();
  }

  const RepoState& state_;
  const Catalog& catalog_;
  const Findings& findings_ = catalog_.findings;
  std::span<const DismissedPlace> dismissed_;
  const MatchDismissals& match_in_;
  DismissalMatches matches_;
  std::set<std::size_t> matched_dismissals_;
  std::set<FindingIndex> matched_findings_;
};

}  // namespace

DismissalMatches match_across_fixes(const RepoState& state, const Catalog& catalog,
                                    std::span<const DismissedPlace> dismissed, const MatchDismissals& match_in) {
  return MatchAcrossFixes(state, catalog, dismissed, match_in).run();
}

}  // namespace fixwright
