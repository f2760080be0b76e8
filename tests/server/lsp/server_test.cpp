#include <fmt/core.h>

#include "tests/server/lsp/test_editor.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

const std::string text = numbered(9);
const std::string fixed = with(text, "line 5;", "five;");
const std::string review = ".fixwright/review.json";
const Json first{{"id", "A-1"}, {"option", "A"}};

std::string five(const std::string& id, const std::string& file, const std::string& more = {}) {
  return finding(id, file, "line 5;", "five;", more);
}

Files project(const Strings& items, Files more = {}) {
  more.insert({{"a.c", text}, {"b.c", text}, {review, findings(items)}, {".gitignore", ".fixwright/\n"}});
  return more;
}

Strings titles_of(const Json& actions) {
  Strings titles;
  for (const auto& action : actions) titles.push_back(action["title"]);
  return titles;
}

}  // namespace

TEST_CASE("diagnostics have their severity, count in UTF-16 and follow typing") {
  TestRepo repo(project({finding("A-1", "a.c", "bad", "good", R"("severity":"low")"),
                         prose_finding("N-1", "gone.c", R"("severity":"critical")")},
                        {{"a.c", "\xEF\xBB\xBF😀 bad\r\n"}}));
  TestEditor editor(repo);
  const auto shown = editor.wait_for_diagnostics("a.c", 1)[0];
  CHECK(shown["severity"] == 3);
  CHECK(shown["range"] == Json::parse(R"({"start":{"line":0,"character":3},"end":{"line":0,"character":6}})"));
  CHECK(editor.wait_for_diagnostics(review, 1)[0]["severity"] == 1);
  editor.open("a.c");
  editor.type("a.c", 0, "new\r\n");
  editor.wait_until("the finding to move", [&] { return editor.diagnostics["a.c"][0]["range"]["start"]["line"] == 1; });
  const auto hover = editor.request("textDocument/hover", {{"textDocument", {{"uri", editor.uri("a.c")}}},
                                                           {"position", {{"line", 1}, {"character", 4}}}});
  CHECK_CONTAINS(hover.dump(), "A: Fix it [LOW]");
  editor.run("apply", first);
  CHECK(editor.buffers["a.c"] == "new\r\n😀 good\r\n");
  CHECK(repo.head("a.c") == "\xEF\xBB\xBF😀 good\r\n");
}

TEST_CASE("code actions come by phase, and none can commit by accident") {
  TestRepo repo(project({five("A-1", "a.c", R"("rule":"R","fix_dependencies":["B-1"])"), five("B-1", "b.c")}));
  TestEditor editor(repo);
  const auto range = editor.wait_for_diagnostics("a.c", 1)[0]["range"];
  const auto actions = editor.actions("a.c", range);
  CHECK(titles_of(actions) == Strings{"Phase 2 · A-1 · A: Fix it [LOW] (first fixes B-1)", "Apply phase 2 (1 finding)",
                                      "Apply all of R (1 finding)", "Preview A-1 · A", "Commit my own fix for A-1",
                                      "Dismiss A-1", "Dismiss for the team: A-1"});
  for (const auto& action : actions) CHECK_FALSE((action.contains("edit") || action.contains("isPreferred")));
  CHECK(editor.actions("a.c", range, {{"only", {"quickfix"}}, {"triggerKind", 2}}).empty());
  CHECK(editor.actions("a.c", range, {{"only", {"source"}}}).empty());
  CHECK(editor.actions("a.c", range, {{"only", {"quickfix.fixwright.phase2"}}}).size() == 2);
  CHECK(editor.run("apply", first).fixed == Strings{"A-1", "B-1"});
  CHECK(repo.sh("git log -2 --format=%s") == "fix(A-1): Problem A-1\nfix(B-1): Problem B-1\n");
}

TEST_CASE("for a plain client, the write to disk is deferred while the file is open") {
  TestRepo repo(project({five("A-1", "a.c"), finding("A-2", "a.c", "line 6;", "six;")}));
  TestEditor editor(repo);
  editor.open("a.c");
  editor.type("a.c", 0, "unsaved;\n");
  editor.run("apply", first);
  editor.run("apply", {{"id", "A-2"}});
  const auto both = with(fixed, "line 6;", "six;");
  CHECK(editor.buffers["a.c"] == "unsaved;\n" + both);
  CHECK(repo.head("a.c") == both);
  CHECK(repo.read("a.c") == text);
  CHECK_CONTAINS(editor.received_text("window/showMessageRequest"), "Save a.c");

  SECTION("when the file is closed") {
    editor.close("a.c");
    wait_for("the write", [&] { return repo.read("a.c") == both; });
  }
  SECTION("from the next command, when the server has ended") {
    CHECK(editor.quit() == 0);
    CHECK(repo.read("a.c") == text);
    repo.fixwright({"list"});
    CHECK(repo.read("a.c") == both);
  }
  SECTION("by the next command, if the server was killed") {
    repo.listed({});
    CHECK(repo.read("a.c") == text);
    editor.kill();
    repo.listed({});
    CHECK(repo.read("a.c") == both);
  }
  SECTION("not if the user has written the file since") {
    repo.write("a.c", "theirs\n");
    editor.quit();
    CHECK(repo.read("a.c") == "theirs\n");
  }
}

