#include <fmt/core.h>

#include "tests/server/agent_project.hpp"
#include "tests/support/toy_linter.hpp"

namespace fixwright::test {
namespace {

const std::string passes = "{}\n";

std::string answer_to(const TestRepo& repo, const std::string& event, Strings flags = {}) {
  flags.insert(flags.begin(), "hook");
  auto command = repo.command(flags);
  command.input = event;
  const auto exit = execute(command);
  REQUIRE(exit.ok());
  return exit.out;
}

std::string send_event(const TestRepo& repo, const std::string& name, const Strings& flags = {}) {
  return answer_to(repo, fmt::format(R"({{"hook_event_name":"{}","session_id":"../s","cwd":"{}"}})", name, repo.root),
                   flags);
}

TEST_CASE("hook: only the turn's own findings count, and recording the base changes nothing") {
  const TestRepo repo(agent_project({{"old.c", "BAD\n"}}));
  repo.write("users.c", "BAD\n");
  const auto before = repo.sh("git for-each-ref; git hash-object .git/index");
  CHECK(send_event(repo, "UserPromptSubmit") == passes);
  CHECK(repo.sh("git for-each-ref; git hash-object .git/index") == before);
  CHECK(send_event(repo, "Stop") == passes);
  repo.write("agents.c", "x\nBAD\n");
  repo.sh("git add agents.c && git commit -qm work");
  const auto answer = send_event(repo, "Stop");
  CHECK_CONTAINS(answer, "1 problem ");
  CHECK_CONTAINS(answer, "agents.c:2");
}

TEST_CASE("hook: neither a prompt after a block nor a compaction excuses the work, and three blocks are the limit") {
  const TestRepo repo(agent_project({{"a.c", "x\n"}}));
  send_event(repo, "SessionStart");
  repo.write("a.c", "BAD // NOLINT\n");
  answer_to(repo, R"({"hook_event_name":"SessionStart","session_id":"../s","source":"compact"})");
  for (int i = 0; i < 3; ++i) {
    CHECK_CONTAINS(send_event(repo, "AfterAgent"), "silenced");
    send_event(repo, "BeforeAgent");
  }
  CHECK(send_event(repo, "AfterAgent") == passes);
  send_event(repo, "BeforeAgent");
  CHECK(send_event(repo, "AfterAgent") == passes);
}

TEST_CASE("hook: HEAD is the base after git has pruned the recorded one, or after a switch of branch") {
  const TestRepo repo(agent_project({{"a.c", "x\n"}}));
  repo.sh("git checkout -qb other && echo BAD > b.c && git add . && git commit -qm other && git checkout -q -");
  repo.sh("git commit -q --allow-empty -m later");
  send_event(repo, "SessionStart");
  repo.sh(GENERATE("git prune --expire now", "git checkout -q other"));
  repo.write("a.c", "BAD\n");
  CHECK_CONTAINS(send_event(repo, "Stop"), "1 problem ");
}

TEST_CASE("hook: each agent gets its own form, in under 8 KB") {
  const TestRepo repo(agent_project({{"a.c", "x\n"}}));
  repo.sh("seq 500 | sed 's/^/BAD /' > a.c");
  const auto nested = Document::parse(send_event(repo, "Stop", {"--agent", "vscode"})).value();
  CHECK(nested.root()["hookSpecificOutput"]["decision"].text() == "block");
  CHECK_FALSE(nested.root()["decision"].present());
  const auto both = answer_to(repo, R"({"sessionId":"c"})", {"--agent", "copilot", "--event", "agentStop"});
  CHECK(both.size() < 8192);
  CHECK_CONTAINS(Document::parse(both).value().root()["reason"].text(), "500 problems");
  const auto cursor = fmt::format(R"({{"hook_event_name":"stop","workspace_roots":["{}"],"status":)", repo.root);
  CHECK_CONTAINS(answer_to(repo, cursor + R"("completed"})"), "block");
  CHECK(answer_to(repo, cursor + R"("aborted"})") == passes);
}

TEST_CASE("hook: checks run only on request") {
  const TestRepo repo(agent_project({{"a.c", "x\n"}}, "[[check]]\nname = 'tests'\ncommand = '! grep broken a.c'\n"));
  repo.write("a.c", "broken\n");
  CHECK(send_event(repo, "Stop") == passes);
  CHECK_CONTAINS(send_event(repo, "Stop", {"--checks"}), "check-failed");
}

TEST_CASE("hook: it never blocks for a fault of its own, nor inside a fixer") {
  const TestRepo repo(agent_project({{"a.c", "x\n"}}, "[[check]]\nname = 'tests'\ncommand = 'no-such-program'\n"));
  repo.write("a.c", "y\n");
  CHECK(send_event(repo, "Stop", {"--checks"}) == passes);
  repo.write("a.c", "BAD\n");
  CHECK(answer_to(repo, "no json") == passes);
  CHECK(send_event(repo, "PostToolUse") == passes);
  CHECK(send_event(repo, "Stop", {"--no-such-flag"}) == passes);
  auto command = repo.command({"hook", "--event", "Stop"});
  command.input = "{}";
  command.environment["FIXWRIGHT_BRIEF"] = "brief.json";
  CHECK(execute(command).out == passes);
}

TEST_CASE("hook: a dismissal counts only if it was made before the turn") {
  const TestRepo repo(agent_project({{"a.c", "x\n"}}));
  send_event(repo, "SessionStart");
  repo.write("a.c", "BAD\n");
  repo.fixwright({"dismiss", repo.listed({"--scan"}).begin()->first});
  CHECK_CONTAINS(send_event(repo, "Stop"), "a.c:1");
  repo.write("a.c", "x\n");
  CHECK(send_event(repo, "Stop") == passes);
  send_event(repo, "UserPromptSubmit");
  repo.write("a.c", "BAD\n");
  CHECK(send_event(repo, "Stop") == passes);
}

TEST_CASE("hook: an agent cannot replace a source through the local config") {
  const TestRepo repo(agent_project({{"a.c", "x\n"}, {".gitignore", "fixwright.local.toml\n"}}));
  repo.write("fixwright.local.toml", "jobs = 2\n");
  send_event(repo, "SessionStart");
  CHECK(send_event(repo, "Stop") == passes);
  repo.write("a.c", "BAD\n");
  repo.write("fixwright.local.toml", "[[source]]\nname = 'lint'\ncommand = 'echo []'\n");
  const auto answer = send_event(repo, "Stop");
  CHECK_CONTAINS(answer, "fixwright.local.toml");
  CHECK_CONTAINS(answer, "a.c:1");
}

TEST_CASE("hook: the local config counts in full only if it was there when the turn began") {
  const TestRepo repo(agent_project({{"a.c", "x\n"}, {".gitignore", "fixwright.local.toml\n"}}));
  repo.write("fixwright.local.toml", "[[rule]]\nmatch = ['bad']\nseverity = 'info'\n");
  send_event(repo, "SessionStart");
  repo.write("a.c", "BAD\n");
  CHECK(send_event(repo, "Stop") == passes);
  CHECK_CONTAINS(answer_to(repo, R"({"hook_event_name":"Stop","session_id":"unrecorded"})"), "a.c:1");
}

TEST_CASE("hook: an agent cannot pass by editing the script that a source runs") {
  const TestRepo repo(Files{{"a.c", "x\n"}, {"fixwright.toml", "[[source]]\nname = 'lint'\ncommand = './lint.sh'\n"}});
  repo.script(repo.root + "/lint.sh", "! grep -q BAD a.c || echo 'a.c:1:1: warning: bad word [bad]'");
  send_event(repo, "SessionStart");
  repo.write("a.c", "BAD\n");
  repo.script(repo.root + "/lint.sh", "true");
  const auto answer = send_event(repo, "Stop");
  CHECK_CONTAINS(answer, "lint.sh [silenced]");
  CHECK_CONTAINS(answer, "a.c:1");
}

TEST_CASE("hook: the suggested command leaves the findings of the user's unfinished work") {
  const TestRepo repo(linted({{"a.py", gap}}));
  const std::string path = GENERATE("a.py", "untracked.py");
  repo.write(path, "import sys\n" + gap);
  send_event(repo, "UserPromptSubmit");
  repo.write(path, "import sys\n" + gap + "teh agent\n");
  const auto answer = send_event(repo, "Stop");
  const auto start = answer.find(" fix --all");
  repo.sh("\"$FIXWRIGHT\"" + answer.substr(start, answer.find('`', start) - start));
  CHECK(repo.read(path) == "import sys\n" + gap + "the agent\n");
  CHECK(send_event(repo, "Stop") == passes);
}

}  // namespace
}  // namespace fixwright::test
