#include "core/status/committed_reviews.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/characters.hpp"
#include "core/git/fix_log.hpp"
#include "core/system/paths.hpp"
#include "core/text/diff.hpp"
#include "core/tracking/alignment.hpp"

namespace fixwright {
namespace {

/// A generated id comes from the comment's words and place, and a thread's id is never used again.
bool is_identified_by_its_id(const Finding& finding) {
  return !finding.has_own_id || finding.review_or_empty().is_thread;
}

bool may_be_fixed_elsewhere(const Finding& finding, const ReportInfo& report, Status status) {
  // A source runs again, and each evaluation's failures are new even if their words are the same.
  if (!report.source.empty() || report.evaluation || status == Status::fixed) return false;
  // Edits that still fit suggest that a later review has used the id again.
  return status == Status::stale || is_identified_by_its_id(finding) ||
         std::ranges::all_of(finding.options, &Option::is_prose_only);
}

/// A commit message wraps a title, may shorten it, and may change its punctuation.
bool quotes_title(const std::string& message, const std::string& title) {
  constexpr std::size_t compared_size = 60;
  const auto words_of = [](std::string text) {
    std::erase_if(text, std::not_fn(is_word_byte));
    return lower(text);
  };
  return contains(words_of(message), words_of(title.substr(0, compared_size)));
}

/// A commit whose trailer names a finding. The blob ids are empty where there is no such file.
struct NamingCommit {
  FindingIndex finding;
  const LoggedFix* logged;
  ObjectId file_before;
  ObjectId file_after;
  ObjectId report;
};

class TrailerSearch {
public:
  TrailerSearch(const RepoState& state, const Catalog& catalog) : state_(state), catalog_(catalog) {}

  FindingIndexes fixed_among(const FindingIndexes& findings, const Statuses& statuses) {
    constexpr std::size_t max_commits = 5000;
    const auto log = read_recent_fix_log(git_, state_.head().commit, max_commits);
    std::multimap<std::string_view, const LoggedFix*> by_id;
    for (const auto& fix : log) {
      if (!fix.undone) by_id.emplace(fix.finding_id, &fix);
    }
    std::vector<NamingCommit> commits;
    for (const auto index : findings) {
      const auto& finding = catalog_.findings[index];
      const auto [first, last] = by_id.equal_range(finding.id);
      if (first == last || is_settled_by_ledger(finding, statuses[index])) continue;
      for (auto each = first; each != last; ++each) commits.push_back({index, each->second});
    }
    read_blob_ids(commits);
    FindingIndexes fixed;
    for (const auto& commit : commits) {
      if (is_about_finding(commit) && !is_taken_back(commit)) fixed.push_back(commit.finding);
    }
    return fixed;
  }

private:
  /// The ledger tells findings with one id apart by their keys. But the key of a generated id changes with every edit
  /// of the report, which does not make a comment on code that has since changed a new one.
  bool is_settled_by_ledger(const Finding& finding, Status status) {
    if (!finding.has_own_id && status == Status::stale) return false;
    if (!recorded_ids_) {
      recorded_ids_.emplace();
      for (const auto* entry : state_.ledger().all()) {
        for (const auto& each : entry->findings) recorded_ids_.value().insert(each.id);
      }
    }
    return recorded_ids_.value().contains(finding.id);
  }

  std::string report_path_of(const Finding& finding) const {
    return path_below(state_.root(), catalog_.reports[finding.report].path).value_or("");
  }

  void read_blob_ids(std::vector<NamingCommit>& commits) const {
    std::string names;
    std::vector<ObjectId*> ids;
    const auto ask = [&](const std::string& revision, const std::string& path, ObjectId& id) {
      if (path.empty() || contains(path, "\n")) return;
      names += fmt::format("{}:{}\n", revision, path);
      ids.push_back(&id);
    };
    for (auto& each : commits) {
      const auto& finding = catalog_.findings[each.finding];
      const auto path = finding.place.resolved ? finding.place.path : "";
      ask(each.logged->commit + '^', path, each.file_before);
      ask(each.logged->commit, path, each.file_after);
      ask(each.logged->commit, report_path_of(finding), each.report);
    }
    if (ids.empty()) return;
    const auto answers =
        split_copies(git_.output({"cat-file", "--batch-check=%(objecttype) %(objectname)"}, names), '\n');
    for (std::size_t i = 0; i < std::min(ids.size(), answers.size()); ++i) {
      constexpr std::string_view prefix = "blob ";
      if (answers[i].starts_with(prefix)) *ids[i] = answers[i].substr(prefix.size());
    }
  }

  bool is_about_finding(const NamingCommit& commit) const {
    const auto& finding = catalog_.findings[commit.finding];
    if (is_identified_by_its_id(finding)) return true;
    if (finding.place.resolved && commit.file_before == commit.file_after) return false;
    const auto report = report_path_of(finding);
    const bool has_this_report = !commit.report.empty() && commit.report == state_.committed_id(report) &&
                                 state_.head_text(report) == state_.disk_text(report);
    return has_this_report || quotes_title(*commit.logged->message, finding.title);
  }

  /// Returns whether HEAD has the lines that the commit changed as they were before it.
  bool is_taken_back(const NamingCommit& commit) const {
    if (commit.file_before.empty() || commit.file_after.empty() || commit.file_before == commit.file_after)
      return false;
    const auto& path = catalog_.findings[commit.finding].place.path;
    if (commit.file_after == state_.committed_id(path)) return false;
    const auto before = state_.text_of(path, Entry{Mode::file, commit.file_before});
    const auto after = state_.text_of(path, Entry{Mode::file, commit.file_after});
    const auto& now = state_.head_text(path);
    if (!before || !after || !now) return false;
    const FileFix fix(path, Action::edit, diff(*before, *after, Granularity::lines));
    return Alignment(*before, *now, {}, {&fix}).place(fix).fits();
  }

  const RepoState& state_;
  const Catalog& catalog_;
  const Git& git_ = state_.workspace().repository().git();
  std::optional<std::set<std::string>> recorded_ids_;
};

}  // namespace

FindingIndexes fixed_by_trailers(const RepoState& state, const Catalog& catalog, const Statuses& statuses) {
  FindingIndexes candidates;
  for (FindingIndex index = 0; index < catalog.findings.size(); ++index) {
    const auto& finding = catalog.findings[index];
    if (finding.review && may_be_fixed_elsewhere(finding, catalog.reports[finding.report], statuses[index]))
      candidates.push_back(index);
  }
  if (candidates.empty() || state.head().commit.empty()) return {};
  return TrailerSearch(state, catalog).fixed_among(candidates, statuses);
}

}  // namespace fixwright
