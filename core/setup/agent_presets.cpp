#include "core/setup/agent_presets.hpp"

#include <algorithm>
#include <array>

#include "core/base/error.hpp"
#include "core/config/toml_file.hpp"

namespace fixwright {

std::string agent_config(const std::string& agent) {
  struct Preset {
    std::string_view name;
    std::string_view command;
    std::string_view extra_keys;
  };
  constexpr auto presets = std::to_array<Preset>(
      {{"claude", R"(claude -p "Make the fix described in the input." --permission-mode acceptEdits)", ""},
       {"codex", "codex exec --sandbox workspace-write -", ""},
       {"gemini",
        R"(GEMINI_CLI_TRUST_WORKSPACE=true gemini --approval-mode auto_edit -p "Make the fix described in the input.")",
        ""},
       {"aider",
        R"(aider --message-file "$FIXWRIGHT_PROMPT" --yes-always --no-auto-commits --no-dirty-commits --no-gitignore --no-auto-lint --no-detect-urls {files})",
        "ignore = [\".aider*\"]\n"},
       {"opencode",
        R"(opencode run --standalone --auto --file "$FIXWRIGHT_PROMPT" "Make the fix described in the attached file.")",
        ""}});
  const auto* const preset = std::ranges::find(presets, agent, &Preset::name);
  if (preset == presets.end()) {
    fail({Hint::Kind::invalid_agent},
         "the agent must be claude, codex, gemini, aider or opencode, not `{}`. Any other command can be a [[fixer]].",
         agent);
  }
  return fmt::format(
      "\n# Edits the files for findings that come only as words. The flags are from the agent's manual; check them "
      "against your version.\n"
      "[[fixer]]\nname = \"{}\"\ncommand = {}\n{}",
      agent, toml_string(preset->command), preset->extra_keys);
}

}  // namespace fixwright
