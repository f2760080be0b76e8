// A source's paths must resolve in a scratch checkout as they do in the work tree, or nothing can be compared.
#include "tests/support/linted.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

/// This source reports src/a.txt as /mnt/code/a.txt. Because lib/a.txt exists too, only `map_path` can resolve that.
TestRepo project_with_mapped_source() {
  const auto source = with(bad_word_source, "| sed -E", "| sed 's,^src/,/mnt/code/,' | sed -E");
  return TestRepo(Files{{"src/a.txt", "one\na bad thing\n"},
                        {"lib/a.txt", "fine\n"},
                        {"fixwright.toml", "map_path = ['/mnt/code=src']\n" + source}});
}

TEST_CASE("map_path: a fixer's fix is proved by a rescan") {
  const auto repo = project_with_mapped_source();
  SECTION("the target is relative") {}
  SECTION("the target is absolute") {
    repo.write("fixwright.toml", with(repo.read("fixwright.toml"), "=src", "=" + repo.root + "/src"));
  }
  const auto run = repo.fix({"--all", "--fixer", "sed -i s/bad/good/ {files}"});
  REQUIRE(run.fixed.size() == 1);
  CHECK(run.entries.at(run.fixed[0])["proof"].text() == "rescan");
  CHECK(repo.head("src/a.txt") == "one\na good thing\n");
}

TEST_CASE("map_path: a fixer's change that leaves the finding is refused") {
  const auto repo = project_with_mapped_source();
  const auto run = repo.fix({"--all", "--retries", "0", "--fixer", "sed -i s/one/two/ {files}"}, 1);
  REQUIRE(run.failed.size() == 1);
  CHECK(run.failed.begin()->second == "not-fixed");
  CHECK(repo.untouched());
}

TEST_CASE("map_path: the gate does not count an old finding as new") {
  const auto repo = project_with_mapped_source();
  repo.sh("git branch start");
  repo.write("src/a.txt", repo.read("src/a.txt") + "another bad thing\n");
  CHECK(places(repo, {"--scan", "--new-since", "start", "--fail-on", "medium"}, 1) == Strings{"src/a.txt:3"});
}

TEST_CASE("the flag --map-path reaches the scan of the merge base and the proof") {
  auto repo = project_with_mapped_source();
  repo.write("fixwright.toml", with(repo.read("fixwright.toml"), "map_path = ['/mnt/code=src']", ""));
  repo.commit("chore: drop the mapping");
  repo.fixwright({"list", "--scan", "--new-since", "HEAD", "--fail-on", "low", "--map-path", "/mnt/code=src"});
  const auto run = repo.fix({"--all", "--fixer", "sed -i s/bad/good/ {files}", "--map-path", "/mnt/code=src"});
  REQUIRE(run.fixed.size() == 1);
  CHECK(run.entries.at(run.fixed[0])["proof"].text() == "rescan");
}

}  // namespace
}  // namespace fixwright::test
