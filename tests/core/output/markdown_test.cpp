#include <algorithm>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {

TEST_CASE("the Markdown summary fits in a pull request, and counts the rows that it leaves out") {
  Files files;
  Strings items;
  for (int i = 0; i < 150; ++i) {
    const auto path = std::string(150, '_') + std::to_string(i);
    files[path] = "old\n";
    items.push_back(
        finding("A-" + std::to_string(i), path, "old", "new", "\"title\": " + json_string(std::string(150, '*'))));
  }
  const TestRepo repo(files);
  const auto text = repo.fixwright({"fix", repo.report(findings(items)), "--all", "--format", "markdown"}).out;
  CHECK(text.size() < 65536);
  const auto rows = std::ranges::count_if(split(text, '\n'), [](auto line) { return line.starts_with("| A-"); });
  CHECK_CONTAINS(text, "And " + std::to_string(150 - rows) + " more.");
}

}  // namespace fixwright::test
