#include "server/cli/own_change_commands.hpp"

#include <algorithm>

#include "core/base/unicode.hpp"
#include "core/output/fix_log_output.hpp"
#include "core/output/verify_output.hpp"
#include "server/cli/fix_command.hpp"
#include "server/cli/hints.hpp"
#include "server/cli/interrupts.hpp"
#include "server/cli/terminal.hpp"
#include "server/cli/terminal_host.hpp"
#include "server/cli/text_output.hpp"

namespace fixwright::cli {
namespace {

std::string details_text(const FindingList::Row& row, const FindingDetails& details) {
  const auto& finding = row.finding;
  auto place = finding.place.where(row.line);
  if (details.column > 0) place += fmt::format(":{}", details.column);
  auto text = fmt::format("{}  {}\n{}  {} {}  {}, {}\n", paint(Colour::bold, finding.id), finding.title, place,
                          finding.tool, finding.rule, name(finding.severity), name(row.status));
  if (!details.url.empty()) text += one_line(details.url) + '\n';
  if (!finding.description.empty() && finding.description != finding.title)
    text += '\n' + printable(finding.description) + '\n';
  if (!details.code.empty()) text += '\n' + printable(details.code);
  for (std::size_t i = 0; i < finding.options.size(); ++i) {
    const auto& option = finding.options[i];
    text += fmt::format("\n{} ({})\n", paint(Colour::cyan, option.heading()), name(option.safety));
    if (option.problem) text += printable(option.problem->message(render)) + '\n';
    if (!details.diffs[i].empty()) text += painted_diff(details.diffs[i]);
  }
  return text;
}

/// Returns the flags, each after a space, that keep `fix` to the findings which the change has brought.
std::string flags_for_safe_fixes(const VerifyResult& result, const Arguments& arguments) {
  if (arguments.request.overrides.staged) return " --staged";
  if (!result.has_base) return {};
  return " --new-since " + (arguments.since.empty() ? "HEAD" : arguments.since);
}

std::string verify_text(const VerifyResult& result, const std::string& fix_flags) {
  constexpr std::size_t max_listed = 50;
  const auto& problems = result.problems;
  std::string text;
  for (const auto& problem : std::span(problems).first(std::min(problems.size(), max_listed)))
    text += fmt::format("{} {}: {}\n", paint(Colour::red, "✗"), name(problem.code), printable(problem_line(problem)));
  if (problems.size() > max_listed) text += "  … and more. Use --format json to see them all.\n";
  if (result.changed_files == 0) return "There is no change to verify.\n";
  if (!text.empty()) text += '\n';
  text +=
      paint(Colour::bold,
            fmt::format("{} in {}; {} fixed.", problems.empty() ? "No problems" : counted(problems.size(), "problem"),
                        counted(result.changed_files, "changed file"), counted(result.fixed.size(), "finding"))) +
      '\n';
  if (std::ranges::any_of(problems, &Problem::has_safe_fix))
    text += fmt::format("`fixwright fix --all{}` applies the safe fixes.\n", fix_flags);
  return text;
}

}  // namespace

int show(Engine& engine, const Arguments& arguments) {
  TerminalHost host;
  const auto [snapshot, index] = engine.show(arguments.request, arguments.ids[0], host, Interruptible::token());
  const auto list = snapshot->list({index});
  const auto details = snapshot->details(index);
  if (arguments.format == "text") {
    print(details_text(list.rows[0], details));
  } else {
    print_data(to_json(list.rows[0], details, render), arguments.format);
  }
  return exit_ok;
}

int verify(Engine& engine, const Arguments& arguments) {
  TerminalHost host;
  VerifyRequest request{.since = arguments.since, .runs_checks = !arguments.no_checks};
  static_cast<Request&>(request) = arguments.request;
  const auto result = engine.verify(request, host, Interruptible::token());
  if (arguments.format == "text") {
    print_prose(verify_text(result, flags_for_safe_fixes(result, arguments)));
  } else {
    print_data(verify_json(result), arguments.format);
  }
  return result.problems.empty() ? exit_ok : exit_failed_fixes;
}

int commit(Engine& engine, const Arguments& arguments) {
  TerminalHost host({.asks_for_approval = can_ask(false) && !arguments.yes});
  OwnFixRequest request{
      .ids = arguments.ids, .message = join(arguments.messages, "\n\n"), .all_tracked = arguments.all};
  static_cast<Request&>(request) = arguments.request;
  return print_summary(engine.commit(request, host, Interruptible::token()), {}, arguments);
}

int log_fixes(Engine& engine, const Arguments& arguments) {
  const auto fixes = engine.fix_log();
  if (arguments.format != "text") {
    JsonWriter out;
    out.open('{').key("fixes").objects(fixes, [&](const LoggedFix& fix) { write_logged_fix(out, fix); });
    print_data(out.close('}').finish(), arguments.format);
    return exit_ok;
  }
  std::string text = fixes.empty() ? "This branch has no commits made by fixwright.\n" : "";
  for (const auto& fix : fixes) {
    text += fmt::format("{} {}  {}{}\n", paint(Colour::yellow, fix.commit.substr(0, 7)),
                        paint(Colour::bold, one_line(fix.finding_id)), one_line(fix.subject),
                        fix.undone ? "  (undone)" : "");
  }
  print_prose(text);
  return exit_ok;
}

}  // namespace fixwright::cli