TEST_CASE("an edit that reaches only some buffers is rolled back, and nothing is committed") {
  TestRepo repo(project({five("A-1", "a.c"), five("B-1", "b.c"), five("C-1", "c.c")}, {{"c.c", text}}));
  TestEditor editor(repo);
  editor.open("a.c");
  editor.open("b.c");
  editor.applies_edit = [](const std::string& path) { return path == "a.c"; };
  CHECK(editor.run("applyPhase", {{"phase", 1}}).failed ==
        Codes{{"A-1", "edit-declined"}, {"B-1", "edit-declined"}, {"C-1", "edit-declined"}});
  CHECK(editor.buffers["a.c"] == text);
  CHECK(repo.untouched());
}

TEST_CASE("an edit is rolled back if the branch cannot move") {
  TestRepo repo(project({five("A-1", "a.c")}));
  repo.hook("reference-transaction", "[ $1 != prepared ]");
  TestEditor editor(repo);
  editor.open("a.c");
  CHECK(editor.run("apply", first).failed == Codes{{"A-1", "commit-failed"}});
  CHECK(editor.buffers["a.c"] == text);
  CHECK(repo.untouched());
}

TEST_CASE("a file that the editor would damage is fixed on disk, unless it is modified") {
  const auto [bytes, as_shown] = GENERATE(table<std::string, std::string>(
      {{"caf\xE9\nline 5;\n", "caf\uFFFD\nline 5;\n"}, {"a\r\nline 5;\n", "a\nline 5;\n"}}));
  TestRepo repo(project({five("A-1", "a.c")}, {{"a.c", bytes}}));
  TestEditor editor(repo);
  editor.open("a.c", as_shown + "typed\n");
  CHECK(editor.run("apply", first).failed.size() == 1);
  CHECK(repo.untouched());
  editor.open("a.c", as_shown);
  editor.run("apply", first);
  CHECK(repo.read("a.c") == with(bytes, "line 5;", "five;"));
  CHECK(editor.received_text("workspace/applyEdit").empty());
}

TEST_CASE("preview, dismiss, a manual fix and the Undo button") {
  TestRepo repo(project({five("A-1", "a.c"), prose_finding("B-1", "b.c")}));
  TestEditor editor(repo);
  CHECK_CONTAINS(editor.execute("preview", first)["diff"].get<std::string>(), "-line 5;\n+five;\n");
  editor.execute("dismiss", first);
  editor.wait_for_diagnostics("a.c", 0);
  CHECK(repo.untouched());

  editor.open("b.c");
  editor.type("b.c", 0, "by me\n");
  editor.choose_button = [](const std::string& question) { return contains(question, "+by me") ? "Commit" : "Undo"; };
  CHECK(editor.run("apply", {{"id", "B-1"}, {"option", "manual"}}).fixed == Strings{"B-1"});
  editor.wait_until("the undo", [&] { return repo.commits().size() == 2; });
  CHECK(repo.sh("git show HEAD~:b.c") == "by me\n" + text);
  CHECK(editor.buffers["b.c"] == text);
}

TEST_CASE("a rule and a policy take what is safe, and ask about the rest") {
  const auto unsafe = prose_finding(
      "B-1", "b.c",
      R"("rule":"R","options":[{"label":"Risk it","safety":"unsafe","edits":[{"old":"line 5;","new":"five;"}]}])");
  TestRepo repo(project({five("A-1", "a.c", R"("rule":"R")"), unsafe},
                        {{"fixwright.toml", "[policy.constraints]\nrequire_tests = false\n"}}));
  TestEditor editor(repo);
  CHECK(editor.run("applyPolicy").fixed == Strings{"A-1"});
  editor.choose_button = [](const std::string& question) { return contains(question, "unsafe") ? "A: Risk it" : ""; };
  CHECK(editor.run("applyRule", {{"rule", "R"}}).fixed == Strings{"B-1"});
}

TEST_CASE("a deferred write is dropped when its commit is reset") {
  TestRepo repo(project({five("A-1", "a.c")}));
  TestEditor editor(repo);
  editor.open("a.c");
  editor.run("apply", first);
  repo.sh("git reset -q HEAD~");
  CHECK(editor.quit() == 0);
  CHECK(repo.untouched());
}

