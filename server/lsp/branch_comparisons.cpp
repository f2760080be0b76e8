#include "server/lsp/branch_comparisons.hpp"

#include <fmt/core.h>

#include "server/lsp/background_host.hpp"
#include "server/lsp/hints.hpp"

namespace fixwright::lsp {

void BranchComparisons::update() {
  if (busy_ || stop_.stop_requested()) return;
  for (const auto& model : workspaces_.models()) {
    const auto& filter = model->scope.new_since;
    if (!filter || !model->snapshot) continue;
    auto& compared = compared_[model->scope.root];
    if (compared.findings.lock() == model->watched && compared.revision == filter->revision) continue;
    compared.findings = model->watched;
    compared.revision = filter->revision;
    busy_ = true;
    worker_.add([this, model] { compare(*model); });
    return;
  }
}

void BranchComparisons::compare(const EditorModel& model) {
  std::shared_ptr<const NewSinceFilter> filter;
  std::string failure;
  try {
    BackgroundHost host(client_, model.scope.root, stop_.get_token());
    const auto& revision = model.scope.new_since->revision;
    filter = std::make_shared<NewSinceFilter>(
        NewSinceFilter{revision, Engine::findings_older_than(*model.snapshot, revision, host, stop_.get_token())});
  } catch (const std::exception& error) {
    failure = render_error(error);
  }
  client_.transport().post([this, scope = model.scope, filter, failure] { finish(scope, filter, failure); });
}

void BranchComparisons::finish(const Scope& scope, std::shared_ptr<const NewSinceFilter> filter,
                               const std::string& failure) {
  busy_ = false;
  if (stop_.stop_requested()) return;
  const auto& revision = scope.new_since->revision;
  const bool is_new_failure = std::exchange(compared_[scope.root].failure, failure) != failure && !failure.empty();
  // The user may have turned the filter off, or chosen another revision, during the comparison.
  const auto current = workspaces_.new_since(scope.root);
  if (current && current->revision == revision) {
    if (is_new_failure)
      client_.show(MessageType::warning,
                   fmt::format("fixwright cannot tell what is new since {}, so it may show old findings too. {}",
                               revision, failure));
    if (filter && filter->old_ids != current->old_ids) {
      workspaces_.set_new_since(scope.root, std::move(filter));
      workspaces_.refresh(scope.root, Refresh::if_changed);
    }
  }
  update();
}

}  // namespace fixwright::lsp
