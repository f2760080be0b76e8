#include "server/cli/agents/connect_command.hpp"

#include "core/system/paths.hpp"
#include "server/cli/terminal.hpp"
#include "server/cli/terminal_host.hpp"

namespace fixwright::cli {

int connect_to_agent(Engine& engine, const Arguments& arguments) {
  TerminalHost host;
  const auto result = engine.connect(arguments.agent, host);
  if (result.changed_files.empty()) {
    print(fmt::format("{} is already connected.\n", arguments.agent));
  } else {
    print(fmt::format("Wrote {}.\n", join(result.changed_files, " and ")));
  }
  for (const auto& note : result.notes) print(note + '\n');
  const auto commands = engine.commands(arguments.request, host);
  if (!commands.empty() && !Engine::is_trusted(Engine::root_of(arguments.request.load.directory), commands))
    print("Next: run `fixwright trust` to let the MCP server run this repository's commands.\n");
  if (!find_program("fixwright"))
    print_warning("`fixwright` is not on PATH, where the agent will look for it. Add its directory to PATH.");
  return exit_ok;
}

}  // namespace fixwright::cli
