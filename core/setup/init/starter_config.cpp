#include "core/setup/init/starter_config.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/base/unicode.hpp"
#include "core/setup/init/agent_presets.hpp"
#include "core/setup/init/source_trial.hpp"
#include "core/setup/init/tools/languages.hpp"
#include "core/setup/init/tools/tool_call.hpp"
#include "core/workspace/trust.hpp"

namespace fixwright {
namespace {

/// Shell scripts are not grouped into projects, so one source checks them all.
void add_shell_tools(const Project& root, ConfigDraft& draft) {
  const ToolCall shellcheck(root, "shellcheck");
  if (!root.tracks(shellcheck.files)) return;
  if (!shellcheck.is_used() && root.has_only_helper_scripts(shellcheck.files))
    return draft.note("the shell scripts are left out, because they are only helpers and nothing lints them");
  draft.begin_project(root, "shell");
  draft.add_source(shellcheck.draft());
  draft.add_check({.name = "shell-syntax",
                   .command = R"(for file in {files}; do bash -n "$file" || exit 1; done)",
                   .files = shellcheck.files});
}

/// `text` is the config as it would be written now. The user is asked about all its commands, so that an editor need
/// not ask again before it scans.
void try_sources(const Workspace& current, const std::string& text, const StarterRequest& request, ConfigDraft& draft) {
  constexpr double seconds_for_one = 10;
  constexpr double seconds_for_all = 40;
  const auto workspace = Workspace::open(current.root, [](const std::string&) {}, {.config_text = text});
  const auto consent = lazy_consent(*workspace, request.ask);
  std::optional<double> deadline;
  for (const auto& source : workspace->config.sources) {
    if (!draft.wants_trial(source.name)) continue;
    if (!consent()) return;
    if (!deadline) deadline = steady_seconds() + seconds_for_all;
    const auto seconds = std::min(seconds_for_one, *deadline - steady_seconds());
    request.show_activity("trying " + one_line(source.name));
    draft.record_trial(source.name, seconds > 0 ? try_source(*consent(), *workspace, source, seconds, request.stop)
                                                : SourceTrial{.finished = false});
  }
}

}  // namespace

StarterConfig starter_config(const RepoState& state, const StarterRequest& request) {
  const auto fixer = request.agent.empty() ? "" : agent_config(request.agent);
  const Project root(state, "");
  const bool has_policy_file = root.has(".claude/fix-policy.yaml");
  ConfigDraft draft;
  for (const auto add_tools : {add_python_tools, add_javascript_tools, add_go_tools, add_rust_tools, add_cpp_tools})
    add_tools(state, draft);
  add_shell_tools(root, draft);
  if (state.index().entries().empty())
    draft.note("git tracks no file yet; `git add` yours, remove fixwright.toml and do this again");
  if (!fixer.empty()) draft.note("fixer " + request.agent);
  try_sources(state.workspace(), draft.finish(has_policy_file).text + fixer, request, draft);
  auto starter = draft.finish(has_policy_file);
  starter.text += fixer;
  return starter;
}

}  // namespace fixwright
