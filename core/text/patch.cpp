#include "core/text/patch.hpp"

#include <fmt/core.h>
#include <git2/diff.h>
#include <git2/global.h>

#include "core/base/error.hpp"

namespace fixwright {
namespace {

int write_header(const git_diff_delta* /*file*/, const git_diff_hunk* hunk, void* out) {
  *static_cast<std::string*>(out) +=
      fmt::format("@@ -{},{} +{},{} @@\n", hunk->old_start, hunk->old_lines, hunk->new_start, hunk->new_lines);
  return 0;
}

int write_line(const git_diff_delta* /*file*/, const git_diff_hunk* /*hunk*/, const git_diff_line* line, void* out) {
  auto& text = *static_cast<std::string*>(out);
  // libgit2 reports "\ No newline at end of file" as a line with another origin, which gets no prefix.
  if (line->origin == ' ' || line->origin == '-' || line->origin == '+') text += line->origin;
  text.append(line->content, line->content_len);
  return 0;
}

void write_hunks(std::string& out, const std::string& path, std::string_view before, std::string_view after) {
  static const bool is_initialized = ::git_libgit2_init() > 0;
  git_diff_options options;
  ::git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
  options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
  if (!is_initialized || ::git_diff_buffers(before.data(), before.size(), nullptr, after.data(), after.size(), nullptr,
                                            &options, nullptr, nullptr, write_header, write_line, &out) != 0) {
    fail("cannot make a diff of {}", path);
  }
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
    write_hunks(out, path, file.before.value_or(Text()).view(), file.after.value_or(Text()).view());
  }
  return out;
}

}  // namespace fixwright
