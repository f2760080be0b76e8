#pragma once

#include <stop_token>
#include <string>

#include "core/data/node.hpp"
#include "core/forge/pull_request.hpp"

namespace fixwright {

/// The repository on GitHub that a work tree belongs to. A failed request throws, and a failed write throws `GhError`.
class Forge {
public:
  Forge(std::string root, std::stop_token stop);

  /// Reads all unresolved threads. A failure on any page throws, so the result is never partial.
  PullRequest pull_request(int number) const;
  /// Posts a reply in the thread, and returns whether others can see it. While the user has a pending review, GitHub
  /// adds the reply to that draft.
  [[nodiscard]] bool answer(const ReviewThread& thread, const std::string& body) const;
  void resolve(const ReviewThread& thread) const;

private:
  /// Sends a GraphQL request. `fields` are the flags of `gh api` that set its variables.
  Document graphql(const std::string& query, const Strings& fields) const;
  void read_comments(Node first_page, ReviewThread& thread) const;

  std::string root_;
  std::stop_token stop_;
  std::string host_;
  std::string owner_;
  std::string name_;
};

}  // namespace fixwright
