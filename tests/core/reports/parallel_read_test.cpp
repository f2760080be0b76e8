#include "core/reports/parallel_read.hpp"

#include <fmt/core.h>

#include "core/reports/formats.hpp"
#include "tests/support/catch.hpp"

namespace fixwright::test {
namespace {

constexpr int count = 6000;

/// A ruff report, in which entry `broken` has no file. `gap` stands before each entry and its closing brace.
std::string long_report(std::string_view gap, int broken) {
  Strings entries;
  for (int i = 1; i <= count; ++i) {
    entries.push_back(
        fmt::format(R"({0}{{"code":"R","filename":"{1}","message":"{2:x>300}","location":{{"row":{2}}}{0}}})", gap,
                    i == broken ? "" : fmt::format("f{}.py", i * i % 701), i));
  }
  return '[' + join(entries, ",") + "\n]";
}

/// Each finding, and then each warning.
Strings read(const std::string& text) {
  Strings warnings;
  Strings all;
  const auto report = read_report(text, {.name = "r"}, "/", [&](const auto& warning) { warnings.push_back(warning); });
  for (const auto& finding : report.findings) {
    const auto& place = finding.places[0];
    all.push_back(
        fmt::format("{} {}:{} {}", place.file, report.files[place.file].path, place.region.line, finding.title));
  }
  all.insert(all.end(), warnings.begin(), warnings.end());
  return all;
}

bool is_read_in_pieces(std::string text) {
  Report report;
  return read_in_parallel(text, "/", report);
}

}  // namespace

TEST_CASE("a long list gives the same findings when it is read in pieces") {
  const auto indented = long_report("\n  ", 0);
  const auto compact = long_report("", 0);
  REQUIRE(is_read_in_pieces(indented));
  REQUIRE_FALSE(is_read_in_pieces(compact));
  const auto expected = read(compact);
  CHECK(expected.size() == count);
  CHECK(read(indented) == expected);
}

TEST_CASE("a bad entry in a late piece gives one warning, with its number in the whole list") {
  const auto found = read(long_report("\n  ", 5000));
  CHECK(found == read(long_report("", 5000)));
  CHECK(found.size() == count);
  CHECK_CONTAINS(found.back(), "entry 5000");
}

TEST_CASE("after a fault in a late piece the list is read whole, with no finding twice") {
  auto text = long_report("\n  ", 0);
  const auto expected = read(text);
  text.insert(text.size() - 2, ",");
  REQUIRE_FALSE(is_read_in_pieces(text));
  CHECK(read(text) == expected);
}

}  // namespace fixwright::test
