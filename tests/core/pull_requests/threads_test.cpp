#include "core/pull_requests/review_comment.hpp"
#include "tests/core/pull_requests/test_forge.hpp"

namespace fixwright::test {
namespace {

const Strings pull_7{"--pr", "7"};
const Strings all_of_pull_7{"--pr", "7", "--all", "--allow", "unknown"};

}  // namespace

TEST_CASE("a review comment's labels give its severity, and its prose does not") {
  using enum Severity;
  const auto [body, title, severity] = GENERATE(table<std::string, std::string, Severity>({
      {"_🧹 Naming_ | _🔵 Trivial_ | _⚡ Quick win_\n\n<details>\n\n**No.**\n\n</details>\n\n**Free it.**\n\nWhy.",
       "Free it.", low},
      {"![security-critical](a.svg) ![medium](b.svg)\n\nFree it. Why.", "Free it.", critical},
      {"**<sub><sub>![P2 Badge](a.svg)</sub></sub>  Free it**\n\nWhy.", "Free it", medium},
      {"### Free it\r\n\r\n**High Severity**\r\n\r\n<!-- a -->\r\nWhy.", "Free it", high},
      {"Nit: use `a. b`, e.g. here. Why.", "use `a. b`, e.g. here.", low},
      {"_Not critical_\n\n**High Severity**", "Not critical", medium},
      {"> Quoted.\n\nIs it? No.", "Is it?", medium},
      {"", "", medium},
  }));
  const auto comment = read_review_comment(body);
  CHECK(comment.title == title);
  CHECK(comment.severity == severity);
  CHECK_FALSE(contains(comment.text, "<!--"));
}

TEST_CASE("review threads come from every page, and a suggestion lands exactly or not at all") {
  const TestRepo repo(Files{{"a.c", numbered(20)}, {"dos.txt", "\xEF\xBB\xBFone\r\ntwo\r\nthree\r\nfour"}});
  const TestForge forge(repo);
  const auto on = [](const std::string& path, int line, int id, const std::string& body, const std::string& more = {}) {
    return thread_on(path, line, {comment_by("lead", id, body)}, more);
  };
  const auto paged = on("a.c", 2, 1, "", R"("comments": )" + page_of({comment_by("lead", 1, "Too long.")}, "c"));
  forge.serve({paged, on("a.c", 4, 2, suggesting("x\n"), R"("isResolved": true)"),
               thread_on("a.c", 5, {comment_by("lead", 3, suggesting("x\n"), R"("state": "PENDING")")})},
              "", "p");
  forge.serve(
      {on("dos.txt", 1, 4, suggesting("1\n\n2\n")), on("dos.txt", 4, 5, suggesting("4\n")),
       on("a.c", 9, 6, suggesting(""), R"("originalStartLine": 8)"), on("a.c", 12, 7, suggesting("\"\\^[[0m\"\n")),
       on("a.c", 14, 8, "```suggestion\nx\n\nThanks"), on("a.c", 16, 9, "> ```suggestion\n> x\n> ```\n\nNo."),
       on("a.c", 18, 10, suggesting("x\n"), R"("startDiffSide": "LEFT")")},
      "p");
  const auto later = [&](const Strings& comments) {
    forge.put("LaterComments-c.json", R"({"data": {"node": {"comments": )" + page_of(comments) + "}}}");
  };
  later({comment_by("lead", 20, suggesting("x\n"), R"("isMinimized": true)"),
         comment_by("lead", 21, suggesting("two;\n"))});

  const auto run = repo.fix(all_of_pull_7, 1);
  CHECK(run.fixed == Strings{"PR7-1", "PR7-4", "PR7-5", "PR7-6"});
  CHECK(run.failed == Codes{{"PR7-7", "unsupported"}, {"PR7-8", "unsupported"}});
  CHECK(run.skipped == Codes{{"PR7-9", "no-fix"}, {"PR7-10", "no-fix"}});
  CHECK(repo.head("dos.txt") ==
        "\xEF\xBB\xBF"
        "1\r\n\r\n2\r\ntwo\r\nthree\r\n4");
  CHECK(repo.head("a.c") == with(with(numbered(20), "line 2;", "two;"), "line 8;\nline 9;\n", ""));

  later({comment_by("lead", 22, suggesting("other;\n", "On second thoughts:"))});
  repo.fixwright({"dismiss", "PR7-9", "--pr", "7"});
  const auto statuses = repo.listed(pull_7);
  CHECK(statuses.at("PR7-1") == "fixed");
  CHECK(statuses.at("PR7-9") == "dismissed");
}

TEST_CASE("review threads on one file are each located in their own commit, or by their hunk") {
  TestRepo repo(Files{{"a.c", numbered(12) + "x\nsame\nx\nsame\n"}});
  const TestForge forge(repo);
  repo.write("a.c", "top\n" + repo.read("a.c"));
  repo.commit("feat: go on");
  forge.push();
  const auto lost = [](int id, const std::string& hunk) {
    const auto more = fmt::format(R"("originalCommit": {{"oid": "{:a<40}"}}, "diffHunk": {})", "", json_string(hunk));
    return thread_on("a.c", id, {comment_by("lead", id, suggesting("found\n"), more)});
  };
  forge.serve(
      {thread_on("a.c", 2, {comment_by("lead", 1, suggesting("first\n"))}),
       thread_on("a.c", 6, {comment_by("lead", 2, suggesting("second\n"), R"("originalCommit": {"oid": "@HEAD@"})")}),
       lost(3, "@@ -1 +1 @@\n line 8;\n-old\n+line 9;"), lost(4, "@@ -1 +1 @@\n x\n+same"),
       lost(5, "@@ -1 +1 @@\n other\n+line 11;")});
  const auto expected = with(with(with(repo.head("a.c"), "line 2;", "first"), "line 5;", "second"), "line 9;", "found");
  CHECK(repo.fix(all_of_pull_7, 1).failed == Codes{{"PR7-4", "stale"}, {"PR7-5", "stale"}});
  CHECK(repo.head("a.c") == expected);
}

TEST_CASE("an outsider's words reach no fixer and no commit, unless the thread is named") {
  const TestRepo repo(Files{{"a.c", numbered(20)}, {"fixwright.toml", R"(reviewers = ["Helper[bot]"]
[[rule]]
match = ["*"]
safety = "safe"
[[fixer]]
name = "agent"
group = "file"
command = '''env | cat - "$FIXWRIGHT_PROMPT" "$FIXWRIGHT_BRIEF" >>"$SIDE/log"; echo more >>a.c'''
[policy]
auto_fix.MEDIUM = "minimal"
constraints.require_tests = false
)"}});
  const TestForge forge(repo);
  forge.serve(
      {thread_on("a.c", 1, {comment_by("lead", 1, "Mind OTTER."), comment_by("guest", 11, "SECRET one")}),
       thread_on("a.c", 3, {comment_by("guest", 2, "SECRET two"), comment_by("lead", 12, "Agreed.")}),
       thread_on("a.c", 5,
                 {comment_by("helper", 3, "Mind HERON.", R"("author": {"__typename": "Bot", "login": "helper"})")}),
       thread_on("a.c", 7, {comment_by("helper", 4, "SECRET of a user with the app's name")}),
       thread_on("a.c", 9, {comment_by("lead", 5, suggesting("SECRET\n"), R"("author": null)")}),
       thread_on("a.c", 11,
                 {comment_by("guest", 6, suggesting("SECRET\n", "SECRET title")),
                  comment_by("lead", 13, suggesting("eleven\n"))})});
  const auto run =
      repo.fix(GENERATE(Strings{"--pr", "7", "--all", "--fixer", "agent"}, Strings{"--pr", "7", "--auto"}));
  CHECK(run.fixed == Strings{"PR7-1", "PR7-3", "PR7-6"});
  CHECK(run.skipped == Codes{{"PR7-2", "safety"}, {"PR7-4", "safety"}, {"PR7-5", "safety"}});
  const auto exposed = join(repo.log(), "\n") + repo.sh("git log -p");
  CHECK_CONTAINS(exposed, "OTTER");
  CHECK_CONTAINS(exposed, "HERON");
  CHECK_FALSE(contains(exposed, "SECRET"));

  CHECK(repo.fix({"--pr", "7", "--select", "PR7-2=A"}).fixed == Strings{"PR7-2"});
  CHECK_CONTAINS(join(repo.log(), "\n"), "SECRET two");
}

TEST_CASE("each way that gh fails is an error with its cause, also on a later page") {
  const TestRepo repo(Files{{"a.c", numbered(3)}});
  const TestForge forge(repo);
  forge.serve({thread_on("a.c", 1, {comment_by("lead", 1, suggesting("x\n"))})}, "", "p");
  forge.serve({}, "p");
  CHECK_CONTAINS(repo.sh("CLICOLOR_FORCE=1 $FIXWRIGHT list --pr 7"), "PR7-1");
  const auto errors = [](const std::string& type) {
    return fmt::format(R"(echo '{{"data": {{}}, "errors": [{{"type": "{}", "message": "No."}}]}}'; exit 1)", type);
  };
  for (const auto& [fault, cause] : Files{{"exit 4", "gh auth login --hostname forge.example"},
                                          {"echo 'gh: Bad credentials (HTTP 401)' >&2; exit 1", "GH_ENTERPRISE_TOKEN"},
                                          {errors("RESOURCE_LIMITS_EXCEEDED"), "Try again later"},
                                          {"echo '<html>'; echo 'gh: HTTP 502' >&2; exit 1", "HTTP 502"},
                                          {"echo '<html>'; exit", "not JSON"},
                                          {"echo '{}'; exit", "does not include the pull request"},
                                          {"cursor=", "the next page"},
                                          {errors("RATE_LIMITED"), "rate limit"},
                                          {errors("FORBIDDEN"), "needs access"},
                                          {errors("NOT_FOUND"), "--pr 7 of team/shop"}}) {
    forge.put("Threads-p.sh", fault);
    CHECK_CONTAINS(repo.fixwright({"fix", "--pr", "7", "--all", "--allow", "unknown"}, 2).err, cause);
  }
  repo.sh("mkdir $SIDE/bin && ln -s $(command -v git) $SIDE/bin");
  CHECK_CONTAINS(repo.try_sh("PATH=$SIDE/bin $FIXWRIGHT list --pr 7").err, "install it");
  CHECK(repo.untouched());
}

}  // namespace fixwright::test
