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

using enum Diagnosis::Level;

/// Returns whether a file is code other than a test or a tool's config. Breaking a test or a config proves little: that
/// fails a check even if the check loads the wrong copy of the code.
bool is_production_source(const std::string& path) {
  static const Strings sources{"*.py", "*.[cm]js", "*.js", "*.jsx", "*.ts",   "*.tsx", "*.[ch]", "*.[ch]pp",
                               "*.cc", "*.cxx",    "*.rs", "*.go",  "*.java", "*.sh",  "*.rb",   "*.lua"};
  static const Strings tests_and_config{"*test*", "*spec*", "*.config.*", "setup.py", "build.rs", ".*"};
  return matches_path(sources, path) && !matches_path(tests_and_config, path);
}

/// Sorts the files so that every combination of top-level directory (below `cwd`) and extension appears once before any
/// appears twice. Only the first few files are tried, and they should be varied.
void interleave_by_kind(Strings& files, const std::string& cwd) {
  std::ranges::sort(files);
  std::map<std::pair<std::string, std::string>, std::size_t> count_by_kind;
  std::map<std::string, std::size_t> rank;
  for (const auto& path : files) {
    const auto directory = path.substr(0, path.find('/', cwd.size() + 1) + 1);
    const auto extension = path.substr(std::min(path.rfind('.'), path.size()));
    auto& count = count_by_kind[{directory, extension}];
    rank[path] = count;
    ++count;
  }
  std::ranges::stable_sort(files, {}, [&](const std::string& path) { return rank[path]; });
}

/// Returns committed files that the check applies to, with the most informative ones first.
Strings files_to_break(const RepoState& state, const Check& check) {
  constexpr std::size_t max_files = 200;
  Strings files;
  for (const auto& [name, entry] : state.committed().entries()) {
    const std::string path(name);
    if (entry.is_file() && check.applies({}, {path}) && !name_of(path).starts_with(".git") && path != config_files[0])
      files.push_back(path);
  }
  const auto is_production = [&](const std::string& path) {
    return is_production_source(relative_to_cwd(check.cwd, path));
  };
  if (std::ranges::any_of(files, is_production)) std::erase_if(files, std::not_fn(is_production));
  interleave_by_kind(files, check.cwd);
  files.resize(std::min(files.size(), max_files));
  return files;
}

/// Runs the check for `files` on HEAD, with a syntax error added to each file if `broken` is set. Returns the refusal
/// if the check fails.
std::optional<Refusal> run_check_on_head(const RepoState& state, Checker& checker, const Check& check,
                                         const Strings& files, bool broken) {
  Patch overlay;
  if (broken) {
    for (const auto& path : files) {
      const auto original = state.head_text(path).value_or(Text());
      overlay[path].after.emplace(")}]\"\n#error broken on purpose\n" + std::string(original.view()));
    }
  }
  const BeforeAfter trees{{state.head(), {}, "HEAD"},
                          {state.head(), overlay, broken ? "broken " + join(files, " ") : "HEAD"}};
  return checker.evaluate({.check = check, .files = files, .trees = trees, .is_evaluation_check = true});
}

std::string any_one_of(const Strings& files) {
  return files.size() <= 2 ? join(files, " or ") : fmt::format("{} or any of {} others", files[0], files.size() - 1);
}

Diagnosis diagnose_check(const RepoState& state, Checker& checker, const Check& check, const std::stop_token& stop) {
  const auto subject = "check " + check.name;
  const auto files = files_to_break(state, check);
  if (files.empty()) return {note, subject, "it covers no committed file"};
  if (const auto refusal = run_check_on_head(state, checker, check, files, false)) {
    if (check.optional && refusal->could_not_start)
      return {note, subject, "it cannot start here, so fixes land without it"};
    return {problem, subject,
            "it fails on HEAD, so no fix can land. Mend what fails, or have its command leave that out: " +
                refusal->message()};
  }
  // The files are broken one at a time, as fixes change them. If all were broken at once, a single file that the check
  // does load would hide the ones that it misses.
  constexpr std::size_t min_tries = 3;
  constexpr std::size_t max_tries = 8;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  Strings caught;
  Strings missed;
  for (const auto& path : std::span(files).first(std::min(files.size(), max_tries))) {
    if (run_check_on_head(state, checker, check, {path}, true)) {
      caught.push_back(path);
    } else {
      missed.push_back(path);
    }
    const bool is_late = caught.size() + missed.size() >= min_tries && std::chrono::steady_clock::now() > deadline;
    if (stop.stop_requested() || is_late) break;
  }
  if (missed.empty())
    return {ok, subject, fmt::format("it passes on HEAD, and fails with {} broken", any_one_of(caught))};
  const auto warning = fmt::format(
      "it still passes with {} broken. Either it never loads that code, or it tests your work tree and not the scratch "
      "checkout: use relative paths, and see `share` and `setup`",
      join(missed, " or "));
  if (!caught.empty())
    return {note, subject, fmt::format("it fails with {} broken, but {}", any_one_of(caught), warning)};
  if (missed.size() < files.size() && run_check_on_head(state, checker, check, files, true)) {
    return {note, subject,
            fmt::format("it fails with {} broken at once, but {}", counted(files.size(), "file"), warning)};
  }
  return {problem, subject, warning};
}

