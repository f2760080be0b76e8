#pragma once

#include <fmt/core.h>

#include <cstdlib>
#include <string>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

// Pull request 7, served by tests/support/bin/gh. A `more` argument holds JSON members that override the defaults.
namespace fixwright::test {

inline std::string suggesting(const std::string& lines, const std::string& words = "Try this.") {
  return words + "\n\n```suggestion\n" + lines + "```\n";
}

/// `lead` is a member. Anyone else has nothing to do with the repository.
inline std::string comment_by(const std::string& login, int id, const std::string& body, const std::string& more = {}) {
  return fmt::format(R"({{{}"fullDatabaseId": "{}", "url": "https://forge.example/c/{}", "body": {},
      "author": {{"__typename": "User", "login": "{}"}}, "authorAssociation": "{}", "originalCommit": {{"oid": "@FIRST@"}}}})",
                     more.empty() ? "" : more + ", ", id, id, json_string(body), login,
                     login == "lead" ? "MEMBER" : "NONE");
}

inline std::string page_of(const Strings& nodes, const std::string& next = {}) {
  return fmt::format(R"({{"pageInfo": {{"hasNextPage": {}, "endCursor": "{}"}}, "nodes": [{}]}})", !next.empty(), next,
                     join(nodes, ","));
}

inline std::string thread_on(const std::string& path, int line, const Strings& comments, const std::string& more = {}) {
  return fmt::format(R"({{{}"id": "{}:{}", "path": "{}", "originalLine": {}, "viewerCanReply": true,
      "viewerCanResolve": true, "comments": {}}})",
                     more.empty() ? "" : more + ", ", path, line, path, line, page_of(comments));
}

/// Puts a fake `gh` first on PATH for as long as this object lives.
class TestForge {
public:
  explicit TestForge(const TestRepo& repo) : repo_(repo), path_(trim(repo.sh("echo \"$PATH\""))) {
    ::setenv("PATH", (FIXWRIGHT_SOURCE_DIR "/tests/support/bin:" + path_).c_str(), 1);
    push();
  }
  TestForge(const TestForge&) = delete;
  TestForge& operator=(const TestForge&) = delete;
  ~TestForge() { ::setenv("PATH", path_.c_str(), 1); }

  void push() const { repo_.sh("git update-ref refs/forge/head HEAD"); }
  void put(const std::string& name, const std::string& text) const { repo_.write(".git/forge/" + name, text); }
  void serve(const Strings& threads, const std::string& cursor = {}, const std::string& next = {}) const {
    put(cursor.empty() ? "Threads.json" : "Threads-" + cursor + ".json",
        R"({"data": {"repository": {"pullRequest": {"headRefOid": "@HEAD@", "reviewThreads": )" +
            page_of(threads, next) + "}}}}");
  }
  Strings calls() const { return split_copies(repo_.read(".git/forge/calls"), '\n'); }

private:
  const TestRepo& repo_;
  std::string path_;
};

}  // namespace fixwright::test
