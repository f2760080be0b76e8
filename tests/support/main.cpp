#define CATCH_CONFIG_RUNNER
#include <csignal>

#include "tests/support/catch.hpp"

int main(int argc, char** argv) {
  std::ignore = std::signal(SIGPIPE, SIG_IGN);  // Tests write to servers that may have gone.
  return Catch::Session().run(argc, argv);
}