/// Returns the program that a command starts, or an empty string if only a shell could work that out.
std::string program_of(const NamedCommand& named) {
  const auto words = split(named.command, ' ');
  const auto program = std::ranges::find_if(words, [](auto word) { return !word.empty() && !contains(word, "="); });
  if (program == words.end() || program->find_first_of("$`'\"\\({~;\n") != std::string_view::npos) return {};
  return std::string(*program);
}

NamedCommand lookup_command(const std::string& program, NamedCommand named) {
  named.command = "command -v " + shell_quoted(program);
  return named;
}

/// Checks that a fixer's or a formatter's program exists in a checkout of HEAD. The program is not run, because a fixer
/// may cost money.
Diagnosis diagnose_program(Checkouts& checkouts, const Head& head, const std::string& subject,
                           const NamedCommand& named) {
  const auto program = program_of(named);
  if (program.empty()) return {note, subject, "it is not tried"};
  const auto allowed = checkouts.for_checks();
  if (!allowed) return {note, subject, allowed.refusal().cause};
  auto& checkout = **allowed;
  checkout.reset(head);
  if (execute(checkout.shell(lookup_command(program, named))).ok())
    return {ok, subject, fmt::format("`{}` is there; it was not run", program)};
  return {problem, subject, fmt::format("`{}` is neither on PATH nor in a checkout of HEAD", program)};
}

/// Checks that a source's program exists for its `cwd`. Each project has its own tools, and in a new clone only some
/// projects' tools may be installed.
Diagnosis diagnose_source(const AskConsent& consent, const std::string& root, const Source& source) {
  const auto subject = "source " + source.name;
  const auto program = program_of(source);
  if (program.empty()) return {note, subject, "it is not tried"};
  if (!consent()) return {note, subject, consent().refusal().cause};
  const bool is_at_root = source.cwd.empty();
  if (execute(shell_command(*consent(), lookup_command(program, source), root)).ok())
    return {ok, subject, fmt::format("`{}` is there{}", program, is_at_root ? "" : " for " + source.cwd + '/')};
  if (is_at_root) return {problem, subject, fmt::format("`{}` is not there. Install it, or put it on PATH", program)};
  return {problem, subject, fmt::format("`{}` is neither on PATH nor installed in {}/", program, source.cwd)};
}

Diagnosis diagnose_git(const RepoState& state) {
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

Diagnosis diagnose_reports(const RepoState& state, const LoadRequest& request) {
  try {
    const auto catalog = load_catalog(state, request);
    const auto unresolved = static_cast<std::size_t>(std::ranges::count_if(
        catalog.findings, [](const Finding& finding) { return finding.path_problem != nullptr; }));
    const auto counts =
        fmt::format("{} in {}", counted(catalog.findings.size(), "finding"), counted(catalog.reports.size(), "report"));
    if (unresolved == 0) return {ok, "reports", counts};
    return {note, "reports", fmt::format("{}; {} name no file here", counts, unresolved), {Hint::Kind::map_lost_paths}};
  } catch (const NoReport& error) {
    if (state.workspace().config.sources.empty()) return {note, "reports", error.what()};
    return {note, "reports", "the sources have not run yet", {Hint::Kind::try_sources}};
  }
}

}  // namespace

void run_doctor(const WriteLock& lock, const AskConsent& consent, const LoadRequest& request,
                const std::function<void(Diagnosis)>& report, const ShowActivity& show, const std::stop_token& stop) {
  const auto state = lock.read();
  const auto attempt = [&](const std::string& subject, const std::function<Diagnosis()>& test) {
    try {
      show("trying " + subject);
      auto diagnosis = test();
      if (!stop.stop_requested()) report(std::move(diagnosis));
    } catch (const Error& error) {
      report({problem, subject, error.what(), error.next()});
    }
  };
  attempt("git", [&] { return diagnose_git(state); });
  attempt("commits", [&] {
    const auto author = require_committable(state).author;
    return Diagnosis{ok, "commits", "by " + author.substr(0, author.rfind('>') + 1)};
  });
  attempt("reports", [&] { return diagnose_reports(state, request); });
  for (const auto& source : state.workspace().config.sources) {
    if (!stop.stop_requested())
      attempt("source " + source.name, [&] { return diagnose_source(consent, state.root(), source); });
  }

  if (state.workspace().config.checks.empty())
    report({note, "checks", "there are none, so fixes are committed unchecked. Add a [[check]] to fixwright.toml"});
  Checkouts checkouts(state.workspace(), consent, show, stop);
  Checker checker(state.workspace().config.checks, Layer::head, checkouts.verifier(), nullptr);
  for (const auto& check : state.workspace().config.checks) {
    if (!stop.stop_requested())
      attempt("check " + check.name, [&] { return diagnose_check(state, checker, check, stop); });
  }
  const auto diagnose_programs = [&](const std::string& kind, const auto& commands) {
    for (const NamedCommand& each : commands) {
      const auto subject = kind + ' ' + each.name;
      if (!stop.stop_requested())
        attempt(subject, [&] { return diagnose_program(checkouts, state.head(), subject, each); });
    }
  };
  diagnose_programs("formatter", state.workspace().config.formatters);
  diagnose_programs("fixer", state.workspace().config.fixers);
}

}  // namespace fixwright