TEST_CASE("the user's own fix reaches the disk, even if they never save it") {
  TestRepo repo(project({five("A-1", "a.c")}));
  TestEditor editor(repo);
  editor.open("a.c");
  editor.type("a.c", 4, "mine;\n");
  editor.choose_button = [](const std::string& question) { return contains(question, "Commit this") ? "Commit" : ""; };
  CHECK(editor.run("apply", {{"id", "A-1"}, {"option", "manual"}}).fixed.size() == 1);
  CHECK_CONTAINS(editor.received_text("window/showMessageRequest"), "Save a.c");
  CHECK(editor.quit() == 0);
  CHECK(repo.status().empty());
}

TEST_CASE("a file with unsaved edits is not written on disk when its buffer cannot be edited") {
  const auto creates =
      prose_finding("N", "a.c", R"("options":[{"label":"Add","edits":[{"file":"new.c","new":"x\n"}]}])");
  TestRepo repo(project({finding("M", "mixed.c", "one", "two"), creates}, {{"mixed.c", "one\r\nend\n"}}));
  TestEditor editor(repo);
  editor.open("mixed.c");
  editor.type("mixed.c", 1, "語\n");
  editor.open("new.c", "mine\n");
  for (const auto* id : {"M", "N"}) CHECK(editor.run("apply", {{"id", id}}).failed == Codes{{id, "commit-failed"}});
  CHECK(repo.untouched());
}

TEST_CASE("consent for a command does not cover one that only looks the same") {
  const auto config = [](const std::string& gap) {
    return "[[check]]\nname = 'c'\ncommand = \"true #" + gap + "false\"\n";
  };
  TestRepo repo(project({five("A-1", "a.c"), five("B-1", "b.c")}, {{"fixwright.toml", config("; ")}}));
  TestEditor editor(repo, {{"initializationOptions", nullptr}});
  editor.choose_button = [](const std::string& question) { return contains(question, "Allow") ? "Allow" : ""; };
  CHECK(editor.run("apply", first).fixed.size() == 1);
  editor.choose_button = [](const std::string&) { return ""; };
  repo.write("fixwright.toml", config("\\n"));
  CHECK(editor.run("apply", {{"id", "B-1"}}).failed == Codes{{"B-1", "untrusted"}});
}

TEST_CASE("setup waits for consent when only a filter needs a scratch checkout") {
  TestRepo repo(project({five("A-1", "a.c")}, {{".gitattributes", "*.c ident\n"},
                                               {"fixwright.toml", "setup = 'echo ran >> \"$SIDE/log\"'\n"}}));
  TestEditor editor(repo, {{"initializationOptions", nullptr}});
  CHECK(editor.run("apply", first).failed == Codes{{"A-1", "untrusted"}});
  CHECK(repo.log().empty());
  editor.choose_button = [](const std::string& question) { return contains(question, "echo ran") ? "Allow" : ""; };
  CHECK(editor.run("apply", first).fixed.size() == 1);
  CHECK(repo.log() == Strings{"ran"});
}

TEST_CASE("consent is asked once, and again when the commands change") {
  const auto config = [](const std::string& word) {
    return fmt::format("[[check]]\nname = 'c'\ncommand = 'echo {} >> \"$SIDE/log\"'\n", word);
  };
  TestRepo repo(project({five("A-1", "a.c"), five("B-1", "b.c")}, {{"fixwright.toml", config("one")}}));
  const Json untrusted{{"initializationOptions", nullptr}};
  {
    TestEditor editor(repo, untrusted);
    CHECK(editor.run("apply", first).failed == Codes{{"A-1", "untrusted"}});
    CHECK(repo.log().empty());
    editor.choose_button = [](const std::string& question) { return contains(question, "echo one") ? "Allow" : ""; };
    CHECK(editor.run("apply", first).fixed.size() == 1);
  }
  TestEditor editor(repo, untrusted);
  CHECK(editor.run("undo").fixed.size() == 1);
  repo.write("fixwright.toml", config("two"));
  CHECK(editor.run("apply", first).failed == Codes{{"A-1", "untrusted"}});
  CHECK(repo.log() == Strings{"one", "one"});
}

TEST_CASE("a slow check blocks nothing, and its progress can cancel it") {
  TestRepo repo(
      project({five("A-1", "a.c")},
              {{"fixwright.toml", "[[check]]\nname = 'c'\ncommand = 'echo x > \"$SIDE/log\"; sleep 100'\n"}}));
  TestEditor editor(repo);
  const auto running = editor.send_request(
      "workspace/executeCommand", {{"command", "fixwright.apply"}, {"arguments", {first}}, {"workDoneToken", "mine"}});
  editor.wait_until("the check", [&] { return !repo.log().empty(); });
  CHECK_FALSE(editor.actions("a.c", editor.wait_for_diagnostics("a.c", 1)[0]["range"]).empty());
  editor.notify("window/workDoneProgress/cancel", {{"token", "mine"}});
  CHECK_CONTAINS(editor.reply(running).dump(), "cancelled");
  CHECK_CONTAINS(editor.received_text("$/progress"), "checking A-1");
  CHECK(repo.untouched());
}

