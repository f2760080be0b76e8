#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "core/app/engine.hpp"
#include "core/base/error.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"
#include "tests/support/toy_linter.hpp"
#include "tests/support/trusting_host.hpp"

namespace fixwright::test {
namespace {

const std::string text = numbered(30);
const std::string fixed = with(text, "line 2;", "two;");

std::string two_fixes(const TestRepo& repo) {
  return repo.report(findings({finding("A-1", "a.c", "line 2;", "two;"), finding("B-1", "b.c", "line 2;", "two;")}));
}

using StepObserver = std::function<void(PublishStep)>;

class ObservingHost : public TrustingHost {
public:
  explicit ObservingHost(StepObserver observer) : observer_(std::move(observer)) {}
  void before_step(PublishStep step) override { observer_(step); }

private:
  StepObserver observer_;
};

/// The engine in this process, with `observer` before each step of publishing.
Summary fix_observed(const TestRepo& repo, const std::string& report, CommitStrategy strategy,
                     const StepObserver& observer) {
  FixRequest request{.selecting = FixRequest::Selecting::all, .strategy = strategy};
  request.load.reports = {report};
  ObservingHost host(observer);
  return Engine(repo.root).fix(request, host, {}).summary.value();
}

/// Runs a shell command in the user's tree the first time that a check runs.
std::string meddling(const std::string& command) {
  return fmt::format(R"([ -e "$SIDE/done" ] || (touch "$SIDE/done"; cd "$SIDE/work" && {}))", command);
}

}  // namespace

TEST_CASE("a kill or an error before any step of publishing loses nothing") {
  const bool killed = GENERATE(true, false);
  const auto strategy = GENERATE(CommitStrategy::per_fix, CommitStrategy::none);
  const int step = GENERATE(range(0, static_cast<int>(PublishStep::finish) + 1));
  CAPTURE(killed, name(strategy), step);
  TestRepo repo({{"a.c", text}, {"b.c", text}, {"old.c", "old\n"}});
  const auto wide = prose_finding(
      "W-1", "a.c",
      R"("options":[{"edits":[{"old":"line 2;","new":"two;"},{"file":"b.c","old":"line 2;","new":"two;"},)"
      R"({"file":"d/new.c","new":"new\n"},{"file":"old.c","delete":true}]}])");
  const auto report = repo.report(findings({wide}));
  repo.write("a.c", text + "staged;\n");
  repo.sh("git add a.c");
  repo.write("a.c", text + "staged;\nunstaged;\n");
  const auto before = repo.tree();

  const auto child = ::fork();
  if (child == 0) {
    bool reached = false;
    fix_observed(repo, report, strategy, [&](PublishStep next) {
      if (static_cast<int>(next) != step) return;
      if (killed) ::_exit(0);
      reached = true;
      fail("no space left on device");
    });
    ::_exit(reached ? 0 : 1);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  const bool committing = strategy != CommitStrategy::none;
  REQUIRE((status == 0 || (!committing && step == static_cast<int>(PublishStep::install_index))));

  // Merely looking finishes the fix whole, or leaves all as it was. The user has typed in between.
  repo.write("b.c", repo.read("b.c") + "later;\n");
  repo.listed({report});
  const Files after{{"a.c", fixed + "staged;\nunstaged;\n"}, {"b.c", fixed + "later;\n"}, {"d/new.c", "new\n"}};
  auto unchanged = before;
  unchanged["b.c"] += "later;\n";
  const auto now = repo.tree();
  CHECK((now == after || (now == unchanged && repo.commits().empty())));

  repo.fix({report, "--all"});
  CHECK(repo.tree() == after);
  CHECK(repo.commits().size() == 1);
  CHECK(repo.staged("a.c") == fixed + "staged;\n");
  CHECK(repo.status() == Strings{" M b.c", "MM a.c"});
  CHECK(repo.sh("git fsck --strict >&2 && find .git -name '*.lock' -o -name 'index.*' -o -name 'journal*'").empty());
}

TEST_CASE("a kill before any step of publishing uncommitted fixes loses nothing") {
  const bool staged = GENERATE(false, true);
  const int step = GENERATE(range(0, static_cast<int>(PublishStep::finish) + 1));
  CAPTURE(staged, step);
  TestRepo repo(linted({{"a.py", gap}}));
  repo.sh("echo teh >> a.py && echo teh > b.py && git add -A");

  const auto child = ::fork();
  if (child == 0) {
    FixRequest request{.selecting = FixRequest::Selecting::all};
    request.scan = Request::Scan::before_fixing;
    request.overrides.staged = staged;
    ObservingHost host([&](PublishStep next) {
      if (static_cast<int>(next) == step) ::_exit(0);
    });
    Engine(repo.root).fix(request, host, {});
    ::_exit(1);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  REQUIRE((status == 0 || (!staged && step == static_cast<int>(PublishStep::install_index))));

  // Merely looking finishes the fixes whole, or leaves all as it was. The user has typed in between.
  repo.write("a.py", "later\n" + repo.read("a.py"));
  repo.listed({"--staged"});
  const auto word = repo.read("b.py");
  CHECK(repo.read("a.py") == "later\n" + gap + word);
  CHECK(repo.staged("a.py") == gap + (staged ? word : "teh\n"));

  repo.fix({staged ? "--staged" : "--scan", "--all"});
  CHECK(repo.read("a.py") == "later\n" + gap + "the\n");
  CHECK(repo.staged("b.py") == (staged ? "the\n" : "teh\n"));
  CHECK(repo.commits().empty());
  CHECK(repo.status() == Strings{staged ? "A  b.py" : "AM b.py", "MM a.py"});
  CHECK(repo.sh("git fsck --strict >&2 && find .git -name '*.lock' -o -name 'index.*' -o -name 'journal*'").empty());
}

TEST_CASE("a save in the last instant is merged and not overwritten") {
  TestRepo repo({{"a.c", text}, {"b.c", text}});
  fix_observed(repo, two_fixes(repo), CommitStrategy::per_fix, [&](PublishStep next) {
    if (next == PublishStep::move_branch) repo.write("a.c", "saved;\n" + text);
  });
  CHECK(repo.read("a.c") == "saved;\n" + fixed);
  CHECK(repo.head("a.c") == fixed);
}

TEST_CASE("the user may commit, save, stage or switch branch during a run") {
  TestRepo repo({{"a.c", text}, {"b.c", text}});
  const auto fix_while = [&](const std::string& command, int status) {
    return repo.fix({two_fixes(repo), "--all", "--check", R"(echo run >> "$SIDE/log"; )" + meddling(command)}, status);
  };
  SECTION("a commit is built upon, and the fix is checked again") {
    fix_while("echo mine >> a.c && git commit -qam mine", 0);
    CHECK(repo.head("a.c") == fixed + "mine\n");
    CHECK(repo.commits().size() == 3);
    CHECK(repo.log().size() == 3);
  }
  SECTION("a save and a staging are kept") {
    fix_while("echo staged >> a.c && git add a.c && echo saved >> a.c", 0);
    CHECK(repo.head("a.c") == fixed);
    CHECK(repo.staged("a.c") == fixed + "staged\n");
    CHECK(repo.read("a.c") == fixed + "staged\nsaved\n");
  }
  SECTION("a save of the very line wins") {
    CHECK(fix_while("sed -i 2s/line/mine/ a.c", 1).failed == Codes{{"A-1", "overlaps-your-changes"}});
    CHECK(repo.read("a.c") == with(text, "line 2;", "mine 2;"));
  }
  SECTION("another branch gets nothing") {
    CHECK(fix_while("git switch -qc other", 1).failed == Codes{{"A-1", "commit-failed"}, {"B-1", "commit-failed"}});
    CHECK(repo.untouched());
    CHECK(trim(repo.sh("git rev-parse main")) == repo.base);
  }
}

TEST_CASE("Ctrl-C keeps what is finished, ends the check and exits 130") {
  TestRepo repo({{"a.c", text}, {"b.c", text}});
  const auto run = repo.fix(
      {two_fixes(repo), "--all", "--check",
       R"([ {files} = a.c ] || { sleep 100 & echo $! > "$SIDE/log"; kill -INT $(cut -d' ' -f4 /proc/$PPID/stat); wait; })"},
      130);
  CHECK(run.fixed == Strings{"A-1"});
  CHECK(run.failed == Codes{{"B-1", "cancelled"}});
  CHECK(repo.status().empty());
  wait_for("the check's child to end",
           [&] { return contains(read_file("/proc/" + repo.log()[0] + "/stat").value_or(") Z "), ") Z "); });
}

TEST_CASE("two processes take turns") {
  TestRepo repo({{"a.c", text}, {"b.c", text}});
  repo.sh(fmt::format("run() {{ $FIXWRIGHT fix {} --all --check 'sleep 0.1'; }}; run & first=$!; run && wait $first",
                      two_fixes(repo)));
  CHECK(repo.commits().size() == 2);
  CHECK(repo.status().empty());
}

TEST_CASE("another process's index.lock is awaited and never removed") {
  TestRepo repo({{"a.c", text}, {"b.c", text}});
  repo.write(".git/index.lock", "theirs");
  CHECK_CONTAINS(repo.fix({two_fixes(repo), "--all"}, 1).entries.at("A-1")["error"].text(), "index.lock");
  CHECK(repo.read(".git/index.lock") == "theirs");
  CHECK(repo.untouched());
  repo.sh(fmt::format("(sleep 0.5; rm .git/index.lock) & $FIXWRIGHT fix {} --all", two_fixes(repo)));
  CHECK(repo.commits().size() == 2);
}

TEST_CASE("a disk that takes no more changes nothing") {
  const auto large = numbered(50'000);
  TestRepo repo({{"a.c", large}, {"b.c", text}});
  // Too little room for the working file, but enough for its compressed blob.
  const auto exit = repo.try_sh(fmt::format("ulimit -f 600; $FIXWRIGHT fix {} --all", two_fixes(repo)));
  CHECK(exit.status == 1);
  CHECK_CONTAINS(exit.out, "commit-failed");
  CHECK(repo.untouched());
  CHECK(repo.fix({two_fixes(repo), "--all"}).fixed.size() == 2);
}

TEST_CASE("a read-only file fails its own fix alone") {
  TestRepo repo({{"a.c", text}, {"b.c", text}});
  repo.sh("chmod 444 a.c");
  // Root may write anything, so it gives that right up.
  const auto* const as_user = ::geteuid() == 0 ? "setpriv --bounding-set=-dac_override --inh-caps=-dac_override" : "";
  const auto exit = repo.try_sh(fmt::format("{} $FIXWRIGHT fix {} --all", as_user, two_fixes(repo)));
  CHECK_CONTAINS(exit.out, "a.c is read-only");
  CHECK(repo.head("b.c") == fixed);
  CHECK(repo.read("a.c") == text);
}

TEST_CASE("an operation in progress or no identity is a refusal before any check") {
  const auto [setup, cause] = GENERATE(
      table<std::string, std::string>({{"git merge side", "a merge"},
                                       {"git rebase side", "a rebase"},
                                       {"git cherry-pick side", "a cherry-pick"},
                                       {"git bisect start", "a bisect"},
                                       {"git merge --squash side", "merge conflict"},
                                       {"rm ~/.gitconfig; git config user.useConfigOnly true", "GIT_COMMITTER_NAME"}}));
  TestRepo repo({{"a.c", text}, {"b.c", text}});
  repo.sh(
      "git switch -qc side && echo side > c && git add c && git commit -qm side && git switch -q main && echo main > "
      "c");
  repo.commit("feat: c");
  repo.try_sh(setup);
  CHECK_CONTAINS(repo.fixwright({"fix", two_fixes(repo), "--all", "--check", R"(echo ran >> "$SIDE/log")"}, 2).err,
                 cause);
  CHECK(repo.log().empty());
  CHECK(repo.read("a.c") == text);
}

TEST_CASE("damaged state is set aside, and the work goes on") {
  const std::string file = GENERATE("ledger.jsonl", "journal.json", "dismissals.json", "format", "snapshots/*");
  CAPTURE(file);
  TestRepo repo({{"a.c", text}, {"b.c", text}});
  repo.fix({two_fixes(repo), "--select", "A-1=A"});
  repo.sh(fmt::format(R"(cd .git/fixwright; for file in {}; do printf '{{"garbage\n\0' > $file; done)", file));
  const auto run = repo.fix({two_fixes(repo), "--all"});
  CHECK_CONTAINS(run.errors, "was renamed to");
  CHECK(repo.sh("find .git/fixwright -name '*.damaged-*' | wc -l") == "1\n");
  CHECK(repo.head("a.c") + repo.head("b.c") == fixed + fixed);
  CHECK(repo.fix({two_fixes(repo), "--all"}).errors.empty());
}

TEST_CASE("state from a newer release is left alone") {
  TestRepo repo({{"a.c", text}, {"b.c", text}});
  repo.write(".git/fixwright/format", "4\n");
  CHECK_CONTAINS(repo.fixwright({"fix", two_fixes(repo), "--all"}, 2).err, "Upgrade fixwright");
  CHECK(list_directory(repo.root + "/.git/fixwright") == Strings{"format"});
}

}  // namespace fixwright::test
