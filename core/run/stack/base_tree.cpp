#include "core/run/stack/base_tree.hpp"

#include <fmt/core.h>

#include "core/base/digest.hpp"
#include "core/git/working_file.hpp"

namespace fixwright {
namespace {

std::string content_key(const ObjectId& commit, const Patch& overlay) {
  auto content = commit;
  for (const auto& [path, file] : overlay) {
    const auto* mode = "";
    if (file.executable) mode = *file.executable ? "+x" : "-x";
    content += fmt::format("{}{}{}{}\n", path, '\0', file.after ? file.after->id() : "", mode);
  }
  return secure_hash(HashKind::sha256, {content});
}

}  // namespace

void lay_over(Patch& overlay, const Patch& patch) {
  for (const auto& [path, file] : patch) {
    auto& result = overlay[path];
    result.after = file.after;
    if (file.executable) result.executable = file.executable;
  }
}

BaseTree::BaseTree(const RepoState& state, Host& host, Layer layer, Destination destination)
    : state_(state),
      host_(host),
      layer_(layer),
      destination_(destination),
      deferred_writes_(state),
      start_(state.head().commit) {}

FileText BaseTree::text(const std::string& path) {
  if (destination_ != Destination::commit) {
    // HEAD does not get these fixes, but later fixes must still be placed and checked on top of them.
    if (const auto file = published_.find(path); file != published_.end()) return file->second.after;
  }
  return state_.head_text(path);
}

FileText BaseTree::read_working_text(const std::string& path) {
  const auto& disk = state_.disk_text(path);
  // A file outside a sparse checkout is missing from the disk, but the user has not deleted it.
  if (!disk && state_.index().skips_worktree(path)) return text(path);
  const auto deferred = deferred_writes_->pending(path, disk);
  return host_.working_text(path, deferred ? deferred->after : disk);
}

FileText BaseTree::text_in(Layer layer, const std::string& path) {
  if (layer == Layer::index) return state_.index_text(path);
  auto known = working_texts_.find(path);
  if (known == working_texts_.end()) known = working_texts_.emplace(path, read_working_text(path)).first;
  return known->second;
}

Mode BaseTree::mode(const std::string& path) const {
  return state_.committed().find(path).value_or(Entry()).mode;
}

bool BaseTree::has_directory(const std::string& path) const {
  return state_.committed().has_directory(path);
}

std::optional<Refusal> BaseTree::obstacle(const std::string& path) const {
  if (const auto submodule = state_.submodule_of(path); !submodule.empty()) {
    return Refusal{Code::unsupported,
                   fmt::format("{} is in the submodule {}. Run fixwright inside that folder", path, submodule)};
  }
  if (const auto entry = state_.committed().find(path); entry && !entry->is_file())
    return Refusal{Code::unsupported, path + " is not a regular file in HEAD"};
  if (const auto obstacle = reason_not_writable(state_.root(), path); !obstacle.empty())
    return Refusal{Code::commit_failed, obstacle};
  return std::nullopt;
}

Snapshot BaseTree::snapshot(Patch pending) {
  // The key counts from the start of the run, so that it stays the same when a candidate is published.
  auto since_start = published_;
  lay_over(since_start, pending);
  auto key = content_key(start_, since_start);
  return {state_.head(), std::move(destination_ == Destination::commit ? pending : since_start), std::move(key)};
}

void BaseTree::move_to(const RepoState& state) {
  state_ = state;
  deferred_writes_.emplace(state_);
  working_texts_.clear();
}

void BaseTree::advance(const Patch& published, const std::optional<RepoState>& next) {
  lay_over(published_, published);
  if (next) move_to(*next);
}

void BaseTree::reload() {
  move_to(state_.read_again());
  start_ = state_.head().commit;
  if (destination_ == Destination::commit) published_.clear();
}

}  // namespace fixwright
