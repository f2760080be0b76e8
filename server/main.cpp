#include <csignal>
#include <exception>

#include "core/base/error.hpp"
#include "core/exec/supervisor.hpp"
#include "server/cli/arguments.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/hints.hpp"
#include "server/cli/terminal.hpp"

int main(int argc, char** argv) {
  using namespace fixwright;
  supervise_if_asked(argc, argv);
  // A closed pipe or a file size limit must make `write` fail, and must not kill the program in the middle of a change.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  try {
    const auto parsed = cli::parse_arguments(argc, argv);
    if (const auto* status = std::get_if<int>(&parsed)) return *status;
    return cli::run_command(std::get<cli::Arguments>(parsed));
  } catch (const std::bad_alloc&) {
    cli::print_error("there is not enough memory. Split the report, or raise the memory limit.");
  } catch (const Error& error) {
    cli::print_error(cli::render_error(error));
  } catch (const std::exception& error) {
    cli::print_error(error.what());
  }
  return cli::exit_refused;
}
