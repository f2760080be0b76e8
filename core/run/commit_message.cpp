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

std::string body_for_one(const Job& job) {
  const auto& finding = *job.finding;
  if (job.choice->undoes)
    return paragraph(
        fmt::format("Take back the fix for {}, made in commit {}.", finding.id, job.choice->undoes->commit));
  const auto place = finding.place.where();
  auto body = paragraph(fmt::format("Found by {}{}{}{} ({}): {}", finding.tool,
                                    finding.rule.empty() ? "" : " as " + finding.rule, place.empty() ? "" : " in ",
                                    place, name(finding.severity), finding.title));
  if (finding.description != finding.title) body += paragraph(finding.description);
  if (job.choice->is_manual()) return body + paragraph("Fixed by hand.");
  const auto& option = *job.choice->option;
  const auto by = job.fixer != nullptr ? ", made by a fixer" : "";
  return body + paragraph(fmt::format("Fixed with option {}{}: {}{} {}", option.letter, by, option.label,
                                      option.label.ends_with('.') ? "" : ".", option.description));
}

std::string body_for_many(const Jobs& jobs) {
  constexpr std::size_t max_listed = 100;
  std::string body;
  for (std::size_t i = 0; i < std::min(jobs.size(), max_listed); ++i) {
    body += fmt::format("- {} {} ({})\n", jobs[i]->finding->place.where(),
                        shortened(jobs[i]->finding->title, max_width), jobs[i]->finding->id);
  }
  if (jobs.size() > max_listed) body += fmt::format("- and {} more\n", jobs.size() - max_listed);
  return body + '\n';
}

struct Subject {
  std::string scope;
  std::string title;
};

Subject subject_for(const Jobs& jobs) {
  const auto& first = *jobs[0]->finding;
  if (jobs.size() == 1) return {first.scope(), (jobs[0]->choice->undoes ? "undo: " : "") + first.title};
  const auto all_share = [&](auto of) {
    return std::ranges::all_of(jobs, [&](const Job* job) { return of(*job) == of(*jobs[0]); });
  };
  const auto count = counted(jobs.size(), "finding");
  const bool one_title = all_share([](const Job& job) { return job.finding->title; });
  const auto title = one_title ? fmt::format("{} ({} places)", first.title, jobs.size()) : "resolve " + count;
  if (all_share([](const Job& job) { return job.finding->scope(); })) return {first.scope(), title};
  if (!first.rule.empty() && all_share([](const Job& job) { return job.finding->rule; })) return {first.rule, title};
  if (first.place.resolved && all_share([](const Job& job) { return job.finding->place.path; }))
    return {one_line(name_of(first.place.path)), title};
  return {fmt::format("phase-{}", jobs[0]->outcome.phase), title};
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

std::string commit_message(const Catalog& catalog, const Jobs& jobs, const std::string& subject_template) {
  constexpr std::size_t max_scope = 40;
  const auto& first = *jobs[0]->finding;
  const auto [scope, title] = subject_for(jobs);
  auto subject = subject_template;
  const std::array<std::pair<std::string_view, std::string>, 4> fields{
      {{"{id}", first.id}, {"{rule}", first.rule}, {"{scope}", shortened(scope, max_scope)}, {"{title}", title}}};
  for (const auto& [field, value] : fields) subject = replace_all(subject, field, value);

  auto message = shortened(one_line(subject), max_width) + "\n\n" +
                 (jobs.size() == 1 ? body_for_one(*jobs[0]) : body_for_many(jobs));
  for (const auto* job : jobs) {
    const auto trailer = job->choice->undoes ? "Fixwright-Undo" : finding_trailer;
    message += fmt::format("{}: {}\n", trailer, job->finding->id);
    for (const auto& twin : job->twins) message += fmt::format("{}: {}\n", trailer, catalog.findings[twin.finding].id);
  }
  return message;
}

}  // namespace fixwright
