#pragma once

#include <algorithm>

#include "tests/support/test_repo.hpp"

namespace fixwright::test {

/// A linter that prints ruff's format, and logs its arguments to $SIDE/scans. It has three rules:
/// - `import NAME` is unused if no line is `use NAME`. The fix deletes the line.
/// - `teh` is a typo, unless ruff.toml says `lax`. The fix writes `the`.
/// - `bad` has no fix.
/// It crashes if ruff.toml says `broken`.
inline constexpr auto toy_linter = R"sh(echo "$@" >> "$SIDE/scans"
if grep -qs broken ruff.toml; then echo crashed >&2; exit 2; fi
printf '['
awk -v lax="$(grep -s lax ruff.toml)" '
function span(row, from, end_row, to) {
  return sprintf("\"location\":{\"row\":%d,\"column\":%d},\"end_location\":{\"row\":%d,\"column\":%d}", row, from, end_row, to)
}
function report(file, rule, message, place, text) {
  fix = rule == "E1" ? "null" : sprintf("{\"applicability\":\"safe\",\"message\":\"Fix\",\"edits\":[{\"content\":\"%s\",%s}]}", text, place)
  printf "%s{\"filename\":\"%s\",\"code\":\"%s\",\"message\":\"%s\",%s,\"fix\":%s}", comma, file, rule, message, place, fix
  comma = ","
}
{ sub(/\r$/, "") }
$1 == "import" { imports[FILENAME, $2] = FNR }
$1 == "use" { used[FILENAME, $2] = 1 }
!lax && (at = index($0, "teh")) { report(FILENAME, "W1", "Typo", span(FNR, at, FNR, at + 3), "the") }
(at = index($0, "bad")) { report(FILENAME, "E1", "Rude", span(FNR, at, FNR, at + 3), "") }
END {
  for (key in imports) {
    split(key, part, SUBSEP)
    if (!(key in used)) report(part[1], "F401", "`" part[2] "` is unused", span(imports[key], 1, imports[key] + 1, 1), "")
  }
}' "$@" /dev/null
printf ']'
)sh";

/// Returns `files` with the toy linter as the source `ruff`. `more_config` continues the source's table.
inline Files linted(Files files, const std::string& more_config = {}) {
  files["lint.sh"] = toy_linter;
  files["fixwright.toml"] =
      "[[source]]\nname = 'ruff'\nfiles = ['*.py']\ncommand = 'sh lint.sh {files}'\n" + more_config;
  return files;
}

/// Lines that keep two changes of a file well apart.
inline const std::string gap = "1\n2\n3\n4\n5\n6\n";

/// Returns the destination of each fixed finding, sorted.
inline Strings destinations(const Run& run) {
  Strings found;
  for (const auto& id : run.fixed) found.push_back(run.entries.at(id)["destination"].text());
  std::ranges::sort(found);
  return found;
}

}  // namespace fixwright::test
