#pragma once

#include <stop_token>
#include <string>

#include "core/data/node.hpp"
#include "core/forge/pull_request.hpp"

namespace fixwright {

/// The repository on GitHub that a work tree belongs to. Every request throws if it fails, a write always `GhError`.
class Forge {
public:
  Forge(std::string root, std::stop_token stop);

  /// From every page, or not at all.
  PullRequest pull_request(int number) const;
  void answer(const ReviewThread& thread, const std::string& body) const;
  void resolve(const ReviewThread& thread) const;

private:
  /// `fields` are flags of `gh api`.
  Document ask(const std::string& query, const Strings& fields) const;
  void read_comments(Node first_page, ReviewThread& thread) const;

  std::string root_;
  std::stop_token stop_;
  std::string host_;
  std::string owner_;
  std::string name_;
};

}  // namespace fixwright
