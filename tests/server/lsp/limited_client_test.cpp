#include "tests/server/lsp/test_editor.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

const Files project{{"a.c", numbered(9)},
                    {".fixwright/review.json", findings({finding("A-1", "a.c", "line 5;", "five;")})}};
const Json first{{"id", "A-1"}, {"option", "A"}};

}  // namespace

TEST_CASE("a client that declares nothing gets no edit, no data and no buttons") {
  const TestRepo repo(project);
  TestEditor editor(repo,
                    Json::parse(R"({"capabilities": {"window": null, "workspace": null, "textDocument": null}})"));
  editor.open("a.c");
  CHECK_FALSE(editor.wait_for_diagnostics("a.c", 1)[0].contains("data"));
  CHECK(editor.run("apply", first).fixed == Strings{"A-1"});
  CHECK(repo.read("a.c") == with(numbered(9), "line 5;", "five;"));
  CHECK_CONTAINS(editor.received_text("window/showMessage"), "Fixed A-1");
  for (const auto& message : editor.received) {
    CHECK(message["method"] != "workspace/applyEdit");
    CHECK(message["method"] != "window/showMessageRequest");
  }
}

TEST_CASE("a client without documentChanges gets plain changes") {
  const TestRepo repo(project);
  TestEditor editor(repo, Json::parse(R"({"capabilities": {"workspace": {"workspaceEdit": null}}})"));
  editor.open("a.c");
  editor.wait_for_diagnostics("a.c", 1);
  CHECK(editor.run("apply", first).fixed == Strings{"A-1"});
  CHECK(editor.buffers["a.c"] == with(numbered(9), "line 5;", "five;"));
  for (const auto& message : editor.received) CHECK_FALSE(contains(message.dump(), "documentChanges"));
}

TEST_CASE("an undone fix is not written when its file is closed") {
  const TestRepo repo(project);
  repo.write("a.c", numbered(10));
  TestEditor editor(repo);
  editor.open("a.c");
  editor.wait_for_diagnostics("a.c", 1);
  REQUIRE(editor.run("apply", first).fixed == Strings{"A-1"});
  editor.execute("undo", {{"id", "A-1"}});
  editor.close("a.c");
  editor.quit();
  CHECK(repo.head("a.c") == numbered(9));
  CHECK(repo.read("a.c") == numbered(10));
}

}  // namespace fixwright::test
