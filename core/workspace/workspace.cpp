#include "core/workspace/workspace.hpp"

#include "core/base/error.hpp"
#include "core/base/paths.hpp"
#include "core/state/scans.hpp"
#include "core/state/tidying.hpp"

namespace fixwright {

std::shared_ptr<const Workspace> Workspace::open(const std::string& folder, const Warn& warn,
                                                 const Overrides& overrides) {
  auto git = Repository::find(folder);
  auto root = git ? git->root() : real_path(folder);
  auto config = load_config(root, overrides);
  StateFolder state(git ? git->git_dir() + "/fixwright" : "", warn);
  migrate(state);
  tidy(state);
  return std::make_shared<const Workspace>(
      Workspace{std::move(root), std::move(git), std::move(config), std::move(state), warn});
}

const Repository& Workspace::repository() const {
  if (!git) throw Error(git.refusal().cause);
  return *git;
}

}  // namespace fixwright
