#include "core/run/fixes/fixers.hpp"

#include <algorithm>
#include <atomic>
#include <set>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/config/command_directory.hpp"
#include "core/exec/shell.hpp"
#include "core/system/disk_space.hpp"
#include "core/system/files.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

Refusal fixer_failure(const Fixer& fixer, const Exit& exit, const std::string& how) {
  return {Code::fixer_failed, fmt::format("the fixer `{}` {}", fixer.name, how), {}, exit.tail()};
}

/// Returns what a fixer that has ended with `exit` has changed since the tree `start`. That may be nothing.
Result<EntryChanges> changes_by(const Fixer& fixer, const Exit& exit, const Checkout& checkout, const ObjectId& start) {
  if (exit.how == Exit::How::cancelled) return Refusal{Code::cancelled, "cancelled"};
  if (!exit.ok()) fail_if_disk_is_full(checkout.directory());
  if (exit.how == Exit::How::timed_out)
    return fixer_failure(fixer, exit, fmt::format("{} after {} s", exit.describe(), fixer.timeout));
  if (!exit.ok()) return fixer_failure(fixer, exit, exit.describe());
  const auto is_ignored = [&](const std::string& path) {
    return matches_path(fixer.ignore, relative_to_cwd(fixer.cwd, path));
  };
  try {
    auto changes = checkout.changes_since(start);
    std::erase_if(changes, [&](const auto& change) { return is_ignored(change.first); });
    for (const auto& path : checkout.changed_submodules()) {
      if (!is_ignored(path))
        return Refusal{Code::unsupported, fmt::format("the fixer changed files in the submodule {}", path)};
    }
    return changes;
  } catch (const Error& error) {
    return fixer_failure(fixer, exit, fmt::format("left its checkout unusable ({})", error.what()));
  }
}

}  // namespace

FixerRun run_fixer(const FixerInvocation& invocation, const Snapshot& tree, Checkout& checkout) {
  const auto& fixer = *invocation.fixer;
  const auto& finding = *invocation.targets[0].finding;
  const auto files = files_of(invocation.targets);
  Strings ids;
  std::set<std::string> rules;
  for (const auto& target : invocation.targets) {
    ids.push_back(target.finding->id);
    rules.insert(target.finding->rule);
  }
  const auto& brief = invocation.brief;
  if (takes_files(fixer) && files.empty() && finding.path_problem()) return {*finding.path_problem()};
  tree.check_out(checkout);
  const auto start = checkout.staged_tree();
  const auto brief_path = checkout.directory() + "/.git/fixwright/brief";
  write_file(brief_path + ".md", brief.text);
  write_file(brief_path + ".json", brief.json);
  const auto reply_path = join_path(join_path(checkout.directory(), fixer.cwd), invocation.reply_file);
  remove_path(reply_path);

  auto command = checkout.shell(fixer, files);
  command.input = brief.text;
  command.environment.insert({{"FIXWRIGHT_FINDING", join(ids, " ")},
                              {"FIXWRIGHT_RULE", join({rules.begin(), rules.end()}, ",")},
                              {"FIXWRIGHT_OPTION", std::string(1, invocation.targets[0].option->letter)},
                              {"FIXWRIGHT_ATTEMPT", std::to_string(invocation.attempt)},
                              {"FIXWRIGHT_REPLY", reply_path},
                              {"FIXWRIGHT_PROMPT", brief_path + ".md"},
                              {"FIXWRIGHT_BRIEF", brief_path + ".json"}});
  const auto exit = execute(command);
  auto reply = read_fixer_reply(reply_path, ids);
  // The reply must be gone before the changes are read, or it would become part of the fix.
  remove_path(reply_path);

  FixerRun run{changes_by(fixer, exit, checkout, start), fmt::format("$ {}\n{}", fixer.command, exit.out)};
  if (!run.changes) return run;
  if (run.changes->empty()) {
    const auto bad_reply = reply.problem.empty() ? "" : ", and its reply " + reply.problem;
    run.changes = fixer_failure(fixer, exit, "changed nothing" + bad_reply);
  } else if (reply.disputes.size() == ids.size()) {
    run.changes =
        fixer_failure(fixer, exit,
                      fmt::format("changed {}, although its reply leaves no finding to fix (`false_positive`: {})",
                                  one_line(run.changes->begin()->first), reply.disputes.begin()->second));
    return run;
  }
  run.reply = std::move(reply);
  return run;
}

Result<Patch> patch_of(const EntryChanges& changes, const Checkout& checkout, Stack& stack) {
  constexpr std::size_t max_read = 1000;
  if (changes.size() > max_read)
    return Refusal{Code::out_of_scope, fmt::format("the fixer changed {} files", changes.size())};
  Patch patch;
  for (const auto& [path, entry] : changes) {
    if (entry && !entry->is_file())
      return Refusal{Code::unsupported, fmt::format("the fixer changed the symbolic link or submodule {}", path)};
    const auto before = stack.base_text(path);
    FileText after;
    if (entry) after = stack.state().filter().text_of(path, entry->id, before, &checkout.git());
    auto& file = patch[path];
    file = FileChange::between(before, after);
    if (entry && entry->mode != stack.mode(path)) file.executable = entry->mode == Mode::executable;
  }
  return patch;
}

}  // namespace fixwright
