#include <fmt/core.h>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

/// Puts all the paths in one report, and returns the file that each resolves to, or an empty string if there is none.
Strings resolved(const TestRepo& repo, const Strings& paths, Strings flags = {}) {
  Strings items;
  for (const auto& path : paths) items.push_back(prose_finding(fmt::format("A-{}", items.size()), path));
  flags.insert(flags.begin(), repo.report(findings(items)));
  Strings files;
  for (const auto& [id, file] : repo.listed(flags, "file")) files.push_back(file);
  return files;
}

TEST_CASE("paths: paths from CI, containers and Windows resolve") {
  const TestRepo repo{{{"src/my dir/a.c", ""}, {"other/a.c", ""}, {"lib/only.c", ""}}};
  for (const auto& path :
       Strings{"./src/x/../my dir/a.c", "my dir/a.c", "src\\my dir\\a.c", repo.root + "/src/my dir/a.c",
               "/builds/team/app/src/my dir/a.c", "D:\\p\\src\\my dir\\a.c", "d:\\P\\SRC\\My Dir\\A.C",
               "file:///d%3A/p/src/my%20dir/a.c", "\\\\server\\share\\src\\my dir\\a.c"}) {
    CAPTURE(path);
    CHECK(resolved(repo, {path}) == Strings{"src/my dir/a.c"});
  }
  CHECK(resolved(repo, {"only.c", "a.c", "elsewhere/only.c", "https://example.com/lib/only.c"}) ==
        Strings{"lib/only.c", "", "", ""});
}

TEST_CASE("paths: a match of a file's whole path beats a match of its suffix") {
  const TestRepo repo{{{"src/a.c", ""}, {"vendor/src/a.c", ""}, {"B.c", ""}, {"b.c", ""}}};
  CHECK(resolved(repo, {"/ci/src/a.c", "/ci/vendor/src/a.c"}) == Strings{"src/a.c", "vendor/src/a.c"});
  CHECK(resolved(repo, {"c:/ci/B.c"}) == Strings{"B.c"});
}

TEST_CASE("paths: a generated file is not mistaken for a tracked file of the same name") {
  const TestRepo repo{{{"web/src/main.c", ""}, {"web/src/table.c", ""}, {"web/top.c", ""}}};
  CHECK(resolved(repo, {"/app/build/table.c", "/app/src/main.c", "/app/top.c", "/other/ci/src/table.c"}) ==
        Strings{"", "web/src/main.c", "web/top.c", "web/src/table.c"});
}

TEST_CASE("paths: a fixer is not called for a path that fits two files") {
  const TestRepo repo{{{"api/src/a.py", "old\n"}, {"web/src/a.py", "old\n"}}};
  const auto log = repo.report("src/a.py:1:1: E100 It is old\n");
  const auto run = repo.fix({log, "--all", "--fixer", "echo new > api/src/a.py"}, 1);
  REQUIRE(run.failed.size() == 1);
  CHECK(run.failed.begin()->second == "unresolved-path");
  CHECK(repo.untouched());
}

TEST_CASE("paths: an ambiguous path lists both candidates, until a mapping chooses one") {
  const TestRepo repo{{{"api/src/a.py", "old\n"}, {"web/src/a.py", "old\n"}}};
  const auto run = repo.fix({repo.report(findings({finding("A-1", "/ci/src/a.py", "old", "new")})), "--all"}, 1);
  CHECK(run.failed == Codes{{"A-1", "unresolved-path"}});
  CHECK_CONTAINS(run.entries.at("A-1")["error"].text(), "api/src/a.py or web/src/a.py");
  CHECK(repo.untouched());

  CHECK(resolved(repo, {"/ci/src/a.py", "/city/src/a.py"}, {"--map-path", "/ci/=web"}) == Strings{"web/src/a.py", ""});
  CHECK(resolved(repo, {"src/a.py"}, {"--map-path", "=api"}) == Strings{"api/src/a.py"});
  repo.write("fixwright.toml", R"(map_path = ['C:\ci=api', 'C:\ci\web=web'])");
  CHECK(resolved(repo, {"c:/ci/src/a.py", "c:/ci/web/src/a.py"}) == Strings{"api/src/a.py", "web/src/a.py"});
}

TEST_CASE("paths: positions from another machine need a base") {
  const TestRepo repo{{{"src/a.c", "old\n"}}};
  const auto report = repo.report(sarif({result("R", "/ci/src/a.c", 1, 1, 4, "new")}));
  const auto run = repo.fix({report, "--all", "--allow", "unknown"}, 1);
  CHECK_CONTAINS(run.entries.begin()->second["error"].text(), "--base");
  repo.fix({report, "--all", "--allow", "unknown", "--base", "HEAD"});
  CHECK(repo.head("src/a.c") == "new\n");
}

TEST_CASE("limits: a path of thousands of segments is refused") {
  const TestRepo repo{{{"a.c", "old\n"}}};
  const auto path = replace_all(std::string(1500, '/'), "/", "/d") + "/a.c";
  CHECK(repo.fix({repo.report(findings({finding("A-1", path, "old", "new")})), "--all"}, 1).failed ==
        Codes{{"A-1", "unsafe-path"}});
}

TEST_CASE("paths: no edit leaves the working tree or enters .git") {
  TestRepo repo{{{"a.c", "old\n"}}};
  const auto outside = repo.report("old\n", "outside.txt");
  repo.sh("ln -s .. up && ln -s .git inner");
  repo.commit("chore: add links");
  Strings items;
  for (const auto& path :
       Strings{"../outside.txt", outside, "up/outside.txt", ".git/config", "inner/config", ".GIT/x"}) {
    items.push_back(finding(fmt::format("A-{}", items.size()), path, "old", "new"));
    items.push_back(finding(fmt::format("A-{}", items.size()), path + ".new", "", "new"));
  }
  const auto run = repo.fix({repo.report(findings(items)), "--all"}, 1);
  CHECK(run.failed.size() == items.size());
  for (const auto& [id, code] : run.failed) CHECK(code == "unsafe-path");
  CHECK(repo.untouched());
  CHECK(repo.read(outside) == "old\n");
}

}  // namespace
}  // namespace fixwright::test
