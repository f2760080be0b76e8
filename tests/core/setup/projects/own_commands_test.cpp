#include "core/setup/projects/shell_script.hpp"
#include "tests/core/setup/stand_ins.hpp"

namespace fixwright::test {
namespace {

TEST_CASE("a shell script is split into commands and words") {
  const auto script = parse_shell_script("A='b c' lint \"x && y\" \\\n -q && next $(a; b) # no\nlast > log 2>&1 | tee");
  Strings commands;
  for (const auto& words : script.commands) commands.push_back(spelled(words));
  CHECK(commands == Strings{"A='b c' lint \"x && y\" -q", "next $(a; b)", "last", "tee"});
  CHECK(script.commands[0][2].text == "x && y");
  CHECK_FALSE(script.is_sequence);
}

TEST_CASE("init: ESLint gets the flags and paths of the lint script, through the scripts that it starts") {
  const TestRepo repo(
      Files{{"package.json", R"({"scripts": {"build": "eslint dist", "lint": "npm run code && stylelint a.css",
      "code": "cross-env A=1 eslint --fix --max-warnings 0 -c conf/rules.js src 'lib/**/*.{js,ts}'"}})"},
            {"conf/rules.js", ""},
            {"src/a.js", ""}});
  install_stand_ins(repo, {"eslint"});
  const auto notes = repo.fixwright({"init"}).out;
  const auto source = named(load_config(repo.root).sources, "eslint");
  CHECK(source.command == "A=1 eslint -c conf/rules.js --no-warn-ignored --format json {files}");
  CHECK(source.files == Strings{"/src", "/lib/**/*.js", "/lib/**/*.ts"});
  CHECK_CONTAINS(notes, "`lint` in package.json, without `--fix --max-warnings 0`");
  CHECK_CONTAINS(notes, "also runs `stylelint a.css`");
}

TEST_CASE("init: a note names only the flags that the written command lacks") {
  const TestRepo repo(
      Files{{"Makefile", "lint:\n\truff check --force-exclude --output-format=json --fix\n"}, {"a.py", ""}});
  install_stand_ins(repo, {"ruff"});
  CHECK_CONTAINS(repo.fixwright({"init"}).out, "without `--fix`.");
}

TEST_CASE("init: ruff follows the project's command, wherever that is written") {
  const auto [path, text] = GENERATE(table<std::string, std::string>(
      {{"pyproject.toml", "[tool.poe.tasks]  # ours\nlint = {cmd = 'ruff check --select I --fix src'}\n"},
       {"pyproject.toml", "tool.hatch.envs.default.scripts.lint = ['ruff check --select I {args:src}']\n"},
       {"pyproject.toml", "[tool.tox.env.style]\ncommands = [['ruff', 'check', '--select', 'I', 'src']]\n"},
       {"tox.ini", "[testenv:lint]\ncommands =\n  python -m ruff check --select I src {posargs}\n"},
       {"Makefile", "fmt:\n\truff check .\nlint: deps\n\t@$(RUN) ruff check \\\n\t  --select I src\n"},
       {".github/workflows/ci.yml",
        "jobs: {a: {steps: [{run: uv pip install ruff}, {run: uv run --group x ruff check --select I src}]}}"},
       {".pre-commit-config.yaml",
        "exclude: |\n  (?x)^(\n    setup\\.py|  # old\n    none\n  )$\n"
        "repos: [{hooks: [{id: ruff, args: [--select, I], files: '^(src|setup)'}]}]"}}));
  INFO(text);
  const TestRepo repo(Files{{path, text}, {"src/a.py", ""}, {"setup.py", ""}, {"other/b.py", ""}});
  install_stand_ins(repo, {"ruff"});
  repo.fixwright({"init"});
  const auto source = named(load_config(repo.root).sources, "ruff");
  CHECK(source.command.starts_with("ruff check --select I --no-fix "));
  CHECK(source.covers("src/new/c.py"));
  for (const auto* other : {"src/notes.txt", "setup.py", "other/b.py", "other/new.py"})
    CHECK_FALSE(source.covers(other));
}

