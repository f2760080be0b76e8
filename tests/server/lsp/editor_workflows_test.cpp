#include "tests/core/pull_requests/test_forge.hpp"
#include "tests/server/lsp/test_editor.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

const std::string text = numbered(30);
const std::string fixed = with(text, "line 5;", "five;");
const Json first{{"id", "A-1"}, {"option", "A"}};
const Json untrusted{{"initializationOptions", {{"trusted", false}}}};

std::string five(const std::string& id, const std::string& file) {
  return finding(id, file, "line 5;", "five;");
}

Files project(const Strings& items, Files more = {}) {
  more.insert(
      {{"a.c", text}, {"b.c", text}, {".fixwright/review.json", findings(items)}, {".gitignore", ".fixwright/\n"}});
  return more;
}

/// Returns a project whose watched source reports each line with `teh`, and logs the files that it was given.
Files spellchecked_project() {
  const std::string script = R"sh(echo "$*" >> ../scans
test -e ../broken && echo no dictionary >&2 && exit 2
grep -Hn teh "$@" | awk -F: '{ printf "{\"message\":\"typo\",\"code\":{\"value\":\"TEH\"},\"location\":" }
  { printf "{\"path\":\"%s\",\"range\":{\"start\":{\"line\":%d}}}}\n", $1, $2 }'
)sh";
  return {{"a.txt", "teh cat\n"},
          {"b.txt", "teh dog\n"},
          {"spell", script},
          {"fixwright.toml",
           "[[source]]\nname = 'spell'\nfiles = ['*.txt']\nwatch = true\ncommand = 'sh spell {files}'\n"}};
}

void save(const TestRepo& repo, TestEditor& editor, const std::string& path) {
  repo.write(path, editor.buffers[path]);
  editor.notify("textDocument/didSave", {{"textDocument", {{"uri", editor.uri(path)}}}});
}

void revert(TestEditor& editor, const std::string& path) {
  editor.buffers[path] = text;
  editor.notify("textDocument/didChange", {{"textDocument", {{"uri", editor.uri(path)}, {"version", 0}}},
                                           {"contentChanges", {{{"text", text}}}}});
}

}  // namespace

TEST_CASE("a watched source scans only what has changed, and findings keep their ids") {
  TestRepo repo(spellchecked_project());
  TestEditor editor(repo);
  const auto id = editor.wait_for_diagnostics("a.txt", 1)[0]["data"]["id"];
  editor.open("a.txt");
  editor.type("a.txt", 0, "teh first words\n\n");
  save(repo, editor, "a.txt");
  CHECK(editor.wait_for_diagnostics("a.txt", 2)[1]["data"]["id"] == id);
  CHECK(repo.sh("head -2 ../scans") == "a.txt b.txt\na.txt\n");
  CHECK(repo.json({"list"})["findings"].items().size() == 3);

  repo.write("new.txt", "teh end\n");
  editor.wait_for_diagnostics("new.txt", 1);
  repo.sh("rm b.txt");
  editor.wait_for_diagnostics("b.txt", 0);
  editor.wait_until("the scan", [&] { return repo.json({"list"})["findings"].items().size() == 3; });

  // A linter's settings affect every file.
  repo.write("ruff.toml", "line-length = 80\n");
  editor.wait_until("a whole scan", [&] { return repo.sh("tail -1 ../scans") == "new.txt a.txt\n"; });
}

TEST_CASE("a failed watched scan keeps the findings, and the next scan covers its files") {
  TestRepo repo(spellchecked_project());
  TestEditor editor(repo);
  editor.wait_for_diagnostics("b.txt", 1);
  repo.sh("touch ../broken");
  repo.write("b.txt", "the dog\n");
  editor.wait_until("a message", [&] { return contains(editor.received_text("window/showMessage"), "`spell`"); });
  CHECK(editor.diagnostics["b.txt"].size() == 1);
  repo.sh("rm ../broken");
  repo.write("a.txt", "teh cat\nteh mat\n");
  editor.wait_for_diagnostics("a.txt", 2);
  editor.wait_for_diagnostics("b.txt", 0);
}

