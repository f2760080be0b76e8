#include "core/status/dismissal_matching.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "core/base/unicode.hpp"
#include "core/state/migrations.hpp"

namespace fixwright {
namespace {

using DismissalIndexes = std::vector<std::size_t>;

/// The findings in one version of one file. The three lists are parallel.
struct FileFindings {
  std::string path;  ///< In `printable` form, as shared dismissals store it.
  FindingIndexes indexes;
  FindingAnchors anchors;
  Fingerprints fingerprints;
};

/// Returns the findings of the files whose `printable` paths are keys of `paths`. Two reports may have seen different
/// versions of a file. Each version is a group of its own, or a finding would count as a look-alike of itself.
std::vector<FileFindings> findings_by_file(std::span<const Finding> findings, const auto& paths) {
  std::vector<FileFindings> files;
  if (paths.empty()) return files;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> positions;
  for (FindingIndex index = 0; index < findings.size(); ++index) {
    const auto& place = findings[index].place;
    auto path = printable(place.path);
    if (!paths.contains(path)) continue;
    const auto [position, is_new] = positions.try_emplace({place.path, place.text.id()}, files.size());
    if (is_new) files.push_back({.path = std::move(path)});
    auto& file = files[position->second];
    file.indexes.push_back(index);
    file.anchors.push_back(FindingAnchor::of(findings[index]));
  }
  for (auto& file : files) file.fingerprints = fingerprints_of(file.anchors);
  return files;
}

/// Matches the personal dismissals of one file with the findings in one version of it.
class PersonalMatcher {
public:
  PersonalMatcher(const Dismissals& dismissals, std::span<const Finding> findings, const FileFindings& file,
                  DismissalMatches& matches)
      : dismissals_(dismissals), findings_(findings), file_(file), matches_(matches), is_taken_(file.indexes.size()) {}

  /// Each step passes the dismissals that it could not match on to the next.
  void match_all(const DismissalIndexes& candidates) {
    match_in_order(match_by_fingerprint(match_by_id(candidates)));
    for (std::size_t i = 0; i < file_.anchors.size(); ++i) {
      if (file_.anchors[i].tool != "biome") continue;
      for (const auto index : candidates) {
        if (is_format_1_biome_dismissal(dismissals_[index], file_.anchors[i])) add(index, i);
      }
    }
  }

private:
  DismissalIndexes match_by_id(const DismissalIndexes& candidates) {
    std::unordered_map<std::string_view, std::size_t> by_id;
    for (std::size_t i = 0; i < file_.indexes.size(); ++i) by_id.emplace(finding_at(i).id, i);
    DismissalIndexes unmatched;
    for (const auto index : candidates) {
      const auto found = by_id.find(dismissals_[index].id);
      if (found != by_id.end() && is_identified_by_id(dismissals_[index], found->second)) {
        add(index, found->second);
      } else {
        unmatched.push_back(index);
      }
    }
    return unmatched;
  }

  /// A generated id comes from a position, which another finding may take over once the file changes. Such an id
  /// counts only in the text that was dismissed, or if the dismissal has no fingerprint to go by.
  bool is_identified_by_id(const Dismissal& dismissal, std::size_t i) const {
    if (words_of(dismissal) != file_.fingerprints[i].words) return false;
    return !file_.anchors[i].id.empty() || dismissal.text == finding_at(i).place.text.id() || !dismissal.fingerprint;
  }

  DismissalIndexes match_by_fingerprint(const DismissalIndexes& candidates) {
    Fingerprints stored;
    for (const auto index : candidates) stored.push_back(dismissals_[index].fingerprint.value_or(Fingerprint()));
    std::set<std::size_t> matched;
    for (const auto [before, after] : match(stored, file_.fingerprints)) {
      // Under another id of the report's own, an equal line elsewhere in the file is another finding.
      if (finding_at(after).has_own_id && !stored[before].shares_neighbours_with(file_.fingerprints[after])) continue;
      add(candidates[before], after);
      matched.insert(candidates[before]);
    }
    auto unmatched = candidates;
    std::erase_if(unmatched, [&](std::size_t index) { return matched.contains(index); });
    return unmatched;
  }

  void match_in_order(const DismissalIndexes& candidates) {
    std::multimap<std::string, std::size_t> by_words;
    for (const auto index : candidates) by_words.emplace(words_of(dismissals_[index]), index);
    for (std::size_t i = 0; i < file_.anchors.size(); ++i) {
      if (is_taken_[i] || file_.anchors[i].text || !file_.anchors[i].id.empty()) continue;
      const auto [first, last] = by_words.equal_range(file_.fingerprints[i].words);
      if (first == last) continue;
      add(first->second, i);
      by_words.erase(first);
    }
  }

  static std::string words_of(const Dismissal& dismissal) { return printable(dismissal.anchor().words()); }
  const Finding& finding_at(std::size_t i) const { return findings_[file_.indexes[i]]; }
  void add(std::size_t dismissal, std::size_t i) {
    matches_.push_back({dismissal, file_.indexes[i]});
    is_taken_[i] = true;
  }

  const Dismissals& dismissals_;
  std::span<const Finding> findings_;
  const FileFindings& file_;
  DismissalMatches& matches_;
  std::vector<bool> is_taken_;  ///< For each finding of `file_`, whether a dismissal has matched it.
};

}  // namespace

Fingerprints fingerprints_to_store(std::span<const Finding> findings, const FindingIndexes& chosen) {
  std::set<std::string> paths;
  for (const auto index : chosen) paths.insert(printable(findings[index].place.path));
  std::unordered_map<FindingIndex, Fingerprint> by_finding;
  for (auto& file : findings_by_file(findings, paths)) {
    for (std::size_t i = 0; i < file.indexes.size(); ++i) by_finding[file.indexes[i]] = std::move(file.fingerprints[i]);
  }
  Fingerprints fingerprints;
  for (const auto index : chosen) fingerprints.push_back(by_finding.at(index));
  return fingerprints;
}

DismissalMatches match_dismissals(const Dismissals& dismissals, std::span<const Finding> findings) {
  std::map<std::string, DismissalIndexes> by_path;
  for (std::size_t i = 0; i < dismissals.size(); ++i) by_path[printable(dismissals[i].path)].push_back(i);
  DismissalMatches matches;
  for (const auto& file : findings_by_file(findings, by_path))
    PersonalMatcher(dismissals, findings, file, matches).match_all(by_path.at(file.path));
  return matches;
}

DismissalMatches match_dismissals(const SharedDismissals& shared, std::span<const Finding> findings) {
  std::map<std::string, DismissalIndexes> by_path;
  for (std::size_t i = 0; i < shared.entries.size(); ++i) by_path[shared.entries[i].file].push_back(i);
  DismissalMatches matches;
  for (const auto& file : findings_by_file(findings, by_path)) {
    const auto& candidates = by_path.at(file.path);
    Fingerprints stored;
    for (const auto index : candidates) {
      const auto& entry = shared.entries[index];
      stored.push_back(Fingerprint::of({entry.tool, entry.rule, entry.title, entry.file}, entry.code, entry.spot));
    }
    for (const auto [before, after] : match(stored, file.fingerprints))
      matches.push_back({candidates[before], file.indexes[after]});
  }
  return matches;
}

}  // namespace fixwright
