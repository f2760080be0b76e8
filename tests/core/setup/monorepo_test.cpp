#include <set>

#include "core/config/config.hpp"
#include "core/load/loading.hpp"
#include "core/sources/scanning.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

using Lines = std::set<std::string>;

Lines monorepo_findings(const TestRepo& repo, Strings flags = {}) {
  flags.insert(flags.begin(), "list");
  Lines found;
  const auto listed = repo.json(flags);
  for (const auto each : listed["findings"].items()) found.insert(each["file"].text() + ' ' + each["title"].text());
  return found;
}

std::string table_with_cwd(const std::string& kind, const std::string& cwd, const std::string& command,
                           const std::string& more = {}) {
  return "[[" + kind + "]]\nname = '" + cwd + "'\ncwd = '" + cwd + "'\ncommand = '''" + command + "'''\n" + more + '\n';
}

TEST_CASE("cwd: a valid path is normalised, and an invalid one is rejected") {
  const TestRepo repo(Files{{"a/b/c", ""}});
  repo.sh("ln -s a/b near; ln -s .. far");
  const auto set = [&](const std::string& cwd) { repo.write("fixwright.toml", table_with_cwd("check", cwd, "true")); };
  for (const auto& [written, normalised] :
       Files{{"./a/b/", "a/b"}, {".\\a\\b", "a/b"}, {"a//b/..", "a"}, {"near", "a/b"}, {".", ""}}) {
    set(written);
    CHECK(load_config(repo.root).checks.at(0).cwd == normalised);
  }
  for (const auto& [written, problem] : Files{{repo.root + "/a", "is absolute"},
                                              {"C:\\a", "is absolute"},
                                              {"a/../..", "is outside the repository"},
                                              {"far", "is outside the repository"},
                                              {".GIT/hooks", "enters .git"},
                                              {"b", "does not exist"},
                                              {"a/b/c", "is a file"}}) {
    set(written);
    const auto error = repo.fixwright({"list"}, 2).err;
    CHECK_CONTAINS(error, "fixwright.toml:3: `check.cwd`");
    CHECK_CONTAINS(error, problem);
  }
}

TEST_CASE("cwd: two projects with the same paths are scanned, fixed, proved and checked separately") {
  std::string config;
  for (const auto* cwd : {"api", "web"}) {
    config +=
        table_with_cwd("source", cwd, "lint {files} > out.log", "files = ['/src', '!made.*']\noutput = 'out.log'") +
        table_with_cwd("fixer", cwd, R"(cat > "$SIDE/brief"; sed -i 's/bad/good  /' {files}; touch junk)",
                       "ignore = ['/junk']") +
        table_with_cwd("formatter", cwd, "sed -i 's/ *$//' {files}", "files = ['/src']") +
        table_with_cwd("check", cwd, R"(echo "${VIRTUAL_ENV#"$PWD"}" {files} >> "$SIDE/log"; lint {files})",
                       "compare = true");
  }
  config += "[[check]]\nname = 'top'\ncommand = '! command -v lint'\n";
  const TestRepo repo(Files{{"fixwright.toml", config},
                            {".gitignore", ".venv\nnode_modules\nout.log\n"},
                            {"src/a.py", "bad\n"},
                            {"api/src/a.py", "bad\n"},
                            {"api/src/made.py", "bad\n"},
                            {"web/src/a.py", "\nbad\n"}});
  const auto linter = [](const std::string& words) {
    return "grep -Hn bad \"$@\" | sed 's/:bad/:1: warning: " + words + "/'";
  };
  repo.script(repo.root + "/api/.venv/bin/lint", linter("from api"));
  repo.write("api/.venv/pyvenv.cfg", "");
  repo.script(repo.root + "/web/node_modules/.bin/lint", linter("from web"));
  CHECK(monorepo_findings(repo, {"--scan"}) == Lines{"api/src/a.py from api", "web/src/a.py from web"});

  const auto run = repo.fix({"--all", "--fixer", "api"});
  REQUIRE(run.fixed.size() == 1);
  CHECK(run.entries.at(run.fixed[0])["proof"].text() == "rescan");
  CHECK(repo.sh("git show --format= --name-only") == "api/src/a.py\n");
  CHECK(repo.head("api/src/a.py") == "good\n");
  CHECK(repo.log() == Strings{"/.venv src/a.py", "/.venv src/a.py"});
  CHECK_CONTAINS(repo.sh("cat $SIDE/brief"), "\nPlace: src/a.py:1\n");
}

TEST_CASE("cwd: a report's paths are resolved in the directory where the scan ran") {
  const auto source = [](const std::string& cwd) {
    return "[[source]]\nname = 's'\ncwd = '" + cwd + "'\ncommand = 'cat $SIDE/report.json'\n";
  };
  Files files{{"fixwright.toml", source("api")}, {"shared.c", "x\n"}, {"web/src/gone.c", "x\n"}};
  for (const auto* directory : {"", "api/", "web/"}) files[std::string(directory) + "src/a.c"] = "x\n";
  const TestRepo repo(files);
  std::string report;
  for (const auto* line :
       {"src/a.c:1:1: error: own", "api/src/a.c:1:1: error: top", "a.c:1:1: error: bare",
        "/no/such/mount/src/a.c:1:1: error: container", "../shared.c:1:1: error: above", "src/gone.c:1:1: error: gone"})
    report += std::string(line) + '\n';
  repo.report(report);
  const Lines expected{"api/src/a.c own",       "api/src/a.c top", "api/src/a.c bare",
                       "api/src/a.c container", "shared.c above",  " gone"};
  CHECK(monorepo_findings(repo, {"--scan"}) == expected);
  CHECK_CONTAINS(repo.fixwright({"trust", "--yes"}).out, "in api/, source s: cat");
  repo.write("fixwright.toml", source("web"));
  CHECK(monorepo_findings(repo) == expected);
}

TEST_CASE("cwd: a partial scan replaces the findings of its own project's files") {
  const std::string lint = "grep -Hn bad {files} | sed 's/:bad/:1: warning: bad/'";
  const TestRepo repo(
      Files{{"fixwright.toml", table_with_cwd("source", "api", lint) + table_with_cwd("source", "web", lint)},
            {"api/a.py", "bad one\n"},
            {"api/gone.py", "bad one\n"},
            {"web/a.py", "bad one\n"}});
  CHECK(monorepo_findings(repo, {"--scan"}).size() == 3);
  repo.sh("echo bad two > api/a.py; rm api/gone.py");
  const auto workspace = Workspace::open(repo.root, [](const std::string&) {});
  const auto consent = ask_consent({}, [](const Strings&) { return true; });
  scan_files(*consent, workspace, workspace->config.sources.at(0), {"api/a.py", "api/gone.py"},
             load_catalog(RepoState(workspace), {}), {}, UINT64_MAX);
  CHECK(monorepo_findings(repo) == Lines{"api/a.py bad two", "web/a.py bad one"});
}

TEST_CASE("cwd: doctor reports a directory that is not in HEAD") {
  const TestRepo repo(Files{{"a", "x\n"}, {"fixwright.toml", table_with_cwd("fixer", "new", "true")}});
  repo.write("new/b", "x\n");
  CHECK_CONTAINS(repo.fixwright({"doctor"}, 1).out, "a checkout of HEAD");
}

TEST_CASE("golangci-lint: a package that does not compile is reported as a finding of high severity") {
  const TestRepo repo(Files{{"a.go", "package pkg\n"}});
  const auto listed = repo.json({"list", repo.report(R"({"Issues":[{"FromLinter":"typecheck","Severity":"",
    "Text":": # svc/pkg\nb.go:2:29: undefined: y","Pos":{"Filename":"a.go","Line":1}}]})")});
  CHECK(listed["findings"].at(0)["title"].text() == "Package svc/pkg does not compile");
  CHECK(listed["findings"].at(0)["severity"].text() == "high");
}