TEST_CASE("a watched source starts once `trust` has allowed it") {
  TestRepo repo(spellchecked_project());
  TestEditor editor(repo, untrusted);
  editor.wait_until("the question",
                    [&] { return contains(editor.received_text("window/showMessageRequest"), "sh spell"); });
  CHECK_CONTAINS(repo.fixwright({"trust"}, 2).err, "--yes");
  CHECK(repo.sh("ls .. | grep -c scans || true") == "0\n");
  CHECK_CONTAINS(repo.fixwright({"trust", "--yes"}).out, "source spell: sh spell {files}");
  editor.wait_for_diagnostics("a.txt", 1);

  repo.fixwright({"trust", "--revoke"});
  const Json scan{{"command", "fixwright.scan"}, {"arguments", Json::array()}};
  CHECK_CONTAINS(editor.reply(editor.send_request("workspace/executeCommand", scan)).dump(), "untrusted");
}

TEST_CASE("a bulk command asks once, and closing the question changes nothing") {
  const std::string unsafe = R"({"id": "U-1", "title": "Risky", "location": {"file": "b.c"}, "options": [
      {"label": "Do it", "safety": "unsafe", "edits": [{"file": "b.c", "old": "line 9;", "new": "nine;"}]}]})";
  TestRepo repo(project({five("A-1", "a.c"), five("B-1", "b.c"), unsafe, prose_finding("W-1", "a.c")}));
  TestEditor editor(repo);
  const Json all{{"ids", {"A-1", "B-1", "U-1", "W-1"}}, {"confirm", true}};
  Strings buttons{"Preview 2 safe", "", "Apply 2 safe", "Apply all 1"};
  Strings questions;
  editor.choose_button = [&](const std::string& question) {
    if (question.starts_with("Fixed")) return std::string();
    questions.push_back(question);
    return buttons.at(questions.size() - 1);
  };
  CHECK(editor.run("applyMany", all).fixed.empty());
  CHECK(questions.at(0) ==
        "Apply and commit 2 safe fixes? 1 other fix may change what the code does. 1 finding will stay open.");
  CHECK_CONTAINS(editor.received_text("window/showMessage"), "+++ b/b.c");
  CHECK(repo.head("a.c") == text);
  CHECK(editor.run("applyMany", all).fixed == Strings{"A-1", "B-1"});
  CHECK(editor.run("applyMany", all).fixed == Strings{"U-1"});
  CHECK(questions.size() == 4);
}

TEST_CASE("the title of a preview says how many fixes it lacks") {
  TestRepo repo(project({five("A-1", "a.c"), finding("A-2", "a.c", "line 5;", "other;")}));
  TestEditor editor(repo, {{"capabilities", {{"experimental", {{"fixwright", {{"showDiff", true}}}}}}}});
  editor.execute("preview", {{"ids", {"A-1", "A-2"}}});
  CHECK_CONTAINS(editor.received_text("fixwright/showDiff"), "1 of 2 fixes");
}

TEST_CASE("a previewed fixer change lands, unless its file has changed") {
  const std::string config = "[[fixer]]\nname = 'f'\ncommand = 'echo x >> \"$CALLS\"; grep -c x \"$CALLS\" >> a.c'\n";
  TestRepo repo(project({prose_finding("A-1", "a.c"), prose_finding("A-2", "a.c")}));
  repo.write("fixwright.local.toml", replace_all(config, "$CALLS", repo.root + "/../calls"));
  TestEditor editor(repo);
  editor.choose_button = [](const std::string& question) { return question.starts_with("Commit") ? "Commit" : ""; };
  for (int previews = 0; previews < 2; ++previews) CHECK_CONTAINS(editor.execute("preview", first).dump(), "+1");
  CHECK_CONTAINS(editor.execute("preview", {{"id", "A-2"}}).dump(), "+2");
  editor.run("apply", first);
  editor.run("apply", {{"id", "A-2"}});
  CHECK(repo.head("a.c") == text + "1\n3\n");
}

