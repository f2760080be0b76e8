#include "core/run/commit/commit_subject.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/base/characters.hpp"
#include "core/base/unicode.hpp"
#include "core/config/config.hpp"
#include "core/run/commit/sanitize_message.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

using Fixes = std::vector<const TaskResult*>;
using Start = SubjectStyle::Start;

constexpr std::string_view conventional = "fix({scope}): {title}";

/// Returns the template that has the same style as `subject`, or an empty one if the style is unknown.
std::string_view template_of(std::string_view subject) {
  const auto colon = subject.find(": ");
  const auto prefix = subject.substr(0, colon);
  if (colon != std::string_view::npos && !contains(prefix.substr(0, prefix.find('(')), " ")) {
    const auto type = ' ' + std::string(prefix.substr(0, prefix.find_first_of("(!"))) + ' ';
    return contains(" feat fix chore docs style refactor perf test build ci revert ", type) ? conventional
                                                                                            : "{scope}: {title}";
  }
  if (subject.starts_with('[') && contains(subject, "] ")) return "[{scope}] {title}";
  if (subject.empty() || !is_letter(subject[0])) return {};
  return is_upper(subject[0]) ? "Fix {scope}: {title}" : "fix {scope}: {title}";
}

/// Returns whether `count` of `total` subjects are enough to show a convention.
bool is_convention(std::size_t count, std::size_t total) {
  constexpr std::size_t min_subjects = 3;
  return count >= min_subjects && 10 * count >= 7 * total;
}

/// Returns how the title starts in those subjects of `history` that follow `pattern`.
Start usual_start(const Strings& history, std::string_view pattern, bool has_commitlint) {
  std::size_t total = 0;
  std::size_t capitals = 0;
  for (const auto& subject : history) {
    const auto end = subject.find(subject.starts_with('[') ? "] " : ": ");
    if (end == std::string::npos || template_of(subject) != pattern) continue;
    ++total;
    if (is_upper(subject[end + 2])) ++capitals;
  }
  if (is_convention(capitals, total)) return Start::capital;
  return pattern == conventional && (has_commitlint || is_convention(total - capitals, total)) ? Start::lower_case
                                                                                               : Start::any;
}

std::string without_full_stop(std::string text) {
  text.erase(text.find_last_not_of(". ") + 1);
  return text;
}

/// Many labels say nothing alone: "Apply the suggested fix", "try", "remove this", "change this to".
bool describes_a_change(std::string_view label) {
  constexpr std::string_view verbs =
      " add annotate assign call cast change collapse combine convert declare delete drop escape extract format import"
      " initialize inline insert iterate make mark merge move organize parenthesize pass place prefix put quote remove"
      " rename reorder replace return rewrite simplify sort split swap switch unpack unwrap update use wrap ";
  constexpr std::string_view dangling_words = " a an as by for from in it of that the them these this to using with ";
  const auto words = split_copies(lower(label), ' ');
  return words.size() > 1 && contains(verbs, ' ' + words.front() + ' ') && !label.ends_with(':') &&
         !contains(dangling_words, ' ' + words.back() + ' ');
}

/// Returns the fix's label if it describes the change, or else an empty string. A review's label is never used, since a
/// reviewer's title already makes a good subject.
std::string change_description(const Target& target) {
  if (target.finding->review || target.option == nullptr || target.has_suggestions()) return {};
  const auto label = without_full_stop(target.option->label);
  return describes_a_change(label) ? replace_all(replace_all(label, ": `", " "), "`", "") : "";
}

/// Returns the words with which all targets' descriptions start, or an empty string if those words describe no change.
std::string common_change_description(const Targets& targets) {
  auto shared = split_copies(change_description(targets[0]), ' ');
  const auto whole = shared.size();
  for (const auto& target : targets)
    shared.erase(std::ranges::mismatch(shared, split_copies(change_description(target), ' ')).in1, shared.end());
  while (!shared.empty() && shared.size() < whole && !describes_a_change(join(shared, " "))) shared.pop_back();
  return join(shared, " ");
}

