#include "core/git/index_file.hpp"

#include <fmt/core.h>

#include "core/git/listing.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

std::string rows_of(const Listing& listing) {
  std::map<std::string_view, Entry> sorted;
  for (const auto& [path, entry] : listing.entries()) sorted[path] = entry;
  std::string rows;
  for (const auto& [path, entry] : sorted)
    rows += fmt::format("{:o} {} {}\n", static_cast<unsigned>(entry.mode), entry.id, path);
  return rows;
}

TEST_CASE("index: each form is listed as git lists it, and a fix leaves it fresh and sound") {
  const auto [flags, form, is_plain] = GENERATE(
      table<Strings, std::string, bool>({{{}, "true", true},
                                         {{"--object-format=sha256"}, "true", true},
                                         {{}, "git config index.threads 2 && git update-index --untracked-cache", true},
                                         {{}, "git update-index --index-version 4", false},
                                         {{}, "git update-index --split-index", false}}));
  CAPTURE(flags, form);
  Files files{{"a.c", "old\n"}, {"a/b.c", "b\n"},  {"a-b", "c\n"},
              {"gone", "d\n"},  {"hidden", "e\n"}, {"trusted", "f\n"}};
  for (std::string name = "n"; name.size() <= 8; name += 'n') files[name] = name;  // Each length of padding.
  const TestRepo repo(files, {}, flags);
  repo.sh(
      "echo new > added && git add added && echo later > intended && git add -N intended && git rm -q gone && "
      "chmod +x n && echo staged > a-b && git add n a-b && git update-index --skip-worktree hidden && "
      "git update-index --assume-unchanged trusted && " +
      form);
  const auto repository = *Repository::find(repo.root);
  CHECK(IndexFile::parse(repo.read(".git/index"), repository.hash_kind()).has_value() == is_plain);

  const auto index = IndexListing::read(repository);
  CHECK(rows_of(index) == repo.sh("git ls-files '--format=%(objectmode) %(objectname) %(path)'"));
  CHECK(rows_of(index.of_head(repository, repo.base)) ==
        repo.sh("git ls-tree -r '--format=%(objectmode) %(objectname) %(path)' HEAD"));
  CHECK((index.skips_worktree("hidden") && !index.assumes_unchanged("hidden")));
  CHECK((index.assumes_unchanged("trusted") && !index.skips_worktree("trusted")));
  CHECK((index.has_directory("a") && !index.has_directory("n")));

  const auto others = repo.sh("git ls-files -v --stage -- ':!a.c'");
  repo.fix({repo.report(findings({finding("A-1", "a.c", "old", "new")})), "--all"});
  CHECK(repo.sh("git diff-files --name-only -- a.c && git fsck --no-dangling").empty());
  CHECK(repo.sh("git ls-files -v --stage -- ':!a.c'") == others);
  // The same size, in the same second.
  repo.sh("echo own > a.c");
  CHECK(repo.sh("git diff --name-only -- a.c") == "a.c\n");
}

TEST_CASE("index: a truncated file is left to git") {
  const TestRepo repo(Files{{"a.c", "a\n"}, {"b.c", "b\n"}});
  repo.sh("rm .git/index && git add .");
  const auto bytes = repo.read(".git/index");
  REQUIRE(IndexFile::parse(bytes, HashKind::sha1));
  for (std::size_t size = 0; size < bytes.size(); ++size)
    CHECK_FALSE(IndexFile::parse(bytes.substr(0, size), HashKind::sha1));
}

}  // namespace
}  // namespace fixwright::test
