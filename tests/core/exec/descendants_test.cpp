#include <csignal>

#include "core/exec/supervisor.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

/// A script that starts a daemon: an orphan in its own session, which ignores SIGTERM and logs its process id.
const std::string start_daemon = R"((setsid sh -c 'trap "" TERM; echo $$ > "$SIDE/log"; exec sleep 120' &)
until [ -s "$SIDE/log" ]; do sleep 0.01; done
)";

bool is_running(const std::string& id) {
  const auto stat = execute({.arguments = {"cat", "/proc/" + id + "/stat"}});
  return stat.ok() && !contains(stat.out, ") Z ");
}

}  // namespace

TEST_CASE("terminating a command also kills its orphans in other sessions") {
  const TestRepo repo(Files{{"a.c", "a\n"}});
  const auto exit = execute({.arguments = {"sh", "-c", start_daemon + "yes"}, .timeout = 60, .max_bytes = 1000});
  CHECK(exit.how == Exit::How::output_too_large);
  // A killed process needs a moment to end. Without the kill, it would sleep for longer than this waits.
  wait_for("the daemon to end", [&] { return !is_running(repo.log().at(0)); });
}

TEST_CASE("a daemon survives a command that exits normally") {
  const TestRepo repo(Files{{"a.c", "a\n"}});
  CHECK(execute({.arguments = {"sh", "-c", start_daemon + "exit 7"}, .end_leftovers = true}).status == 7);
  REQUIRE(is_running(repo.log().at(0)));
  ::kill(std::stoi(repo.log()[0]), SIGKILL);
}

TEST_CASE("a reused supervisor behaves like a new one, and does not kill an earlier command's daemon") {
  const TestRepo repo(Files{{"a.c", "a\n"}});
  std::unique_ptr<Supervisor> kept;
  const auto run = [&](const std::string& script, const std::string& word) {
    return execute({.arguments = {"sh", "-c", script, "sh", ""},
                    .directory = word == "one" ? repo.root : repo.side,
                    .environment = {{"WORD", word}},
                    .input = word,
                    .timeout = 60,
                    .max_bytes = 1000,
                    .kept_supervisor = &kept});
  };
  const std::string print_context = R"(echo "$# $WORD $PWD" && cat >&2)";
  CHECK(run(print_context, "one").out == "1 one " + repo.root + '\n');
  const auto second = run(print_context, "two");
  CHECK(second.out + second.err == "1 two " + repo.side + "\ntwo");

  CHECK(run(start_daemon, "three").ok());
  CHECK(run("yes", "four").how == Exit::How::output_too_large);
  CHECK(run("exit 5", "five").status == 5);
  REQUIRE(is_running(repo.log().at(0)));
  ::kill(std::stoi(repo.log()[0]), SIGKILL);
}

TEST_CASE("a command fails if its supervisor is killed") {
  CHECK(execute({.arguments = {"sh", "-c", "sleep 0.1; kill -9 $PPID; sleep 60"}, .timeout = 60}).how ==
        Exit::How::signalled);
}

TEST_CASE("a supervisor reports a fatal signal, and a failure to start") {
  CHECK(execute({.arguments = {"sh", "-c", "kill -USR1 $$"}, .timeout = 60}).describe() ==
        "was ended by signal " + std::to_string(SIGUSR1));
  CHECK_THROWS_WITH(execute({.arguments = {"/no/such"}, .timeout = 60}),
                    "cannot run /no/such: No such file or directory");
}

TEST_CASE("the processes that a hook started are killed when fixwright is killed") {
  const TestRepo repo(Files{{"a.c", "old\n"}});
  repo.hook("pre-commit", start_daemon + "sleep 60");
  auto command = repo.command({"fix", repo.report(findings({finding("A-1", "a.c", "old", "new")})), "--all"});
  command.arguments.insert(command.arguments.begin(),
                           {"sh", "-c", R"("$@" & until [ -s "$SIDE/log" ]; do sleep 0.01; done; kill -9 $!)", "sh"});
  REQUIRE(execute(command).ok());
  wait_for("the hook's daemon to end", [&] { return !is_running(repo.log().at(0)); });
  CHECK(repo.untouched());
}

}  // namespace fixwright::test