TEST_CASE("a manual fix can be limited to the changes near the finding") {
  TestRepo repo(project({five("A-1", "a.c")}));
  TestEditor editor(repo);
  editor.choose_button = [](const std::string& question) { return question.starts_with("Commit") ? "Commit" : ""; };
  const Json near{{"id", "A-1"}, {"option", "manual"}, {"hunks", "near"}};
  const auto far = with(text, "line 20;", "far;");
  repo.write("a.c", far);
  CHECK(editor.run("apply", near).fixed.empty());
  repo.write("a.c", with(far, "line 5;", "mine;"));
  CHECK(editor.run("apply", near).fixed == Strings{"A-1"});
  CHECK(repo.head("a.c") == with(text, "line 5;", "mine;"));
  CHECK(repo.read("a.c") == with(far, "line 5;", "mine;"));
}

TEST_CASE("a fix can be applied with no commit, and a committed one shows its commit") {
  TestRepo repo(project({five("A-1", "a.c"), five("B-1", "b.c")}));
  TestEditor editor(repo);
  editor.run("apply", {{"id", "B-1"}, {"commit", false}});
  CHECK(repo.read("b.c") == fixed);
  CHECK(repo.head("b.c") == text);
  editor.run("apply", first);
  editor.execute("dismiss", {{"id", "B-1"}, {"reason", "later"}});
  const auto listed = editor.request("fixwright/findings", Json::object())["workspaces"][0]["findings"];
  CHECK(listed[0]["commit"] == trim(repo.sh("git rev-parse HEAD")));
  CHECK(listed[1]["reason"] == "later");
  CHECK_CONTAINS(editor.execute("showCommit", first).dump(), "+five;");
}

TEST_CASE("a finding whose fix removes an uncommitted line is open") {
  TestRepo repo({{"a.c", text}});
  repo.write("a.c", "unused;\n" + text);
  const auto report = repo.report(findings({finding("A-1", "a.c", "unused;\n", "")}));
  CHECK(repo.json({"list", report})["findings"].at(0)["status"].text() == "open");
  CHECK(repo.fix({report, "--all"}).fixed == Strings{"A-1"});
  CHECK(repo.untouched());
}

TEST_CASE("a reverted buffer gets its committed fix again") {
  TestRepo repo(project({five("A-1", "a.c")}));
  TestEditor editor(repo);
  editor.open("a.c");
  editor.type("a.c", 0, "unsaved;\n");
  editor.run("apply", first);
  revert(editor, "a.c");
  editor.wait_until("the fix", [&] { return editor.buffers["a.c"] == fixed; });
  CHECK(repo.read("a.c") == text);
  editor.quit();
  CHECK(repo.read("a.c") == fixed);
}

TEST_CASE("a deferred write to a file with unsaved edits survives a restart") {
  TestRepo repo(project({five("A-1", "a.c")}));
  {
    TestEditor editor(repo);
    editor.open("a.c");
    editor.type("a.c", 0, "unsaved;\n");
    editor.run("apply", first);
    editor.quit();
  }
  TestEditor editor(repo);
  editor.open("a.c", "unsaved;\n" + fixed);
  editor.execute("reload");
  CHECK(repo.read("a.c") == text);
  editor.close("a.c");
  editor.wait_until("the write", [&] { return repo.read("a.c") == fixed; });
}

TEST_CASE("Eglot is answered before the edit, and then gets its commit") {
  TestRepo repo(project({five("A-1", "a.c")}));
  TestEditor editor(repo, {{"clientInfo", {{"name", "Eglot"}}}});
  editor.open("a.c");
  CHECK(editor.execute("apply", first).is_null());
  editor.wait_until("the commit", [&] { return repo.head("a.c") == fixed; });
  CHECK(editor.buffers["a.c"] == fixed);
}

