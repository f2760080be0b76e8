#include "core/status/dismissal_matching.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "core/base/unicode.hpp"
#include "core/identity/titles.hpp"
#include "core/state/migrations.hpp"

namespace fixwright {
namespace {

using DismissalIndexes = std::vector<std::size_t>;

/// The findings in one version of one file. The three lists are parallel.
struct FileFindings {
  std::string key;  ///< See `file_key`.
  FindingIndexes indexes;
  FindingAnchors anchors;
  Fingerprints fingerprints;
};

/// Returns the key under which a finding and its dismissal meet. All findings with an arbitrary place share one.
std::string file_key(const FindingAnchor& anchor) {
  return anchor.is_placed_arbitrarily() ? "\n" : printable(anchor.path);
}

/// Returns the findings whose `file_key` is in `keys`. Two reports may have seen different versions of a file. Each
/// version is a group of its own, or a finding would count as a look-alike of itself. Paths in titles are made relative
/// to `root`, if that is given.
std::vector<FileFindings> findings_by_file(const Findings& findings, const auto& keys, const std::string& root = {}) {
  std::vector<FileFindings> files;
  if (keys.empty()) return files;
  std::map<std::pair<std::string, std::string>, std::size_t> positions;
  const auto add = [&](FindingIndex index, FindingAnchor anchor) {
    auto key = file_key(anchor);
    if (!keys.contains(key)) return;
    std::pair<std::string, std::string> version;
    if (!anchor.is_placed_arbitrarily()) version = {anchor.path, findings[index].place.text.id()};
    const auto [position, is_new] = positions.try_emplace(std::move(version), files.size());
    if (is_new) files.push_back({.key = std::move(key)});
    if (!root.empty()) anchor.title = without_root(anchor.title, root);
    files[position->second].indexes.push_back(index);
    files[position->second].anchors.push_back(std::move(anchor));
  };
  for (FindingIndex index = 0; index < findings.size(); ++index) {
    const auto& finding = findings[index];
    const auto title = identifying_title(finding);
    if (!finding.former_path().empty()) {
      // The finding may have been dismissed before its file was moved.
      auto before_move = FindingAnchor::of(finding);
      before_move.path = finding.former_path();
      add(index, std::move(before_move));
    }
    if (!has_arbitrary_place(finding.rule, title) && !keys.contains(printable(finding.place.path))) continue;
    auto anchor = FindingAnchor::of(finding);
    add(index, anchor);
    // A dismissal may hold only the title that users see.
    if (title == finding.title) continue;
    anchor.title = finding.title;
    add(index, anchor);
  }
  for (auto& file : files) file.fingerprints = fingerprints_of(file.anchors, CountedIn::function);
  return files;
}

/// Matches the personal dismissals of one file with the findings in one version of it.
class PersonalMatcher {
public:
  PersonalMatcher(const Dismissals& dismissals, const Catalog& catalog, const FileFindings& file,
                  DismissalMatches& matches)
      : dismissals_(dismissals), catalog_(catalog), file_(file), matches_(matches), is_taken_(file.indexes.size()) {}

  /// Each step passes the dismissals that it could not match on to the next.
  void match_all(const DismissalIndexes& candidates) {
    const auto unmatched = match_in_order(match_by_fingerprint(match_by_id(candidates)), &FindingAnchor::words);
    match_in_order(unmatched, &FindingAnchor::essential_words);
    for (std::size_t i = 0; i < file_.anchors.size(); ++i) {
      if (file_.anchors[i].tool != "biome") continue;
      for (const auto index : candidates) {
        if (is_format_1_biome_dismissal(dismissals_[index], file_.anchors[i])) add(index, i);
      }
    }
  }

private:
  DismissalIndexes match_by_id(const DismissalIndexes& candidates) {
    std::unordered_map<FindingIndex, std::size_t> positions;
    for (std::size_t i = 0; i < file_.indexes.size(); ++i) positions.emplace(file_.indexes[i], i);
    DismissalIndexes unmatched;
    for (const auto index : candidates) {
      const auto finding = catalog_.find(dismissals_[index].id);
      const auto found = finding ? positions.find(*finding) : positions.end();
      if (found != positions.end() && is_identified_by_id(dismissals_[index], found->second)) {
        add(index, found->second);
      } else {
        unmatched.push_back(index);
      }
    }
    return unmatched;
  }

  /// A generated id comes from a position or a line of code, which another finding may take over once the file changes.
  /// Such an id counts only in the text that was dismissed, or if the dismissal has no fingerprint to go by.
  bool is_identified_by_id(const Dismissal& dismissal, std::size_t i) const {
    if (words_of(dismissal) != file_.fingerprints[i].essential_words) return false;
    return !file_.anchors[i].id.empty() || dismissal.text == finding_at(i).place.text.id() || !dismissal.fingerprint;
  }

