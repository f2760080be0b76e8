#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/digest.hpp"
#include "core/git/git.hpp"
#include "core/model/refusal.hpp"

namespace fixwright {

/// In hexadecimal, whole.
using ObjectId = std::string;

struct Head {
  ObjectId commit;     ///< Empty before the first commit.
  std::string branch;  ///< Such as refs/heads/main; empty when detached.

  bool operator==(const Head&) const = default;
};

/// As in a commit's header: name, address and time.
struct Identity {
  std::string author;
  std::string committer;
};

/// The user's repository and how it is set up. All of it is asked of `git`, which alone reads every kind of config.
class Repository {
public:
  /// The repository whose work tree holds `directory`; else a refusal with git's reason.
  static Result<Repository> find(const std::string& directory);

  const Git& git() const { return git_; }
  const std::string& root() const { return git_.directory(); }
  const std::string& git_dir() const { return git_dir_; }
  const std::string& common_dir() const { return common_dir_; }
  const std::string& hooks_dir() const { return hooks_dir_; }
  const std::string& objects_dir() const { return objects_dir_; }
  std::string index_file() const { return git_dir_ + "/index"; }
  HashKind hash_kind() const { return hash_kind_; }

  using ConfigEntries = std::vector<std::pair<std::string, std::string>>;
  const ConfigEntries& config() const { return config_; }
  /// `key` is in lower case. The last value wins.
  std::string config_value(std::string_view key) const;
  bool config_flag(std::string_view key, bool fallback = false) const;

  Head head() const;
  /// Throws if git does not know who commits.
  Identity identity() const;
  /// Such as "a merge"; empty if none.
  std::string operation_in_progress() const;

  /// As a file in the hooks directory, or in the config.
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
  HashKind hash_kind_ = HashKind::sha1;
  ConfigEntries config_;
};

}  // namespace fixwright
