#include "core/workspace/workspace.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/state/cleanup.hpp"
#include "core/state/migrations.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

void warn_of_unknown_fields(std::string_view subject, const Warn& warn) {
  for (auto open = subject.find('{'); open != std::string_view::npos; open = subject.find('{', open + 1)) {
    const auto close = subject.find_first_of("{}", open + 1);
    if (close == std::string_view::npos || subject[close] == '{') continue;
    const auto field = subject.substr(open, close - open + 1);
    if (std::ranges::count(subject_fields, field) == 0)
      warn(fmt::format("`commit.subject` has the unknown field {}, which stays as it is written. The fields are {}.",
                       one_line(field), join(Strings(subject_fields.begin(), subject_fields.end()), ", ")));
  }
}

void warn_of_tracked_local_config(const Repository& repository, const Warn& warn) {
  const std::string local(config_files[1]);
  if (exists(join_path(repository.root(), local)) && !repository.git().attempt({"ls-files", "--", local}).out.empty())
    warn(fmt::format(
        "{0} is tracked, so its settings apply to everyone. Run `git rm --cached {0}`, and add it to .gitignore.",
        local));
}

/// Staged changes are judged by the config that will be committed with them, because CI will judge them by that too.
Overrides with_staged_config(Overrides overrides, const Repository& repository, const Warn& warn) {
  const auto file = join_path(repository.root(), config_files[0]);
  // The index holds only the target's name of a link.
  if (!overrides.staged || overrides.config_text || file_info(file).kind == FileKind::link) return overrides;
  auto staged = repository.git().attempt({"cat-file", "blob", fmt::format(":{}", config_files[0])});
  // After `git add -N`, the index holds an empty text.
  if (!staged.ok() || staged.out.empty()) return overrides;
  if (replace_all(staged.out, "\r", "") == replace_all(read_file(file).value_or(""), "\r", "")) return overrides;
  warn(fmt::format("{0} has changes that do not count until you run `git add {0}`.", config_files[0]));
  overrides.config_text = std::move(staged.out);
  return overrides;
}

}  // namespace

std::shared_ptr<const Workspace> Workspace::open(const std::string& directory, const Warn& warn,
                                                 const Overrides& overrides) {
  auto git = Repository::find(directory);
  if (git && overrides.staged) git = git->with_index_of_hook();
  auto root = git ? git->root() : real_path(directory);
  auto config = load_config(root, git ? with_staged_config(overrides, *git, warn) : overrides);
  warn_of_unknown_fields(config.subject, warn);
  if (git) warn_of_tracked_local_config(*git, warn);
  StateDirectory state(git ? git->git_dir() + "/fixwright" : "", warn);
  if (git) migrate(state, *git);
  tidy(state);
  return std::make_shared<const Workspace>(
      Workspace{std::move(root), std::move(git), std::move(config), std::move(state), warn});
}

const Repository& Workspace::repository() const {
  if (!git) throw Error(git.refusal().cause);
  return *git;
}

}  // namespace fixwright
