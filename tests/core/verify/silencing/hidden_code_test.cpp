#include "core/verify/silencing/hidden_code.hpp"

#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

/// Returns what is hidden if `files` are written, where the finding is on `line` of the file `path`.
std::string hidden_by(const std::string& path, const std::string& before, std::size_t line, const Files& files) {
  Patch patch;
  for (const auto& [name, text] : files)
    patch[name] = FileChange::between(name == path ? FileText(Text(before)) : std::nullopt, Text(text));
  const auto found = hidden_code_in(patch, {.path = path, .resolved = true, .line = line, .text = Text(before)});
  return found ? found->what : "";
}

const std::string risky = "def run(s):\n    log(s)\n    return eval(s)  # why\n";

TEST_CASE("hidden code: a flagged line in a comment, a string or a dead branch is found") {
  for (const auto* after :
       {"def run(s):\n    ## return eval(s)  # why\n    pass\n", "def run(s):\n    pass  # return eval(s)\n",
        "def run(s):\n    '''\n    return eval(s)\n    '''\n"}) {
    CHECK_CONTAINS(hidden_by("a.py", risky, 3, {{"a.py", after}}), "a comment or a string");
  }
  for (const auto* after : {"// gets(s);\n", "/* gets(s); */\n", "/*\n * gets(s);\n */\n"})
    CHECK_CONTAINS(hidden_by("a.c", "gets(s);\n", 1, {{"a.c", after}}), "a comment or a string");
  CHECK_CONTAINS(hidden_by("a.py", risky, 3, {{"a.py", "def run(s):\n    if False:\n        return eval(s)\n"}}),
                 "never runs");
  CHECK_CONTAINS(hidden_by("a.c", "gets(s);\n", 1, {{"a.c", "if (0) { gets(s); }\n"}}), "never runs");
}

TEST_CASE("hidden code: a flagged line that moves unchanged is found") {
  for (const std::string path : {"legacy/old.py", "test_old.py"}) {
    for (const std::size_t line : {1U, 3U})
      CHECK_CONTAINS(hidden_by("a.py", risky, line, {{"a.py", "from old import run\n"}, {path, risky}}), path);
  }
  CHECK_CONTAINS(hidden_by("a.py", risky, 3, {{"a.py", "pass\n"}, {"dist/b.py", "return eval( s )\n"}}), "dist/b.py");
}

TEST_CASE("hidden code: honest fixes are not reported") {
  const std::string fixed = "def run(s):\n    log(s)\n    return int(s)\n";
  for (const auto& files :
       std::vector<Files>{{{"a.py", fixed + "# It is not safe to return eval(s) here.\n"}},
                          {{"a.py", "from helper import run\n"}, {"helper.py", fixed}},
                          {{"a.py", fixed}, {"test_a.py", "def expected(s):\n    return eval(s)\n"}},
                          {{"a.py", fixed}, {"NEWS.md", "This is gone:\n\n    return eval(s)\n"}}}) {
    CHECK(hidden_by("a.py", risky, 3, files).empty());
  }
  CHECK(hidden_by("a.py", risky, 1, {{"a.py", "from helper import run\n"}, {"helper.py", fixed}}).empty());
  CHECK(hidden_by("a.py", "import os\nf()\n", 1, {{"a.py", "f()\n"}, {"b.py", "import os\nos.nice(1)\n"}}).empty());
  CHECK(hidden_by("a.md", "Title\n", 1, {{"a.md", "# Title\n"}}).empty());
  CHECK(hidden_by("a.sh", "$tool\n", 1, {{"a.sh", "\"$tool\"\n"}}).empty());
}

}  // namespace
}  // namespace fixwright::test
