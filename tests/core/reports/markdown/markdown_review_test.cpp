#include <fmt/core.h>

#include "tests/core/reports/read.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

Strings review_outline(const std::string& text) {
  const Read report(text, {"a.py", "src/b.py"});
  Strings all;
  for (const auto& finding : report.findings) {
    const auto& place = finding.places.at(0);
    all.push_back(
        fmt::format("{}-{} {} {}", report.where(place), place.region.end_line, name(finding.severity), finding.title));
  }
  return all;
}

TEST_CASE("markdown: a range is read whole in each spelling") {
  for (const auto* place : {"`a.py`, lines 3 to 5", "`a.py` (lines 3–5)", "a.py lines 3 through 5", "`a.py` L3-L5",
                            "Lines 3 - 5 of `a.py`", "`a.py:3` to `5`", "`a.py:3..5`", "`a.py` from line 3 to line 5",
                            "`a.py`, Lines: 3 to 5", "`a.py`\u00A0line\u00A03-5"}) {
    CAPTURE(place);
    CHECK(review_outline(fmt::format("- {}: Leak\n", place)) == Strings{"a.py:3-5 medium Leak"});
  }
}

TEST_CASE("markdown: a suggestion for lines that are not one range is refused") {
  for (const auto* place : {"`a.py`, lines 3 and 9", "`a.py:3,9`", "`a.py`, line 3 onwards", "`a.py`"}) {
    CAPTURE(place);
    const Read report(fmt::format("### Leak\n**File:** {}\n\n```suggestion\nx\n```\n", place), {"a.py"});
    CHECK_CONTAINS(report.only().options.at(0).unsupported_reason, "not clear which lines");
  }
}

TEST_CASE("markdown: a fix is refused if the words that introduce it name another place") {
  const auto reason = [](const std::string& rest) {
    return Read("### Leak in `a.py:4-5`\n\n" + rest + "\n```\n", {"a.py", "b.py"})
        .only()
        .options.at(0)
        .unsupported_reason;
  };
  for (const auto* rest : {"Change the import at `a.py:1`:\n\n```suggestion\nx", "In `b.py`:\n\n```diff\n-x\n+y",
                           "```diff title=\"b.py\"\n-x\n+y"})
    CHECK_CONTAINS(reason(rest), "another place");
  for (const auto* rest : {"It differs from `b.py:1`.\n\n```suggestion\nx", "In `a.py`:\n\n```suggestion\nx",
                           "At `a.py:1`:\n\n```diff\n-x\n+y", "As `b.py` does:\n\n```diff\n--- a.py\n+++ a.py\n-x\n+y"})
    CHECK(reason(rest).empty());
}

TEST_CASE("markdown: a bot's badge or a section gives the severity, and its list of files is no finding") {
  CHECK(review_outline("### a.py:4\n\n![high](https://example.com/high.svg)\n\nLeak\n\n"
                       "## Must fix\n\n| File | Problem |\n|---|---|\n| `a.py:7` | Use `a \\| b` |\n\n"
                       "<details>\n<summary>Files selected for processing (1)</summary>\n\n* `a.py` (1 hunks)\n") ==
        Strings{"a.py:4-4 high Leak", "a.py:7-7 high Use `a | b`"});
}

TEST_CASE("markdown: code that looks like a record in YAML does not make the review one") {
  CHECK(review_outline("- `a.py:4`: Leak\n\n```yaml\n- name: x\n  line: 3\n```\n") == Strings{"a.py:4-4 medium Leak"});
}

TEST_CASE("markdown: a numbered bold title starts a new finding, whatever follows it on its line") {
  CHECK(review_outline(
            "**1. Timeouts are lost**\n\n`src/b.py` never sets one.\n\n**2. Race** (`a.py:4`)\n\nIt is shared.\n") ==
        Strings{"src/b.py:0-0 medium Timeouts are lost", "a.py:4-4 medium Race"});
}

TEST_CASE("markdown: a summary adds only the findings that have no details") {
  CHECK(review_outline(R"(# Review
## Summary
| File | Line | Finding |
|---|---|---|
| a.py | 3 | Leak |
| a.py | 9 | Typo |
## Details
### The file is never closed: `a.py:3`
Use `with`.
)") == Strings{"a.py:3-3 medium The file is never closed", "a.py:9-9 medium Typo"});
}

TEST_CASE("markdown: files without lines, tables, folds and a file's section are findings") {
  CHECK(review_outline(R"(# Review
## Summary of changes
- `a.py` has a new cache.
## Findings
### Timeouts are lost (Critical)
**File:** `a.py`, each handler
## Nits
- `src/b.py` is too long
- `os.path` is no file of ours.

| # | File | Line | Severity | Finding |
|---|---|---|---|---|
| 1 | a.py | 7-8 | High | A lock is kept |

## src/b.py
- Line 4: An odd name

<details>
<summary>a.py (1)</summary><blockquote>

`11-14`: _⚠️ Potential issue_ | _🟠 Major_

**Close the handle.**

</blockquote></details>
)") == Strings{"a.py:0-0 critical Timeouts are lost", "src/b.py:0-0 low `src/b.py` is too long",
               "a.py:7-8 high A lock is kept", "src/b.py:4-4 medium An odd name", "a.py:11-14 high Close the handle."});
}

TEST_CASE("markdown: a place outside any finding is counted in a warning") {
  CHECK_CONTAINS(Read("# Review\nAlso look at `a.py:9`.\n\n- `a.py:3` Leak\n", {"a.py"}).warnings, "1 line looks like");
  CHECK(Read("# Review\nThe worst is `a.py:3`.\n\n- `a.py:3` Leak, as in `a.py:9`\n", {"a.py"}).warnings.empty());
}

TEST_CASE("markdown: a commit message has the review's paragraphs and none of its markup") {
  const TestRepo repo(Files{{"a.py", "x = 1\n"}});
  repo.fix({repo.report("### Wrong limit\n\n**Location:** `a.py:1`\n\nIt is **too** small.\n\nMake it two.\n\n"
                        "```suggestion\nx = 2\n```\n"),
            "--all", "--allow", "unknown"});
  CHECK_CONTAINS(repo.sh("git log -1 --format=%b"), "Wrong limit\n\nIt is too small.\n\nMake it two.\n\nFixed with");
}

}  // namespace
}  // namespace fixwright::test
