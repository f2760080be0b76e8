#include "core/text/patch.hpp"

#include <fmt/core.h>
#include <git2/diff.h>
#include <git2/global.h>

#include <algorithm>

#include "core/base/error.hpp"

namespace fixwright {
namespace {

/// The hunks of a diff between parts of two texts that begin after the same `skipped_lines`.
struct Hunks {
  std::ptrdiff_t skipped_lines = 0;
  std::string text;
  int first_line = 0;  ///< These two are the old part's lines that the hunks span, counted from 1.
  int last_line = 0;
};

int write_header(const git_diff_delta* /*file*/, const git_diff_hunk* hunk, void* out) {
  auto& hunks = *static_cast<Hunks*>(out);
  if (hunks.text.empty()) hunks.first_line = hunk->old_start;
  hunks.last_line = hunk->old_start + hunk->old_lines - 1;
  hunks.text += fmt::format("@@ -{},{} +{},{} @@\n", hunks.skipped_lines + hunk->old_start, hunk->old_lines,
                            hunks.skipped_lines + hunk->new_start, hunk->new_lines);
  return 0;
}

int write_line(const git_diff_delta* /*file*/, const git_diff_hunk* /*hunk*/, const git_diff_line* line, void* out) {
  auto& text = static_cast<Hunks*>(out)->text;
  // libgit2 reports "\ No newline at end of file" as a line with another origin, which gets no prefix.
  if (line->origin == ' ' || line->origin == '-' || line->origin == '+') text += line->origin;
  text.append(line->content, line->content_len);
  return 0;
}

Hunks diff_hunks(std::string_view before, std::string_view after, std::ptrdiff_t skipped_lines) {
  static const bool is_initialized = ::git_libgit2_init() > 0;
  git_diff_options options;
  ::git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
  options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
  Hunks hunks{skipped_lines};
  if (!is_initialized || ::git_diff_buffers(before.data(), before.size(), nullptr, after.data(), after.size(), nullptr,
                                            &options, nullptr, nullptr, write_header, write_line, &hunks) != 0) {
    fail("libgit2 could not make a diff. Check that there is enough memory.");
  }
  return hunks;
}

/// Returns the whole lines that the change is on, with some more on either side.
Range lines_around(const Change& change) {
  constexpr int margin = 8;
  const auto text = change.base().view();
  if (change.empty()) return {0, text.size()};
  Range range{change.parts().front().range.begin, change.parts().back().range.end};
  for (int i = 0; i < margin; ++i) {
    range.begin = range.begin < 2 ? 0 : text.rfind('\n', range.begin - 2) + 1;
    range.end = std::min(text.find('\n', range.end), text.size() - 1) + 1;
  }
  return range;
}

/// Only the lines around the change are compared, because a preview may have thousands of small fixes in one file.
std::string hunks_of(const FileChange& file) {
  const auto old_text = file.before.value_or(Text());
  const auto new_text = file.after.value_or(Text());
  const auto before = old_text.view();
  const auto after = new_text.view();
  if (file.before && file.after && file.change.base().size() == before.size()) {
    const auto range = lines_around(file.change);
    const auto above = before.substr(0, range.begin);
    const auto below = before.substr(range.end);
    if (after.size() >= above.size() + below.size() && after.starts_with(above) && after.ends_with(below)) {
      const auto old_part = old_text.view(range);
      auto hunks = diff_hunks(old_part, new_text.view({range.begin, after.size() - below.size()}),
                              std::ranges::count(above, '\n'));
      // Among equal lines a hunk can slide to the edge of the part, where it would lack its context.
      const bool is_cut = (!above.empty() && hunks.first_line <= 1) ||
                          (!below.empty() && hunks.last_line >= std::ranges::count(old_part, '\n'));
      if (!is_cut) return std::move(hunks.text);
    }
  }
  return diff_hunks(before, after, 0).text;
}

/// Returns the `diff --git` header where git needs one: for a file mode, and for an empty file that is created or
/// deleted.
std::string extended_header(const std::string& path, const FileChange& file) {
  const auto mode = [](bool is_executable) { return is_executable ? "100755" : "100644"; };
  const auto start = fmt::format("diff --git a/{0} b/{0}\n", path);
  const bool executable = file.executable.value_or(false);
  if (!file.after) {
    const bool was_empty = file.before && file.before->size() == 0;
    return was_empty ? start + "deleted file mode 100644\n" : "";
  }
  if (!file.before) {
    if (!executable && file.after->size() > 0) return {};
    return fmt::format("{}new file mode {}\n", start, mode(executable));
  }
  if (!file.executable) return {};
  return fmt::format("{}old mode {}\nnew mode {}\n", start, mode(!executable), mode(executable));
}

}  // namespace

FileChange FileChange::of(Change change) {
  auto before = change.base();
  auto after = change.apply();
  return {std::move(before), std::move(after), std::move(change), {}};
}

FileChange FileChange::between(const FileText& before, const FileText& after, Granularity granularity) {
  return {before, after, diff(before.value_or(Text()), after.value_or(Text()), granularity), {}};
}

FileChange FileChange::then(const FileChange& next) const {
  return {before, next.after, change.compose(next.change), next.executable ? next.executable : executable};
}

void append(Patch& patch, const Patch& next) {
  for (const auto& [path, file] : next) {
    const auto [earlier, is_new] = patch.try_emplace(path, file);
    if (!is_new) earlier->second = earlier->second.then(file);
  }
}

std::string unified_diff(const Patch& patch) {
  std::string out;
  for (const auto& [path, file] : patch) {
    out += extended_header(path, file);
    out += fmt::format("--- {}\n+++ {}\n", file.before ? "a/" + path : "/dev/null",
                       file.after ? "b/" + path : "/dev/null");
    out += hunks_of(file);
  }
  return out;
}

}  // namespace fixwright
