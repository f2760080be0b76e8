#include <fmt/core.h>

#include "tests/server/lsp/test_editor.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/toy_linter.hpp"

namespace fixwright::test {
namespace {

void save_as(const TestRepo& repo, TestEditor& editor, const std::string& path, const std::string& content) {
  repo.write(path, content);
  editor.open(path);
  editor.notify("textDocument/didSave", {{"textDocument", {{"uri", editor.uri(path)}}}});
}

std::string watched_source(const std::string& name, const std::string& files, const std::string& command) {
  return fmt::format("[[source]]\nname = '{}'\nfiles = ['{}']\nwatch = true\ncommand = '{}'\n", name, files, command);
}

const Json top_line{{"start", {{"line", 0}, {"character", 0}}}, {"end", {{"line", 0}, {"character", 0}}}};

}  // namespace

TEST_CASE("a source that hangs holds up no other, and the next save replaces its scan") {
  const auto* hangs = "grep -q HANG {files} && touch ../hangs && sleep 600; sh lint.sh {files}";
  auto files = linted({{"a.py", "teh\n"}, {"b.txt", "teh\n"}});
  files["fixwright.toml"] = watched_source("one", "*.py", hangs) + watched_source("two", "*.txt", "sh lint.sh {files}");
  const TestRepo repo(files);
  TestEditor editor(repo);
  editor.wait_for_diagnostics("a.py", 1);
  save_as(repo, editor, "a.py", "HANG\n");
  editor.wait_until("the scan", [&] { return exists(repo.side + "/hangs"); });
  save_as(repo, editor, "b.txt", "teh\nteh\n");
  editor.wait_for_diagnostics("b.txt", 2);
  save_as(repo, editor, "a.py", "teh\nteh\nteh\n");
  editor.wait_for_diagnostics("a.py", 3);
  CHECK(editor.received_text("window/showMessage").empty());
  CHECK(editor.quit() == 0);
}

TEST_CASE("the Scan command shows each source's findings without waiting for the others") {
  auto files = linted({{"a.py", "teh\n"}});
  files["fixwright.toml"] =
      "[[source]]\nname = 'hangs'\ncommand = 'test -e $SIDE/go || sleep 600; echo []'\n"
      "[[source]]\nname = 'fails'\ncommand = 'exit 3'\n" +
      files["fixwright.toml"];
  const TestRepo repo(files);
  TestEditor editor(repo);
  const Json scan{{"command", "fixwright.scan"}, {"arguments", Json::array()}};
  const auto first = editor.send_request("workspace/executeCommand", scan);
  editor.wait_for_diagnostics("a.py", 1);
  editor.execute("setNewSince");

  repo.sh("touch $SIDE/go");
  CHECK_CONTAINS(editor.reply(editor.send_request("workspace/executeCommand", scan)).dump(), "the source `fails`");
  CHECK_CONTAINS(editor.reply(first).dump(), "cancelled");
  CHECK_FALSE(contains(editor.received_text("window/showMessage"), "cancelled"));
}

TEST_CASE("a file that changes during each of two scans is scanned a third time") {
  auto files = linted({{"a.py", "teh\n"}});
  files["fixwright.toml"] =
      watched_source("ruff", "*.py", "sh lint.sh {files}; test $(wc -l < a.py) = 3 || echo teh >> a.py");
  const TestRepo repo(files);
  TestEditor editor(repo);
  editor.wait_for_diagnostics("a.py", 3);
  CHECK(repo.log("scans").size() == 3);
}

TEST_CASE("saves do not pile up copies of the file") {
  const TestRepo repo(linted({{"a.py", "teh\n"}}, "watch = true\n"));
  TestEditor editor(repo);
  std::string content = "teh\n";
  for (std::size_t count = 1; count <= 6; ++count) {
    editor.wait_for_diagnostics("a.py", count);
    save_as(repo, editor, "a.py", content += "teh\n");
  }
  editor.wait_for_diagnostics("a.py", 7);
  CHECK(list_directory(repo.root + "/.git/fixwright/texts").size() <= 5);
}

TEST_CASE("a fix by hand can be previewed and committed after it is saved") {
  const TestRepo repo(linted({{"a.py", "bad\n" + gap}}, "watch = true\n"));
  TestEditor editor(repo);
  const auto id = editor.wait_for_diagnostics("a.py", 1)[0]["data"]["id"].get<std::string>();
  save_as(repo, editor, "a.py", "good\n" + gap);
  editor.wait_for_diagnostics("a.py", 0);
  const auto actions = editor.actions("a.py", top_line);
  REQUIRE(actions.size() == 3);
  CHECK(actions[1]["title"] == "Commit my own fix for E1");
  CHECK_CONTAINS(editor.execute("preview", actions[0]["command"]["arguments"][0]).dump(), "+good");

  SECTION("committing it ends the offer") {
    editor.choose_button = [](const std::string& question) { return question.starts_with("Commit") ? "Commit" : ""; };
    const auto run = editor.run("apply", actions[1]["command"]["arguments"][0]);
    CHECK(run.entries.at(id)["proof"].text() == "rescan");
    CHECK(repo.head("a.py") == "good\n" + gap);
    CHECK(editor.actions("a.py", top_line).empty());
  }
  SECTION("taking it back ends the offer") {
    save_as(repo, editor, "a.py", "bad\n" + gap);
    editor.wait_for_diagnostics("a.py", 1);
    CHECK_FALSE(contains(editor.actions("a.py", top_line).dump(), "Preview my own fix"));
  }
}

TEST_CASE("a fix by hand is still offered after a restart") {
  const TestRepo repo(linted({{"a.py", "bad\n" + gap + "bad too\n"}}, "watch = true\n"));
  {
    TestEditor editor(repo);
    editor.wait_for_diagnostics("a.py", 2);
    save_as(repo, editor, "a.py", "good\n" + gap + "bad too\n");
    editor.wait_for_diagnostics("a.py", 1);
    editor.quit();
  }
  TestEditor editor(repo);
  const auto remaining = editor.wait_for_diagnostics("a.py", 1)[0];
  CHECK_FALSE(contains(editor.actions("a.py", remaining["range"]).dump(), "Preview my own fix"));
  const auto offer = editor.actions("a.py", top_line).at(1);
  CHECK(offer["title"] == "Commit my own fix for E1");
  editor.choose_button = [](const std::string& question) { return question.starts_with("Commit") ? "Commit" : ""; };
  const auto run = editor.run("apply", offer["command"]["arguments"][0]);
  CHECK(run.entries.at(run.fixed.at(0))["proof"].text() == "rescan");
  CHECK(repo.head("a.py") == "good\n" + gap + "bad too\n");
}

TEST_CASE("undoing a fix that two findings share marks both as undone") {
  const auto review = findings({finding("A-1", "a.c", "line 5;", "five;"), finding("A-2", "a.c", "line 5;", "five;")});
  const TestRepo repo({{"a.c", numbered(9)}, {".fixwright/review.json", review}});
  repo.fix({"--all"});
  TestEditor editor(repo);
  editor.run("undo", {{"id", GENERATE("A-1", "A-2")}});
  const auto fixes = editor.request("fixwright/history", Json::object())["fixes"];
  REQUIRE(fixes.size() == 2);
  for (const auto& fix : fixes) CHECK(fix["undone"] == true);
}

TEST_CASE("a fix whose revert was reverted counts as fixed, even after its line is edited") {
  TestRepo repo(
      {{"a.c", numbered(9)}, {".fixwright/review.json", findings({finding("A-1", "a.c", "line 5;", "five;")})}});
  repo.fix({"--all"});
  repo.sh("git revert --no-edit HEAD && git revert --no-edit HEAD");
  repo.write("a.c", with(numbered(9), "line 5;", "reworded;"));
  repo.commit("edit");
  CHECK(repo.listed({}) == Codes{{"A-1", "fixed"}});
}

TEST_CASE("the history has the fixes that no scan lists any more") {
  const TestRepo repo(linted({{"a.py", "import os\n"}, {"b.py", "import re\n"}}));
  repo.fix({"--all", "--path", "a.py"});
  repo.fix({"--all"});
  repo.listed({"--scan"});
  TestEditor editor(repo);
  const auto fixes = [&] { return editor.request("fixwright/history", Json::object())["fixes"]; };
  const auto listed = fixes();
  REQUIRE(listed.size() == 2);
  CHECK(listed[0]["commit_hash"].get<std::string>() + '\n' == repo.sh("git rev-parse HEAD"));
  CHECK(listed[0]["subject"].get<std::string>() + '\n' == repo.sh("git log -1 --format=%s"));
  const auto id = listed[1]["finding_id"].get<std::string>();
  CHECK_CONTAINS(editor.execute("showCommit", {{"id", id}}).dump(), "-import os");

  CHECK(editor.run("undo", {{"id", id}, {"confirm", true}}).fixed.empty());
  CHECK_CONTAINS(editor.received_text("window/showMessageRequest"), "Undo 1 fix? " + id);
  editor.run("undo", {{"id", id}});
  CHECK(fixes()[0]["undone"] == false);
  CHECK(fixes()[1]["undone"] == true);
  repo.sh("git revert --no-edit HEAD HEAD~1");
  CHECK(fixes()[0]["undone"] == true);
  CHECK(fixes()[1]["undone"] == false);
}

TEST_CASE("diagnostics, the list and bulk commands can keep to what a branch brings") {
  TestRepo repo(linted({{"a.py", "teh old\n" + gap}}, "watch = true\n"));
  repo.sh("git branch start");
  repo.write("a.py", "teh old\n" + gap + "teh one\n");
  repo.commit("one");
  TestEditor editor(repo);
  editor.wait_for_diagnostics("a.py", 2);
  const Json unknown{{"command", "fixwright.setNewSince"}, {"arguments", {{{"rev", "nowhere"}}}}};
  CHECK_CONTAINS(editor.reply(editor.send_request("workspace/executeCommand", unknown)).dump(),
                 "cannot find this revision");

  editor.execute("setNewSince", {{"rev", "start"}});
  CHECK(editor.diagnostics["a.py"].size() == 1);
  const auto workspace = editor.request("fixwright/findings", Json::object())["workspaces"][0];
  CHECK(workspace["newSince"] == "start");
  CHECK(workspace["findings"].size() == 1);
  CHECK(editor.run("applyRule", {{"rule", "W1"}}).fixed.size() == 1);
  CHECK(repo.head("a.py") == "teh old\n" + gap + "the one\n");

  save_as(repo, editor, "a.py", "teh old\n" + gap + "the one\nteh two\nteh three\n");
  editor.wait_for_diagnostics("a.py", 2);
  editor.execute("setNewSince");
  editor.wait_for_diagnostics("a.py", 3);
}

TEST_CASE("a client can start the server with only what is new") {
  TestRepo repo(linted({{"a.py", "teh old\n" + gap}}, "watch = true\n"));
  repo.write("a.py", "teh old\n" + gap + "teh one\n");
  const Json new_since = GENERATE(true, false) ? Json("HEAD") : Json{{file_uri(repo.root), "HEAD"}};
  TestEditor editor(repo, {{"initializationOptions", {{"newSince", new_since}}}});
  CHECK(editor.wait_for_diagnostics("a.py", 1)[0]["range"]["start"]["line"] == 7);
}

}  // namespace fixwright::test
