#pragma once

#include <string>

#include "core/reports/formats.hpp"
#include "tests/support/catch.hpp"

namespace fixwright::test {

/// Reads a report as if the repository had the `paths`, and collects the warnings.
struct Read : Report {
  explicit Read(std::string bytes, const Strings& paths = {}) {
    static_cast<Report&>(*this) = read_report(
        std::move(bytes), {.name = "report", .named = true}, "/nonexistent",
        [&](const std::string& warning) { warnings += warning + '\n'; }, [&](const std::string&) { return paths; });
  }

  const ReportedFinding& only() const {
    INFO(warnings);
    REQUIRE(findings.size() == 1);
    return findings[0];
  }
  /// Returns the path and line of a place, such as "src/a.c:3".
  std::string where(const ReportedPlace& place) const {
    return files.at(place.file).path + ':' + std::to_string(place.region.line);
  }

  std::string warnings;
};

/// Returns the error that reading the report throws.
inline std::string refusal_of(std::string bytes, const Strings& paths = {}) {
  try {
    return "read, with these warnings: " + Read(std::move(bytes), paths).warnings;
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace fixwright::test
