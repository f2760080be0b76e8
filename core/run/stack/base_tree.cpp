#include "core/run/stack/base_tree.hpp"

#include <fmt/core.h>

#include "core/base/digest.hpp"
#include "core/git/working_file.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"
#include "core/workspace/layer_overlay.hpp"

namespace fixwright {
namespace {

/// `below` identifies the tree that `overlay` is on top of.
std::string content_key(const std::string& below, const Patch& overlay) {
  auto content = below;
  for (const auto& [path, file] : overlay) {
    const auto* mode = "";
    if (file.executable) mode = *file.executable ? "+x" : "-x";
    content += fmt::format("{}{}{}{}\n", path, '\0', file.after ? file.after->id() : "", mode);
  }
  return secure_hash(HashKind::sha256, {content});
}

Strings untracked_among(const RepoState& state, Strings paths) {
  std::erase_if(paths, [&](const auto& path) { return state.index().find(path) || !state.submodule_of(path).empty(); });
  return paths;
}

}  // namespace

void lay_over(Patch& overlay, const Patch& patch) {
  for (const auto& [path, file] : patch) {
    auto& result = overlay[path];
    result.after = file.after;
    if (file.executable) result.executable = file.executable;
  }
}

BaseTree::BaseTree(const RepoState& state, Host& host, Layer layer, Destination destination, Strings paths)
    : state_(state),
      host_(host),
      layer_(layer),
      destination_(destination),
      paths_(std::move(paths)),
      ignored_files_(untracked_among(state, layer == Layer::head ? Strings() : paths_)),
      deferred_writes_(state),
      start_(state.head().commit) {}

FileText BaseTree::text(const std::string& path) {
  if (destination_ != Destination::commit) {
    // The layer may not have these fixes, but later fixes must still be placed and checked on top of them.
    if (const auto file = published_.find(path); file != published_.end()) return file->second.after;
  }
  return layer_ == Layer::head ? state_.head_text(path) : text_in(layer_, path);
}

FileText BaseTree::read_working_text(const std::string& path) {
  const auto& disk = state_.disk_text(path);
  // A file outside a sparse checkout is missing from the disk, but the user has not deleted it.
  if (!disk && state_.index().skips_worktree(path))
    return layer_ == Layer::working ? state_.index_text(path) : text(path);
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
  return mode_in(state_, layer_, path);
}

bool BaseTree::has_directory(const std::string& path) const {
  if (layer_ == Layer::working) return file_info(join_path(state_.root(), path)).kind == FileKind::directory;
  return (layer_ == Layer::head ? state_.committed() : state_.index()).has_directory(path);
}

std::optional<Refusal> BaseTree::obstacle(const std::string& path) {
  if (const auto submodule = state_.submodule_of(path); !submodule.empty()) {
    return Refusal{Code::unsupported,
                   fmt::format("{} is in the submodule {}. Run fixwright inside that directory", path, submodule)};
  }
  const bool is_head = layer_ == Layer::head;
  if (const auto entry = (is_head ? state_.committed() : state_.index()).find(path); entry && !entry->is_file())
    return Refusal{Code::unsupported, path + " is not a regular file in " + (is_head ? "HEAD" : "the index")};
  if (const auto obstacle = reason_not_writable(state_.root(), path); !obstacle.empty())
    return Refusal{Code::commit_failed, obstacle};
  if (!is_head && ignored_files_.contains(state_.workspace().repository(), state_.index(), path))
    return Refusal{Code::unsupported, "git ignores " + path + ", and ignored files are never edited"};
  return std::nullopt;
}

const Snapshot& BaseTree::uncommitted_work() {
  if (uncommitted_work_) return *uncommitted_work_;
  Patch overlay;
  if (layer_ == Layer::index) overlay = index_overlay(state_);
  if (layer_ == Layer::working) {
    auto more_paths = host_.open_files();
    std::ranges::copy(paths_, std::back_inserter(more_paths));
    overlay = working_overlay(state_, more_paths, [&](const std::string& path) { return text(path); });
  }
  auto key = content_key(start_, overlay);
  return uncommitted_work_.emplace(Snapshot{state_.head(), std::move(overlay), std::move(key)});
}

Snapshot BaseTree::snapshot(Patch pending) {
  // The key counts from the start of the run, so that it stays the same when a candidate is published.
  auto since_start = published_;
  lay_over(since_start, pending);
  auto key = content_key(uncommitted_work().key, since_start);
  if (destination_ == Destination::commit) return {state_.head(), std::move(pending), std::move(key)};
  auto overlay = uncommitted_work().overlay;
  lay_over(overlay, since_start);
  return {state_.head(), std::move(overlay), std::move(key)};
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
  uncommitted_work_.reset();
  if (receives_fixes()) published_.clear();
}

}  // namespace fixwright