  DismissalIndexes match_by_fingerprint(const DismissalIndexes& candidates) {
    Fingerprints stored;
    for (const auto index : candidates) stored.push_back(dismissals_[index].fingerprint.value_or(Fingerprint()));
    std::set<std::size_t> matched;
    for (const auto [before, after] : match(stored, file_.anchors)) {
      // Under another id of the report's own, an equal line elsewhere in the file is another finding.
      if (finding_at(after).has_own_id && !stored[before].shares_neighbours_with(file_.fingerprints[after])) continue;
      add(candidates[before], after);
      matched.insert(candidates[before]);
    }
    auto unmatched = candidates;
    std::erase_if(unmatched, [&](std::size_t index) { return matched.contains(index); });
    return unmatched;
  }

  DismissalIndexes match_in_order(const DismissalIndexes& candidates, std::string (FindingAnchor::*words)() const) {
    std::multimap<std::string, std::size_t> by_words;
    for (const auto index : candidates) by_words.emplace(printable((dismissals_[index].anchor().*words)()), index);
    for (std::size_t i = 0; i < file_.anchors.size(); ++i) {
      if (is_taken_[i] || file_.anchors[i].text || !file_.anchors[i].id.empty()) continue;
      const auto [first, last] = by_words.equal_range(printable((file_.anchors[i].*words)()));
      if (first == last) continue;
      add(first->second, i);
      by_words.erase(first);
    }
    DismissalIndexes unmatched;
    for (const auto& entry : by_words) unmatched.push_back(entry.second);
    return unmatched;
  }

  static std::string words_of(const Dismissal& dismissal) { return printable(dismissal.anchor().essential_words()); }
  const Finding& finding_at(std::size_t i) const { return catalog_.findings[file_.indexes[i]]; }
  void add(std::size_t dismissal, std::size_t i) {
    matches_.push_back({dismissal, file_.indexes[i]});
    is_taken_[i] = true;
  }

  const Dismissals& dismissals_;
  const Catalog& catalog_;
  const FileFindings& file_;
  DismissalMatches& matches_;
  std::vector<bool> is_taken_;  ///< For each finding of `file_`, whether a dismissal has matched it.
};

}  // namespace

Fingerprints fingerprints_to_store(const Findings& findings, const FindingIndexes& chosen) {
  std::set<std::string> paths;
  for (const auto index : chosen) paths.insert(file_key(FindingAnchor::of(findings[index])));
  std::unordered_map<FindingIndex, Fingerprint> by_finding;
  for (auto& file : findings_by_file(findings, paths)) {
    for (std::size_t i = 0; i < file.indexes.size(); ++i) {
      if (file.anchors[i].title == identifying_title(findings[file.indexes[i]]))
        by_finding[file.indexes[i]] = std::move(file.fingerprints[i]);
    }
  }
  Fingerprints fingerprints;
  for (const auto index : chosen) fingerprints.push_back(by_finding.at(index));
  return fingerprints;
}

DismissalMatches match_dismissals(const Dismissals& dismissals, const Catalog& catalog) {
  std::map<std::string, DismissalIndexes> by_path;
  for (std::size_t i = 0; i < dismissals.size(); ++i) by_path[file_key(dismissals[i].anchor())].push_back(i);
  DismissalMatches matches;
  for (const auto& file : findings_by_file(catalog.findings, by_path))
    PersonalMatcher(dismissals, catalog, file, matches).match_all(by_path.at(file.key));
  return matches;
}

DismissalMatches match_dismissals(const SharedDismissals& shared, const Findings& findings, const std::string& root) {
  FindingAnchors anchors;
  for (const auto& entry : shared.entries)
    anchors.push_back({entry.tool, entry.rule, without_root(entry.title, root), entry.file});
  std::map<std::string, DismissalIndexes> by_path;
  for (std::size_t i = 0; i < shared.entries.size(); ++i) by_path[file_key(anchors[i])].push_back(i);
  DismissalMatches matches;
  for (const auto& file : findings_by_file(findings, by_path, root)) {
    const auto& candidates = by_path.at(file.key);
    Fingerprints stored;
    for (const auto index : candidates) {
      const auto& entry = shared.entries[index];
      stored.push_back(Fingerprint::of(anchors[index], entry.code, entry.spot));
    }
    for (const auto [before, after] : match(stored, file.anchors))
      matches.push_back({candidates[before], file.indexes[after]});
  }
  return matches;
}

}  // namespace fixwright