/// Returns a fixer's summary as a title in the repository's style, or an empty string if there is none.
std::string title_by_fixer(const TaskResult& fix, const SubjectStyle& style) {
  if (!fix.fixer_notes) return {};
  auto title = fix.fixer_notes->summary;
  // Coding agents like to write a conventional prefix, and the style supplies its own.
  if (template_of(title) == conventional) title.erase(0, title.find(": ") + 2);
  title = without_full_stop(std::move(title));
  // A name such as `SQL` or `read_file` keeps its spelling.
  const auto word = title.substr(0, title.find(' '));
  const bool is_plain_word =
      !word.empty() && std::ranges::all_of(word, is_letter) && lower(word.substr(1)) == word.substr(1);
  if (!is_plain_word) return title;
  if (style.start == Start::capital) return upper(title.substr(0, 1)) + title.substr(1);
  return style.is_configured ? title : lower(word) + title.substr(word.size());
}

/// Shortens a subject to `width`. The cut comes after a whole word, unless that would lose much more.
std::string cut_to(const std::string& subject, std::size_t width) {
  constexpr std::size_t max_extra_cut = 16;
  auto cut = shortened(subject, width);
  const auto space = cut.rfind(' ');
  const auto end = cut.rfind("…");
  if (cut == subject || space == std::string::npos || subject[end] == ' ' || end - space > max_extra_cut) return cut;
  return cut.erase(space, end - space);
}

std::string with_usual_start(const std::string& change, const SubjectStyle& style) {
  if (change.empty()) return change;
  return (style.start == Start::capital ? upper(change.substr(0, 1)) : lower(change.substr(0, 1))) + change.substr(1);
}

/// Returns each kind of change among `targets` with its count, the most frequent first. A kind is what the labels of a
/// rule's fixes have in common, or else a fix's own label, or else its finding's title.
std::vector<std::pair<std::string, std::size_t>> kinds_of_change(const Targets& targets, const SubjectStyle& style) {
  std::map<std::string, Targets> by_rule;
  for (const auto& target : targets) by_rule[target.finding->rule].push_back(target);
  std::map<std::string, std::size_t> counts;
  for (const auto& [rule, group] : by_rule) {
    const auto common = common_change_description(group);
    for (const auto& target : group) {
      const auto change = common.empty() ? change_description(target) : common;
      const bool uses_title = change.empty() || style.is_configured;
      ++counts[uses_title ? without_full_stop(std::string(target.title())) : with_usual_start(change, style)];
    }
  }
  std::vector<std::pair<std::string, std::size_t>> kinds(counts.begin(), counts.end());
  std::ranges::stable_sort(kinds, std::greater(), [](const auto& kind) { return kind.second; });
  return kinds;
}

/// Returns a title for fixes of several kinds. It names both if there are two short ones, and else the most frequent.
std::string title_for_mixed(const Targets& targets, const SubjectStyle& style) {
  constexpr std::size_t room = 56;
  const auto kinds = kinds_of_change(targets, style);
  const auto& [words, count] = kinds[0];
  if (kinds.size() == 1) return fmt::format("{} ({} places)", words, count);
  if (kinds.size() == 2 && words.size() + kinds[1].first.size() + 2 <= room) return words + "; " + kinds[1].first;
  const auto rest = ", and " + counted(targets.size() - 1, "more fix", "more fixes");
  return cut_to(words, room - rest.size()) + rest;
}

struct Subject {
  std::string scope;
  std::string title;
  std::string rule;
};

Subject subject_for_undo(const Fixes& fixes) {
  const auto& undo = *fixes[0]->task->undo();
  const auto& scope = undo.entry->scope;
  const auto& title = undo.entry->title;
  if (fixes.size() == 1)
    return {scope.empty() ? undo.finding->id : scope, title.empty() ? "undo the fix" : "undo: " + title, scope};
  const auto has_same_scope = [&](const TaskResult* fix) { return fix->task->undo()->entry->scope == scope; };
  const bool shares_scope = !scope.empty() && std::ranges::all_of(fixes, has_same_scope);
  return {shares_scope ? scope : undo.entry->commit.substr(0, 7), fmt::format("undo {} fixes", fixes.size()), scope};
}

