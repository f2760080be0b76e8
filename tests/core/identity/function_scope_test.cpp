#include "core/identity/function_scope.hpp"

#include "tests/support/linted.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

const std::string parse = "def parse(x):\n    try:\n        return int(x)\n    bad:\n        return 0\n";
const std::string fixed_parse = with(parse, "bad", "good");
const std::string copy_of_parse = with(parse, "parse", "pay");
const std::string unrelated = "def pay(card):\n    try:\n        card.charge()\n    bad:\n        pass\n";

void dismiss_only_finding(const TestRepo& repo, bool shared) {
  Strings arguments{"dismiss", repo.listed({"--scan"}).begin()->first};
  if (shared) arguments.emplace_back("--shared");
  repo.fixwright(arguments);
}

Strings dismissed_in(const TestRepo& repo, const std::string& text) {
  repo.write("a.txt", text);
  return places(repo, {"--scan"}, 0, "dismissed");
}

TEST_CASE("a dismissal stays in its function") {
  const TestRepo repo(Files{{"a.txt", parse}, {"fixwright.toml", bad_word_source}});
  dismiss_only_finding(repo, GENERATE(false, true));
  CHECK(dismissed_in(repo, parse + copy_of_parse) == Strings{"a.txt:4"});
  CHECK(dismissed_in(repo, copy_of_parse + parse) == Strings{"a.txt:9"});
  CHECK(dismissed_in(repo, fixed_parse + unrelated).empty());
  CHECK(dismissed_in(repo, fixed_parse + copy_of_parse).empty());
  CHECK(dismissed_in(repo, unrelated).empty());
  CHECK(dismissed_in(repo, unrelated + with(unrelated, "pay", "parse")) == Strings{"a.txt:9"});
}

TEST_CASE("a dismissal survives a rename of its function, but does not pass to an equal function that was there") {
  const std::string short_function = "def one(x):\n    bad(x)\n";
  const TestRepo repo(Files{{"a.txt", short_function}, {"fixwright.toml", bad_word_source}});
  dismiss_only_finding(repo, true);
  const auto renamed = with(short_function, "one", "two");
  CHECK(dismissed_in(repo, "top\n" + renamed + fixed_parse) == Strings{"a.txt:3"});

  repo.write("a.txt", short_function + renamed);
  for (const auto& [id, status] : repo.listed({"--scan"})) {
    if (status == "dismissed") repo.fixwright({"dismiss", id, "--shared"});
  }
  CHECK(dismissed_in(repo, renamed).empty());
}

TEST_CASE("a dismissal survives a string whose unindented lines hide its function") {
  const std::string after = "top = 1\n";
  const TestRepo repo(Files{{"a.txt", unrelated + after}, {"fixwright.toml", bad_word_source}});
  dismiss_only_finding(repo, GENERATE(false, true));
  const auto with_string = with(unrelated, "    try:", "    run('''\nSELECT 1\n''')\n    try:");
  CHECK(dismissed_in(repo, with_string + after) == Strings{"a.txt:7"});
}

TEST_CASE("a dismissal that names no function holds, but never hides a copy of its code") {
  const TestRepo repo(Files{{"a.txt", parse}, {"fixwright.toml", bad_word_source}});
  dismiss_only_finding(repo, true);
  const auto entry = repo.read("fixwright.dismissed.toml");
  repo.write("fixwright.dismissed.toml", entry.substr(0, entry.rfind(" parse ")) + "\" },\n]\n");
  CHECK(dismissed_in(repo, unrelated + parse) == Strings{"a.txt:9"});
  CHECK(dismissed_in(repo, parse + copy_of_parse).empty());
}

TEST_CASE("outside any function, a copy does not take over the dismissal either") {
  const std::string block = "try:\n  run()\nbad:\n  pass\n";
  const TestRepo repo(Files{{"a.txt", block}, {"fixwright.toml", bad_word_source}});
  dismiss_only_finding(repo, GENERATE(false, true));
  CHECK(dismissed_in(repo, block + "more\n" + block).empty());
  CHECK(dismissed_in(repo, "more\n" + unrelated + block) == Strings{"a.txt:9"});
}

TEST_CASE("a scope tells methods of two classes apart, and a comment between functions is in neither") {
  const std::string text = "class A:\n  def run():\n    one\n  # between\nclass B:\n  def run():\n    # two\n";
  const auto of_first = scope_at(text, text.find("one"));
  CHECK(of_first.starts_with("run:"));
  CHECK(scope_at(text, text.find("two")).starts_with("run:"));
  CHECK(scope_at(text, text.find("two")) != of_first);
  CHECK(scope_at(text, text.find("between")) == file_scope);
  CHECK(has_function(text, of_first));
  CHECK_FALSE(has_function(text.substr(text.find("class B")), of_first));
}

}  // namespace
}  // namespace fixwright::test
