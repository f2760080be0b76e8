#include "tests/server/lsp/test_editor.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/toy_linter.hpp"

namespace fixwright::test {
namespace {

/// Returns the first code action of a diagnostic, which is its fix.
Json fix_for(TestEditor& editor, const Json& diagnostic) {
  return editor.actions("a.py", diagnostic["range"]).at(0);
}

bool says_no_commit(const Json& action) {
  return action["title"].get<std::string>().ends_with("(no commit)");
}

Run take(TestEditor& editor, const Json& action) {
  return editor.run("apply", action["command"]["arguments"][0]);
}

}  // namespace

TEST_CASE("a quick fix of an uncommitted line edits only the buffer") {
  TestRepo repo(linted({{"a.py", "teh old\n" + gap}}));
  const auto mine = "teh old\n" + gap + "teh new\n";
  repo.write("a.py", mine);
  repo.fixwright({"trust", "--yes"});
  repo.listed({"--scan"});
  TestEditor editor(repo);
  editor.open("a.py");
  auto shown = editor.wait_for_diagnostics("a.py", 2);
  if (shown[0]["range"]["start"]["line"] != 0) std::swap(shown[0], shown[1]);
  CHECK_FALSE(says_no_commit(fix_for(editor, shown[0])));
  const auto action = fix_for(editor, shown[1]);
  CHECK(says_no_commit(action));
  CHECK_FALSE(contains(editor.actions("a.py", shown[1]["range"]).dump(), "Commit my own fix"));

  CHECK(destinations(take(editor, action)) == Strings{"worktree"});
  CHECK(editor.buffers["a.py"] == "teh old\n" + gap + "the new\n");
  editor.wait_for_diagnostics("a.py", 1);
  editor.wait_until("the notice", [&] {
    return contains(editor.received_text("window/showMessageRequest"), "no commit: only your uncommitted work has it");
  });
  CHECK_CONTAINS(editor.received_text("window/showMessageRequest"), "Undo");
  CHECK_FALSE(contains(editor.received_text("window/showMessageRequest"), "Save a.py"));

  SECTION("the editor's own undo brings the diagnostic back") {
    editor.buffers["a.py"] = mine;
    editor.notify("textDocument/didChange", {{"textDocument", {{"uri", editor.uri("a.py")}, {"version", 100}}},
                                             {"contentChanges", {{{"text", mine}}}}});
    editor.wait_for_diagnostics("a.py", 2);
  }
  SECTION("the command undoes it in the buffer") {
    editor.run("undo");
    CHECK(editor.buffers["a.py"] == mine);
    editor.wait_for_diagnostics("a.py", 2);
  }
  SECTION("closing the file without saving drops it") {
    editor.close("a.py");
    CHECK(editor.quit() == 0);
    repo.listed({});
  }
  CHECK(repo.read("a.py") == mine);
  CHECK(repo.commits().empty());
}

TEST_CASE("a fixer sees unsaved buffers, and its change goes to the buffer") {
  const auto* config = "[[fixer]]\nname = 'f'\ncommand = 'head -qn1 a.py b.py > $SIDE/log; sed -i s/bad/ok/ a.py'\n";
  TestRepo repo({{"b.py", gap}, {"fixwright.toml", config}, {".gitignore", ".fixwright/\n"}});
  repo.write("a.py", gap + "bad\n");
  repo.write(".fixwright/review.json", findings({prose_finding("A-1", "a.py")}));
  repo.fixwright({"trust", "--yes"});
  TestEditor editor(repo);
  editor.choose_button = [](const std::string& question) { return contains(question, "Apply this") ? "Apply" : ""; };
  editor.open("a.py");
  editor.open("b.py");
  const auto shown = editor.wait_for_diagnostics("a.py", 1);
  const auto action = fix_for(editor, shown[0]);
  editor.type("a.py", 0, "typed here\n");
  editor.type("b.py", 0, "typed there\n");
  CHECK(destinations(take(editor, action)) == Strings{"worktree"});
  CHECK(repo.log() == Strings{"typed here", "typed there"});
  CHECK(editor.buffers["a.py"] == "typed here\n" + gap + "ok\n");
  CHECK(repo.read("a.py") == gap + "bad\n");
  CHECK(repo.read("b.py") == gap);
  CHECK(repo.commits().empty());
}

}  // namespace fixwright::test