TEST_CASE("init: a workspace member with its own ESLint settings gets its own source") {
  const TestRepo repo(Files{{"package.json", R"({"workspaces": ["packages/*"]})"},
                            {"eslint.config.js", ""},
                            {"packages/plain/package.json", "{}"},
                            {"packages/web/package.json", "{}"},
                            {"packages/web/eslint.config.js", ""}});
  install_stand_ins(repo, {"eslint"});
  repo.fixwright({"init"});
  CHECK(source_names(repo) == Strings{"eslint", "packages/web:eslint"});
  const auto top = named(load_config(repo.root).sources, "eslint");
  CHECK(top.covers("packages/plain/a.js"));
  CHECK_FALSE(top.covers("packages/web/a.js"));
}

TEST_CASE("init: the gate can pass on warnings where the lint script does") {
  const std::string flags = GENERATE("", " --max-warnings=0");
  const TestRepo repo(
      Files{{"package.json", R"({"scripts": {"lint": "eslint .)" + flags + "\"}}"}, {"eslint.config.js", ""}});
  install_stand_ins(repo, {"eslint"}, R"(echo '[{"filePath": "eslint.config.js", "messages": [
      {"ruleId": "eqeqeq", "severity": 2, "message": "No.", "line": 1}]}]')");
  CHECK(contains(repo.fixwright({"init"}).out, "passes on warnings") == flags.empty());
  repo.fixwright({"list", "--scan", "--fail-on", "high"}, flags.empty() ? 1 : 0);
}

TEST_CASE("init: the most general script is followed, and a linter that no script runs is commented out") {
  const TestRepo repo(
      Files{{"package.json",
             R"({"scripts": {"lint": "other", "test:dist:types": "tsc dist/a.js", "test:types": "tsc --strict"}})"},
            {"biome.json", "{}"}});
  install_stand_ins(repo, {"tsc", "biome"});
  CHECK_CONTAINS(repo.fixwright({"init"}).out, "source biome is commented out");
  CHECK(named(load_config(repo.root).sources, "tsc").command == "tsc --strict --noEmit --pretty false");
}

TEST_CASE("init: the project's package manager runs the tests and installs the packages") {
  const auto [keys, lock_file, test, install] = GENERATE(table<std::string, std::string, std::string, std::string>(
      {{"", "package-lock.json", "CI=true npm test", "npm ci"},
       {"", "bun.lock", "CI=true bun run test", "bun install --frozen-lockfile"},
       {"", "yarn.lock", "CI=true yarn test", "yarn install --frozen-lockfile"},
       {R"("devEngines": {"packageManager": {"name": "pnpm"}},)", "package-lock.json", "CI=true pnpm test",
        "pnpm install"},
       {R"("packageManager": "yarn@4.1.0",)", "yarn.lock", "yarn install --immutable && CI=true yarn test",
        "yarn install --immutable"}}));
  const TestRepo repo(Files{{"package.json", '{' + keys + R"("scripts": {"test": "runner"}})"}, {lock_file, ""}});
  repo.fixwright({"init"});
  const auto config = load_config(repo.root);
  CHECK(named(config.checks, "tests").command == test);
  CHECK(config.install == install);
}

TEST_CASE("init: a linter in the test script is left out of the check") {
  const TestRepo repo(Files{
      {"package.json", R"({"scripts": {"pretest": "make", "test": "pnpm lint && vitest run", "lint": "eslint ."}})"}});
  repo.fixwright({"init"});
  CHECK(named(load_config(repo.root).checks, "tests").command == "export CI=true && make && vitest run");
}

TEST_CASE("init: clippy keeps the project's lints, as warnings") {
  const TestRepo repo(
      Files{{"Cargo.toml", "[package]\n"},
            {"Makefile", "lint:\n\tcargo +nightly clippy --tests -- -D warnings -Dclippy::pedantic\n"}});
  repo.fixwright({"init"});
  CHECK_CONTAINS(repo.read("fixwright.toml"), "cargo clippy --tests --message-format json -- -W clippy::pedantic\"");
}

}  // namespace
}  // namespace fixwright::test
