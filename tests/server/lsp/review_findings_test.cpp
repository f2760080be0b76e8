#include "tests/server/lsp/test_editor.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

const std::string original = numbered(30);
const std::string with_five = with(original, "line 5;", "five;");

Files reviewed_project() {
  const auto review =
      findings({finding("A-1", "src/a.c", "line 5;", "five;"), finding("A-2", "src/a.c", "line 15;", "fifteen;"),
                finding("A-3", "src/a.c", "line 25;", "twenty-five;")});
  return {{"src/a.c", original}, {".fixwright/review.json", review}, {".gitignore", ".fixwright/\n"}};
}

void replace_buffer(TestEditor& editor, const std::string& text) {
  editor.buffers["src/a.c"] = text;
  editor.notify("textDocument/didChange", {{"textDocument", {{"uri", editor.uri("src/a.c")}, {"version", 100}}},
                                           {"contentChanges", {{{"text", text}}}}});
}

void save_buffer(const TestRepo& repo, TestEditor& editor) {
  repo.write("src/a.c", editor.buffers["src/a.c"]);
  editor.notify("textDocument/didSave", {{"textDocument", {{"uri", editor.uri("src/a.c")}}}});
}

}  // namespace

TEST_CASE("a review's findings move with their file, and keep their statuses") {
  TestRepo repo(reviewed_project());
  TestEditor editor(repo);
  editor.run("apply", {{"id", "A-1"}});
  editor.execute("dismiss", {{"id", "A-3"}});
  repo.sh(GENERATE("git mv src/a.c src/b.c", "mv src/a.c src/b.c"));
  CHECK(editor.wait_for_diagnostics("src/b.c", 1)[0]["data"]["id"] == "A-2");
  editor.wait_for_diagnostics("src/a.c", 0);

  repo.commit("rename");
  repo.sh("git mv src lib");
  repo.commit("rename again");
  editor.wait_for_diagnostics("lib/b.c", 1);
  CHECK(repo.listed({}) == Codes{{"A-1", "fixed"}, {"A-2", "open"}, {"A-3", "dismissed"}});
  CHECK(editor.run("apply", {{"id", "A-2"}}).fixed == Strings{"A-2"});
  CHECK(repo.head("lib/b.c") == with(with_five, "line 15;", "fifteen;"));
}

TEST_CASE("a finding comes back when its committed fix is taken out of the buffer") {
  TestRepo repo(reviewed_project());
  TestEditor editor(repo);
  editor.open("src/a.c");
  editor.run("apply", {{"id", "A-1"}});
  save_buffer(repo, editor);
  editor.execute("reload");
  editor.wait_for_diagnostics("src/a.c", 2);
  replace_buffer(editor, original);
  const auto returned = editor.wait_for_diagnostics("src/a.c", 3)[2];
  CHECK_CONTAINS(returned["message"].get<std::string>(), "its fix was taken out");
  const auto actions = editor.actions("src/a.c", returned["range"]);
  REQUIRE(actions.size() == 2);
  const auto choose = [&](std::size_t position) {
    editor.request("workspace/executeCommand", actions[position]["command"]);
  };

  SECTION("the fix can be put back") {
    choose(0);
    CHECK(editor.buffers["src/a.c"] == with_five);
    editor.wait_for_diagnostics("src/a.c", 2);
  }
  SECTION("the commit can be undone") {
    choose(1);
    CHECK(repo.head("src/a.c") == original);
    CHECK(editor.buffers["src/a.c"] == original);
  }
  SECTION("it stays after the file is saved and closed") {
    save_buffer(repo, editor);
    editor.close("src/a.c");
    editor.execute("reload");
    CHECK(editor.diagnostics["src/a.c"].size() == 3);
  }
}

TEST_CASE("a clean buffer that its editor would rather reload is fixed on disk") {
  TestRepo repo(reviewed_project());
  TestEditor editor(repo, {{"capabilities", {{"experimental", {{"fixwright", {{"inspect", true}}}}}}}});
  editor.inspect = [&](const std::string& path) {
    return Json{{"dirty", editor.buffers[path] != original}, {"text", editor.buffers[path]}, {"prefersDisk", true}};
  };
  editor.open("src/a.c");
  const bool has_typing = GENERATE(false, true);
  if (has_typing) editor.type("src/a.c", 0, "typed;\n");
  editor.run("apply", {{"id", "A-1"}});
  CHECK(repo.head("src/a.c") == with_five);
  CHECK(repo.read("src/a.c") == (has_typing ? original : with_five));
  CHECK(editor.buffers["src/a.c"] == (has_typing ? "typed;\n" + with_five : original));
}

}  // namespace fixwright::test
