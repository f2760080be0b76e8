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

TEST_CASE("markdown: a fix is manual if the words above it may mean another place") {
  const auto safety = [](const std::string& words, const std::string& fix) {
    const Read report(fmt::format("### Leak in `a.py:4-5`\n\n{}\n\n```{}\n```\n", words, fix), {"a.py", "b.py"});
    return report.only().options.at(0).safety;
  };
  const std::string suggestion = "suggestion\nx";
  const std::string diff = "diff\n-x\n+y";
  for (const auto* words : {"Change the import at `a.py:1`:", "Change line 12 to:", "Replace `a.py:5` with:",
                            "The fix belongs in `b.py:4`.\n\nIt is short.", "**Lines:** 3-7\n\nIt is short.",
                            "Add this after line 4-5:", "Before:\n\n```\nx\n```\n\nAfter:", "Fix for #1:"}) {
    CAPTURE(words);
    CHECK(safety(words, suggestion) == Safety::manual);
  }
  for (const auto* words : {"In `b.py`:", "In b.py:", "**b.py**", "At `a.py:9`:"})
    CHECK(safety(words, diff) == Safety::manual);
  CHECK(safety("It leaks.", "diff title=\"b.py\"\n-x\n+y") == Safety::manual);

  for (const auto* words : {"It comes from a request (see `b.py:1`).", "Callers such as `b.py:1` crash on line 5.",
                            "In `a.py`:", "Replace lines 4-5 with:", "Before:\n\n```\nx\ny\n```\n\nAfter:"}) {
    CAPTURE(words);
    CHECK(safety(words, suggestion) == Safety::unknown);
  }
  CHECK(safety("It differs from `b.py:1`.", diff) == Safety::unknown);
  CHECK(safety("As `b.py` does:", "diff\n--- a.py\n+++ a.py\n-x\n+y") == Safety::unknown);
}

TEST_CASE("markdown: a nested item or a paragraph with a place of its own is a finding, and gets its own fix") {
  for (const auto* text : {"- **Bugs**\n  - [Low] `a.py:1`: Idle\n  - [High] `src/b.py:12`: Leak\n",
                           "## A\n\nFile: a.py:1\nSeverity: Low\n\nFile: src/b.py\nLine: 12\n[High] Leak\n",
                           "**Idle** (`a.py:1`)\n\nSeverity: low\n\n**Leak** (`src/b.py:12`)\n\nSeverity: high\n",
                           "### [Low] `a.py:1` Idle\n\n**[High] `src/b.py:12`** Leak\n",
                           "### [Low] `a.py:1` Idle\n\n#### [High] Leak\n\n`src/b.py:12` crashes.\n"}) {
    CAPTURE(text);
    const Read report(text + std::string("\n```suggestion\nx\n```\n"), {"a.py", "src/b.py"});
    REQUIRE(report.findings.size() == 2);
    CHECK(report.findings[0].options.empty());
    CHECK(report.findings[0].severity == Severity::low);
    CHECK(report.findings[1].title == "Leak");
    CHECK(report.findings[1].severity == Severity::high);
    const auto& edit = report.findings[1].options.at(0).edits.at(0);
    CHECK(report.where({edit.file, edit.region}) == "src/b.py:12");
  }
  CHECK(review_outline("- `src/b.py`\n  - Line 1: Idle\n  - **[High]** Line 12: Leak\n").size() == 2);
  CHECK(review_outline("### Leak in `a.py:4`\n\nFile: `a.py:3-7`\nFile: `src/b.py:1`\n").size() == 1);
  CHECK(review_outline("- `a.py:1`: Leak\n  - `src/b.py:12`: calls it\n") == Strings{"a.py:1-1 medium Leak"});
}

TEST_CASE("markdown: a severity is found in a summary, a title's edge or its own column") {
  CHECK(review_outline("## Summary\n\n- [Critical] `a.py:1`: Leak\n\n## Details\n\n### `a.py:1` Leak\n\n"
                       "### HIGH Race in `a.py:2`\n\n### `a.py:3` Typo\n\n**Risk:** Low\n\n## More\n\n"
                       "| File | Start line | End line | Effort | Severity | Problem |\n|--|--|--|--|--|--|\n"
                       "| `a.py` | 4 | 7 | Low | High | Slow |\n") ==
        Strings{"a.py:1-1 critical Leak", "a.py:2-2 high HIGH Race", "a.py:3-3 low Typo", "a.py:4-7 high Slow"});
}

