#include "core/run/fixes/fixers.hpp"

#include <algorithm>
#include <atomic>
#include <set>

#include "core/base/error.hpp"
#include "core/config/command_directory.hpp"
#include "core/exec/shell.hpp"
#include "core/system/glob.hpp"

namespace fixwright {

Result<EntryChanges> run_fixer(const FixerInvocation& invocation, const Snapshot& tree, Checkout& checkout) {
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
  if (takes_files(fixer) && files.empty() && finding.path_problem) return *finding.path_problem;
  tree.check_out(checkout);
  const auto start = checkout.staged_tree();
  const auto brief_path = checkout.directory() + "/.git/fixwright/brief";
  write_file(brief_path + ".md", brief.text);
  write_file(brief_path + ".json", brief.json);

  auto command = checkout.shell(fixer, files);
  command.input = brief.text;
  command.environment.insert({{"FIXWRIGHT_FINDING", join(ids, " ")},
                              {"FIXWRIGHT_RULE", join({rules.begin(), rules.end()}, ",")},
                              {"FIXWRIGHT_OPTION", std::string(1, invocation.targets[0].option->letter)},
                              {"FIXWRIGHT_ATTEMPT", std::to_string(invocation.attempt)},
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
    if (changes.empty()) return failed("changed nothing");
    return changes;
  } catch (const Error& error) {
    return failed(fmt::format("left its checkout unusable ({})", error.what()));
  }
}

Result<Patch> patch_of(const EntryChanges& changes, const Checkout& checkout, Stack& stack) {
  constexpr std::size_t max_read = 1000;
  if (changes.size() > max_read)
    return Refusal{Code::out_of_scope, fmt::format("the fixer changed {} files", changes.size())};
  Patch patch;
  for (const auto& [path, entry] : changes) {
    if (entry && !entry->is_file())
      return Refusal{Code::unsupported, fmt::format("the fixer changed the link or submodule {}", path)};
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
