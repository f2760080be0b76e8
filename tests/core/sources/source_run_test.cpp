#include <fmt/core.h>

#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const std::string padding = "yes 'still working on it, and this line only says so' | head -n 30000";

TEST_CASE("source run: a finding in the middle of long output is read") {
  const auto printing = padding + "; echo 'a.c:1:1: warning: bad [R1]'; " + padding;
  const std::string pattern = "pattern = '^(?P<file>[^:]+):(?P<line>\\d+):1: (?P<message>.*)$'\n";
  for (const auto& settings : Strings{"", pattern, pattern + "output = 'unused.txt'\n"}) {
    INFO(settings);
    const TestRepo repo(
        Files{{"a.c", "bad\n"},
              {"fixwright.toml", "[[source]]\nname = 'lint'\ncommand = \"(" + printing + ") >&2\"\n" + settings}});
    CHECK(repo.listed({"--scan"}).size() == 1);
  }
}

TEST_CASE("source run: the output of a tool that was killed is no report") {
  const TestRepo repo(
      Files{{"a.c", "bad\n"}, {"fixwright.toml", "[[source]]\nname = 'lint'\ncommand = '$SIDE/lint; exit $?'\n"}});
  repo.script("lint", "echo 'a.c:1:1: warning: bad [R1]'; kill -KILL $$");
  CHECK_CONTAINS(repo.fixwright({"list", "--scan"}, 2).err, "may be cut off");
}

TEST_CASE("source run: a failure in one batch of files fails the gate, with or without findings in that batch") {
  Files files{{"fixwright.toml", "[[source]]\nname = 'lint'\ncommand = '$SIDE/lint {files}'\nfiles = ['*.c']\n"}};
  for (int i = 0; i < 700; ++i) files[fmt::format("{:0200}.c", i)] = "bad\n";
  const TestRepo repo(files);
  for (const std::string finding : {"", "echo \"$1:1:1: warning: bad [R1]\"; "}) {
    repo.script("lint",
                "case $1 in *000.c) echo \"$1:1:1: warning: bad [R1]\";; *) " + finding + "echo 'panic: lost';; esac");
    CHECK_CONTAINS(repo.fixwright({"list", "--scan", "--fail-on", "critical"}, 2).err, "panic: lost");
  }
}

}  // namespace
}  // namespace fixwright::test
