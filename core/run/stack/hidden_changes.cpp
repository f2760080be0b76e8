#include "core/run/stack/hidden_changes.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <limits>

#include "core/base/strings.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

/// pre-commit names a patch `patchTIME-PID` and never deletes it, so only the patches of running processes count.
bool is_patch_of_running_process(std::string_view name) {
  if (!name.starts_with("patch")) return false;
  const auto process = parse_integer(name.substr(name.rfind('-') + 1)).value_or(0);
  return process > 0 && process <= std::numeric_limits<pid_t>::max() && ::kill(static_cast<pid_t>(process), 0) == 0;
}

Strings pre_commit_patches() {
  if (std::getenv("PRE_COMMIT") == nullptr) return {};
  const char* home = std::getenv("PRE_COMMIT_HOME");
  const auto directory = home != nullptr && *home != '\0'
                             ? std::string(home)
                             : join_path(parent_of(user_directory("XDG_CACHE_HOME", ".cache")), "pre-commit");
  Strings paths;
  for (const auto& name : list_directory(directory)) {
    if (is_patch_of_running_process(name)) paths.push_back(join_path(directory, name));
  }
  return paths;
}

std::string lefthook_patch(const Repository& repository) {
  const bool is_linked = repository.git_dir() != repository.common_dir();
  const auto work_tree = is_linked ? '.' + std::string(name_of(repository.git_dir())) : "";
  return join_path(repository.common_dir(), "info/lefthook-unstaged" + work_tree + ".patch");
}

std::size_t count_occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

/// git finds a hunk by its old text, and ties a hunk at the start or the end of a file to that place.
bool keeps_old_text(std::string_view before, std::string_view after, std::string_view old_text) {
  if (before.starts_with(old_text) && !after.starts_with(old_text)) return false;
  if (before.ends_with(old_text) && !after.ends_with(old_text)) return false;
  return count_occurrences(after, old_text) >= count_occurrences(before, old_text);
}

/// Returns whether `change` adds or removes lines among the first `line_count` of its base.
bool renumbers_lines(const Change& change, std::size_t line_count) {
  const auto line_ends_in = [](std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count(text, '\n'));
  };
  return std::ranges::any_of(change.parts(), [&](const Replacement& part) {
    return line_ends_in(part.text) != line_ends_in(change.base().view(part.range)) &&
           line_ends_in(change.base().view({0, part.range.begin})) < line_count;
  });
}

}  // namespace

HiddenChanges HiddenChanges::of_hook_managers(const Repository& repository) {
  auto paths = pre_commit_patches();
  paths.push_back(lefthook_patch(repository));
  HiddenChanges changes;
  for (const auto& path : paths) changes.add_patch(read_file(path).value_or(""));
  return changes;
}

void HiddenChanges::add_patch(std::string_view patch) {
  const auto text = with_lf(patch);
  LogLines lines(text);
  for (DiffParser parser(lines, DiffParser::Counts::exact); !lines.empty();) {
    if (!parser.at_header()) {
      parser.take_line();
      continue;
    }
    auto file = parser.take_file({});
    std::ranges::move(file.hunks, std::back_inserter(hunks_[file.old_name]));
  }
}

bool HiddenChanges::fit_after(const std::string& path, const Change& change) const {
  const auto hunks = hunks_.find(path);
  if (hunks == hunks_.end()) return true;
  // A line end in front makes a hunk's text match only at the start of a line.
  const auto before = '\n' + with_lf(change.base().view());
  const auto after = '\n' + with_lf(change.apply().view());
  return std::ranges::all_of(hunks->second, [&](const DiffHunk& hunk) {
    // A hunk with no old text is placed by its line number alone.
    if (hunk.old_text.empty()) return !renumbers_lines(change, hunk.line);
    return keeps_old_text(before, after, '\n' + hunk.old_text);
  });
}

}  // namespace fixwright