TEST_CASE("a loaded pull request is fetched once, and no bulk command gives an outsider's comment to a fixer") {
  const TestRepo repo(Files{{"a.c", numbered(9)},
                            {"fixwright.toml", R"([[fixer]]
name = "agent"
command = 'cat >>"$SIDE/log"; echo more >>a.c'
)"},
                            {".fixwright/own.json", findings({finding("A-1", "a.c", "line 7;", "seven;",
                                                                      R"("fix_dependencies": ["PR7-2"])")})}});
  const TestForge forge(repo);
  forge.serve({thread_on("a.c", 1, {comment_by("lead", 1, "Mind OTTER."), comment_by("guest", 11, "SECRET one")}),
               thread_on("a.c", 3, {comment_by("guest", 2, "SECRET two")}),
               thread_on("gone.c", 3, {comment_by("guest", 3, "SECRET three")})});
  TestEditor editor(repo);
  editor.choose_button = [](const std::string& question) {
    return contains(question, "How should") ? "A: Minimal fix [LOW]" : "Commit";
  };
  CHECK(editor.execute("loadPullRequest", {{"number", 7}})["threads"] == 3);
  editor.wait_for_diagnostics("a.c", 3);
  editor.wait_for_diagnostics("fixwright.toml", 1);
  const auto calls = forge.calls();

  CHECK(editor.run("apply", {{"id", "A-1"}}).skipped == Codes{{"PR7-2", "safety"}});
  CHECK(editor.run("applyMany", {{"ids", {"PR7-1", "PR7-2"}}}).fixed == Strings{"PR7-1"});
  CHECK_CONTAINS(join(repo.log(), "\n"), "OTTER");
  CHECK_FALSE(contains(join(repo.log(), "\n"), "SECRET"));
  CHECK(editor.run("apply", {{"id", "PR7-2"}}).fixed == Strings{"PR7-2"});
  CHECK_CONTAINS(join(repo.log(), "\n"), "SECRET two");

  editor.execute("unloadPullRequest");
  editor.wait_for_diagnostics("fixwright.toml", 0);
  CHECK(forge.calls() == calls);
}

TEST_CASE("a running scan does not block a fix") {
  TestRepo repo(project({five("A-1", "a.c")}));
  repo.write("fixwright.local.toml",
             "reports = ['.fixwright/*']\n[[source]]\nname = 's'\nprove = false\n"
             "command = 'touch $SIDE/begun; until test -e $SIDE/go; do sleep 0.05; done'\n");
  TestEditor editor(repo);
  const auto scan =
      editor.send_request("workspace/executeCommand", {{"command", "fixwright.scan"}, {"arguments", Json::array()}});
  wait_for("the scan", [&] { return exists(repo.side + "/begun"); });
  CHECK(editor.run("apply", first).fixed == Strings{"A-1"});
  repo.sh("touch $SIDE/go");
  CHECK_FALSE(editor.reply(scan).contains("error"));
}

TEST_CASE("several changes in one message apply in sequence, in either direction") {
  TestRepo repo(project({five("A-1", "a.c")}));
  TestEditor editor(repo);
  editor.open("a.c");
  editor.wait_for_diagnostics("a.c", 1);
  Json changes = Json::array();
  for (const int line : {20, 3, 0, 0, 7, 9}) {
    const Json start{{"line", line}, {"character", 0}};
    changes.push_back({{"range", {{"start", start}, {"end", start}}}, {"text", "new\n"}});
  }
  editor.notify("textDocument/didChange",
                {{"textDocument", {{"uri", editor.uri("a.c")}, {"version", 99}}}, {"contentChanges", changes}});
  editor.wait_until("the finding to move",
                    [&] { return editor.wait_for_diagnostics("a.c", 1)[0]["range"]["start"]["line"] == 8; });
}

}  // namespace fixwright::test
