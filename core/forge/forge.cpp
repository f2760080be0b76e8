#include "core/forge/forge.hpp"

#include <algorithm>
#include <set>

#include "core/base/unicode.hpp"
#include "core/forge/gh.hpp"

namespace fixwright {
namespace {

constexpr auto threads_query =
    "query Threads($owner: String!, $name: String!, $number: Int!, $after: String) {"
    " repository(owner: $owner, name: $name) { pullRequest(number: $number) { headRefOid"
    " reviewThreads(first: 50, after: $after) { pageInfo { hasNextPage endCursor } nodes {"
    " id isResolved path subjectType diffSide startDiffSide originalLine originalStartLine"
    " viewerCanReply viewerCanResolve comments(first: 50) { ...Comments } } } } } }";
constexpr auto comments_query =
    "query LaterComments($thread: ID!, $after: String) { node(id: $thread) {"
    " ... on PullRequestReviewThread { comments(first: 100, after: $after) { ...Comments } } } }";
constexpr auto comments_fragment =
    " fragment Comments on PullRequestReviewCommentConnection { pageInfo { hasNextPage endCursor } nodes {"
    " fullDatabaseId url body state isMinimized author { __typename login } authorAssociation viewerDidAuthor"
    " diffHunk originalCommit { oid } } }";
constexpr auto answer_mutation =
    "mutation Answer($thread: ID!, $body: String!) { addPullRequestReviewThreadReply("
    "input: {pullRequestReviewThreadId: $thread, body: $body}) { comment { url state } } }";
constexpr auto resolve_mutation =
    "mutation Resolve($thread: ID!) { resolveReviewThread(input: {threadId: $thread}) { thread { isResolved } } }";

[[noreturn]] void fail_as_incomplete(std::string_view what) {
  throw GhError(GhError::Kind::general,
                fmt::format("gh's response does not include {}. Check that the host is GitHub, and try again.", what));
}

/// Follows a paginated GraphQL list from page to page.
class Pages {
public:
  /// Returns the items of a page, and notes where the next page starts. Throws if `page` is malformed.
  std::vector<Node> read(Node page) {
    const auto info = page["pageInfo"];
    if (!page["nodes"].is_array() || !info["hasNextPage"].boolean()) fail_as_incomplete("a page of the review");
    more_ = info["hasNextPage"].boolean() == true;
    cursor_ = info["endCursor"].text();
    // A cursor that repeats would make the caller loop forever.
    if (more_ && (cursor_.empty() || !seen_.insert(cursor_).second)) fail_as_incomplete("the cursor of the next page");
    return page["nodes"].items();
  }
  bool has_more() const { return more_; }
  Strings with_cursor(Strings fields) const {
    if (!cursor_.empty()) fields.insert(fields.end(), {"-f", "after=" + cursor_});
    return fields;
  }

private:
  bool more_ = true;
  std::string cursor_;
  std::set<std::string> seen_;
};

/// Returns an empty string unless the node is a full commit id, since the result is passed to git as an argument.
std::string commit_id_in(Node node) {
  const auto text = node.text();
  return text.size() >= 40 && text.find_first_not_of("0123456789abcdef") == std::string::npos ? text : "";
}

ThreadComment comment_of(Node node) {
  if (!node["fullDatabaseId"].integer()) fail_as_incomplete("a comment's id");
  return {.number = node["fullDatabaseId"].text(),
          .url = one_line(node["url"].view()),
          .body = node["body"].text(),
          .author = one_line(node["author"]["login"].view()),
          .association = node["authorAssociation"].text(),
          .by_bot = node["author"]["__typename"].view() == "Bot",
          .by_viewer = node["viewerDidAuthor"].boolean() == true,
          .is_draft = node["state"].view() == "PENDING",
          .is_hidden = node["isMinimized"].boolean() == true};
}

ReviewThread::Subject subject_of_thread(Node node) {
  using enum ReviewThread::Subject;
  if (node["subjectType"].view() == "FILE") return file;
  if (node["diffSide"].view() == "LEFT") return old_lines;
  return node["startDiffSide"].view() == "LEFT" ? both_sides : new_lines;
}

ReviewThread thread_of(Node node) {
  if (node["id"].view().empty() || node["path"].view().empty()) fail_as_incomplete("a thread's id or path");
  const auto line_in = [](Node line) {
    return static_cast<std::size_t>(std::clamp<std::int64_t>(line.integer().value_or(0), 0, INT32_MAX));
  };
  const auto opening = node["comments"]["nodes"].at(0);
  return {.node = node["id"].text(),
          .path = node["path"].text(),
          .subject = subject_of_thread(node),
          .commit = commit_id_in(opening["originalCommit"]["oid"]),
          .first_line = line_in(node["originalStartLine"].otherwise(node["originalLine"])),
          .last_line = line_in(node["originalLine"]),
          .hunk = opening["diffHunk"].text(),
          .can_reply = node["viewerCanReply"].boolean() == true,
          .can_resolve = node["viewerCanResolve"].boolean() == true};
}

}  // namespace

// `gh api` asks the default host and not the remote's, so gh is first asked where the repository is.
Forge::Forge(std::string root, std::stop_token stop) : root_(std::move(root)), stop_(std::move(stop)) {
  const auto url = run_gh({"repo", "view", "--json", "url"}, root_, {}, stop_).root()["url"].text();
  const auto parts = split_copies(url, '/');
  if (parts.size() != 5) fail_as_incomplete("the repository's address");
  host_ = parts[2];
  owner_ = parts[3];
  name_ = parts[4];
}

Document Forge::graphql(const std::string& query, const Strings& fields) const {
  Strings arguments{"api", "graphql", "--hostname", host_, "-f", "query=" + query};
  arguments.insert(arguments.end(), fields.begin(), fields.end());
  return run_gh(std::move(arguments), root_, host_, stop_);
}

void Forge::read_comments(Node first_page, ReviewThread& thread) const {
  Pages pages;
  const auto add = [&](Node page) {
    for (const auto node : pages.read(page)) thread.comments.push_back(comment_of(node));
  };
  add(first_page);
  while (pages.has_more()) {
    const auto reply =
        graphql(std::string(comments_query) + comments_fragment, pages.with_cursor({"-f", "thread=" + thread.node}));
    add(reply.root()["data"]["node"]["comments"]);
  }
}

PullRequest Forge::pull_request(int number) const try {
  PullRequest pull{number};
  const Strings fields{"-f", "owner=" + owner_, "-f", "name=" + name_, "-F", fmt::format("number={}", number)};
  for (Pages pages; pages.has_more();) {
    const auto reply = graphql(std::string(threads_query) + comments_fragment, pages.with_cursor(fields));
    const auto found = reply.root()["data"]["repository"]["pullRequest"];
    pull.head = commit_id_in(found["headRefOid"]);
    if (pull.head.empty()) fail_as_incomplete("the pull request");
    for (const auto node : pages.read(found["reviewThreads"])) {
      if (node["isResolved"].boolean() == true) continue;
      auto thread = thread_of(node);
      read_comments(node["comments"], thread);
      if (thread.comments.empty() || thread.comments[0].is_draft) continue;
      thread.id = fmt::format("PR{}-{}", number, thread.comments[0].number);
      pull.threads.push_back(std::move(thread));
    }
  }
  return pull;
} catch (const GhError& error) {
  if (error.kind() != GhError::Kind::not_found) throw;
  const auto subject = fmt::format("{} of {}/{}", number, one_line(owner_), one_line(name_));
  throw Error(error.what(), {Hint::Kind::invalid_pull_request, subject});
}

bool Forge::answer(const ReviewThread& thread, const std::string& body) const {
  const auto reply = graphql(answer_mutation, {"-f", "thread=" + thread.node, "-f", "body=" + body});
  const auto comment = reply.root()["data"]["addPullRequestReviewThreadReply"]["comment"];
  if (!comment) fail_as_incomplete("the new comment");
  return comment["state"].view() != "PENDING";
}

void Forge::resolve(const ReviewThread& thread) const {
  const auto reply = graphql(resolve_mutation, {"-f", "thread=" + thread.node});
  if (reply.root()["data"]["resolveReviewThread"]["thread"]["isResolved"].boolean() != true)
    fail_as_incomplete("a confirmation that the thread is resolved");
}

}  // namespace fixwright
