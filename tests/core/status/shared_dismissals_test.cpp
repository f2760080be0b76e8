#include "tests/support/linted.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

constexpr auto dismissed_file = "fixwright.dismissed.toml";

void dismiss_at(const TestRepo& repo, const std::string& file, int line, const Strings& flags) {
  const auto listed = repo.json({"list", "--scan", "--path", file});
  Strings arguments{"dismiss"};
  for (const auto each : listed["findings"].items()) {
    if (each["line"].integer() == line) arguments.push_back(each["id"].text());
  }
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  repo.fixwright(arguments);
}

Strings dismissed(const TestRepo& repo) {
  return places(repo, {"--scan"}, 0, "dismissed");
}

TEST_CASE("shared dismissals: a dismissal follows its own line among equal lines, without any stored state") {
  const TestRepo repo(Files{{"a.txt", "a\nbad\nb\nc\nbad\nd\n"}, {"fixwright.toml", bad_word_source}});
  dismiss_at(repo, "a.txt", 5, {"--shared", "--reason", "it is \"meant\"\nso"});
  repo.sh("rm -r .git/fixwright");
  const auto dismissed_in = [&](const std::string& text) {
    repo.write("a.txt", text);
    return dismissed(repo);
  };
  CHECK(dismissed_in("bad\nnew\na\nbad\nb\nc\n  bad\nd\n") == Strings{"a.txt:7"});
  CHECK(dismissed_in("a\r\nbad\r\nx\r\ny\r\nbad\r\nz\r\n") == Strings{"a.txt:5"});
  CHECK(dismissed_in("a\nbad\nb\nc\nd\n").empty());
  CHECK(dismissed_in("a\nbad\nb\nc\nbad and more\nd\n").empty());
  CHECK(dismissed_in("b\nc\nbad\nd\n") == Strings{"a.txt:3"});
  dismiss_at(repo, "a.txt", 3, {"--undo"});
  CHECK(repo.status() == Strings{" M a.txt"});
}

TEST_CASE("shared dismissals: branches merge, and people's comments and line ends stay") {
  TestRepo repo(Files{{"a.txt", "bad\n"}, {"b.txt", "bad\n"}, {"c.txt", "bad\n"}, {"fixwright.toml", bad_word_source}});
  dismiss_at(repo, "b.txt", 1, {"--shared"});
  repo.write(dismissed_file,
             "\xEF\xBB\xBF" + replace_all(with(repo.read(dismissed_file), "},", "}, # don't ask"), "\n", "\r\n"));
  dismiss_at(repo, "b.txt", 1, {"--shared", "--reason", "why # not"});
  repo.commit("b");
  repo.sh("git checkout -qb other");
  dismiss_at(repo, "c.txt", 1, {"--shared"});
  repo.commit("c");
  repo.sh("git checkout -q -");
  dismiss_at(repo, "a.txt", 1, {"--shared"});
  repo.commit("a");
  repo.sh("git merge -q --no-edit other");
  CHECK(dismissed(repo).size() == 3);
  CHECK_CONTAINS(repo.read(dismissed_file), "  # don't ask\r\n  { file = \"b.txt\"");
  CHECK(places(repo, {"--scan", "--fail-on", "info"}).empty());
}

TEST_CASE("shared dismissals: a broken file is an error with its line, and no fixer may write the file") {
  const TestRepo repo(Files{{"a.txt", "bad\n"}, {"fixwright.toml", bad_word_source}});
  const auto run =
      repo.fix({"--all", "--fixer", "echo good > a.txt; echo 'dismissed = []' > fixwright.dismissed.toml"}, 1);
  CHECK(run.failed.begin()->second == "protected");
  for (const auto* broken :
       {"dismissed = [\n<<<<<<< ours\n]\n", "dismissed = [\n{ title = }\n]\n", "dismissed = [\n{ titel = 'x' }\n]\n"}) {
    repo.write(dismissed_file, broken);
    CHECK_CONTAINS(repo.fixwright({"list"}, 2).err, "fixwright.dismissed.toml:2:");
    repo.fixwright({"dismiss", run.failed.begin()->first, "--shared"}, 2);
    CHECK(repo.read(dismissed_file) == broken);
  }
}

}  // namespace
}  // namespace fixwright::test
