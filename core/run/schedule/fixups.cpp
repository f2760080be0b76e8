#include "core/run/schedule/fixups.hpp"

#include <algorithm>
#include <set>

namespace fixwright {
namespace {

constexpr std::string_view fixup_prefix = "fixup! ";

bool is_folded_by_rebase(std::string_view subject) {
  return subject.starts_with(fixup_prefix) || subject.starts_with("squash! ") || subject.starts_with("amend! ");
}

}  // namespace

Fixups::Fixups(const RepoState& state, ObjectId base, const Findings& findings)
    : state_(state), base_(std::move(base)), applied_fixes_(state, findings) {
  const auto log =
      state.workspace().repository().git().output({"log", "--no-merges", "--no-show-signature", "--encoding=UTF-8",
                                                   "--format=%H %s", base_ + ".." + state.head().commit, "--"});
  std::unordered_map<std::string_view, std::string_view> subject_of;
  std::multiset<std::string_view> subjects;
  for (const auto line : split(log, '\n')) {
    const auto space = line.find(' ');
    subject_of[line.substr(0, space)] = line.substr(space + 1);
    subjects.insert(line.substr(space + 1));
  }
  for (auto [commit, subject] : subject_of) {
    // git folds a fixup into the first commit with that subject, so a repeated subject cannot name a commit.
    if (!is_folded_by_rebase(subject) && (subject.empty() || subjects.count(subject) > 1)) subject = commit;
    // A line that an earlier fixup wrote belongs to the commit which that fixup names.
    while (is_folded_by_rebase(subject)) subject.remove_prefix(subject.find(' ') + 1);
    subjects_[ObjectId(commit)] = std::string(fixup_prefix).append(subject);
  }
}

Fixups::File& Fixups::blame(const std::string& path) {
  if (const auto known = files_.find(path); known != files_.end()) return known->second;
  File file{PlaceFollower(state_.head_text(path).value_or(Text()))};
  const auto blamed = state_.workspace().repository().git().attempt(
      {"blame", "--porcelain", "--no-textconv", "--ignore-revs-file=", base_ + ".." + state_.head().commit, "--",
       path});
  // For each line of the file, git prints a header that starts with the commit, and last the line itself after a tab.
  bool expects_header = true;
  for (const auto line : split(blamed.out, '\n')) {
    if (expects_header) {
      const auto subject = subjects_.find(ObjectId(line.substr(0, line.find(' '))));
      file.subjects.push_back(subject == subjects_.end() ? nullptr : &subject->second);
    }
    expects_header = line.starts_with('\t');
  }
  return files_.emplace(path, std::move(file)).first->second;
}

std::string Fixups::subject_for(const Task& task) {
  std::set<std::string> subjects;
  const auto add_lines = [&](const File& file, Range range) {
    const auto& lines = file.follower.lines();
    const auto last = lines.position(range.empty() ? range.end : range.end - 1).line;
    for (auto line = lines.position(range.begin).line; line <= last; ++line) {
      const auto* subject = file.subjects.empty() ? nullptr : file.subjects[std::min(line, file.subjects.size() - 1)];
      subjects.insert(subject != nullptr ? *subject : "");
    }
  };
  for (const auto& target : task.targets) {
    const auto& place = target.finding->place;
    if (!place.resolved) return {};
    auto& file = blame(place.path);
    const auto begin = file.follower.range_of(place).begin;
    add_lines(file, {begin, begin});
  }
  if (const auto* edits = std::get_if<Task::Edits>(&task.source)) {
    for (const auto& fix : edits->option->fix) {
      const auto placed = applied_fixes_.tracker().place(fix, state_.head_text(fix.path()), Layer::head);
      for (const auto& part : placed.change.parts()) {
        if (!part.range.empty()) add_lines(blame(fix.path()), part.range);
      }
    }
  }
  return subjects.size() == 1 ? *subjects.begin() : "";
}

}  // namespace fixwright