Subject subject_for(const Fixes& fixes, const SubjectStyle& style) {
  if (fixes[0]->task->undo() != nullptr) return subject_for_undo(fixes);
  const auto targets = described_findings(fixes);
  const auto& first = *targets[0].finding;
  // One edit may fix several findings, and its label then has to fit all of them.
  const auto shared = targets.size() == 1 ? common_change_description(fixes[0]->targets) : "";
  auto change = shared.empty() ? common_change_description(targets) : shared;
  change = style.is_configured ? "" : with_usual_start(change, style);
  const auto by_fixer = fixes.size() == 1 ? title_by_fixer(*fixes[0], style) : "";
  if (!by_fixer.empty()) change = by_fixer;
  const auto words = change.empty() ? std::string(targets[0].title()) : change;
  if (targets.size() == 1) return {first.scope(), words, first.rule};
  const auto all_share = [&](auto field) {
    return std::ranges::all_of(
        targets, [&](const Target& each) { return std::invoke(field, *each.finding) == std::invoke(field, first); });
  };
  auto title = !change.empty() ? fmt::format("{} ({} places)", without_full_stop(words), targets.size())
                               : title_for_mixed(targets, style);
  if (!by_fixer.empty()) title = by_fixer;
  if (all_share(&Finding::scope)) return {first.scope(), title, first.rule};
  if (!first.rule.empty() && all_share(&Finding::rule)) return {first.rule, title, first.rule};
  if (first.place.resolved && all_share([](const Finding& each) { return each.place.path; }))
    return {one_line(name_of(first.place.path)), title, first.rule};
  if (!first.review && !first.has_own_id && all_share(&Finding::tool)) return {first.tool, title, first.rule};
  return {fmt::format("phase-{}", fixes[0]->task->phase), title, first.rule};
}

/// Matches the Latin, Greek and Cyrillic letters beyond ASCII, except for the ranges that hold only lower-case letters.
bool may_be_non_ascii_capital(char32_t c) {
  const auto within = [c](char32_t from, char32_t to) { return c >= from && c <= to; };
  return (within(U'À', U'ԯ') || within(U'Ḁ', U'ῼ')) && !within(U'ß', U'ÿ') && !within(U'ά', U'ώ') &&
         !within(U'а', U'џ');
}

/// commitlint refuses a capital at the start and a full stop at the end. A name such as `SQL` is quoted, not changed.
std::string in_lower_case_style(std::string title) {
  // The parser of commitlint would take everything up to the last `): ` for the scope.
  title = replace_all(without_full_stop(std::move(title)), "): ", ") - ");
  if (title.empty()) return "resolve a finding";
  if (!is_upper(title[0]) && !may_be_non_ascii_capital(first_code_point(title).value)) return title;
  const auto word = title.substr(0, title.find_first_of(" :,;"));
  const bool is_name = !is_upper(word[0]) || std::ranges::count_if(word, is_upper) > 1 ||
                       word.find_first_of("0123456789_.(") != std::string::npos;
  return (is_name ? '`' + word + '`' : lower(word)) + title.substr(word.size());
}

/// Replaces the fields in one pass, so that a value which contains a field's name is not expanded again.
std::string fill_template(std::string_view pattern, const std::array<std::string, subject_fields.size()>& values) {
  std::string text;
  while (!pattern.empty()) {
    const auto* const field =
        std::ranges::find_if(subject_fields, [&](auto each) { return pattern.starts_with(each); });
    const bool is_field = field != subject_fields.end();
    text += is_field ? values.at(static_cast<std::size_t>(field - subject_fields.begin())) : pattern.substr(0, 1);
    pattern.remove_prefix(is_field ? field->size() : 1);
  }
  return one_line(text);
}

}  // namespace

SubjectStyle subject_style(const Strings& history, const std::string& configured, bool has_commitlint) {
  if (!configured.empty()) return {configured, true, usual_start(history, template_of(configured), has_commitlint)};
  std::map<std::string_view, std::size_t> votes;
  for (const auto& subject : history) ++votes[template_of(subject)];
  auto pattern = conventional;
  for (const auto& [style, count] : votes) {
    if (!style.empty() && is_convention(count, history.size())) pattern = style;
  }
  return {std::string(pattern), false, usual_start(history, pattern, has_commitlint)};
}

std::string commit_subject(const Fixes& fixes, const SubjectStyle& style) {
  constexpr std::size_t max_scope = 40;
  constexpr std::size_t max_width = 72;
  const auto [scope, title, rule] = subject_for(fixes, style);
  std::array<std::string, subject_fields.size()> values{shortened(scope, max_scope), title, fixes[0]->task->id(), rule};
  for (auto& value : values) value = sanitize_subject(one_line(value));
  if (style.start == Start::lower_case) values[1] = in_lower_case_style(values[1]);
  const auto subject = fill_template(style.pattern, values);
  // A directive can also form where a value meets the template, so the whole subject is sanitized again. That is
  // skipped if the template has a directive of its own, which the user intends.
  const auto bare = fill_template(style.pattern, {"x", "x", "x", "x"});
  return cut_to(sanitize_subject(bare) == bare ? sanitize_subject(subject) : subject, max_width);
}

}  // namespace fixwright
