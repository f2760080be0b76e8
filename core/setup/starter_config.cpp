#include "core/setup/starter_config.hpp"

#include "core/setup/agent_presets.hpp"
#include "core/setup/installed_tools.hpp"
#include "core/setup/languages.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

/// Shell scripts are not grouped into projects, so one source checks them all.
void add_shell_tools(const Project& root, ConfigDraft& draft) {
  const Strings files{"*.sh", "*.bash"};
  if (!root.tracks(files)) return;
  draft.begin_project(root, "shell");
  // Without --external-sources, the findings in a script would depend on whether the scripts that it sources are also
  // on the command line.
  draft.add_source({"shellcheck", "shellcheck --external-sources --format json1 {files}",
                    find_program("shellcheck") ? "" : "install ShellCheck", files});
  draft.add_check("shell-syntax", R"(for file in {files}; do bash -n "$file" || exit 1; done)", files);
}

}  // namespace

StarterConfig starter_config(const RepoState& state, const std::string& agent) {
  const Project root(state, "");
  ConfigDraft draft;
  for (const auto add_tools : {add_python_tools, add_javascript_tools, add_go_tools, add_rust_tools, add_cpp_tools})
    add_tools(state, draft);
  add_shell_tools(root, draft);
  auto starter = draft.finish(root.has(".claude/fix-policy.yaml"));
  if (state.index().entries().empty())
    starter.notes.emplace_back("git tracks no file yet; `git add` yours, remove fixwright.toml and do this again");
  if (agent.empty()) return starter;
  starter.text += agent_config(agent);
  starter.notes.push_back("fixer " + agent);
  return starter;
}

}  // namespace fixwright
