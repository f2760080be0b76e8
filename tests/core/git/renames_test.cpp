#include "core/git/changes/renames.hpp"

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

Files renames_in(const TestRepo& repo, const std::string& commit) {
  const auto renames = renames_since(Git(repo.root), commit);
  return {renames.begin(), renames.end()};
}

TEST_CASE("renames: an unstaged move is found, and the repository stays as it was") {
  const TestRepo repo(Files{{"a.txt", numbered(9)}});
  repo.sh("mkdir new && mv a.txt new/b.txt && echo more >> new/b.txt && git init -q nested");
  repo.hook("post-index-change", "echo ran >> $SIDE/log");
  const auto index = repo.read(".git/index");
  const auto entries = list_directory(repo.root + "/.git");
  CHECK(renames_in(repo, repo.base) == Files{{"a.txt", "new/b.txt"}});
  CHECK(repo.read(".git/index") == index);
  CHECK(list_directory(repo.root + "/.git") == entries);
  CHECK(repo.log().empty());
}

TEST_CASE("renames: a file is followed through renames and rewrites in separate steps") {
  TestRepo repo(Files{{"a.txt", numbered(9)}});
  const auto start = repo.base;
  repo.sh("mv a.txt b.txt");
  repo.commit("rename");
  repo.sh("seq 100 > b.txt");
  repo.commit("rewrite");
  repo.sh("mv b.txt c.txt");
  CHECK(renames_in(repo, start) == Files{{"a.txt", "c.txt"}});
}

TEST_CASE("renames: a rewritten file moves with its directory, and an unrelated one does not") {
  const TestRepo repo(Files{{"pk/a/same.txt", numbered(9)}, {"pk/a/src/x.txt", "one\n"}, {"pk/a/gone.txt", "two\n"}});
  repo.sh("mv pk/a pk/b && seq 100 > pk/b/src/x.txt && rm pk/b/gone.txt && echo three > pk/b/fresh.txt");
  CHECK(renames_in(repo, repo.base) == Files{{"pk/a/same.txt", "pk/b/same.txt"}, {"pk/a/src/x.txt", "pk/b/src/x.txt"}});
}

}  // namespace
}  // namespace fixwright::test
