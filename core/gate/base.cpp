#include "core/gate/base.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/git/changes/renames.hpp"
#include "core/git/changes/uncommitted_files.hpp"
#include "core/git/history.hpp"

namespace fixwright {

Base::Base(const RepoState& state, ObjectId commit)
    : commit_(std::move(commit)),
      files_(Listing::of_commit(state.workspace().repository().git(), commit_)),
      renames_(renames_since(state.workspace().repository().git(), commit_)),
      changed_paths_(state.uncommitted_files().begin(), state.uncommitted_files().end()),
      changed_lines_(state, commit_, renames_) {
  for (const auto& [path, entry] : staged_changes(state.workspace().repository(), commit_)) changed_paths_.insert(path);
}

std::string Base::path_at_base(const std::string& path) const {
  const auto renamed = std::ranges::find(renames_, path, &RenamedFiles::value_type::second);
  return renamed == renames_.end() ? path : renamed->first;
}

std::string Base::current_path(const std::string& path) const {
  const auto renamed = renames_.find(path);
  return renamed == renames_.end() ? path : renamed->second;
}

std::vector<Base> bases_for(const RepoState& state, const std::string& revision, bool uses_merge_base) {
  const auto& repository = state.workspace().repository();
  auto commits = next_parents(repository, state.head());
  if (uses_merge_base) {
    const auto fork = fork_point(repository.git(), revision, Hint::Kind::invalid_new_since);
    if (commits.size() < 2) commits = {fork};
  } else {
    const auto commit = resolve_commit(repository.git(), revision);
    if (!commit) fail({Hint::Kind::invalid_new_since, revision}, "git cannot find this revision. Check the name.");
    std::erase(commits, state.head().commit);
    commits.insert(commits.begin(), commit.value());
  }
  std::vector<Base> bases;
  bases.reserve(commits.size());
  for (auto& commit : commits) bases.emplace_back(state, std::move(commit));
  return bases;
}

}  // namespace fixwright
