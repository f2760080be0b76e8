#include <fmt/core.h>

#include <algorithm>

#include "tests/support/catch.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

TEST_CASE("a list that is located and printed in parts has each finding once, at its own place") {
  constexpr std::size_t count = 9000;
  const std::string lines(count, '\n');
  const TestRepo repo(Files{{"f0.c", lines}, {"f1.c", lines}, {"f2.c", lines}});
  std::string log;
  for (std::size_t line = 1; line <= count; ++line) {
    const auto printed = fmt::format("f{0}.c:{1}:1: warning: about f{0}.c:{1}\n", line % 3, line);
    log += line % 1000 == 0 ? printed + printed : printed;
  }
  const auto report = repo.report(log);

  const auto output = repo.json({"list", report});
  const auto listed = output["findings"].items();
  CHECK(listed.size() == count);
  CHECK(output["duplicates"].integer() == count / 1000);
  CHECK(std::ranges::all_of(listed, [](Node row) {
    return row["title"].text() == fmt::format("about {}:{}", row["file"].view(), row["line"].text());
  }));

  const auto text = repo.fixwright({"list", report}).out;
  const auto is_finding = [](std::string_view line) { return line.ends_with("[no fix]"); };
  CHECK(std::ranges::count_if(split(text, '\n'), is_finding) == count);
}

}  // namespace
}  // namespace fixwright::test
