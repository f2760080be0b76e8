#pragma once

#include <string>

#include "core/git/git.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// What `PathResolver` needs to know about a tree of files. Paths are relative to `root()`.
class TreeView {
public:
  virtual ~TreeView() = default;

  /// Returns the tree's directory as an absolute path without symbolic links.
  virtual const std::string& root() const = 0;
  /// Lists the regular files that git tracks. Listing can be slow, so call this only when `is_known` is not enough.
  virtual Strings tracked_files() const = 0;
  /// Whether a report may name this file. The file need not be tracked.
  virtual bool is_known(const std::string& path) const = 0;
};

/// The user's work tree. A file that is deleted on disk is still known while HEAD or the index has it.
class WorkTreeView final : public TreeView {
public:
  explicit WorkTreeView(const RepoState& state) : state_(state) {}

  const std::string& root() const override { return state_.root(); }
  Strings tracked_files() const override;
  bool is_known(const std::string& path) const override;

private:
  const RepoState& state_;
};

/// A scratch checkout in which a tool has just run. Only `tracked_files` starts git.
class CheckoutView final : public TreeView {
public:
  explicit CheckoutView(const Git& checkout);

  const std::string& root() const override { return root_; }
  Strings tracked_files() const override;
  bool is_known(const std::string& path) const override;

private:
  const Git& git_;
  std::string root_;
};

}  // namespace fixwright
