#include <set>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

/// Runs `init`, `doctor` and `fix`, as a new user would. Returns the names of the checks that `init` wrote.
Strings init_and_fix(const TestRepo& repo) {
  repo.fixwright({"init"});
  const auto doctor = repo.json({"doctor"});
  Strings checks;
  for (const auto each : doctor["diagnoses"].items()) {
    if (each["subject"].view().starts_with("check ")) checks.push_back(each["subject"].text().substr(6));
  }
  const auto run = repo.fix({"--all", "--until-clean"});
  for (const auto& id : run.fixed) CHECK(run.entries.at(id)["validation"].text() == "success");
  return checks;
}

const Files python_project{{"ruff.toml", "lint.select = ['F', 'I']\n"},
                           {"src/shop/__init__.py", "import sys, os\n\n\ndef total(prices):\n    return sum(prices)\n"},
                           {"tests/test_shop.py",
                            "import unittest\n\nfrom shop import total\n\n\nclass Test(unittest.TestCase):\n"
                            "    def test(self):\n        self.assertEqual(total([1, 2]), 3)\n"}};

TEST_CASE("init: a Python project") {
  if (!available("ruff") || !available("python3")) return;
  auto files = python_project;
  files["src/shop/cart.py"] = "import sys, os\nprint(f\"hi\")\n";
  const TestRepo repo(files);
  CHECK(init_and_fix(repo) == Strings{"python-syntax", "tests"});
  CHECK(trim(repo.head("src/shop/cart.py")) == "print(\"hi\")");
}

TEST_CASE("init: ruff keeps its excludes, and only broken code is high") {
  if (!available("ruff")) return;
  const TestRepo repo(Files{{"ruff.toml", "exclude = ['made']\nlint.select = ['F']\n"},
                            {"made/a.py", "import os\n"},
                            {"b.py", "import os\nprint(nothing)\n"},
                            {"c.py", "def f(:\n"}});
  repo.fixwright({"init"});
  std::set<std::string> found;
  const auto listed = repo.json({"list", "--scan"});
  for (const auto each : listed["findings"].items()) found.insert(each["file"].text() + ' ' + each["severity"].text());
  CHECK(found == std::set<std::string>{"b.py high", "b.py medium", "c.py high"});
  for (const auto* key : {"\nconflicts = \"ranges\"", "\nuntil_clean = true", "\nwatch = true"})
    CHECK_CONTAINS(repo.read("fixwright.toml"), key);
}

TEST_CASE("init: a formatter is configured only if the project uses one") {
  const auto formatter_with = [](Files files) {
    files.insert({{"a.py", ""}, {"a.c", ""}, {"Cargo.toml", ""}, {"package.json", "{}"}});
    const TestRepo repo(files);
    const auto notes = repo.fixwright({"init"}).out;
    repo.listed({repo.report("[]")});
    const auto at = notes.find("formatter ");
    return at == std::string::npos ? "" : notes.substr(at + 10, notes.find_first_of(" \n", at + 10) - at - 10);
  };
  CHECK(formatter_with({{"Makefile", "# Some day: ruff format\n"}, {"notes.md", "cargo fmt\n"}}).empty());
  CHECK(formatter_with({{"ruff.toml", "[format]\n"}}) == "ruff");
  CHECK(formatter_with({{".pre-commit-config.yaml", "- id: ruff-format\n"}}) == "ruff");
  CHECK(formatter_with({{"pyproject.toml", "[tool.black]\n"}}) == "black");
  CHECK(formatter_with({{".prettierrc.json", "{}"}}) == "prettier");
  CHECK(formatter_with({{".github/workflows/ci.yml", "run: cargo fmt --check\n"}}) == "rustfmt");
  CHECK(formatter_with({{".clang-format", ""}}) == "clang-format");
}

TEST_CASE("init: unittest starts where the Python tests are") {
  if (!available("python3")) return;
  const TestRepo repo(Files{
      {"tests/other.c", ""},
      {"tools/shop.py", ""},
      {"tools/test_shop.py", "import unittest, shop\nclass Test(unittest.TestCase):\n    def test(self): pass\n"}});
  repo.fixwright({"init"});
  repo.fixwright({"doctor"});
}

TEST_CASE("init: a JavaScript project") {
  if (!available("npm")) return;
  const TestRepo repo(Files{{"package.json", R"({"scripts":{"test":"node a.js"}})"},
                            {"a.js", "var a = 1;\n"},
                            {".gitignore", "node_modules\n"}});
  // This script replaces ESLint, which would have to be downloaded.
  repo.script(repo.root + "/node_modules/.bin/eslint", R"(grep -q var a.js || exit 0
echo '[{"filePath":"a.js","source":"var a = 1;\\n","messages":[{"ruleId":"no-var","severity":2,"message":"No var.",'\
'"line":1,"column":1,"fix":{"range":[0,3],"text":"let"}}]}]')");
  CHECK_CONTAINS(repo.fixwright({"init"}).out, "write an eslint.config.js");
  repo.sh("rm fixwright.toml; touch eslint.config.js");
  CHECK(init_and_fix(repo) == Strings{"tests"});
  CHECK(repo.head("a.js") == "let a = 1;\n");
}

TEST_CASE("init: a Rust project") {
  const TestRepo repo(Files{{"Cargo.toml", "[package]\nname = 'a'\nversion = '0.1.0'\n"}, {"src/lib.rs", ""}});
  CHECK_CONTAINS(repo.fixwright({"init"}).out, "check tests: cargo test");
  CHECK_CONTAINS(repo.read("fixwright.toml"), "cargo clippy --workspace --all-targets --message-format json");
  CHECK(repo.listed({repo.report("[]")}).empty());
}

