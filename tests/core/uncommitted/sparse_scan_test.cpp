#include <fmt/core.h>

#include "tests/support/linted.hpp"
#include "tests/support/toy_linter.hpp"

namespace fixwright::test {
namespace {

Files in_large_repository(Files files) {
  for (int i = 0; i < 2000; ++i) files[fmt::format("far/{}.c", i)] = "";
  return files;
}

bool has_whole_checkout(const TestRepo& repo) {
  return !repo.sh("find \"$SIDE\" -name 1999.c -not -path \"$PWD/*\"").empty();
}

Strings new_places(const TestRepo& repo) {
  const auto verdict = repo.json({"verify"}, 1);
  Strings found;
  for (const auto each : verdict["problems"].items())
    found.push_back(fmt::format("{}:{}", each["file"].view(), each["line"].json()));
  CHECK(places(repo, {"--staged"}) == found);
  std::ranges::sort(found);
  return found;
}

}  // namespace

TEST_CASE("a change in a large repository is judged without a checkout of all of it") {
  TestRepo repo(linted(in_large_repository({{"src/a.py", "teh old\nimport os\nuse os\n"}})));
  repo.write("src/a.py", "teh old\nimport os\nteh new\n");
  repo.sh("git add -u");
  CHECK(new_places(repo) == Strings{"src/a.py:2", "src/a.py:3"});
  // A busy machine can make the linter count as slow, and then a whole checkout is the quicker way.
  const bool was_slow = !repo.sh("find .git/fixwright -path '*/notes/*'").empty();
  CHECK((was_slow || !has_whole_checkout(repo)));
}

TEST_CASE("a source that needs distant files gets a whole checkout") {
  auto files = in_large_repository({{"words/known", "one\n"}});
  // Without its list, this source reports every line, so the base would seem to have the new finding too.
  files["fixwright.toml"] = R"toml([[source]]
name = "words"
files = ["*.py"]
command = '''for f in {files}; do n=0; while read -r word rest; do n=$((n + 1)); grep -qsx "$word" words/known || echo "$f:$n:1: warning: unknown word [W1]"; done < "$f"; done'''
)toml";
  files["src/a.py"] = "one stays as it is\none is changed in one word only\n";
  TestRepo repo(files);
  repo.write("src/a.py", "one stays as it is\ntwo is changed in one word only\n");
  repo.sh("git add -u");
  CHECK(new_places(repo) == Strings{"src/a.py:2"});
  CHECK(has_whole_checkout(repo));
}

}  // namespace fixwright::test
