#include "core/verify/named_files.hpp"

#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

TEST_CASE("named files: paths are found as tools print them") {
  std::vector<Check> checks(1);
  checks[0].command = "lint web/src/a.js";
  checks[0].cwd = "web";
  const auto has_marker = [&](const std::string& output) {
    return NamedFiles({.code = Code::check_failed, .output = "$ lint web/src/a.js\n" + output}, checks)
        .has_any({"web/src/a.js"});
  };
  for (const auto* output : {"web/src/a.js:1:1: bad", "File \"/tmp/0/work/web/src/a.js\", line 1", "./src/a.js(1,1)",
                             "\x1b[1msrc/a.js\x1b[0m", "../web/src/a.js", "It is in src/a.js."})
    CHECK(has_marker(output));
  for (const auto* output : {"", "src/a.json", "lib/src/a.js", "websrc/a.js", "src/a.js.map", "a.js"})
    CHECK_FALSE(has_marker(output));
}

}  // namespace
}  // namespace fixwright::test
