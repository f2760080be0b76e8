#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/digest.hpp"
#include "core/git/git.hpp"
#include "core/model/refusal.hpp"

namespace fixwright {

/// A full object id, in hexadecimal.
using ObjectId = std::string;

struct Head {
  ObjectId commit;     ///< Empty before the first commit.
  std::string branch;  ///< A full name such as refs/heads/main. Empty if HEAD is detached.

  bool operator==(const Head&) const = default;
};

/// The author and the committer as a commit's header has them: name, email address and time.
struct Identity {
  std::string author;
  std::string committer;
};

/// The user's repository: its directories, config and hooks. All of this comes from running `git`, because libgit2 does
/// not read every kind of config correctly.
class Repository {
public:
  /// Finds the repository whose work tree contains `directory`. Returns a refusal with the reason if there is none.
  static Result<Repository> find(const std::string& directory);

  /// Returns this repository with another index file, which its git commands then use too.
  Repository with_index_file(const std::string& path) const;
  /// Returns this repository with the index that GIT_INDEX_FILE names, if it is set. git sets it for a commit's hooks.
  Repository with_index_of_hook() const;
  /// `git commit FILE` gives its hooks a temporary index, and keeps the next real index in a second file. Returns that
  /// file if `index_file` is such a temporary index.
  std::optional<std::string> pending_real_index() const;

  const Git& git() const { return git_; }
  const std::string& root() const { return git_.directory(); }
  const std::string& git_dir() const { return git_dir_; }
  const std::string& common_dir() const { return common_dir_; }
  const std::string& hooks_dir() const { return hooks_dir_; }
  const std::string& objects_dir() const { return objects_dir_; }
  const std::string& index_file() const { return index_file_; }
  HashKind hash_kind() const { return hash_kind_; }

  using ConfigEntries = std::vector<std::pair<std::string, std::string>>;
  const ConfigEntries& config() const { return config_; }
  /// Returns the last value of `key`, or an empty string. The key's section and name must be in lower case.
  std::string config_value(std::string_view key) const;
  bool config_flag(std::string_view key, bool fallback = false) const;

  Head head() const;
  /// Throws if git has no name or email address to commit with.
  Identity identity() const;
  /// Returns a phrase such as "a merge" for an unfinished git operation, or an empty string if there is none.
  std::string operation_in_progress() const;

  /// Returns whether the hook is installed, either as a file in the hooks directory or through `hook.*` in the config.
  bool has_hook(std::string_view name) const;
  bool has_hook_file(std::string_view name) const;
  bool signs_commits() const { return config_flag("commit.gpgsign"); }

private:
  explicit Repository(Git git) : git_(std::move(git)) {}

  Git git_;
  std::string git_dir_;
  std::string common_dir_;
  std::string hooks_dir_;
  std::string objects_dir_;
  std::string index_file_;
  HashKind hash_kind_ = HashKind::sha1;
  ConfigEntries config_;
};

}  // namespace fixwright
