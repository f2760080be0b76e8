#include "core/setup/doctor/doctor.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/exec/command_words.hpp"
#include "core/exec/shell.hpp"
#include "core/git/hooks.hpp"
#include "core/reports/formats.hpp"
#include "core/run/commit/committer.hpp"
#include "core/setup/doctor/check_trial.hpp"
#include "core/setup/doctor/hook_trial.hpp"
#include "core/setup/projects/shell_script.hpp"
#include "core/sources/last_scan.hpp"
#include "core/sources/scanning.hpp"
#include "core/verify/checkouts.hpp"

namespace fixwright {
namespace {

using enum Diagnosis::Level;

/// Returns the programs that a command starts, up to the first place where only a shell could work that out.
Strings programs_of(const NamedCommand& named) {
  Strings programs;
  for (const auto& words : parse_shell_script(named.command).commands) {
    const auto program = std::ranges::find_if_not(words, is_assignment);
    if (program == words.end()) continue;
    if (program->spelled.find_first_of("$`{~") != std::string::npos ||
        is_one_of(" if for while until case cd . source ! ", program->text))
      break;
    // A script that is named by its path may be made by an earlier command.
    if (programs.empty() || !contains(program->text, "/")) programs.push_back(program->text);
  }
  return programs;
}

NamedCommand lookup_command(const std::string& program, NamedCommand named) {
  named.command = "command -v " + shell_quoted(program);
  return named;
}

Diagnosis diagnose_git(const RepoState& state) {
  const auto& repository = state.workspace().repository();
  Strings used;
  for (const auto* hook : {"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"}) {
    if (repository.has_hook(hook)) used.push_back(fmt::format("the {} hook", hook));
  }
  if (repository.signs_commits()) used.emplace_back("signing");
  return {ok, "git",
          fmt::format("{}; {}", repository.git().line({"--version"}),
                      used.empty() ? "no commit hook is installed" : "commits go through " + join(used, ", "))};
}

Diagnosis diagnose_reports(const RepoState& state, const LoadRequest& request) {
  try {
    const auto catalog = load_catalog(state, request);
    const auto unresolved = static_cast<std::size_t>(std::ranges::count_if(
        catalog.findings, [](const Finding& finding) { return finding.path_problem() != nullptr; }));
    const auto counts =
        fmt::format("{} in {}", counted(catalog.findings.size(), "finding"), counted(catalog.reports.size(), "report"));
    if (unresolved == 0) return {ok, "reports", counts};
    return {note,
            "reports",
            fmt::format("{}; the paths of {} match no file here", counts, unresolved),
            {Hint::Kind::map_lost_paths}};
  } catch (const NoReport& error) {
    if (state.workspace().config.sources.empty()) return {note, "reports", error.what()};
    return {note, "reports", "the sources have not run yet", {Hint::Kind::try_sources}};
  }
}

/// Diagnoses the parts of the setup one after another.
class Doctor {
public:
  Doctor(const std::shared_ptr<const Workspace>& workspace, const RepoState& state, const DoctorRequest& request)
      : workspace_(workspace),
        state_(state),
        request_(request),
        checkouts_(*workspace, request.consent, request.show, request.stop) {}

  void run() {
    const auto& config = workspace_->config;
    attempt("git", [&] { return diagnose_git(state_); });
    attempt("commits", [&] {
      const auto author = require_committable(state_).author;
      return Diagnosis{ok, "commits", "by " + author.substr(0, author.rfind('>') + 1)};
    });
    for (const auto& source : config.sources) {
      const auto subject = "source " + source.name;
      attempt(subject,
              [&] { return request_.quick ? look_in_work_tree(subject, source) : run_source_twice(subject, source); });
    }
    attempt("reports", [&] { return diagnose_reports(state_, request_.load); });
    if (!request_.quick && has_commit_hooks(workspace_->repository())) attempt("hooks", [&] { return run_hooks(); });
    if (config.checks.empty())
      request_.report(
          {note, "checks", "there are none, so fixes are committed unchecked. Add a [[check]] to fixwright.toml"});
    for (const auto& check : config.checks) attempt("check " + check.name, [&] { return try_check(check); });
    for (const auto& each : config.formatters) look_for("formatter " + each.name, each);
    for (const auto& each : config.fixers) look_for("fixer " + each.name, each);
  }

private:
  void attempt(const std::string& subject, const std::function<Diagnosis()>& test) const {
    if (request_.stop.stop_requested()) return;
    try {
      request_.show("trying " + subject);
      auto diagnosis = test();
      if (!request_.stop.stop_requested()) request_.report(std::move(diagnosis));
    } catch (const Error& error) {
      request_.report({problem, subject, error.what(), error.next()});
    }
  }

  /// Formatters and fixers are never run, because a fixer may cost money.
  void look_for(const std::string& subject, const NamedCommand& named) {
    attempt(subject,
            [&] { return request_.quick ? look_in_work_tree(subject, named) : look_in_checkout(subject, named); });
  }