TEST_CASE("markdown: a place in the prose that a fenced report lacks is counted") {
  const std::string fenced = "```json\n{\"findings\": [{\"title\": \"Idle\", \"location\": \"a.py:1\"}]}\n```\n\n";
  CHECK(Read(fenced + "- [High] `a.py:1`: Idle\n", {"a.py"}).warnings.empty());
  const Read report(fenced + "- [High] `a.py:9`: Leak\n", {"a.py"});
  CHECK_CONTAINS(report.warnings, "a.py:9");
  CHECK(report.failures.size() == 1);
}

TEST_CASE("markdown: a severity counts wherever a review sets it off") {
  for (const auto* text :
       {"## `a.py`\n\n### High\n\n- Line 1: Leak\n", "High priority issues:\n\n- `a.py:1` Leak\n",
        "## Error\n\n- `a.py:1` Leak\n", "### High Bug: Leak\n\n`a.py:1`\n", "### Finding 1 — High — Leak\n`a.py:1`\n",
        "### Leak 🔴 HIGH\n`a.py:1`\n", "### Leak\n`a.py:1`\n\n#### Severity\n\nHigh\n",
        "### Leak\n\n- File: `a.py:1`\n- Severity: :red_circle: High\n",
        "### Leak\n\n| Field | Value |\n|--|--|\n| **Severity** | High |\n| Location | `a.py:1` |\n",
        "## Summary\n\n| Severity | Issue |\n|--|--|\n| High | Leak |\n\n## Leak\n\n`a.py:1` has it.\n",
        "# Review\n\n[HIGH] Leak\nFile: a.py:1\n", "- `a.py:1` Leak (security, high)\n"}) {
    CAPTURE(text);
    CHECK(Read(text, {"a.py"}).only().severity == Severity::high);
  }
  for (const auto* text : {"### High memory use\n`a.py:1`\n", "- `a.py:1` The pin should be HIGH\n",
                           "- `a.py:1` Swap it to (low, high)\n", "- `a.py:1` Leak\n\n  Low-level code calls it.\n"})
    CHECK(Read(text, {"a.py"}).only().severity == Severity::medium);
}

TEST_CASE("markdown: paragraphs, and rows that share a file, are findings of their own") {
  for (const auto* text :
       {"# Review\n\n**Low:** Typo in `a.py:1`\n\n```diff\n-x\n+y\n```\n\n**High:** Leak in `a.py:2`\n",
        "## All\n\n> [!NOTE]\n> **Low**: Typo in `a.py:1`\n\n> [!CAUTION]\n> **High**: Leak in `a.py:2`\n",
        "## All\n\n**Low** `a.py:1` Typo\n**High** `a.py:2` Leak\n",
        "## File: a.py\n### L1: [Low] Typo\n### L2: [High] Leak\n",
        "| File | Line | Severity | Issue |\n|--|--|--|--|\n| `a.py` | 1 | Low | Typo |\n| | 2 | High | Leak |\n",
        "| File | Findings |\n|--|--|\n| `a.py` | L1 (low): Typo<br>L2 (high): Leak |\n"}) {
    CAPTURE(text);
    CHECK(review_outline(text) == Strings{"a.py:1-1 low Typo", "a.py:2-2 high Leak"});
  }
}

TEST_CASE("markdown: a gate does not pass on a serious item that was not read") {
  const auto failures = [](const std::string& text) {
    return Read("- [Low] `a.py:1` Typo\n\n" + text, {"a.py"}).failures;
  };
  CHECK(failures("## Critical\n\n1. The login query is injectable.\n").size() == 1);
  for (const auto* harmless :
       {"## Critical issues\n\n- I found no such issue.\n- ~~It was slow~~\n- [x] It is tested\n",
        "## Legend\n\n- Critical: must be fixed now\n", "## Critical path\n\n- The login comes first\n",
        "## High\n\n- `a.py:2` Leak\n\nSteps:\n\n- Add a test\n"})
    CHECK(failures(harmless).empty());
  CHECK(failures("```markdown\n```sh\nrun\n```\n```\n\n- [High] `a.py:2` Leak\n\n```python\nx\n```\n").size() == 1);
  CHECK(failures("## Critical\n\n- None found.\n\n## Totals\n\n- High: 0 findings\n- Low: it needs more tests\n")
            .empty());
}

