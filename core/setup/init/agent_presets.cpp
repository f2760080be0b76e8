#include "core/setup/init/agent_presets.hpp"

#include <algorithm>
#include <array>

#include "core/base/error.hpp"
#include "core/config/toml_file.hpp"
#include "core/exec/process.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

struct AgentPreset {
  std::string_view name;
  std::string_view command;
  std::string_view extra_keys;
  int first_version = 0;  ///< The first major version that the command suits.
};

// The newest version of an agent comes first. opencode takes every word after `--file` for a file, so its prompt leads.
// From version 2 on it works through a shared server unless it is given `--standalone`, which version 1 refuses.
constexpr auto agent_presets = std::to_array<AgentPreset>(
    {{"claude", R"(claude -p "Make the fix described in the input." --permission-mode acceptEdits)", ""},
     {"codex", "codex exec --sandbox workspace-write -", ""},
     {"gemini",
      R"(GEMINI_CLI_TRUST_WORKSPACE=true gemini --approval-mode auto_edit -p "Make the fix described in the input.")",
      ""},
     {"aider",
      R"(aider --message-file "$FIXWRIGHT_PROMPT" --yes-always --no-auto-commits --no-dirty-commits --no-gitignore --no-auto-lint --no-detect-urls {files})",
      "ignore = [\".aider*\"]\n"},
     {"opencode",
      R"(opencode run "Make the fix described in the attached file." --standalone --auto --file "$FIXWRIGHT_PROMPT")",
      "", 2},
     {"opencode", R"(opencode run "Make the fix described in the attached file." --auto --file "$FIXWRIGHT_PROMPT")",
      ""}});

/// Returns the first number that `PROGRAM --version` prints, or 0 if the program is missing or prints none.
std::int64_t installed_major_version(const std::string& program) {
  if (!find_program(program)) return 0;
  const auto printed = execute({.arguments = {program, "--version"}, .directory = "/", .timeout = 20}).out;
  const auto start = std::min(printed.find_first_of("0123456789"), printed.size());
  return parse_integer(printed.substr(start, printed.find('.', start) - start)).value_or(0);
}

}  // namespace

std::string agent_config(const std::string& agent) {
  const auto* const preset = std::ranges::find_if(agent_presets, [&](const AgentPreset& each) {
    return each.name == agent && (each.first_version == 0 || installed_major_version(agent) >= each.first_version);
  });
  if (preset == agent_presets.end()) {
    fail({Hint::Kind::invalid_agent},
         "the agent must be claude, codex, gemini, aider or opencode, not `{}`. Any other command can be a [[fixer]].",
         agent);
  }
  return fmt::format(
      "\n# Edits the files for findings that come without a fix. The flags are from the agent's manual; check them "
      "against your version.\n[[fixer]]\nname = \"{}\"\ncommand = {}\n{}",
      agent, toml_string(preset->command), preset->extra_keys);
}

}  // namespace fixwright