TEST_CASE("reports, the config and HEAD are noticed") {
  TestRepo repo(project({five("A-1", "a.c")}));
  TestEditor editor(repo);
  editor.wait_for_diagnostics("a.c", 1);
  repo.fix({"--all"});
  editor.wait_for_diagnostics("a.c", 0);
  repo.sh("git reset -q --hard HEAD~");
  editor.wait_for_diagnostics("a.c", 1);
  repo.write("fixwright.toml", "reprots = []");
  editor.wait_until("the error message",
                    [&] { return contains(editor.received_text("window/showMessage"), "fixwright.toml:1"); });
  repo.write("fixwright.toml", "reports = ['new/**/*.json']");
  editor.wait_for_diagnostics("a.c", 0);
  repo.write("new/deep/r.json", findings({five("B-1", "b.c")}));
  editor.wait_for_diagnostics("b.c", 1);
}

TEST_CASE("a source runs only when asked, and a report can be opened or given its base") {
  TestRepo repo(project(
      {}, {{"fixwright.toml", "[[source]]\nname = 's'\ncommand = 'cat \"$SIDE/report.json\" | tee \"$SIDE/log\"'\n"}}));
  repo.report(findings({five("A-1", "a.c")}));
  TestEditor editor(repo);
  editor.execute("reload",
                 {{"open", file_uri(repo.report(sarif({result("R", "/ci/b.c", 5, 1, 5, "x")}), "ci.sarif"))}});
  CHECK(repo.log().empty());
  editor.execute("scan");
  editor.wait_for_diagnostics("a.c", 1);

  const auto stale = editor.wait_for_diagnostics("b.c", 1)[0];
  CHECK(editor.actions("b.c", stale["range"])[1]["command"]["command"] == "fixwright.setBase");
  editor.choose_button = [](const std::string&) { return "The files as they are now"; };
  editor.execute("setBase", stale["data"]);
  CHECK(editor.run("apply", stale["data"]).fixed.size() == 1);
}

TEST_CASE("a workspace folder can be a subdirectory of a repository, or outside any") {
  TestRepo repo(project({five("A-1", "sub/c.c")}, {{"sub/c.c", text}}));
  const auto plain = repo.side + "/plain";
  repo.write(plain + "/a.c", text);
  repo.write(plain + '/' + review, findings({five("P-1", "a.c")}));
  TestEditor editor(repo,
                    {{"workspaceFolders", {{{"uri", file_uri(repo.root + "/sub")}}, {{"uri", file_uri(plain)}}}}});
  editor.wait_for_diagnostics("sub/c.c", 1);
  editor.wait_for_diagnostics(plain + "/a.c", 1);
  CHECK(editor.request("fixwright/findings", Json::object())["workspaces"].size() == 2);
  CHECK(editor.run("apply", first).fixed.size() == 1);
  const auto refusal = editor.reply(editor.send_request(
      "workspace/executeCommand", {{"command", "fixwright.apply"}, {"arguments", {{{"id", "P-1"}}}}}));
  CHECK_CONTAINS(refusal["error"]["message"].get<std::string>(), "not in a git repository");
  editor.notify("workspace/didChangeWorkspaceFolders",
                {{"event", {{"added", Json::array()}, {"removed", {{{"uri", file_uri(plain)}}}}}}});
  editor.wait_for_diagnostics(plain + "/a.c", 0);
}

TEST_CASE("malformed messages get errors, and the server keeps running") {
  TestRepo repo(project({five("A-1", "a.c")}));
  TestEditor editor(repo);
  for (const auto& body : Strings{"{not json", std::string(300'000, '['), "[]", "\"\xFF\"", R"({"id":[],"method":"x"})",
                                  R"({"method":"textDocument/didChange","params":7})"}) {
    editor.send_bytes(body);
  }
  const auto code_for = [&](const std::string& method, const Json& params) {
    return editor.reply(editor.send_request(method, params))["error"]["code"];
  };
  CHECK(code_for("no/such", nullptr) == -32601);
  CHECK(code_for("initialize", Json::object()) == -32600);
  CHECK(code_for("textDocument/hover", {{"position", {{"line", -1}, {"character", 0}}}}) == -32602);
  CHECK(code_for("workspace/executeCommand", {{"command", "fixwright.apply"}, {"arguments", {{{"id", 7}}}}}) == -32602);
  CHECK(editor.reply(0).contains("error"));
  CHECK(editor.run("apply", first).fixed.size() == 1);
  CHECK(editor.quit() == 0);
}

}  // namespace fixwright::test