  /// `place` names where the commands that `shell` builds look for a program, besides the PATH.
  static Diagnosis look_up(const std::string& subject, const NamedCommand& named, const std::string& place,
                           const std::function<Command(const NamedCommand&)>& shell) {
    const auto programs = programs_of(named);
    if (programs.empty()) return {note, subject, "it is not tried"};
    for (const auto& program : programs) {
      if (!execute(shell(lookup_command(program, named))).ok())
        return {problem, subject, fmt::format("`{}` is neither on PATH nor in {}. Install it", program, place)};
    }
    return {ok, subject, fmt::format("`{}` was found, but was not run", programs.back())};
  }

  Diagnosis look_in_work_tree(const std::string& subject, const NamedCommand& named) const {
    const auto& consent = request_.consent();
    if (!consent) return {note, subject, consent.refusal().cause};
    return look_up(subject, named, "the project's packages",
                   [&](const NamedCommand& lookup) { return shell_command(*consent, lookup, state_.root()); });
  }

  Diagnosis look_in_checkout(const std::string& subject, const NamedCommand& named) {
    const auto checkout = checkouts_.for_checks();
    if (!checkout) return {note, subject, checkout.refusal().cause};
    (*checkout)->reset(state_.head());
    return look_up(subject, named, "a checkout of HEAD",
                   [&](const NamedCommand& lookup) { return (*checkout)->shell(lookup); });
  }

  Diagnosis try_check(const Check& check) {
    if (!request_.quick) return diagnose_check(state_, checkouts_, check, request_.show, request_.stop);
    auto diagnosis = look_in_work_tree("check " + check.name, check);
    if (check.optional && diagnosis.level == problem) diagnosis.level = note;
    return diagnosis;
  }

  Diagnosis run_hooks() {
    const auto checkout = checkouts_.for_checks();
    if (!checkout) return {note, "hooks", checkout.refusal().cause};
    const auto files = files_to_try(state_, Check());
    if (files.empty()) return {note, "hooks", "there is no committed file to try them with"};
    return diagnose_hooks(state_, **checkout, files[0], request_.stop);
  }

  /// Scans the work tree and stores the result, as any scan does. Returns the number of findings.
  std::size_t scan_work_tree(Consent consent, const Source& source) const {
    const ScanTurns::Turn turn(request_.scan_turns, source.name, request_.stop);
    scan_whole(consent, ScanStart(workspace_), source, request_.stop, max_report_size);
    const auto scan = locate_whole_scan(state_, source.name, {}, [](const std::string&) {});
    return scan ? scan->findings.size() : 0;
  }

  /// A source also runs in scratch checkouts, to judge fixes and to scan a merge base. It must work there alike.
  Diagnosis run_source_twice(const std::string& subject, const Source& source) {
    const auto& consent = request_.consent();
    if (!consent) return {note, subject, consent.refusal().cause};
    const auto count = scan_work_tree(*consent, source);
    const auto found = "it reports " + counted(count, "finding");
    if (!source.prove || state_.head().commit.empty()) return {ok, subject, found};

    request_.show("trying " + subject + " in a scratch checkout");
    Strings files;
    for (const auto& [name, entry] : state_.committed().entries()) {
      if (takes_files(source) && entry.is_file() && source.covers(std::string(name))) files.emplace_back(name);
    }
    const auto verdict = rescan(source, files, {state_.head(), {}, "HEAD"}, **checkouts_.for_checks(), *workspace_);
    constexpr std::string_view advice = "If it needs an ignored file, add that to `share`, or make it with `setup`";
    if (verdict.failure) {
      return {problem, subject,
              fmt::format("{}, but fails in a scratch checkout, where it checks fixes. {}: {}", found, advice,
                          verdict.failure->message())};
    }
    if (verdict.findings->size() == count) return {ok, subject, found + ", also in a scratch checkout"};
    const auto both = fmt::format("{}, and {} in a scratch checkout of HEAD", found, verdict.findings->size());
    const bool has_uncommitted_work = std::ranges::any_of(state_.uncommitted_files(), [&](const std::string& path) {
      return path != config_files[0] && source.covers(path);
    });
    if (has_uncommitted_work) return {ok, subject, both + ", which lacks your uncommitted work"};
    return {note, subject, fmt::format("{}. {}", both, advice)};
  }

  const std::shared_ptr<const Workspace>& workspace_;
  const RepoState& state_;
  const DoctorRequest& request_;
  Checkouts checkouts_;
};

}  // namespace

void run_doctor(const std::shared_ptr<const Workspace>& workspace, const DoctorRequest& request) {
  const WriteLock lock(workspace, request.stop);
  Doctor(workspace, lock.read(), request).run();
}

}  // namespace fixwright
