#include "core/text/patch.hpp"

#include <random>

#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

std::string diff_of(const std::string& before, const std::string& after) {
  return unified_diff({{"f", FileChange::between(Text(before), Text(after))}});
}

TEST_CASE("a written diff has three lines of context, and says where a final newline is missing") {
  CHECK(diff_of("a\nb\nc\nd\ne", "a\nb\nc\nd\nE\n") ==
        "--- a/f\n+++ b/f\n@@ -2,4 +2,4 @@\n b\n c\n d\n-e\n\\ No newline at end of file\n+E\n");
  CHECK(unified_diff({{"f", FileChange::between({}, Text("a\n"))}}) == "--- /dev/null\n+++ b/f\n@@ -0,0 +1,1 @@\n+a\n");
}

TEST_CASE("a written diff applies with git, whatever the bytes") {
  const Strings texts{"",           "a\nb\n",       "a\nb",   "A\nb",         "a\r\nb\r\n",
                      "a\r\nB\r\n", "\uFEFFa\nb\n", "a\rb\r", "caf\xE9\nb\n", std::string("a\0\nb\n", 5)};
  const TestRepo repo{{{"f", ""}}};
  for (const auto& before : texts) {
    for (const auto& after : texts) {
      if (before == after) continue;
      CAPTURE(before, after);
      repo.write("f", before);
      repo.sh("git apply " + repo.report(diff_of(before, after), "diff"));
      CHECK(repo.read("f") == after);
    }
  }
}

TEST_CASE("a written diff of a long file applies with git, also among equal lines") {
  const TestRepo repo(Files{{"f", ""}});
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    std::string before;
    for (int line = 0; line < 80; ++line) before += random() % (2 + seed) == 0 ? "b\n" : "a\n";
    const std::size_t first = 2 * (random() % 60);
    const auto second = first + 2 * (2 + random() % 10);
    const auto change = Change::make(Text(before), {{{first, first + 2}, "c\n"}, {{second, second + 2}, ""}}).value();
    CAPTURE(seed);
    repo.write("f", before);
    repo.sh("git apply " + repo.report(unified_diff({{"f", FileChange::of(change)}}), "diff"));
    CHECK(repo.read("f") == change.apply().view());
  }
}

}  // namespace
}  // namespace fixwright::test
