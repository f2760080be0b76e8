#include <fmt/core.h>

#include "core/exec/shell.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const Files three_files{{"a", "old\n"}, {"b", "old\n"}, {"c", "old\n"}};

/// Returns a report of which, with `failing_check`, one finding is fixed, one fails and one is skipped.
std::string mixed_report(const TestRepo& repo) {
  return repo.report(findings({finding("A", "a", "old", "new", R"("title":"Ask @all | \u001b[2J<b>")"),
                               finding("B", "b", "old", "BAD"), prose_finding("C", "c")}));
}
const std::string failing_check = "! grep BAD b";

TEST_CASE("command line: a commit of many fixes gets one line of the summary") {
  const TestRepo repo(Files{{"a", numbered(40)}, {"b", "old\n"}});
  Strings items{finding("B", "b", "old", "new")};
  for (int i = 1; i <= 40; ++i) items.push_back(finding(fmt::format("A{}", i), "a", fmt::format("line {};", i), "x;"));
  const auto out = repo.fixwright({"fix", repo.report(findings(items)), "--all", "--commit", "per-file"}).out;
  CHECK_CONTAINS(out, "(and 39 more)");
  CHECK(split(out, '\n').size() == 4);
}

TEST_CASE("command line: the summary comes in four formats with the same status") {
  const auto [format, parts] = GENERATE(table<std::string, Strings>(
      {{"text",
        {"✓ ", "✗ B  Problem B\n    check-failed: ", "Fixed 1 of 3 findings in 1 commit; 1 failed.",
         "C skipped (no-fix)"}},
       {"json", {R"("execution_summary")", R"("check-failed")"}},
       {"yaml", {"execution_summary:\n", "check-failed"}},
       {"markdown",
        {"## Fix 1 finding\n", "| A | Ask @\u200Ball \\| ", "\\<b\\>", "| B | check-failed |", "| C | no-fix |"}}}));
  const TestRepo repo(three_files);
  const auto exit =
      repo.fixwright({"fix", mixed_report(repo), "--all", "--check", failing_check, "--format", format}, 1);
  for (const auto& part : parts) CHECK_CONTAINS(exit.out, part);
  CHECK_CONTAINS(exit.out, repo.commits().at(0).substr(0, 7));
  CHECK_FALSE(contains(exit.out, "\x1B"));
  CHECK(exit.err.empty());
}

TEST_CASE("command line: a dry run prints a patch and runs nothing") {
  const TestRepo repo(three_files);
  const auto exit = repo.fixwright({"fix", mixed_report(repo), "--all", "--dry-run", "--check", "touch $SIDE/ran"});
  CHECK_CONTAINS(exit.out, "Would fix 2 of 3 findings.");
  CHECK_CONTAINS(repo.fixwright({"fix", mixed_report(repo), "--all", "--dry-run", "--format", "markdown"}).out,
                 "in a dry run");
  CHECK(repo.untouched());
  CHECK_FALSE(exists(repo.side + "/ran"));
  repo.sh("git apply " + repo.report(exit.out, "patch"));
  CHECK(repo.read("a") == "new\n");
}

TEST_CASE("command line: bad usage is refused with its cause and changes nothing") {
  const TestRepo repo(three_files);
  const auto report = mixed_report(repo);
  const auto no_id = repo.report("user_selections:\n  - selected_option: A\n", "answers.yaml");
  const auto policy = repo.report("fix_policy:\n  auto_fix:\n    HIGH: eager\n", "policy.yaml");
  for (const auto& [flags, cause] :
       std::vector<std::pair<Strings, std::string>>{{{"--select", "Z=A"}, "no finding has the id Z"},
                                                    {{"--select", "A=Q"}, "Select A, `manual` or `skip`"},
                                                    {{"--select", "A"}, "ID=OPTION"},
                                                    {{"--select", "A=A", "--select", "A=skip"}, "twice"},
                                                    {{"--select", "A=A", "--path", "b"}, "the filters exclude it"},
                                                    {{"--selections", no_id}, "finding_id"},
                                                    {{"--selections", "missing.yaml"}, "missing.yaml"},
                                                    {{"--auto", "--policy", policy}, "policy.yaml:3"},
                                                    {{"--all", "--auto"}, "--auto"},
                                                    {{"--all", "--limit", "-1"}, "--limit"},
                                                    {{"--all", "--limit", "1,000"}, "--limit"},
                                                    {{"--all", "--commit", "often"}, "per-fix"},
                                                    {{"--all", "--format", "mermaid"}, "markdown"},
                                                    {{"--all", "--check", " "}, "needs a command"},
                                                    {{"--all", "--changed-since", "nowhere"}, "nowhere"},
                                                    {{"--all", "--until-clean"}, "[[source]]"},
                                                    {{"--all", "--dry-run", "--propose", "p"}, "one of them"},
                                                    {{"--all", "--commit"}, "--commit needs a value"},
                                                    {{"--all", "--propose", "."}, "is a directory"},
                                                    {{"--all", "--out", "a"}, "not a directory"},
                                                    {{"--all", "missing.json"}, "missing.json: no such file"}}) {
    auto arguments = flags;
    arguments.insert(arguments.begin(), {"fix", report});
    const auto exit = repo.fixwright(arguments, 2);
    CHECK_CONTAINS(exit.err, cause);
    CHECK(exit.out.empty());
  }
  CHECK(repo.untouched());
}

TEST_CASE("command line: a bad config is refused with its file and line and key") {
  const TestRepo repo(three_files);
  for (const auto& [config, key] : Files{{"\nshared = []", "shared"},
                                         {"\nmax_parallel = 'many'", "max_parallel"},
                                         {"[[check]]\nmode = 'all'\nname = 'a'\ncommand = 'true'", "mode"},
                                         {"[policy]\nauto_fix.HIGH = 'eager'", "HIGH"},
                                         {"\nsetup = 'open", ""}}) {
    repo.write("fixwright.toml", config);
    const auto errors = repo.fixwright({"fix", mixed_report(repo), "--all"}, 2).err;
    CHECK_CONTAINS(errors, "fixwright.toml:2");
    CHECK_CONTAINS(errors, key);
  }
}

TEST_CASE("command line: with nothing to read each command says how to get a report") {
  const TestRepo repo(three_files);
  for (const auto* command : {"list", "plan", "fix"})
    CHECK_CONTAINS(repo.fixwright({command}, 2).err, "fixwright init");
  CHECK_CONTAINS(repo.fixwright({"doctor"}).out, "fixwright init");
}

TEST_CASE("command line: the manual names each flag of the help") {
  const TestRepo repo(three_files);
  const auto page = read_file(FIXWRIGHT_SOURCE_DIR "/docs/command-line.md").value();
  const auto flags = repo.sh(
      "for command in list plan fix show verify commit log undo dismiss reply init doctor trust hook mcp; do "
      "$FIXWRIGHT $command --help; done | "
      "grep -oE '^ +(-.,)?--[a-z-]+' | grep -oE -e '--.*' | sort -u");
  REQUIRE(contains(flags, "--all"));
  for (const auto flag : split(flags, '\n')) {
    CAPTURE(flag);
    CHECK(contains(page, flag));
  }
}

/// Runs a shell command in a private tmux server, so that it has a real terminal.
class Terminal {
public:
  Terminal(const TestRepo& repo, const std::string& command) : repo_(repo) {
    const auto script = repo.script("session", fmt::format("trap : INT\n{}\necho \"[exit $?]\"\nread -r _", command));
    tmux("-f /dev/null -u new-session -d -x 120 -y 200 " + shell_quoted("exec " + script));
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { repo_.try_sh("tmux -S $SIDE/tmux kill-server"); }

  std::string screen() const { return tmux("capture-pane -p -e"); }
  void await(const std::string& text) const {
    wait_for(text, [&] { return contains(screen(), text); });
  }
  void answer(const std::string& prompt, const std::string& keys) const {
    await(prompt);
    tmux("send-keys " + keys);
  }

private:
  std::string tmux(const std::string& arguments) const {
    return repo_.sh("env -u NO_COLOR tmux -S $SIDE/tmux " + arguments);
  }

  const TestRepo& repo_;
};

TEST_CASE("terminal: the dialogue asks the most severe first and takes each kind of answer") {
  if (!available("tmux")) return;
  const TestRepo repo(Files{{"a", numbered(9)}});
  const auto at = [](int line, const std::string& more) {
    return finding(fmt::format("L{}", line), "a", fmt::format("line {};", line), fmt::format("new {}", line), more);
  };
  const auto report = repo.report(findings({at(1, R"("severity":"low")"), at(2, R"("severity":"critical")"), at(3, ""),
                                            at(4, R"("rule":"R")"), at(5, R"("rule":"R")")}));
  // The report comes through a pipe, so the answers must come from the terminal itself.
  const Terminal terminal(repo, "cat " + report + " | $FIXWRIGHT fix -");
  terminal.answer("q to stop", "x Enter");
  CHECK_CONTAINS(terminal.screen(), "\x1B[32m+new 2");
  terminal.answer("Type one letter", "a Enter");
  terminal.answer("[2/5]", "s Enter");
  terminal.answer("r for all 2 of R", "r Enter");
  terminal.answer("[5/5]", "q Enter");
  terminal.await("[exit 0]");
  CHECK(repo.listed({report}) ==
        Codes{{"L1", "open"}, {"L2", "fixed"}, {"L3", "open"}, {"L4", "fixed"}, {"L5", "fixed"}});
}

TEST_CASE("terminal: Ctrl-C in the dialogue changes nothing and NO_COLOR is honoured") {
  if (!available("tmux")) return;
  const TestRepo repo(three_files);
  const Terminal terminal(repo, "NO_COLOR=1 $FIXWRIGHT fix " + mixed_report(repo));
  terminal.answer("[1/2]", "a Enter");
  terminal.answer("[2/2]", "C-c");
  terminal.await("[exit 130]");
  CHECK_FALSE(contains(terminal.screen(), "\x1B"));
  CHECK(repo.untouched());
}

TEST_CASE("terminal: a fixer's diff is committed only with the user's consent") {
  if (!available("tmux")) return;
  const TestRepo repo(three_files);
  const auto report = repo.report(findings({prose_finding("A", "a"), prose_finding("B", "b")}));
  const Terminal terminal(repo, "$FIXWRIGHT fix --all --fixer 'echo by-$FIXWRIGHT_FINDING | tee {files}' " + report);
  terminal.answer("+by-A", "n Enter");
  terminal.answer("+by-B", "y Enter");
  terminal.await("[exit 1]");
  CHECK_CONTAINS(terminal.screen(), "edit-declined");
  CHECK(repo.head("a") + repo.head("b") == "old\nby-B\n");
}

TEST_CASE("terminal: Ctrl-C under the progress bar keeps what is finished") {
  if (!available("tmux")) return;
  const TestRepo repo(three_files);
  const Terminal terminal(repo, "$FIXWRIGHT fix --all --check '! grep BAD b || sleep 600' " + mixed_report(repo));
  terminal.await("░ 1/2");
  terminal.answer("checking B", "C-c");
  terminal.await("[exit 130]");
  CHECK_CONTAINS(terminal.screen(), "in 1 commit; 1 cancelled.");
  CHECK(repo.head("a") + repo.head("b") == "new\nold\n");
  CHECK(repo.status().empty());
}

TEST_CASE("command line: --verbose logs each command with its directory and time, and does not change the result") {
  const TestRepo repo(Files{{"a", "old\n"}});
  const auto report = repo.report(findings({finding("A", "a", "old", "BAD")}));
  const auto run = repo.fix({report, "--all", "--check", "! grep BAD {files}", "--verbose"}, 1);
  CHECK(run.failed == Codes{{"A", "check-failed"}});
  CHECK_THAT(run.errors,
             Catch::Matches(
                 R"([^]*ran sh -c '! grep BAD "\$@"' sh a  \[in /\S+/work, \d+\.\d+ s, exited with status 1\][^]*)"));
  CHECK_CONTAINS(run.errors, "ran git config --list -z  [in " + repo.root);
  CHECK(repo.fixwright({"list", report}).err.empty());
}

}  // namespace
}  // namespace fixwright::test
