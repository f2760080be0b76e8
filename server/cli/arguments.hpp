#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/load/loading.hpp"
#include "core/plan/filter.hpp"

namespace fixwright::cli {

inline constexpr int exit_ok = 0;
inline constexpr int exit_failed_fixes = 1;
inline constexpr int exit_refused = 2;

struct Arguments {
  std::string command;
  std::string format = "text";
  LoadRequest load;
  Filter filter;
  bool scan = false;
  std::string out;

  // fix
  bool no_scan = false;
  Strings select;
  std::string selections;
  bool all = false;
  bool automatic = false;
  std::vector<Safety> allow;
  std::string policy;
  std::optional<CommitStrategy> commit;
  bool dry_run = false;
  std::optional<std::size_t> limit;
  Strings checks;
  std::optional<CheckMode> check_mode;
  std::string fixer;
  int retries = 2;
  std::string propose;
  bool until_clean = false;
  bool yes = false;

  // The other commands
  std::string generate;
  Strings ids;
  std::string reason;
  bool undo = false;
  std::string agent;
};

/// The arguments, or the exit status if there is nothing more to do: after --help, or a message about bad usage.
std::variant<Arguments, int> parse_arguments(int argc, char** argv);

}  // namespace fixwright::cli
