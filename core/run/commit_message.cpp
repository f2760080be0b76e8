#include "core/run/commit_message.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "core/base/paths.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

constexpr std::size_t max_width = 72;
constexpr std::string_view conventional = "fix({scope}): {title}";

std::string_view template_of(std::string_view subject) {
  const auto colon = subject.find(": ");
  const auto prefix = subject.substr(0, colon);
  if (colon != std::string_view::npos && !contains(prefix.substr(0, prefix.find('(')), " ")) {
    const auto type = ' ' + std::string(prefix.substr(0, prefix.find_first_of("(!"))) + ' ';
    return contains(" feat fix chore docs style refactor perf test build ci revert ", type) ? conventional
                                                                                            : "{scope}: {title}";
  }
  if (subject.starts_with('[') && contains(subject, "] ")) return "[{scope}] {title}";
  if (subject.empty() || std::isalpha(static_cast<unsigned char>(subject[0])) == 0) return {};
  return std::isupper(static_cast<unsigned char>(subject[0])) != 0 ? "Fix {scope}: {title}" : "fix {scope}: {title}";
}

/// git and forges read such a line as a trailer, a divider or a comment, in whichever paragraph it stands.
bool is_special(std::string_view line) {
  const auto end = line.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-");
  return line.starts_with('#') || line.starts_with("---") || line.starts_with("diff -") ||
         (end != std::string_view::npos && end > 0 && trim(line.substr(end)).starts_with(':'));
}

std::string paragraph(std::string_view words) {
  constexpr std::size_t max_size = 1000;
  const auto flat = shortened(one_line(words), max_size);
  std::string text;
  for (std::string_view rest = flat; !rest.empty();) {
    auto end = rest.size() <= max_width ? rest.size() : rest.rfind(' ', max_width);
    if (end == std::string_view::npos) end = std::min(rest.find(' '), rest.size());
    text.append(is_special(rest.substr(0, end)) ? "> " : "").append(rest.substr(0, end)).append("\n");
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return text.empty() ? text : text + '\n';
}

using Fixes = std::vector<const Ending*>;

const Finding& finding_of(const Ending* fix) {
  return *fix->targets[0].finding;
}

std::string body_for_one(const Ending& fix) {
  if (const auto* undo = fix.task->undo())
    return paragraph(
        fmt::format("Take back the fix for {}, made in commit {}.", undo->finding->id, undo->entry->commit));
  const auto& finding = finding_of(&fix);
  const auto place = finding.place.where();
  auto body = paragraph(fmt::format("Found by {}{}{}{} ({}): {}", finding.tool,
                                    finding.rule.empty() ? "" : " as " + finding.rule, place.empty() ? "" : " in ",
                                    place, name(finding.severity), finding.title));
  if (finding.description != finding.title) body += paragraph(finding.description);
  const auto* option = fix.targets[0].option;
  if (option == nullptr) return body + paragraph("Fixed by hand.");
  const auto* const by = fix.task->fixer() != nullptr ? ", made by a fixer" : "";
  return body + paragraph(fmt::format("Fixed with option {}{}: {}{} {}", option->letter, by, option->label,
                                      option->label.ends_with('.') ? "" : ".", option->description));
}

std::string body_for_many(const Fixes& fixes) {
  constexpr std::size_t max_listed = 100;
  std::string body;
  for (const auto* fix : std::span(fixes).first(std::min(fixes.size(), max_listed))) {
    const auto& finding = finding_of(fix);
    body += fmt::format("- {} {} ({})\n", finding.place.where(), shortened(finding.title, max_width), finding.id);
  }
  if (fixes.size() > max_listed) body += fmt::format("- and {} more\n", fixes.size() - max_listed);
  return body + '\n';
}

struct Subject {
  std::string scope;
  std::string title;
  std::string rule;
};

Subject subject_for(const Fixes& fixes) {
  if (const auto* undo = fixes[0]->task->undo()) {
    const auto& scope = undo->entry->scope;
    return {scope.empty() ? undo->finding->id : scope, "undo: " + undo->entry->title, scope};
  }
  const auto& first = finding_of(fixes[0]);
  if (fixes.size() == 1) return {first.scope(), first.title, first.rule};
  const auto all_share = [&](auto of) {
    return std::ranges::all_of(
        fixes, [&](const Ending* fix) { return std::invoke(of, finding_of(fix)) == std::invoke(of, first); });
  };
  const auto title = all_share(&Finding::title) ? fmt::format("{} ({} places)", first.title, fixes.size())
                                                : "resolve " + counted(fixes.size(), "finding");
  if (all_share(&Finding::scope)) return {first.scope(), title, first.rule};
  if (!first.rule.empty() && all_share(&Finding::rule)) return {first.rule, title, first.rule};
  if (first.place.resolved && all_share([](const Finding& each) { return each.place.path; }))
    return {one_line(name_of(first.place.path)), title, first.rule};
  return {fmt::format("phase-{}", fixes[0]->task->phase), title, first.rule};
}

}  // namespace

std::string subject_template_like(const Strings& subjects) {
  constexpr std::size_t min_subjects = 3;
  std::map<std::string_view, std::size_t> votes;
  for (const auto& subject : subjects) ++votes[template_of(subject)];
  for (const auto& [style, count] : votes) {
    if (!style.empty() && count >= min_subjects && 10 * count >= 7 * subjects.size()) return std::string(style);
  }
  return std::string(conventional);
}

std::string commit_message(const Fixes& fixes, const std::string& subject_template) {
  constexpr std::size_t max_scope = 40;
  const auto [scope, title, rule] = subject_for(fixes);
  auto subject = subject_template;
  const std::array<std::pair<std::string_view, std::string>, 4> fields{
      {{"{id}", fixes[0]->task->id()}, {"{rule}", rule}, {"{scope}", shortened(scope, max_scope)}, {"{title}", title}}};
  for (const auto& [field, value] : fields) subject = replace_all(subject, field, value);

  auto message = shortened(one_line(subject), max_width) + "\n\n" +
                 (fixes.size() == 1 ? body_for_one(*fixes[0]) : body_for_many(fixes));
  for (const auto* fix : fixes) {
    if (fix->task->undo() != nullptr) message += fmt::format("Fixwright-Undo: {}\n", fix->task->id());
    for (const auto& target : fix->targets) message += fmt::format("{}: {}\n", finding_trailer, target.finding->id);
  }
  return message;
}

}  // namespace fixwright
