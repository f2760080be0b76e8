#include <fmt/core.h>

#include "tests/support/linted.hpp"
#include "tests/support/toy_linter.hpp"

namespace fixwright::test {
namespace {

std::string source_table(const std::string& name, const std::string& command, const std::string& more = {}) {
  return fmt::format("[[source]]\nname = '{}'\ntimeout = 20\ncommand = '''{}; echo '[]' '''\n{}\n", name, command,
                     more);
}

/// The command logs when it starts and when it ends.
std::string logging_source(const std::string& name, const std::string& tool = "true") {
  return source_table(name, fmt::format(": {0}; echo {1} >> $SIDE/log; sleep 0.1; echo {1} >> $SIDE/log", tool, name));
}

}  // namespace

TEST_CASE("sources run at the same time") {
  const auto waiting_for = [](const std::string& own, const std::string& other) {
    return source_table(own, fmt::format("touch $SIDE/{}; until test -e $SIDE/{}; do sleep 0.01; done", own, other));
  };
  const TestRepo repo(Files{{"fixwright.toml", waiting_for("one", "two") + waiting_for("two", "one")}});
  CHECK(places(repo, {"--scan"}).empty());
}

TEST_CASE("sources run in turn if they name build tools, or if the config says so") {
  const auto config = GENERATE(logging_source("one", "cmake -B build") + logging_source("two", "./gradlew lint"),
                               "scan_jobs = 1\n" + logging_source("one") + logging_source("two"));
  const TestRepo repo(Files{{"fixwright.toml", config}});
  repo.fixwright({"list", "--scan"});
  CHECK(repo.log() == Strings{"one", "one", "two", "two"});
}

TEST_CASE("a source with too many files for one command line gives the findings of every batch") {
  constexpr std::size_t count = 700;
  Files files;
  for (std::size_t i = 0; i < count; ++i) files[fmt::format("{:0200}.py", i)] = "teh\n";
  const TestRepo repo(linted(files));
  CHECK(places(repo, {"--scan"}).size() == count);
  CHECK(repo.log("scans").size() > 1);
}

TEST_CASE("a path filter runs only the sources that can report there") {
  const auto logs = [](const std::string& name) { return fmt::format("echo {} >> $SIDE/log", name); };
  const TestRepo repo(Files{{"api/a.py", ""},
                            {"web/a.js", ""},
                            {"include/a.h", ""},
                            {"fixwright.toml", source_table("api", logs("api"), "cwd = 'api'") +
                                                   source_table("web", logs("web"), "cwd = 'web'") +
                                                   source_table("c", logs("c"), "files = ['*.c']")}});
  repo.fixwright({"list", "--scan", "--path", "web", "--fail-on", "low"});
  repo.fixwright({"fix", "--all", "--path", "api/a.py", "--fail-on", "low"});
  repo.fixwright({"list", "--scan", "--path", "include"});
  CHECK(repo.log() == Strings{"web", "api", "c"});
  CHECK_CONTAINS(repo.fixwright({"list", "--scan", "--path", "web,api", "--fail-on", "low"}, 2).err, "no file matches");
}

TEST_CASE("a source that must run alone does not scan both sides of a change at once") {
  // The directory stands for the lock that golangci-lint takes.
  const auto source = [](const std::string& name, const std::string& tool) {
    return fmt::format(R"([[source]]
name = "{}"
command = """: {}; mkdir $SIDE/lock || exit 3; sleep 0.2; rmdir $SIDE/lock; echo a.go:1:1: error: old"""
)",
                       name, tool);
  };
  const auto config = GENERATE_REF(source("one", "golangci-lint") + source("two", "golangci-lint"),
                                   "scan_jobs = 1\n" + source("one", "lint"));
  const TestRepo repo(Files{{"a.go", "a\n"}, {"b.go", "b\n"}, {"fixwright.toml", config}});
  repo.sh("echo more >> b.go && git add b.go");
  const auto arguments = GENERATE(Strings{"verify"}, Strings{"list", "--staged", "--fail-on", "low"});
  CHECK(repo.fixwright(arguments).err.find("fails") == std::string::npos);
}

}  // namespace fixwright::test
