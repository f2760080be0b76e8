#include "core/locate/project.hpp"

#include "core/base/error.hpp"

namespace fixwright {

Project::Project(const std::string& folder, Warn warn)
    : warn_(std::move(warn)),
      repository_(Repository::find(folder)),
      root_(repository_ ? repository_->root() : real_path(folder)),
      config_(load_config(root_)),
      state_(repository_ ? repository_->git_dir() + "/fixwright" : "", warn_),
      objects_(repository_ ? std::make_unique<Objects>(*repository_) : nullptr),
      form_(repository_ ? std::make_unique<CheckoutForm>(*repository_, *objects_) : nullptr),
      texts_(state_, objects_.get()) {}

void Project::require_repository() const {
  if (!repository_) throw Error(repository_.refusal().cause);
}

const Repository& Project::repository() const {
  require_repository();
  return *repository_;
}

Objects& Project::objects() {
  require_repository();
  return *objects_;
}

CheckoutForm& Project::form() {
  require_repository();
  return *form_;
}

FileVersions& Project::files() {
  return files_ ? *files_ : files_.emplace(root_, repository_ ? &*repository_ : nullptr, form_.get());
}

Ledger& Project::ledger() {
  return ledger_ ? *ledger_ : ledger_.emplace(state_);
}

void Project::refresh() {
  files_.reset();
  ledger_.reset();
}

}  // namespace fixwright
