#include <fmt/core.h>

#include "tests/server/lsp/test_editor.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/toy_linter.hpp"

namespace fixwright::test {
namespace {

Files reviewed(const Strings& items, Files files) {
  files.insert({{".fixwright/review.json", findings(items)}, {".gitignore", ".fixwright/\n"}});
  return files;
}

std::string logging_fixer(const std::string& script) {
  return fmt::format("[[fixer]]\nname = 'f'\ncommand = 'echo ran >> $SIDE/log; sed -i \"{}\" {{files}}'\n", script);
}

}  // namespace

TEST_CASE("a bulk question gives the rest to a fixer, and names the calls") {
  const TestRepo repo(linted({{"a.py", "bad\n"}, {"b.py", "bad\n"}, {"c.py", "teh\n"}}, logging_fixer("s/bad/ok/")));
  Json ids;
  for (const auto& finding : repo.listed({"--scan"})) ids.push_back(finding.first);
  TestEditor editor(repo);
  editor.choose_button = [](const std::string& question) {
    if (question.starts_with("Apply and commit 1 safe fix, and give 2 findings to a fixer, in 2 calls"))
      return "Apply 1 safe and run the fixer";
    return question.starts_with("Commit") ? "Commit" : "";
  };
  CHECK(editor.run("applyMany", {{"ids", ids}, {"confirm", true}}).fixed.size() == 3);
  CHECK(repo.log().size() == 2);
}

TEST_CASE("neither declining a fixer's change nor leaving the question open costs another call") {
  const TestRepo repo(linted({{"a.py", "bad\n"}}, logging_fixer("s/bad/ok # noqa/")));
  const Json fix{{"id", repo.listed({"--scan"}).begin()->first}};
  TestEditor editor(repo);
  CHECK(editor.run("apply", fix).fixed.empty());
  editor.wait_until("the place", [&] { return contains(editor.received_text("window/showMessage"), "(a.py:1)"); });
  editor.choose_button = [](const std::string& question) {
    return question.starts_with("Careful") ? "Don't commit" : "";
  };
  CHECK(editor.run("apply", fix).fixed.empty());
  CHECK(repo.log().size() == 1);
  CHECK(repo.untouched());
}

TEST_CASE("setting up again replaces a starter config without sources, unless it was edited") {
  TestRepo repo(Files{{"notes.txt", gap}});
  TestEditor editor(repo);
  const auto set_up = [&] {
    return editor.reply(editor.send_request("workspace/executeCommand", {{"command", "fixwright.init"}})).dump();
  };
  CHECK_CONTAINS(set_up(), "set up again");
  const bool is_edited = GENERATE(true, false);
  if (is_edited) repo.write("fixwright.toml", repo.read("fixwright.toml") + "# mine\n");
  repo.write("run.sh", "true\n");
  repo.commit("script");
  set_up();
  CHECK(contains(repo.read("fixwright.toml"), "shell-syntax") == !is_edited);
}

TEST_CASE("a preview shows the formatter's changes") {
  const auto* config = "[[formatter]]\nname = 'shout'\ncommand = 'sed -i s/new/NEW/ {files}'\n";
  const TestRepo repo(reviewed({finding("A-1", "a.c", "old", "new")}, {{"a.c", "old\n"}, {"fixwright.toml", config}}));
  TestEditor editor(repo);
  CHECK_CONTAINS(editor.execute("preview", {{"id", "A-1"}}).dump(), "+NEW");
  CHECK(repo.untouched());
}

TEST_CASE("a line has at most six actions besides its fixes") {
  Strings items;
  for (const auto* word : {"one", "two", "three"}) items.push_back(finding(word, "a.c", word, "x"));
  const TestRepo repo(reviewed(items, {{"a.c", "one two three\n"}}));
  TestEditor editor(repo);
  editor.wait_for_diagnostics("a.c", 3);
  const Json line{{"start", {{"line", 0}, {"character", 0}}}, {"end", {{"line", 0}, {"character", 13}}}};
  CHECK(editor.actions("a.c", line).size() == 3 + 6);
}

TEST_CASE("a buffer with other typing is saved after a commit, but not after a plain edit") {
  const TestRepo repo(reviewed({finding("A-1", "a.c", "old", "new")}, {{"a.c", gap + "old\n"}}));
  TestEditor editor(repo, {{"capabilities", {{"experimental", {{"fixwright", {{"save", true}}}}}}}});
  editor.open("a.c");
  editor.type("a.c", 0, "typed\n");
  const bool commits = GENERATE(true, false);
  CHECK(editor.run("apply", {{"id", "A-1"}, {"commit", commits}}).fixed == Strings{"A-1"});
  CHECK(contains(editor.received_text("fixwright/save"), "a.c") == commits);
}

TEST_CASE("a review's finding goes with its file") {
  TestRepo repo(reviewed({prose_finding("A-1", "a.c")}, {{"a.c", numbered(30)}}));
  TestEditor editor(repo);
  editor.wait_for_diagnostics("a.c", 1);
  repo.sh("rm a.c");
  editor.wait_for_diagnostics("a.c", 0);
  repo.sh("git checkout a.c");
  editor.wait_for_diagnostics("a.c", 1);
}

TEST_CASE("a review's finding comes back when its saved fix is taken out of the buffer") {
  const TestRepo repo(reviewed({finding("A-1", "new.c", "old", "new")}, {{"a.c", gap}}));
  repo.write("new.c", gap + "old\n");
  repo.fix({"--select", "A-1=A"});
  TestEditor editor(repo);
  editor.open("new.c");
  editor.execute("reload");
  CHECK(editor.diagnostics["new.c"].empty());
  editor.open("new.c", gap + "old\n");
  CHECK(editor.wait_for_diagnostics("new.c", 1)[0]["data"]["id"] == "A-1");
}

}  // namespace fixwright::test
