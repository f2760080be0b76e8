#include <nlohmann/json.hpp>

#include <set>

#include "protocol/line_framing.hpp"
#include "tests/server/agent_project.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/server_process.hpp"
#include "tests/support/toy_linter.hpp"

namespace fixwright::test {
namespace {

using Json = nlohmann::json;

/// An MCP client that runs the real server.
class TestAgent {
public:
  explicit TestAgent(const TestRepo& repo, const char* patience = "45")
      : server_({"mcp", "--answer-within", patience}, {{"FIXWRIGHT_ROOT", repo.root}}) {
    REQUIRE(reply(ask("initialize", {{"protocolVersion", "2025-06-18"}}))["result"]["protocolVersion"] == "2025-06-18");
  }
  TestAgent(const TestAgent&) = delete;
  TestAgent& operator=(const TestAgent&) = delete;
  ~TestAgent() {
    if (server_.is_running()) quit();
  }

  std::vector<Json> others;  ///< Every message that nobody was waiting for.

  void send(const Json& message) const { server_.write(message.dump() + '\n'); }
  int ask(const std::string& method, const Json& params) {
    send({{"jsonrpc", "2.0"}, {"id", ++last_id_}, {"method", method}, {"params", params}});
    return last_id_;
  }
  Json reply(int id) {
    for (;;) {
      while (const auto frame = decoder_.next()) {
        auto message = Json::parse(frame->body);
        if (message.value("id", 0) == id) return message;
        others.push_back(std::move(message));
      }
      const auto bytes = server_.read(60'000);
      REQUIRE(bytes);
      decoder_.feed(bytes.value());
    }
  }
  Json call(const std::string& tool, const Json& arguments = Json::object()) {
    auto result = reply(ask("tools/call", {{"name", tool}, {"arguments", arguments}}))["result"];
    const auto text = result["content"][0]["text"].get<std::string>();
    CHECK(text.size() <= 8000);
    auto answer = Json::parse(text);
    CHECK(result["isError"] == answer.contains("error"));
    return answer;
  }
  /// Closes the server's input, and returns its wait status.
  int quit() {
    server_.close_input();
    return server_.wait();
  }

private:
  ServerProcess server_;
  protocol::LineDecoder decoder_;
  int last_id_ = 0;
};

/// Returns a project with a report of two safe fixes. The check of the second one waits for the file $SIDE/go.
Files project_with_slow_check() {
  return {{"a", "old\n"},
          {"b", "old\n"},
          {".fixwright/report.json", findings({finding("A", "a", "old", "new"), finding("B", "b", "old", "slow")})},
          {"fixwright.toml", R"([[check]]
name = "tests"
command = 'if grep -q slow b; then touch "$SIDE/waits"; until [ -e "$SIDE/go" ]; do sleep 0.02; done; fi'
)"}};
}

TEST_CASE("mcp: an agent's suppression is refused, and its real fix is committed alone") {
  const TestRepo repo(agent_project({{"a.c", "x\nBAD\n"}, {"notes", "old\n"}}));
  TestAgent agent(repo);
  CHECK_CONTAINS(agent.call("list_findings").dump(), "fixwright trust");
  repo.fixwright({"trust", "--yes"});
  const auto id = agent.call("list_findings")["findings"][0]["id"];
  CHECK_CONTAINS(agent.call("show_finding", {{"id", id}})["code"].dump(), "BAD");
  repo.write("notes", "mine\n");
  repo.write("a.c", "x\nBAD // NOLINT\n");
  CHECK(agent.call("verify_changes")["problems"][0]["code"] == "silenced");
  CHECK(agent.call("commit_fix", {{"files", {"a.c"}}}).contains("error"));
  repo.write("a.c", "x\ngood\n");
  CHECK(agent.call("commit_fix", {{"files", {"a.c"}}, {"message", "fix: say good"}})["fixed"] == 1);
  CHECK(repo.status() == Strings{" M notes"});
}

void begin_turn(const TestRepo& repo) {
  repo.sh(R"(echo '{"hook_event_name":"UserPromptSubmit","session_id":"s"}' | "$FIXWRIGHT" hook)");
}

TEST_CASE("mcp: a commit leaves out what the user had changed before the turn") {
  const auto lines = numbered(9);
  const TestRepo repo(agent_project({{"a.c", "BAD\n" + lines}, {"b.c", "BAD\n"}}));
  repo.fixwright({"trust", "--yes"});
  repo.write("a.c", "BAD\n" + lines + "mine\n");
  repo.write("b.c", "BAD and mine\n");
  begin_turn(repo);
  repo.write("a.c", "good\n" + lines + "mine\n");
  repo.write("b.c", "good and mine\n");
  TestAgent agent(repo);
  CHECK_CONTAINS(agent.call("commit_fix", {{"files", {"b.c"}}}).dump(), "before this turn");
  CHECK(agent.call("commit_fix", {{"files", {"a.c"}}, {"message", "fix: say good"}})["fixed"] == 1);
  CHECK(repo.head("a.c") == "good\n" + lines);
  CHECK(repo.read("a.c") == "good\n" + lines + "mine\n");
  CHECK(repo.status() == Strings{" M a.c", " M b.c"});
}

TEST_CASE("mcp: a commit keeps what the user has staged in the same file") {
  const auto lines = numbered(9);
  const TestRepo repo(agent_project({{"a.c", "BAD\n" + lines}}));
  repo.fixwright({"trust", "--yes"});
  repo.write("a.c", "BAD\n" + lines + "staged\n");
  repo.sh("git add a.c");
  const std::string unstaged = GENERATE("staged\n", "experiment\n", "");
  repo.write("a.c", "BAD\n" + lines + unstaged);
  begin_turn(repo);
  repo.write("a.c", "good\n" + lines + unstaged);
  CHECK(TestAgent(repo).call("commit_fix", {{"files", {"a.c"}}})["fixed"] == 1);
  CHECK(repo.head("a.c") == "good\n" + lines);
  CHECK(repo.staged("a.c") == "good\n" + lines + "staged\n");
  CHECK(repo.read("a.c") == "good\n" + lines + unstaged);
}

TEST_CASE("mcp: with no recorded turn, a commit that would replace a staged version is refused") {
  const auto lines = numbered(9);
  const std::string committed = GENERATE("", "old\n");
  const TestRepo repo(agent_project({{"a.c", "BAD\n" + lines + committed}}));
  repo.fixwright({"trust", "--yes"});
  repo.write("a.c", "BAD\n" + lines + "staged\n");
  repo.sh("git add a.c");
  repo.write("a.c", "good\n" + lines + "experiment\n");
  TestAgent agent(repo);
  CHECK_CONTAINS(agent.call("commit_fix", {{"files", {"a.c"}}}).dump(), "leave the commit to the user");
  CHECK(repo.commits().empty());
  CHECK(repo.staged("a.c") == "BAD\n" + lines + "staged\n");

  repo.sh("git add a.c");
  CHECK(agent.call("commit_fix", {{"files", {"a.c"}}})["fixed"] == 1);
  CHECK(repo.status().empty());
}

TEST_CASE("mcp: only an id lets the safe fixes edit what the user had left uncommitted before the turn") {
  const TestRepo repo(linted({{"a.py", gap + "teh old\n" + gap}}));
  repo.fixwright({"trust", "--yes"});
  repo.write("a.py", "import sys\n" + gap + "teh old\n" + gap);
  begin_turn(repo);
  repo.write("a.py", "import sys\n" + gap + "teh old\n" + gap + "teh agent\n");
  TestAgent agent(repo);
  auto answer = agent.call("apply_fixes", {{"path", "a.py"}});
  const auto fixed = gap + "the old\n" + gap + "the agent\n";
  CHECK(repo.read("a.py") == "import sys\n" + fixed);
  CHECK_CONTAINS(answer["skips"].dump(), "before this turn");
  CHECK(agent.call("apply_fixes", {{"ids", answer["skips"][0]["ids"]}})["fixed"] == 1);
  CHECK(repo.read("a.py") == fixed);
}

TEST_CASE("mcp: a backlog comes in pages, and a long list of problems is cut with a count") {
  const TestRepo repo(agent_project({{"a.c", replace_all(numbered(200), "line", "BAD")}}));
  repo.fixwright({"trust", "--yes"});
  TestAgent agent(repo);
  std::multiset<std::string> ids;
  Json cursor;
  do {
    auto page = agent.call("list_findings", {{"cursor", cursor}});
    for (const auto& each : page["findings"]) ids.insert(each["id"].get<std::string>());
    cursor = page["next_cursor"];
  } while (!cursor.is_null());
  CHECK(ids.size() == 200);
  CHECK(std::set(ids.begin(), ids.end()).size() == 200);
  repo.write("b.c", replace_all(numbered(300), "line", "BAD too"));
  auto verdict = agent.call("verify_changes");
  CHECK(verdict["problems"].size() + verdict["problems_omitted"].get<std::size_t>() == 300);
}

TEST_CASE("mcp: a bad argument is refused, and never widens a fix") {
  const TestRepo repo(project_with_slow_check());
  repo.fixwright({"trust", "--yes"});
  TestAgent agent(repo);
  for (const auto* arguments : {R"({"id": "A"})", R"({"ids": []})", R"({"ids": [1]})", R"({"ids": ["C"]})",
                                R"({"severity": "dire"})", R"({"root": "missing"})"})
    CHECK(agent.call("apply_fixes", Json::parse(arguments)).contains("error"));
  CHECK(agent.call("commit_fix", {{"files", Json::array()}}).contains("error"));
  CHECK(agent.reply(agent.ask("tools/call", {{"name", "dismiss"}}))["error"]["code"] == -32602);
  CHECK(agent.reply(agent.ask("server/discover", nullptr))["error"]["code"] == -32601);
  CHECK(repo.untouched());
}

TEST_CASE("mcp: a long call goes on, and the same call collects its answer") {
  const TestRepo repo(project_with_slow_check());
  repo.fixwright({"trust", "--yes"});
  TestAgent agent(repo, "0");
  auto answer = agent.call("apply_fixes");
  CHECK(answer["running"] == true);
  repo.report("", "go");
  wait_for("the answer", [&] {
    answer = agent.call("apply_fixes");
    return !answer.contains("running");
  });
  CHECK(answer["fixed"] == 2);
  CHECK(repo.commits().size() == 2);
}

TEST_CASE("mcp: a call shows progress, and when it is cancelled it keeps its commits and gets no answer") {
  const TestRepo repo(project_with_slow_check());
  repo.fixwright({"trust", "--yes"});
  TestAgent agent(repo);
  const int id = agent.ask("tools/call", {{"name", "apply_fixes"}, {"_meta", {{"progressToken", "t"}}}});
  wait_for("the second check", [&] { return exists(repo.side + "/waits"); });
  agent.send({{"jsonrpc", "2.0"}, {"method", "notifications/cancelled"}, {"params", {{"requestId", id}}}});
  // This call needs the lock, so it ends after the cancelled one.
  CHECK(agent.call("apply_fixes", {{"ids", {"A"}}})["fixed"] == 0);
  CHECK(repo.commits().size() == 1);
  REQUIRE_FALSE(agent.others.empty());
  for (auto& message : agent.others) CHECK(message["params"]["progressToken"] == "t");
  CHECK(agent.quit() == 0);
}

TEST_CASE("mcp: the end of the input stops a running call") {
  const TestRepo repo(project_with_slow_check());
  repo.fixwright({"trust", "--yes"});
  TestAgent agent(repo);
  agent.ask("tools/call", {{"name", "apply_fixes"}});
  wait_for("the second check", [&] { return exists(repo.side + "/waits"); });
  CHECK(agent.quit() == 0);
  CHECK(repo.status().empty());
}

}  // namespace
}  // namespace fixwright::test
