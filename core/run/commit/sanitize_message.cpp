#include "core/run/commit/sanitize_message.hpp"

#include <algorithm>
#include <array>

#include "core/base/characters.hpp"
#include "core/base/strings.hpp"

namespace fixwright {
namespace {

bool has_digit_at(std::string_view text, std::size_t at) {
  return at < text.size() && is_digit(text[at]);
}

std::string_view skip_leading(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

/// Matches `#1`, `group/project#1`, `GH-1`, `[issue:1]`, an issue's address, or another tracker's key such as `SHOP-1`.
bool starts_with_issue(std::string_view text) {
  const auto word = text.substr(0, text.find_first_of(" \n"));
  const auto lower_case = lower(word);
  constexpr auto prefixes = std::to_array<std::string_view>(
      {"#", "gh-", "gl-", "[issue:", "[work_item:", "/issues/", "/incident/", "/work_items/", "/pull/"});
  const auto key_end = word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
  if (key_end != std::string_view::npos && key_end > 1 && is_letter(word[0]) && word[key_end] == '-' &&
      has_digit_at(word, key_end + 1))
    return true;
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) {
    for (auto at = lower_case.find(prefix); at != std::string_view::npos; at = lower_case.find(prefix, at + 1)) {
      if (has_digit_at(lower_case, at + prefix.size())) return true;
    }
    return false;
  });
}

bool closes_an_issue(const std::string& word, std::string_view rest) {
  constexpr std::string_view keywords =
      " close closes closed closing fix fixes fixed fixing resolve resolves resolved resolving"
      " implement implements implemented implementing ";
  if (!contains(keywords, ' ' + word + ' ') || rest.find_first_of(": \n#") != 0) return false;
  rest = skip_leading(rest, ": \n");
  if (const auto next = lower(rest.substr(0, rest.find_first_of(" \n"))); next == "issue" || next == "issues")
    rest = skip_leading(rest.substr(next.size()), " \n");
  return starts_with_issue(rest);
}

/// Inserts a word between each closing keyword and its issue, so that the issue is only mentioned.
std::string without_closing_keywords(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto letters = static_cast<std::size_t>(std::ranges::find_if_not(text, is_letter) - text.begin());
    const auto word = text.substr(0, std::max<std::size_t>(letters, 1));
    result += word;
    text.remove_prefix(word.size());
    if (letters == 0 || !closes_an_issue(lower(word), text)) continue;
    result += lower(word) == "fix" ? " for" : " ref";
    if (text.starts_with('#')) result += ' ';
  }
  return result;
}

/// Each CI service has its own markers: `[skip ci]`, `[actions skip]`, `[skip-netlify]`, `[no ci]`.
bool is_ci_skip_marker(std::string_view inside) {
  auto words = lower(inside);
  std::erase_if(words, std::not_fn(is_letter));
  return words == "noci" || (words != "skip" && (words.starts_with("skip") || words.ends_with("skip")));
}

void disarm_ci_skip_markers(std::string& text) {
  auto open = std::string_view::npos;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '[') open = at;
    if (text[at] != ']' || open == std::string_view::npos) continue;
    if (is_ci_skip_marker(std::string_view(text).substr(open + 1, at - open - 1))) {
      text[open] = '(';
      text[at] = ')';
    }
    open = std::string_view::npos;
  }
}

/// Replaces `from` with `to`, ignoring letter case. `from` must be in lower case, and as long as `to`.
void overwrite(std::string& text, std::string_view from, std::string_view to) {
  const auto lower_case = lower(text);
  for (auto at = lower_case.find(from); at != std::string_view::npos; at = lower_case.find(from, at + 1))
    text.replace(at, to.size(), to);
}

bool announces_breaking_change(std::string_view line) {
  const auto lower_case = lower(skip_leading(line, " *|-"));
  return lower_case.starts_with("breaking change") || lower_case.starts_with("breaking-change") ||
         lower_case.starts_with("breaking:");
}

}  // namespace

std::string sanitize_message(std::string_view text) {
  auto result = without_closing_keywords(text);
  disarm_ci_skip_markers(result);
  overwrite(result, "***no_ci***", "***NO CI***");
  // Some release tools obey the upper-case form anywhere in a line.
  result = replace_all(result, "BREAKING CHANGE", "breaking change");
  return replace_all(result, "BREAKING-CHANGE", "breaking-change");
}

std::string sanitize_subject(std::string_view text) {
  std::string subject(text);
  while (contains(subject, "!:")) subject = replace_all(subject, "!:", ":");  // As in `feat!: drop the old call`.
  for (const std::string_view prefix : {"fixup!", "squash!", "amend!"}) {
    if (lower(subject).starts_with(prefix)) subject[prefix.size() - 1] = ':';
  }
  return sanitize_message(announces_breaking_change(subject) ? '"' + subject + '"' : subject);
}

bool is_special_line(std::string_view line) {
  const auto end = line.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-");
  return line.starts_with('#') || line.starts_with("---") || line.starts_with("diff -") ||
         line.starts_with("This reverts commit") || announces_breaking_change(line) ||
         (end != std::string_view::npos && end > 0 && trim(line.substr(end)).starts_with(':'));
}

}  // namespace fixwright
