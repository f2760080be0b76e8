#include "core/setup/starter_config.hpp"

#include "core/setup/agent_presets.hpp"
#include "core/setup/installed_tools.hpp"
#include "core/setup/languages.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

/// Scripts have no projects: one source takes them all.
void draft_shell(const Project& top, ConfigDraft& draft) {
  const Strings files{"*.sh", "*.bash"};
  if (!top.tracks(files)) return;
  draft.enter(top, "shell");
  // Otherwise what it says of a script depends on whether the scripts that it reads in are named too.
  draft.source({"shellcheck", "shellcheck --external-sources --format json1 {files}",
                find_program("shellcheck") ? "" : "install ShellCheck", files});
  draft.check("shell-syntax", R"(for file in {files}; do bash -n "$file" || exit 1; done)", files);
}

}  // namespace

StarterConfig starter_config(const RepoState& state, const std::string& agent) {
  const Project top(state, "");
  ConfigDraft draft;
  for (const auto language : {draft_python, draft_javascript, draft_go, draft_rust, draft_cpp}) language(state, draft);
  draft_shell(top, draft);
  auto starter = draft.finish(top.has(".claude/fix-policy.yaml"));
  if (state.index().entries().empty())
    starter.notes.emplace_back("git tracks no file yet; `git add` yours, remove fixwright.toml and do this again");
  if (agent.empty()) return starter;
  starter.text += agent_config(agent);
  starter.notes.push_back("fixer " + agent);
  return starter;
}

}  // namespace fixwright