TEST_CASE("cwd: doctor tries each project") {
  const auto check = [](const std::string& cwd, const std::string& command) {
    return table_with_cwd("check", cwd, command);
  };
  const TestRepo repo(Files{{"fixwright.toml", check("api", "sh -n a.sh") + check("web", "true") +
                                                   table_with_cwd("source", "web", "no-such-linter")},
                            {"api/a.sh", ""},
                            {"web/a.sh", ""}});
  const auto doctor = repo.json({"doctor"}, 1);
  Codes verdicts;
  for (const auto each : doctor["diagnoses"].items()) verdicts[each["subject"].text()] = each["verdict"].text();
  CHECK(verdicts["check api"] == "ok");
  CHECK(verdicts["check web"] == "problem");
  CHECK(verdicts["source web"] == "problem");
}

TEST_CASE("init: each project of a monorepo is found once") {
  const std::string tested = R"({"scripts":{"test":"x"}})";
  const TestRepo repo(
      Files{{"tool.py", ""},
            {"api/pyproject.toml", ""},
            {"api/a.py", ""},
            {"api/docs/requirements.txt", ""},
            {"api/docs/conf.py", ""},
            {"js/package.json", R"({"workspaces":["packages/*"],"scripts":{"test":"x"}})"},
            {"js/packages/ui/package.json", tested},
            {"js/packages/ui/tsconfig.json", R"({"files":[], /* Vite */ "references":[{"path":"./app.json"}]})"},
            {"js/site/package.json", tested},
            {"benchmarks/package.json", tested},
            {"examples/one/package.json", tested},
            {"go/go.mod", ""},
            {"go/a.go", ""},
            {"go/vendor/x/go.mod", ""},
            {"go/vendor/x/a.go", ""},
            {"rs/Cargo.toml", "[workspace]\nexclude = [\"fuzz\"]\n"},
            {"rs/core/Cargo.toml", ""},
            {"rs/fuzz/Cargo.toml", ""},
            {"c/CMakeLists.txt", ""},
            {"c/lib/CMakeLists.txt", ""},
            {"c/lib/a.c", ""}});
  const auto notes = repo.fixwright({"init"}).out;
  Lines sources;
  for (const auto line : split(notes, '\n')) {
    const auto words = split(trim(line), ' ');
    if (words.size() > 1 && words[0] == "source") sources.emplace(words[1]);
  }
  CHECK(sources ==
        Lines{"ruff", "api:ruff", "js/packages/ui:tsc", "go:go-vet", "rs:clippy", "rs/fuzz:clippy", "c:clang-tidy"});
  CHECK_CONTAINS(repo.read("fixwright.toml"), "tsc --build --force --noEmit");
  const auto checks_for = [config = load_config(repo.root)](const std::string& path) {
    Strings names;
    for (const auto& check : config.checks) {
      if (check.applies({}, {path})) names.push_back(check.name);
    }
    return join(names, " ");
  };
  CHECK(checks_for("tool.py") == "python-syntax");
  CHECK(checks_for("api/a.py") == "api:python-syntax");
  CHECK(checks_for("js/packages/ui/a.js") == "js:tests");
  CHECK(checks_for("js/site/a.js") == "js/site:tests");
  CHECK(checks_for("benchmarks/a.js").empty());
  CHECK(checks_for("c/lib/a.c") == "c:build");
}

}  // namespace
}  // namespace fixwright::test
