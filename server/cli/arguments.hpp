#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/app/requests.hpp"

namespace fixwright::cli {

inline constexpr int exit_ok = 0;
inline constexpr int exit_failed_fixes = 1;
inline constexpr int exit_refused = 2;

struct Arguments {
  std::string command;
  std::string format = "text";
  /// The flags that map directly to a request. Commands other than `fix` use its base classes and `fail_on`.
  FixRequest request;
  bool scan = false;
  bool verbose = false;

  // list
  bool by_rule = false;

  // fix
  bool no_scan = false;
  Strings select;
  bool all = false;
  bool automatic = false;
  bool dry_run = false;
  bool yes = false;

  // verify and commit
  std::string since;
  bool no_checks = false;
  Strings messages;

  // hook and mcp
  std::string event;
  bool hook_runs_checks = false;
  std::int64_t answer_within_seconds = 45;

  // The other commands
  std::string generate;
  Strings ids;
  std::string reason;
  bool shared = false;
  bool undo = false;
  std::string agent;
  bool quick = false;
  bool revoke = false;
};

/// Returns the arguments. If nothing is left to do, as after --help or a usage error, it returns the exit status.
std::variant<Arguments, int> parse_arguments(int argc, char** argv);

}  // namespace fixwright::cli
