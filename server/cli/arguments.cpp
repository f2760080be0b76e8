#include "server/cli/arguments.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>

#include "core/base/error.hpp"
#include "server/cli/command_table.hpp"
#include "server/cli/generated_help.hpp"
#include "server/cli/terminal.hpp"

namespace fixwright::cli {
namespace {

void check_combinations(const Arguments& arguments) {
  if (arguments.all && arguments.automatic) fail("--all and --auto each choose every fix. Give one of them.");
  if (arguments.by_rule && arguments.format != "text" && arguments.format != "json" && arguments.format != "yaml")
    fail("--by rule works only with --format text, json or yaml.");
  for (const auto& command : arguments.request.overrides.checks) {
    if (trim(command).empty()) fail("--check needs a command.");
  }
  const auto& request = arguments.request;
  if (request.strategy == CommitStrategy::fixup && request.filter.new_since.empty())
    fail("--commit fixup needs to know where the branch began. Add --new-since REV, such as --new-since origin/main.");
  if (!request.overrides.staged) return;
  if (!request.load.discovers() || !request.load.base.empty() || arguments.no_scan)
    fail(
        "--staged runs the sources of fixwright.toml on the index. It takes no report, --pr, --feature, --base or "
        "--no-scan.");
  if (!request.filter.new_since.empty())
    fail("--staged compares with HEAD, so it cannot be combined with --new-since.");
  if (request.strategy.value_or(CommitStrategy::none) != CommitStrategy::none)
    fail("--staged fixes the index and makes no commit, so it cannot be combined with --commit.");
}

/// Makes --map-path apply whenever a source runs, as in a proof. A relative FROM that comes with a named report tells
/// where that report was made, and would be wrong for the paths that a source prints.
void map_paths_of_sources(Request& request) {
  for (const auto& mapping : request.load.mappings) {
    if (request.load.discovers() || mapping.from.starts_with('/')) request.overrides.path_mappings.push_back(mapping);
  }
}

CommandHelp help_of(const CLI::App& app) {
  CommandHelp help{app.get_name(), app.get_description(), app.get_footer(), {}, {}};
  for (const auto* option : app.get_options()) {
    if (option->get_lnames().empty()) {
      help.operands += upper(option->get_name()) + (option->get_expected_max() > 1 ? "..." : "");
    } else {
      help.flags.push_back({"--" + option->get_lnames()[0],
                            option->get_expected_max() > 0 ? option->get_type_name() : "", option->get_description()});
    }
  }
  return help;
}

/// CLI11 reports a flag without its value as "--commit: 1 required WORD missing", so that message is reworded.
std::string describe_parse_error(const CLI::ParseError& error) {
  std::string text = error.what();
  const auto flag_end = text.find(": 1 required ");
  if (flag_end == std::string::npos || !text.ends_with(" missing")) return text;
  return text.substr(0, flag_end) + " needs a value";
}

}  // namespace

std::variant<Arguments, int> parse_arguments(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Turns the findings of linters and reviews into checked, single-purpose commits.", "fixwright");
  define_commands(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto used = app.get_subcommands();
    const bool unknown_command = used.empty() && argc > 1 && *argv[1] != '-';
    print_error(
        fmt::format("{}. See `fixwright {}--help`.",
                    unknown_command ? fmt::format("there is no command `{}`", argv[1]) : describe_parse_error(error),
                    used.empty() ? "" : used[0]->get_name() + ' '));
    // An agent takes the status of a refusal as an order to go on, so a mistyped flag would trap it.
    if (used.empty() || used[0]->get_name() != "hook") return exit_refused;
    print("{}\n");
    return exit_ok;
  }
  check_combinations(arguments);
  map_paths_of_sources(arguments.request);
  if (arguments.command == "generate") {
    std::vector<CommandHelp> commands;
    for (const auto* each : app.get_subcommands({})) commands.push_back(help_of(*each));
    print(generate_help(arguments.generate, FIXWRIGHT_VERSION, commands));
    return exit_ok;
  }
  if (!arguments.command.empty()) return arguments;
  print_note(app.help());
  return exit_refused;
}

}  // namespace fixwright::cli
