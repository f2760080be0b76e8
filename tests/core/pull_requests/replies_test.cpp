#include "core/base/clock.hpp"
#include "tests/core/pull_requests/test_forge.hpp"

namespace fixwright::test {
namespace {

/// Thread N is on line 3N.
std::string numbered_thread(int id, const std::string& reply = {}) {
  Strings comments{comment_by("lead", id, suggesting(fmt::format("new {}\n", id)))};
  if (!reply.empty()) comments.push_back(reply);
  return thread_on("a.c", 3 * id, comments);
}

void fix_threads(const TestRepo& repo, std::initializer_list<int> ids) {
  Strings arguments{"--pr", "7"};
  for (const int id : ids) arguments.insert(arguments.end(), {"--select", fmt::format("PR7-{}=A", id)});
  REQUIRE(repo.fix(arguments).fixed.size() == ids.size());
}

Codes reply_statuses(const Output& output) {
  Codes statuses;
  for (const auto thread : output["threads"].items()) statuses[thread["id"].text()] = thread["status"].text();
  return statuses;
}

Strings writes_to(const TestForge& forge) {
  auto calls = forge.calls();
  std::erase_if(calls, [](const std::string& call) { return !contains(call, " a.c:"); });
  return calls;
}

const Strings reply_to_7{"reply", "--pr", "7"};

}  // namespace

TEST_CASE("reply answers the fixes that are in effect at the pull request's head, once and a second apart") {
  TestRepo repo(Files{{"a.c", numbered(30)}});
  const TestForge forge(repo);
  Strings threads{
      numbered_thread(1, comment_by("guest", 11, "Fixed.\n\n<!-- fixwright -->")),
      numbered_thread(2, comment_by("me", 12, "Fixed.\n\n<!-- fixwright -->", R"("viewerDidAuthor": true)"))};
  for (int id = 3; id <= 8; ++id) threads.push_back(numbered_thread(id));
  forge.serve(threads);
  fix_threads(repo, {1, 2, 3, 4, 5, 6});
  repo.sh("git revert --no-edit $(git log --format=%H --grep=PR7-3)");
  repo.fixwright({"undo", "PR7-4"});
  repo.write("a.c", with(repo.read("a.c"), "new 5", "line 15;"));
  repo.commit("chore: think again");
  forge.push();
  repo.fixwright({"undo", "PR7-6"});
  fix_threads(repo, {7});

  Codes expected{{"PR7-1", "due"},    {"PR7-2", "due"},    {"PR7-3", "undone"},    {"PR7-4", "undone"},
                 {"PR7-5", "undone"}, {"PR7-6", "undone"}, {"PR7-7", "not-pushed"}};
  CHECK(reply_statuses(repo.json({"reply", "--pr", "7", "--dry-run"})) == expected);
  CHECK(writes_to(forge).empty());

  expected["PR7-1"] = expected["PR7-2"] = "resolved";
  CHECK(reply_statuses(repo.json(reply_to_7)) == expected);
  const auto writes = writes_to(forge);
  REQUIRE(writes.size() == 3);
  CHECK_CONTAINS(writes[0], "Answer a.c:3 Fixed in " + std::string(trim(repo.sh("git log --format=%H --grep=PR7-1"))));
  CHECK_CONTAINS(writes[1], "Resolve a.c:3");
  CHECK_CONTAINS(writes[2], "Resolve a.c:6");
  CHECK(std::stoll(writes[1]) - std::stoll(writes[0]) >= 1000);
}

TEST_CASE("reply resolves no thread whose answer is in a pending review") {
  const TestRepo repo(Files{{"a.c", numbered(9)}});
  const TestForge forge(repo);
  forge.serve({numbered_thread(1), numbered_thread(2)});
  fix_threads(repo, {1, 2});
  forge.push();
  forge.put("Answer.sh",
            R"(echo '{"data": {"addPullRequestReviewThreadReply": {"comment": {"state": "PENDING"}}}}'; exit)");
  CHECK(reply_statuses(repo.json(reply_to_7, 1)) == Codes{{"PR7-1", "failed"}, {"PR7-2", "postponed"}});
  forge.serve({numbered_thread(
      1, comment_by("me", 11, "Fixed.\n\n<!-- fixwright -->", R"("viewerDidAuthor": true, "state": "PENDING")"))});
  CHECK_CONTAINS(repo.json(reply_to_7, 1)["stopped_by"].text(), "pending review");
  CHECK(writes_to(forge).size() == 1);
}

TEST_CASE("reply goes on after a refusal, and stops at a limit or without the forge's head") {
  const TestRepo repo(Files{{"a.c", numbered(9)}});
  const TestForge forge(repo);
  forge.serve({numbered_thread(1), numbered_thread(2), numbered_thread(3)});
  fix_threads(repo, {1, 2, 3});
  forge.push();
  forge.put("Answer.sh", R"([ $thread = a.c:3 ] && type=FORBIDDEN || type=RATE_LIMITED
echo "{\"errors\": [{\"type\": \"$type\"}]}"; exit 1)");
  const auto limited = repo.json(reply_to_7, 1);
  CHECK(reply_statuses(limited) == Codes{{"PR7-1", "failed"}, {"PR7-2", "failed"}, {"PR7-3", "postponed"}});
  CHECK_CONTAINS(limited.errors, "rate limit");

  repo.sh(fmt::format("yes {} | head -n 497 >>.git/fixwright/forge-writes", now_ms()));
  CHECK_CONTAINS(repo.fixwright(reply_to_7, 1).err, "500 writes an hour");

  repo.sh(fmt::format("sed -i s/@HEAD@/{:b<40}/ .git/forge/Threads.json", ""));
  CHECK_CONTAINS(repo.fixwright(reply_to_7, 2).err, "git fetch");
  CHECK(writes_to(forge).size() == 2);
}

}  // namespace fixwright::test