TEST_CASE("init: a C++ project") {
  if (!available("clang-tidy") || !available("cmake") || !available("make")) return;
  const TestRepo repo(
      Files{{"CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(a CXX)\nadd_library(a \"a b.cpp\")\n"},
            {"a b.cpp", "int* p = 0;\n"},
            {".clang-tidy", "Checks: '-*,modernize-use-nullptr'\n"}});
  CHECK(init_and_fix(repo) == Strings{"build"});
  CHECK(repo.head("a b.cpp") == "int* p = nullptr;\n");
  CHECK(repo.status() == Strings{"?? fixwright.toml"});
}

TEST_CASE("init: clang-tidy runs without settings and without PyYAML") {
  if (!available("clang-tidy") || !available("cmake") || !available("make") || !available("python3")) return;
  const TestRepo repo(
      Files{{"CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(a C)\nadd_library(a \"a b.c\")\n"},
            {"a b.c", "int f(void) { int* p = 0; return *p; }\n"},
            {"unbuilt.c", "#include <missing.h>\n"}});
  repo.report("raise ImportError", "yaml.py");
  repo.sh("PYTHONPATH=$SIDE $FIXWRIGHT init");
  CHECK_FALSE(contains(repo.read("fixwright.toml"), "run-clang-tidy"));
  const auto rules = repo.listed({"--scan"}, "rule");
  REQUIRE(rules.size() == 1);
  CHECK(rules.begin()->second == "clang-analyzer-core.NullDereference");
}

TEST_CASE("init: the option that builds a CMake project's tests is turned on") {
  const TestRepo repo(Files{{"CMakeLists.txt",
                             "option(A_BUILD_TESTS \"\" OFF)\noption(A_BUILD_GPU_TESTS \"\" OFF)\nif (A_BUILD_TESTS)\n"
                             "add_test(a a)\nendif()\n# if(ENABLE_TESTS)\n"},
                            {"a.c", ""}});
  repo.fixwright({"init"});
  CHECK_CONTAINS(repo.read("fixwright.toml"), "setup = \"cmake -B build -DA_BUILD_TESTS=ON\"");
}

TEST_CASE("init: helper scripts in another language get no tools, unless the project lints them") {
  Files files{{"CMakeLists.txt", ""}, {"a.cpp", ""}, {"a.hpp", ""}, {"release.py", ""}, {"ci/build.sh", ""}};
  const bool is_linted = GENERATE(true, false);
  if (is_linted) files.insert({{"ruff.toml", ""}, {".shellcheckrc", ""}});
  const TestRepo repo(files);
  repo.fixwright({"init"});
  for (const auto* name : {"ruff", "python-syntax", "shellcheck"})
    CHECK(contains(repo.read("fixwright.toml"), name) == is_linted);
}

TEST_CASE("init: plain test functions are never left to unittest") {
  const TestRepo repo(Files{{"a.py", ""}, {"tests/test_a.py", "def test_a():\n    pass\n"}});
  repo.fixwright({"init"});
  CHECK_CONTAINS(repo.read("fixwright.toml"), "\ncommand = \"PYTHONPATH=. pytest -q\"");
}

TEST_CASE("init: the opencode preset suits the installed version") {
  const TestRepo repo(Files{{"a", ""}});
  const std::string version = GENERATE("1.19.5", "opencode v2.2.5");
  repo.script("opencode", "echo " + version);
  repo.sh("PATH=$SIDE:$PATH $FIXWRIGHT init --agent opencode");
  CHECK_CONTAINS(repo.read("fixwright.toml"), "opencode run \"Make the fix");
  CHECK(contains(repo.read("fixwright.toml"), "--standalone") == (version != "1.19.5"));
}

TEST_CASE("init: a shell project") {
  if (!available("shellcheck")) return;
  const TestRepo repo(Files{{"a b.sh", "#!/bin/sh\necho \"`date`\" $1\n"}});
  CHECK(init_and_fix(repo) == Strings{"shell-syntax"});
  // Quoting `$1` would change how it is split into words, so only the other fix is safe.
  CHECK(repo.head("a b.sh") == "#!/bin/sh\necho \"$(date)\" $1\n");
}

TEST_CASE("init: an existing config is kept, and agents are appended to it") {
  const TestRepo repo(Files{{"a", ""}});
  CHECK_CONTAINS(repo.fixwright({"init"}).out, "no linter");
  const auto first = repo.read("fixwright.toml");
  repo.fixwright({"init"}, 2);
  repo.fixwright({"init", "--agent", "nobody"}, 2);
  for (const auto* agent : {"claude", "codex", "gemini", "aider", "opencode"})
    repo.fixwright({"init", "--agent", agent});
  CHECK(repo.read("fixwright.toml").starts_with(first));
  CHECK(repo.json({"list", repo.report(findings({prose_finding("A", "a")}))})["findings"]
            .at(0)["options"]
            .items()
            .size() == 3);
}

TEST_CASE("init shares the version file that a Python build writes") {
  const std::string table =
      GENERATE("[tool.hatch.build.hooks.vcs]\nversion-file = ", "[tool.setuptools_scm]\nversion_file = ");
  const TestRepo repo(Files{{"shop/__init__.py", ""}, {"pyproject.toml", table + "'shop/_version.py'\n"}});
  repo.fixwright({"init"});
  CHECK_CONTAINS(repo.read("fixwright.toml"), R"(share = [".venv", "shop/_version.py"])");
}

}  // namespace
}  // namespace fixwright::test
