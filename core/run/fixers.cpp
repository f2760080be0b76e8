#include "core/run/fixers.hpp"

#include <algorithm>
#include <atomic>
#include <future>

#include "core/base/error.hpp"
#include "core/base/glob.hpp"
#include "core/exec/shell.hpp"
#include "core/run/brief.hpp"

namespace fixwright {
namespace {

/// Touches nothing but its checkout, so that several may run at once.
Result<EntryChanges> run_fixer(Checkout& checkout, const Job& job, const Brief& brief, const Head& head,
                               const Patch& overlay) {
  const auto& fixer = *job.fixer;
  if (takes_files(fixer) && job.finding->files.empty() && job.finding->path_problem) return *job.finding->path_problem;

  checkout.reset(head);
  checkout.stage(overlay);
  const auto tree = checkout.staged_tree();
  const auto brief_path = checkout.folder() + "/.git/fixwright/brief";
  write_file(brief_path + ".md", brief.text);
  write_file(brief_path + ".json", brief.json);

  auto command = checkout.shell(fixer, job.finding->files);
  command.input = brief.text;
  command.environment.insert({{"FIXWRIGHT_FINDING", job.finding->id},
                              {"FIXWRIGHT_RULE", job.finding->rule},
                              {"FIXWRIGHT_OPTION", job.outcome.option},
                              {"FIXWRIGHT_ATTEMPT", std::to_string(job.outcome.retries + 1)},
                              {"FIXWRIGHT_PROMPT", brief_path + ".md"},
                              {"FIXWRIGHT_BRIEF", brief_path + ".json"}});
  const auto exit = execute(command);
  if (exit.how == Exit::How::cancelled) return Refusal{Code::cancelled, "cancelled"};
  const auto failed = [&](const std::string& how) {
    return Refusal{Code::fixer_failed,
                   fmt::format("the fixer `{}` {}", fixer.name, how),
                   {},
                   exit.tail(),
                   fmt::format("$ {}\n{}", fixer.command, exit.out)};
  };
  if (exit.how == Exit::How::timed_out) return failed(fmt::format("{} after {} s", exit.describe(), fixer.timeout));
  if (!exit.ok()) return failed(exit.describe());
  try {
    auto changes = checkout.changes_since(tree);
    std::erase_if(changes, [&](const auto& change) { return matches_path(fixer.ignore, change.first); });
    for (const auto& path : checkout.changed_submodules()) {
      if (!matches_path(fixer.ignore, path))
        return Refusal{Code::unsupported, fmt::format("the fixer changed files in the submodule {}", path)};
    }
    if (changes.empty()) return failed("changed nothing");
    return changes;
  } catch (const Error& error) {
    return failed(fmt::format("left its checkout unusable ({})", error.what()));
  }
}

Result<Patch> patch_of(Project& project, Workbench& bench, const Checkout& checkout, const EntryChanges& changes) {
  constexpr std::size_t max_read = 1000;
  if (changes.size() > max_read)
    return Refusal{Code::out_of_scope, fmt::format("the fixer changed {} files", changes.size())};
  Patch patch;
  for (const auto& [path, entry] : changes) {
    if (entry && !entry->is_file())
      return Refusal{Code::unsupported, fmt::format("the fixer changed the link or submodule {}", path)};
    const auto before = bench.head(path);
    auto& file = patch[path] = FileChange::between(
        before, entry ? FileText(project.form().text_of(path, entry->id, before, &checkout.git())) : std::nullopt);
    if (entry && entry->mode != bench.mode(path)) file.executable = entry->mode == Mode::executable;
  }
  return patch;
}

}  // namespace

std::vector<Result<Patch>> run_fixers(Project& project, Checkouts& checkouts, Workbench& bench, const Jobs& jobs,
                                      const std::string& last_failure) {
  constexpr std::size_t max_at_once = 32;
  const auto head = project.files().head();
  const auto overlay = bench.overlay();
  std::vector<Result<Patch>> patches;
  for (std::size_t first = 0; first < jobs.size(); first += max_at_once) {
    std::vector<std::future<Result<EntryChanges>>> running;
    for (auto i = first; i < std::min(jobs.size(), first + max_at_once); ++i) {
      const auto& place = jobs[i]->finding->place;
      running.push_back(
          std::async(std::launch::async, run_fixer, std::ref(checkouts.for_fixer(i - first)), std::cref(*jobs[i]),
                     make_brief(*jobs[i], place.resolved ? bench.head(place.path) : std::nullopt, last_failure), head,
                     std::cref(overlay)));
    }
    for (std::size_t slot = 0; slot < running.size(); ++slot) {
      const auto changes = running[slot].get();
      patches.push_back(changes ? patch_of(project, bench, checkouts.for_fixer(slot), *changes) : changes.refusal());
    }
  }
  return patches;
}

Strings added_suppressions(const Patch& patch) {
  constexpr std::array markers{"noqa",
                               "eslint-disable",
                               "NOLINT",
                               "#[allow(",
                               "#![allow(",
                               "shellcheck disable",
                               "type: ignore",
                               "@ts-ignore",
                               "@ts-expect-error",
                               "@ts-nocheck",
                               "biome-ignore",
                               "pyright: ignore",
                               "#[expect(",
                               "diagnostic ignored",
                               "nosec",
                               "nosemgrep",
                               "pylint: disable",
                               "nolint",
                               "@SuppressWarnings",
                               "NOSONAR"};
  const auto count = [](const FileText& text, std::string_view marker) {
    std::size_t found = 0;
    for (auto at = text ? text->view().find(marker) : std::string::npos; at != std::string::npos;
         at = text->view().find(marker, at + 1))
      ++found;
    return found;
  };
  Strings warnings;
  for (const auto& [path, file] : patch) {
    for (const auto* marker : markers) {
      if (count(file.after, marker) > count(file.before, marker))
        warnings.push_back(fmt::format("the fixer added a suppression comment (`{}`) in {}", marker, path));
    }
  }
  return warnings;
}

}  // namespace fixwright
