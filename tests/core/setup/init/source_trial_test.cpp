#include "tests/core/setup/stand_ins.hpp"

namespace fixwright::test {
namespace {

TEST_CASE("init: a source that fails is commented out, with the reason and the cure") {
  const TestRepo repo(Files{{"package.json", "{}"}, {"eslint.config.js", ""}, {"a.py", ""}});
  install_stand_ins(repo, {"ruff"});
  install_stand_ins(repo, {"eslint"},
                    R"(printf 'Oops!\nError: Cannot find package "globals" from %s/a\n' "$PWD" >&2; exit 2)");
  CHECK_CONTAINS(repo.fixwright({"init"}).out, "source eslint is commented out");
  CHECK_CONTAINS(
      repo.read("fixwright.toml"),
      "status 2: Error: Cannot find package \"globals\" from a\n# To use this, install the project's packages.");
  CHECK(source_names(repo) == Strings{"ruff"});
  CHECK(repo.listed({"--scan"}).empty());
}

TEST_CASE("init: go vet takes the place of a golangci-lint that cannot run") {
  const TestRepo repo(Files{{"go.mod", ""}, {"a.go", ""}, {".golangci.json", R"({"version": "2"})"}});
  const bool works = GENERATE(true, false);
  install_stand_ins(repo, {"go"});
  install_stand_ins(repo, {"golangci-lint"}, works ? "echo '[]'" : "echo 'unknown flag: --path-mode' >&2; exit 3");
  repo.fixwright({"init"});
  CHECK(source_names(repo) == Strings{works ? "golangci-lint" : "go-vet"});
}

TEST_CASE("init: ESLint's command suits its version and its files") {
  const auto [version, file, expected] = GENERATE(table<std::string, std::string, std::string>(
      {{"8.57.0", ".eslintrc.json", "\ncommand = \"eslint --format json .\""},
       {"9.39.0", ".eslintrc.json", "\ncommand = \"ESLINT_USE_FLAT_CONFIG=false eslint --format json .\""},
       {"10.0.0", ".eslintrc.json", "To use this, move the settings"},
       {"10.0.0", "eslint-suppressions.json", "--pass-on-unpruned-suppressions"}}));
  const TestRepo repo(Files{{"package.json", "{}"}, {file, "{}"}});
  repo.write("node_modules/eslint/package.json", R"({"version": ")" + version + "\"}");
  install_stand_ins(repo, {"eslint"});
  repo.fixwright({"init"});
  CHECK_CONTAINS(repo.read("fixwright.toml"), expected);
}

}  // namespace
}  // namespace fixwright::test
