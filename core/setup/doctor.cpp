#include "core/setup/doctor.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/glob.hpp"
#include "core/git/commit_route.hpp"
#include "core/publish/recovery.hpp"
#include "core/run/checker.hpp"
#include "core/run/run.hpp"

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

Strings files_to_break(Project& project, const Check& check) {
  constexpr std::size_t max_files = 200;
  Strings covered;
  for (const auto& [path, entry] : project.files().committed().entries()) {
    if (entry.is_file() && check.applies({}, {path}) && !name_of(path).starts_with(".git") && path != config_files[0])
      covered.push_back(path);
  }
  if (std::ranges::any_of(covered, is_plain_source)) std::erase_if(covered, std::not_fn(is_plain_source));
  std::ranges::sort(covered);
  covered.resize(std::min(covered.size(), max_files));
  return covered;
}

Diagnosis try_check(Project& project, Checker& checker, const Check& check) {
  const auto subject = "check " + check.name;
  const auto files = files_to_break(project, check);
  if (files.empty()) return {note, subject, "it covers no committed file"};
  if (const auto refusal = checker.check_alone(check, files, {})) {
    if (check.optional && refusal->could_not_start)
      return {note, subject, "it cannot start here, so fixes land without it"};
    return {problem, subject, "it fails on HEAD, so no fix can land: " + refusal->told()};
  }
  Patch broken;
  for (const auto& path : files)
    broken[path].after.emplace(")}]\"\n#error broken on purpose\n" +
                               std::string(project.files().head_text(path).value_or(Text()).view()));
  const auto what =
      files.size() == 1 ? files[0] : fmt::format("{} and {}", files[0], counted(files.size() - 1, "other file"));
  if (checker.check_alone(check, files, broken))
    return {ok, subject, fmt::format("it passes on HEAD, and fails with {} broken", what)};
  return {problem, subject,
          fmt::format("it still passes with {} broken. Either it never loads that code, or it tests your work tree and "
                      "not the scratch checkout: "
                      "use relative paths, and see `share` and `setup`",
                      what)};
}

/// A fixer may cost money, so it is looked for and never run.
Diagnosis find_fixer(Checkout& checkout, const Head& head, const Fixer& fixer) {
  const auto subject = "fixer " + fixer.name;
  const auto words = split(fixer.command, ' ');
  const auto program = std::ranges::find_if(words, [](auto word) { return !word.empty() && !contains(word, "="); });
  if (program == words.end() || program->find_first_of("$`'\"\\({~;\n") != std::string_view::npos)
    return {note, subject, "it is not tried"};
  checkout.reset(head);
  if (execute(checkout.shell({fixer.name, "command -v {files}"}, {std::string(*program)})).ok())
    return {ok, subject, fmt::format("`{}` is there; it was not run", *program)};
  return {problem, subject, fmt::format("`{}` is neither on PATH nor in a checkout of HEAD", *program)};
}

Diagnosis describe_git(Project& project) {
  const auto& repository = project.repository();
  Strings used;
  for (const auto* hook : {"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"}) {
    if (repository.has_hook(hook)) used.push_back(fmt::format("the {} hook", hook));
  }
  if (repository.signs_commits()) used.emplace_back("signing");
  return {ok, "git",
          fmt::format("{}; commits go through {}", repository.git().line({"--version"}),
                      used.empty() ? "no hook" : join(used, ", "))};
}

Diagnosis describe_reports(Project& project, const LoadRequest& request) {
  try {
    const auto catalog = load_catalog(project, request);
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
    if (project.config().sources.empty()) return {note, "reports", error.what()};
    return {note, "reports", "the sources have not run yet", {Hint::Kind::try_sources}};
  }
}

}  // namespace

void examine(Project& project, const LoadRequest& request, const std::function<void(Diagnosis)>& tell,
             const ShowActivity& show, const std::stop_token& stop) {
  take_turn(project, stop);
  const auto attempt = [&](const std::string& subject, const std::function<Diagnosis()>& test) {
    try {
      show("trying " + subject);
      auto diagnosis = test();
      if (!stop.stop_requested()) tell(std::move(diagnosis));
    } catch (const Error& error) {
      tell({problem, subject, error.what(), error.next()});
    }
  };
  attempt("git", [&] { return describe_git(project); });
  attempt("commits", [&] {
    const auto author = require_committable(project).author;
    return Diagnosis{ok, "commits", "by " + author.substr(0, author.rfind('>') + 1)};
  });
  attempt("reports", [&] { return describe_reports(project, request); });

  if (project.config().checks.empty())
    tell({note, "checks", "there are none, so fixes are committed unchecked. Add a [[check]] to fixwright.toml"});
  Checkouts checkouts(project, stop);
  Checker checker(project, checkouts);
  for (const auto& check : project.config().checks) {
    if (!stop.stop_requested()) attempt("check " + check.name, [&] { return try_check(project, checker, check); });
  }
  for (const auto& fixer : project.config().fixers) {
    if (!stop.stop_requested())
      attempt("fixer " + fixer.name, [&] { return find_fixer(checkouts.for_checks(), project.files().head(), fixer); });
  }
}

}  // namespace fixwright
