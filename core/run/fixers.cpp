#include "core/run/fixers.hpp"

#include <algorithm>
#include <atomic>

#include "core/base/error.hpp"
#include "core/base/glob.hpp"
#include "core/exec/shell.hpp"

namespace fixwright {

Result<EntryChanges> run_fixer(const FixerOrder& order, const Tree& tree, Checkout& checkout) {
  const auto& fixer = *order.fixer;
  const auto& finding = *order.target.finding;
  const auto& brief = order.brief;
  if (takes_files(fixer) && finding.files.empty() && finding.path_problem) return *finding.path_problem;
  tree.check_out(checkout);
  const auto start = checkout.staged_tree();
  const auto brief_path = checkout.folder() + "/.git/fixwright/brief";
  write_file(brief_path + ".md", brief.text);
  write_file(brief_path + ".json", brief.json);

  auto command = checkout.shell(fixer, finding.files);
  command.input = brief.text;
  command.environment.insert({{"FIXWRIGHT_FINDING", finding.id},
                              {"FIXWRIGHT_RULE", finding.rule},
                              {"FIXWRIGHT_OPTION", std::string(1, order.target.option->letter)},
                              {"FIXWRIGHT_ATTEMPT", std::to_string(order.attempt)},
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
    auto changes = checkout.changes_since(start);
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

Result<Patch> patch_of(const EntryChanges& changes, const Checkout& checkout, Stack& stack) {
  constexpr std::size_t max_read = 1000;
  if (changes.size() > max_read)
    return Refusal{Code::out_of_scope, fmt::format("the fixer changed {} files", changes.size())};
  Patch patch;
  for (const auto& [path, entry] : changes) {
    if (entry && !entry->is_file())
      return Refusal{Code::unsupported, fmt::format("the fixer changed the link or submodule {}", path)};
    const auto before = stack.head(path);
    auto& file = patch[path] = FileChange::between(
        before,
        entry ? FileText(stack.state().form().text_of(path, entry->id, before, &checkout.git())) : std::nullopt);
    if (entry && entry->mode != stack.mode(path)) file.executable = entry->mode == Mode::executable;
  }
  return patch;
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
