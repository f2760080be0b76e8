#define CATCH_CONFIG_RUNNER
#include <csignal>

#include "core/exec/supervisor.hpp"
#include "tests/support/catch.hpp"

int main(int argc, char** argv) {
  fixwright::supervise_if_asked(argc, argv);
  std::ignore = std::signal(SIGPIPE, SIG_IGN);  // Tests write to servers that may have exited.
  return Catch::Session().run(argc, argv);
}
