#include "core/setup/doctor.hpp"

#include <algorithm>
#include <chrono>
#include <map>

#include "core/base/error.hpp"
#include "core/config/command_directory.hpp"
#include "core/exec/shell.hpp"
#include "core/git/commit/commit_route.hpp"
#include "core/run/checks/checker.hpp"
#include "core/run/commit/committer.hpp"
#include "core/system/glob.hpp"
#include "core/verify/checkouts.hpp"

namespace fixwright {
namespace {

using enum Diagnosis::Verdict;

/// Breaking a test or a tool's settings fails a check even if it looks at the wrong copy of the code.
bool is_plain_source(const std::string& path) {
  static const Strings sources{"*.py", "*.[cm]js", "*.js", "*.jsx", "*.ts",   "*.tsx", "*.[ch]", "*.[ch]pp",
                               "*.cc", "*.cxx",    "*.rs", "*.go",  "*.java", "*.sh",  "*.rb",   "*.lua"};
  static const Strings others{"*test*", "*spec*", "*.config.*", "setup.py", "build.rs", ".*"};
  return matches_path(sources, path) && !matches_path(others, path);
}

Strings files_to_break(const RepoState& state, const Check& check) {
  constexpr std::size_t max_files = 200;
  Strings covered;
  for (const auto& [name, entry] : state.committed().entries()) {
    const std::string path(name);
    if (entry.is_file() && check.applies({}, {path}) && !name_of(path).starts_with(".git") && path != config_files[0])
      covered.push_back(path);
  }
  const auto is_plain = [&](const std::string& path) { return is_plain_source(seen_from(check.cwd, path)); };
  if (std::ranges::any_of(covered, is_plain)) std::erase_if(covered, std::not_fn(is_plain));
  std::ranges::sort(covered);
  // Only the first few are tried, so each kind of file in each top directory gets a turn before any gets a second.
  std::map<std::pair<std::string, std::string>, std::size_t> seen;
  std::map<std::string, std::size_t> turns;
  for (const auto& path : covered)
    turns[path] = seen[{path.substr(0, path.find('/', check.cwd.size() + 1) + 1),
                        path.substr(std::min(path.rfind('.'), path.size()))}]++;
  std::ranges::stable_sort(covered, {}, [&](const std::string& path) { return turns[path]; });
  covered.resize(std::min(covered.size(), max_files));
  return covered;
}

/// How the check judges HEAD with `files` broken, or else as it is.
std::optional<Refusal> judge(const RepoState& state, Checker& checker, const Check& check, const Strings& files,
                             bool broken) {
  Patch overlay;
  for (const auto& path : broken ? files : Strings())
    overlay[path].after.emplace(")}]\"\n#error broken on purpose\n" +
                                std::string(state.head_text(path).value_or(Text()).view()));
  const BeforeAfter step{{state.head(), {}, "HEAD"},
                         {state.head(), overlay, broken ? "broken " + join(files, " ") : "HEAD"}};
  return checker.judge({.check = check, .files = files, .step = step, .is_gate = true});
}

std::string any_one_of(const Strings& files) {
  return files.size() <= 2 ? join(files, " or ") : fmt::format("{} or any of {} others", files[0], files.size() - 1);
}

Diagnosis try_check(const RepoState& state, Checker& checker, const Check& check, const std::stop_token& stop) {
  const auto subject = "check " + check.name;
  const auto files = files_to_break(state, check);
  if (files.empty()) return {note, subject, "it covers no committed file"};
  if (const auto refusal = judge(state, checker, check, files, false)) {
    if (check.optional && refusal->could_not_start)
      return {note, subject, "it cannot start here, so fixes land without it"};
    return {problem, subject,
            "it fails on HEAD, so no fix can land. Mend what fails, or have its command leave that out: " +
                refusal->message()};
  }
  // One at a time, as a fix comes: among many, the one file that a check does load would hide the rest.
  constexpr std::size_t min_tries = 3;
  constexpr std::size_t max_tries = 8;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  Strings caught;
  Strings missed;
  for (const auto& path : std::span(files).first(std::min(files.size(), max_tries))) {
    (judge(state, checker, check, {path}, true) ? caught : missed).push_back(path);
    const bool is_late = caught.size() + missed.size() >= min_tries && std::chrono::steady_clock::now() > deadline;
    if (stop.stop_requested() || is_late) break;
  }
  if (missed.empty())
    return {ok, subject, fmt::format("it passes on HEAD, and fails with {} broken", any_one_of(caught))};
  const auto blindness = fmt::format(
      "it still passes with {} broken. Either it never loads that code, or it tests your work tree and not the scratch "
      "checkout: use relative paths, and see `share` and `setup`",
      join(missed, " or "));
  if (!caught.empty())
    return {note, subject, fmt::format("it fails with {} broken, but {}", any_one_of(caught), blindness)};
  if (missed.size() < files.size() && judge(state, checker, check, files, true))
    return {note, subject,
            fmt::format("it fails with {} broken at once, but {}", counted(files.size(), "file"), blindness)};
  return {problem, subject, blindness};
}

/// Empty if it takes a shell to tell.
std::string program_of(const NamedCommand& named) {
  const auto words = split(named.command, ' ');
  const auto program = std::ranges::find_if(words, [](auto word) { return !word.empty() && !contains(word, "="); });
  if (program == words.end() || program->find_first_of("$`'\"\\({~;\n") != std::string_view::npos) return {};
  return std::string(*program);
}

NamedCommand search_for(const std::string& program, NamedCommand named) {
  named.command = "command -v " + shell_quoted(program);
  return named;
}

/// A fixer may cost money, so it is looked for and never run. Nor is a formatter.
Diagnosis find_in_checkout(Checkouts& checkouts, const Head& head, const std::string& subject,
                           const NamedCommand& named) {
  const auto program = program_of(named);
  if (program.empty()) return {note, subject, "it is not tried"};
  const auto allowed = checkouts.for_checks();
  if (!allowed) return {note, subject, allowed.refusal().cause};
  auto& checkout = **allowed;
  checkout.reset(head);
  if (execute(checkout.shell(search_for(program, named))).ok())
    return {ok, subject, fmt::format("`{}` is there; it was not run", program)};
  return {problem, subject, fmt::format("`{}` is neither on PATH nor in a checkout of HEAD", program)};
}

/// Each project has its own tools, and a new clone may have installed only some projects'.
Diagnosis find_source(const AskConsent& consent, const std::string& root, const Source& source) {
  const auto subject = "source " + source.name;
  const auto program = program_of(source);
  if (program.empty()) return {note, subject, "it is not tried"};
  if (!consent()) return {note, subject, consent().refusal().cause};
  const bool is_at_top = source.cwd.empty();
  if (execute(shell_command(*consent(), search_for(program, source), root)).ok())
    return {ok, subject, fmt::format("`{}` is there{}", program, is_at_top ? "" : " for " + source.cwd + '/')};
  return {problem, subject,
          is_at_top ? fmt::format("`{}` is not there. Install it, or put it on PATH", program)
                    : fmt::format("`{}` is neither on PATH nor installed in {}/", program, source.cwd)};
}

Diagnosis describe_git(const RepoState& state) {
  const auto& repository = state.workspace().repository();
  Strings used;
  for (const auto* hook : {"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"}) {
    if (repository.has_hook(hook)) used.push_back(fmt::format("the {} hook", hook));
  }
  if (repository.signs_commits()) used.emplace_back("signing");
  return {ok, "git",
          fmt::format("{}; commits go through {}", repository.git().line({"--version"}),
                      used.empty() ? "no hook" : join(used, ", "))};
}

Diagnosis describe_reports(const RepoState& state, const LoadRequest& request) {
  try {
    const auto catalog = load_catalog(state, request);
    const auto lost = static_cast<std::size_t>(std::ranges::count_if(
        catalog.findings, [](const Finding& finding) { return finding.path_problem != nullptr; }));
    const auto counts =
        fmt::format("{} in {}", counted(catalog.findings.size(), "finding"), counted(catalog.reports.size(), "report"));
    return lost == 0 ? Diagnosis{ok, "reports", counts}
                     : Diagnosis{note,
                                 "reports",
                                 fmt::format("{}; {} name no file here", counts, lost),
                                 {Hint::Kind::map_lost_paths}};
  } catch (const NoReport& error) {
    if (state.workspace().config.sources.empty()) return {note, "reports", error.what()};
    return {note, "reports", "the sources have not run yet", {Hint::Kind::try_sources}};
  }
}

}  // namespace

void examine(const WriteLock& lock, const AskConsent& consent, const LoadRequest& request,
             const std::function<void(Diagnosis)>& tell, const ShowActivity& show, const std::stop_token& stop) {
  const auto state = lock.read();
  const auto attempt = [&](const std::string& subject, const std::function<Diagnosis()>& test) {
    try {
      show("trying " + subject);
      auto diagnosis = test();
      if (!stop.stop_requested()) tell(std::move(diagnosis));
    } catch (const Error& error) {
      tell({problem, subject, error.what(), error.next()});
    }
  };
  attempt("git", [&] { return describe_git(state); });
  attempt("commits", [&] {
    const auto author = require_committable(state).author;
    return Diagnosis{ok, "commits", "by " + author.substr(0, author.rfind('>') + 1)};
  });
  attempt("reports", [&] { return describe_reports(state, request); });
  for (const auto& source : state.workspace().config.sources) {
    if (!stop.stop_requested())
      attempt("source " + source.name, [&] { return find_source(consent, state.root(), source); });
  }

  if (state.workspace().config.checks.empty())
    tell({note, "checks", "there are none, so fixes are committed unchecked. Add a [[check]] to fixwright.toml"});
  Checkouts checkouts(state.workspace(), consent, stop);
  Checker checker(state.workspace().config.checks, checkouts.verifier());
  for (const auto& check : state.workspace().config.checks) {
    if (!stop.stop_requested()) attempt("check " + check.name, [&] { return try_check(state, checker, check, stop); });
  }
  const auto look_for = [&](const std::string& kind, const auto& commands) {
    for (const NamedCommand& each : commands) {
      const auto subject = kind + ' ' + each.name;
      if (!stop.stop_requested())
        attempt(subject, [&] { return find_in_checkout(checkouts, state.head(), subject, each); });
    }
  };
  look_for("formatter", state.workspace().config.formatters);
  look_for("fixer", state.workspace().config.fixers);
}

}  // namespace fixwright