TEST_CASE("markdown: a suggestion is for the file and the lines that the reader sees") {
  const std::string fix = "\n\n```suggestion\nx\n```\n";
  CHECK(review_outline("## `a.py`\n\n- Line 1: Typo\n\nAnd in `src/b.py`:\n\n- Line 3: Leak" + fix) ==
        Strings{"a.py:1-1 medium Typo", "src/b.py:3-3 medium Leak"});
  CHECK(review_outline("## `a.py`\n\n- Line 1: Typo\n\n### The database\n\n- Line 3: Leak" + fix).size() == 1);
  CHECK(review_outline("- [a.py:2-4](a.py#L2) Leak" + fix) == Strings{"a.py:2-4 medium Leak"});
  const auto safety = [&](const std::string& text) {
    return Read(text + fix, {"a.py", "b.py"}).only().options.at(0).safety;
  };
  CHECK(safety("- Unlike `b.py:3`, the call at `a.py:1` has no guard.") == Safety::manual);
  CHECK(safety("### Bug `a.py:9`\n\nAdd at the top of the file:") == Safety::manual);
  CHECK(safety("- `a.py:1` has no guard, unlike `b.py:3` and others.") == Safety::unknown);
  CHECK(safety("- In `a.py:1`, add a guard, as `b.py:3` does.") == Safety::unknown);
}

TEST_CASE("markdown: an empty list at the end does not undo findings that have a severity") {
  CHECK(review_outline("### Leak\n\n- File: `a.py`\n- Line: 1\n- Severity: High\n\n```json\n{\"issues\": []}\n```\n") ==
        Strings{"a.py:1-1 high Leak"});
}

TEST_CASE("markdown: a comment in JSON may start with its severity") {
  CHECK(Read(R"([{"path": "a.py", "line": 1, "body": "**Severity:** High\n\nLeak"}])").only().severity ==
        Severity::high);
}

TEST_CASE("markdown: data that a review quotes does not take the place of the review") {
  const Strings both{"a.py:1-1 high Leak", "src/b.py:2-2 low Typo"};
  const std::string language = GENERATE("", "json", "yaml", "suggestion");
  const std::string data = GENERATE(R"({"issues": []})", "[]", "findings: []", "- id: ruff\n  args: [--fix]",
                                    "issues:\n  max-same-issues: 0", "- path: dist", R"({"name": "shop"})");
  const auto fence = fmt::format("```{}\n{}\n```\n", language, data);
  CAPTURE(fence);
  CHECK(review_outline("### [High] `a.py:1` Leak\n\n" + fence + "\n### [Low] `src/b.py:2` Typo\n") == both);
  CHECK(review_outline("1. [High] `a.py:1` Leak\n2. [Low] `src/b.py:2` Typo\n\n   " +
                       replace_all(fence, "\n", "\n   ")) == both);
}

TEST_CASE("markdown: a review may quote code by indenting it, even at its end") {
  for (const std::string code : {"x = 1", "- id: ruff"})
    CHECK(review_outline("### [High] `a.py:1` Leak\n\n    " + code + '\n') == Strings{"a.py:1-1 high Leak"});
}

TEST_CASE("markdown: an empty report before or after the prose is the review's answer") {
  const std::string empty = "```json\n{\"summary\": \"Fine\", \"findings\": []}\n```\n\n";
  const std::string prose = "I checked:\n\n- `a.py` has no leak\n\n";
  CHECK(review_outline(prose + empty).empty());
  CHECK(review_outline(empty + prose).empty());
  CHECK(review_outline("**Risk:** Low\n\n" + prose + empty + "## Verdict\n\nAll is well.\n").empty());
  CHECK_CONTAINS(Read("- `a.py:1` Leak\n\n" + empty, {"a.py"}).warnings, "a.py:1");
  CHECK_CONTAINS(Read("## `a.py:1` Leak\n\n{\"findings\": []}\n", {"a.py"}).warnings, "a.py:1");
}

TEST_CASE("markdown: a report between the findings of the prose is read, or refused if it is broken") {
  const auto around = [](const std::string& data) {
    return "- `a.py:1` Prose\n\n```json\n" + data + "\n```\n\n## Next\n";
  };
  CHECK(Read(around(R"({"findings": [{"title": "Data", "location": "a.py:1"}]})"), {"a.py"}).only().title == "Data");
  CHECK_THROWS_AS(Read(around(R"({"findings": [{"title": "Data", )"), {"a.py"}), Error);
}

TEST_CASE("markdown: a suggestion that an inner fence has cut short is not applied") {
  const Read report("- `a.py:1`: Docs\n\n```suggestion\nRun:\n```sh\nmake\n```\n```\n", {"a.py"});
  CHECK_CONTAINS(report.only().options.at(0).unsupported_reason, "a fence inside it");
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

TEST_CASE("markdown: a row with no cells does not end its table") {
  CHECK(review_outline("| File | Line | Finding |\n|--|--|--|\n|\n| a.py | 1 | Leak |\n") ==
        Strings{"a.py:1-1 medium Leak"});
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
