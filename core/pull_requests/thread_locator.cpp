#include "core/pull_requests/thread_locator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

constexpr std::size_t lines_of_context = 3;

Strings normalized_lines(std::string_view text) {
  return split_copies(with_lf(without_bom(text)), '\n');
}

/// Returns the lines of the hunk's new side, which ends with the last line commented on.
Strings new_side_of(std::string_view hunk) {
  Strings lines;
  for (auto line : split(hunk, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.empty() || line[0] == ' ' || line[0] == '+')
      lines.emplace_back(without_bom(line.substr(line.empty() ? 0 : 1)));
  }
  return lines;
}

/// Returns the number of the line that follows the hunk in the new text, or 0 if the hunk's header is malformed.
std::size_t line_after(std::string_view hunk) {
  const auto header = hunk.substr(0, hunk.find('\n'));
  const auto plus = header.find(" +");
  const auto number = plus == std::string_view::npos ? "" : header.substr(plus + 2);
  const auto start = parse_integer(number.substr(0, number.find_first_of(", "))).value_or(0);
  return start < 1 || start > INT32_MAX ? 0 : static_cast<std::size_t>(start) + new_side_of(hunk).size();
}

/// Whether the last `count` lines of the hunk end at line `last`.
bool ends_at(const Strings& hunk, std::size_t count, const Strings& lines, std::size_t last) {
  return count <= last && last <= lines.size() &&
         std::equal(hunk.rbegin(), hunk.rbegin() + static_cast<std::ptrdiff_t>(count),
                    lines.rend() - static_cast<std::ptrdiff_t>(last));
}

/// Returns the line at which to show a thread that is not on new lines alone, or 0 for a thread on a whole file.
std::size_t nearest_new_line(const ReviewThread& thread) {
  if (thread.subject == ReviewThread::Subject::file) return 0;
  return thread.subject == ReviewThread::Subject::old_lines ? line_after(thread.hunk) : thread.last_line;
}

}  // namespace

FileText ThreadLocator::text_at(const std::string& commit, const std::string& path) {
  if (commit.empty()) return std::nullopt;
  const auto [known, is_new] = has_commit_.try_emplace(commit);
  if (is_new) known->second = resolve_commit(state_.workspace().repository().git(), commit).has_value();
  return known->second ? state_.text_at(commit, path) : std::nullopt;
}

/// The pull request's head is searched before HEAD, where our own fixes may have changed the nearby lines.
ThreadPlace ThreadLocator::search(const ReviewThread& thread, const Strings& hunk) {
  const bool has_lines = thread.first_line > 0 && thread.first_line <= thread.last_line;
  const auto commented_count = has_lines ? thread.last_line - thread.first_line + 1 : 0;
  const auto count = std::min(hunk.size(), commented_count + lines_of_context);
  const auto& local = state_.head_text(thread.path);
  std::vector<std::size_t> ends;
  for (const auto& text : {text_at(forge_head_, thread.path), local}) {
    if (!text || commented_count == 0 || count < commented_count) continue;
    const auto lines = normalized_lines(text->view());
    for (auto last = count; last <= lines.size() && ends.size() < 2; ++last) {
      if (ends_at(hunk, count, lines, last)) ends.push_back(last);
    }
    if (ends.size() == 1) return {text, ends[0] - commented_count + 1, ends[0]};
    if (!ends.empty()) break;
  }
  const bool can_fetch = !thread.commit.empty() && !has_commit_[thread.commit];
  auto uncertainty =
      fmt::format("the lines commented on {} in {}", ends.empty() ? "are not" : "occur more than once", thread.path);
  if (can_fetch)
    uncertainty += fmt::format(". `git fetch origin {}` may bring the commit that has them", thread.commit);
  return {local, thread.last_line, thread.last_line, std::move(uncertainty)};
}

ThreadPlace ThreadLocator::locate(const ReviewThread& thread) {
  using enum ReviewThread::Subject;
  const auto commented = text_at(thread.commit, thread.path);
  if (thread.subject != new_lines) {
    const auto near = nearest_new_line(thread);
    return {commented ? commented : state_.head_text(thread.path), near, near};
  }
  const auto hunk = new_side_of(thread.hunk);
  if (commented && thread.first_line > 0 && thread.first_line <= thread.last_line) {
    // GitHub does not document which commit the line numbers refer to, so the hunk must confirm them.
    const auto count = std::min(hunk.size(), thread.last_line - thread.first_line + 1);
    if (ends_at(hunk, count, normalized_lines(commented->view()), thread.last_line))
      return {commented, thread.first_line, thread.last_line};
  }
  return search(thread, hunk);
}

}  // namespace fixwright
