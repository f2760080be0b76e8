#include "core/config/config.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {

TEST_CASE("a saved config reads the same however it was saved, and an error names its line") {
  const TestRepo repo{{{"a.c", "a\n"}}};
  const std::string toml = "max_parallel = 2\n[[check]]\nname = 'tests'\ncommand = 'true'\n";
  for (const auto& saved : {"\uFEFF" + toml, replace_all(toml, "\n", "\r\n"), replace_all(toml, "\n", "\r"),
                            "```toml\n" + toml + "```\n", with(toml, "max_parallel = 2", "Max-Parallel = '2'")}) {
    CAPTURE(saved);
    repo.write("fixwright.toml", saved);
    const auto config = load_config(repo.root);
    CHECK(config.max_parallel == 2);
    CHECK(config.checks.at(0).command == "true");
  }
  repo.write("fixwright.toml", toml + "timeuot = 5\n");
  CHECK_THROWS_WITH(load_config(repo.root), Catch::Matchers::StartsWith("fixwright.toml:5: `check.timeuot`"));
}

TEST_CASE("a saved policy fills in missing keys, and an empty or misspelt one is refused") {
  const TestRepo repo{{{"a.c", "a\n"}}};
  const auto load = [&](std::string_view text) { return read_policy(Setting::load(repo.report(text, "p.yaml"))); };
  const auto policy = load(
      "```yaml\nfix_policy:\n  auto_fix: {low: Comprehensive}\n  constraints:\n"
      "    max_total_fixes: '3'\n    require_tests: no\n```\n");
  CHECK(policy.letter_for(Severity::low) == 'C');
  CHECK(policy.letter_for(Severity::critical) == 'B');
  CHECK(policy.max_total_fixes == 3);
  CHECK_FALSE(policy.require_tests);
  CHECK_THROWS_WITH(load("\n"), Catch::Matchers::EndsWith("it is empty. Fill it in, or remove it"));
  CHECK_THROWS_WITH(load("auto_fix:\n  HIGH: minimum\n"), Catch::Matchers::EndsWith("not \"minimum\"."));
}

}  // namespace fixwright::test
