#include "tests/support/toy_linter.hpp"

namespace fixwright::test {
namespace {

void commit_file(TestRepo& repo, const std::string& path, const std::string& text, const std::string& subject) {
  repo.write(path, text);
  repo.commit(subject);
}

/// Fixes the branch's findings, and returns the subjects of the new commits, sorted.
Strings fix_up(const TestRepo& repo) {
  repo.fix({"--all", "--new-since", "main", "--commit", "fixup"});
  auto subjects = split_copies(repo.sh("git log --format=%s " + repo.base + "..HEAD"), '\n');
  std::ranges::sort(subjects);
  return subjects;
}

/// Folds the fixups, and returns the subject and the added lines of each commit of the branch, oldest first.
std::string squashed(const TestRepo& repo) {
  repo.sh("GIT_SEQUENCE_EDITOR=: git rebase -qi --autosquash main");
  return repo.sh("git log --reverse -p --format=+%s main.. | sed -n 's/^+\\([^+]\\)/\\1/p' | tr '\\n' ,");
}

}  // namespace

TEST_CASE("each commit of the branch gets one fixup") {
  TestRepo repo(linted({{"old.py", "teh old\n"}, {"uses.py", "import os\n" + gap + "use os\n"}}));
  repo.sh("git switch -qc topic");
  commit_file(repo, "a.py", "teh a\nteh b\n", "One");

  SECTION("by its subject") {
    commit_file(repo, "b.py", "teh c\n", "Two");
    CHECK(fix_up(repo) == Strings{"fixup! One", "fixup! Two"});
    CHECK(squashed(repo) == "One,the a,the b,Two,the c,");
  }
  SECTION("by its hash if the subject is repeated") {
    const auto first = repo.base;
    commit_file(repo, "b.py", "teh c\n", "One");
    Strings expected{"fixup! " + first, "fixup! " + repo.base};
    std::ranges::sort(expected);
    CHECK(fix_up(repo) == expected);
    CHECK(squashed(repo) == "One,the a,the b,One,the c,");
  }
  SECTION("together with the lines of its earlier fixup") {
    commit_file(repo, "b.py", "teh c\n", "fixup! One");
    CHECK(fix_up(repo) == Strings{"fixup! One"});
    CHECK(squashed(repo) == "One,the a,the b,the c,");
  }
  SECTION("and a fix of a line from before the branch gets an ordinary commit") {
    commit_file(repo, "uses.py", "import os\n" + gap, "Two");
    const auto subjects = fix_up(repo);
    REQUIRE(subjects.size() == 2);
    CHECK(subjects[0].starts_with("fix(F401"));
    CHECK(subjects[1] == "fixup! One");
    CHECK(repo.head("uses.py") == gap);
  }
  CHECK(repo.head("old.py") == "teh old\n");
  CHECK(repo.status().empty());
}

TEST_CASE("fixups need the start of the branch") {
  TestRepo repo(linted({{"a.py", "teh\n"}}));
  CHECK_CONTAINS(repo.fixwright({"fix", "--all", "--commit", "fixup"}, 2).err, "--new-since");
  CHECK(repo.untouched());
}

}  // namespace fixwright::test
