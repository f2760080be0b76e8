#pragma once

#include <fmt/core.h>

#include "tests/support/test_repo.hpp"

namespace fixwright::test {

/// The config of a source that reports each line containing `bad`, and adds a line to $SIDE/log on each run.
inline constexpr auto bad_word_source = R"toml([[source]]
name = "words"
command = '''echo >> $SIDE/log; grep -n bad {files} /dev/null | sed -E 's/^([^:]*:[0-9]+):.*/\1:1: warning: avoid it [W1]/' '''
files = ["*.txt"]
)toml";

/// Runs `list`, and returns "file:line" for each finding that has the given status.
inline Strings places(const TestRepo& repo, Strings flags, int exit_status = 0, std::string_view status = "open") {
  flags.insert(flags.begin(), "list");
  const auto output = repo.json(flags, exit_status);
  Strings found;
  for (const auto each : output["findings"].items()) {
    if (each["status"].view() == status)
      found.push_back(fmt::format("{}:{}", each["file"].view(), each["line"].json()));
  }
  return found;
}

}  // namespace fixwright::test
