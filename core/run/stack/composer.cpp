#include "core/run/stack/composer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

Refusal overlap_refusal(const std::string& path, Layer layer) {
  if (layer == Layer::index) {
    return {Code::overlaps_your_changes,
            fmt::format("it touches your staged changes in {}. Commit or unstage them first", path)};
  }
  return {
      Code::overlaps_your_changes,
      fmt::format("you have changed those lines of {} since the report. Run the tool again for a fix that fits them",
                  path)};
}

/// A coding agent gets this refusal, and must not be told to unstage what the user has staged.
Refusal staged_version_refusal(const std::string& path) {
  return {Code::overlaps_your_changes,
          fmt::format("the index has another version of those lines of {}, which the commit would lose. If you staged "
                      "it yourself, stage the file again. Otherwise leave the commit to the user",
                      path)};
}

Refusal conflict_refusal(const std::string& path) {
  return {Code::conflict, fmt::format("it overlaps another fix in {}. Run the tool again for an up-to-date fix", path)};
}

}  // namespace

FileChange Composer::Draft::result() const {
  auto file = FileChange::of(edits.change());
  file.before = before;
  if (!exists) file.after.reset();
  return file;
}

/// A tree cannot hold a file and a directory of the same name.
std::optional<Refusal> Composer::clash_with_directories(const std::string& path) {
  for (auto directory = parent_of(path); !directory.empty(); directory = parent_of(directory)) {
    if (texts_.base_text(directory) || files_.contains(directory))
      return Refusal{Code::conflict, directory + " is a file, not a directory"};
  }
  if (has_files_below(files_, path) || texts_.has_directory(path))
    return Refusal{Code::conflict, path + " is a directory"};
  return std::nullopt;
}

bool Composer::is_in_own_fix(const std::string& path) const {
  return own_fix_ != nullptr && own_fix_->patch.contains(path);
}

bool Composer::replaces_staged_text(const std::string& path) const {
  if (!is_in_own_fix(path)) return false;
  const auto staged = texts_.differing_text(Layer::index, path);
  return own_fix_->replaces_staged_text || !staged || *staged == own_fix_->patch.at(path).after;
}

Result<Composer::File*> Composer::open(const std::string& path) {
  if (last_file_ != nullptr && last_file_->first == path) return &last_file_->second;
  if (const auto known = files_.find(path); known != files_.end()) {
    last_file_ = &*known;
    return &known->second;
  }
  if (auto obstacle = texts_.obstacle(path)) return std::move(*obstacle);
  File file{Draft(base_, texts_.base_text(path))};
  if (!file.base.exists) {
    if (auto clash = clash_with_directories(path)) return std::move(*clash);
  }

  const auto add_layer = [&](Layer layer) {
    if (auto text = texts_.differing_text(layer, path)) file.later_layers.emplace_back(layer, std::move(*text));
  };
  if (destination_ == Destination::commit && !replaces_staged_text(path)) add_layer(Layer::index);
  if (base_ != Layer::working && !is_in_own_fix(path)) add_layer(Layer::working);
  return &files_.emplace(path, std::move(file)).first->second;
}

std::optional<Placement> Composer::place_in_working_text(const FileFix& fix, const File& file) {
  const auto working = std::ranges::find(file.later_layers, Layer::working, &Draft::layer);
  if (working == file.later_layers.end()) return std::nullopt;
  return tracker_.place(fix, working->before, Layer::working);
}

Refusal Composer::explain_misplacement(const FileFix& fix, const File& file, Placement::Kind kind) {
  const auto& path = fix.path();
  if (kind == Placement::Kind::conflict) return conflict_refusal(path);
  const auto in_working_text = place_in_working_text(fix, file);
  if (in_working_text && in_working_text->fits_or_is_present()) {
    if (file.base.before) return overlap_refusal(path, Layer::working);
    return {Code::overlaps_your_changes, path + " is not committed. Commit it first, or fix it by hand"};
  }
  if (fix.action() == Action::create) return {Code::stale, path + " already exists"};
  if (!file.base.before) return {Code::stale, path + " no longer exists"};
  return {Code::stale,
          fmt::format("the code that the fix was written for has changed in {}. Run the tool again", path)};
}

std::optional<Change> Composer::rebase_onto(Draft& later, const FileFix& fix, const Change& on_base,
                                            const Draft& base) {
  if (fix.action() == Action::edit && later.before) {
    if (!later.user_changes)
      later.user_changes = texts_.user_changes().between(fix.path(), later.layer, base.before.value(), *later.before);
    if (auto rebased = on_base.rebase(*later.user_changes, *later.before)) return rebased;
  }
  if (later.before == base.before) return on_base;

  auto placed = tracker_.place(fix, later.before, later.layer);
  if (placed.kind == Placement::Kind::present) return Change(later.before.value_or(Text()));
  // Without commits, the line may differ from the base only by the fixes of an earlier run.
  if (placed.kind == Placement::Kind::fits && destination_ == Destination::worktree && fix.action() == Action::edit)
    return std::move(placed.change);
  // The tracker does not know an undo, which the user may have made by hand already.
  if (fix.action() == Action::edit && later.before &&
      Alignment(fix.baseline(), *later.before, {}, {&fix}).place(fix).is_present())
    return Change(*later.before);
  return std::nullopt;
}

Result<bool> Composer::fit_into_layers(const FileFix& fix, File& file, PlannedEdits& planned) {
  if (file.fix_digests.contains(fix.digest())) return false;
  auto placed = tracker_.place(fix, file.base.before, base_);
  if (placed.kind == Placement::Kind::present) {
    // A fix that removes what the user has added also has HEAD's text as its result, though it has not been made.
    const auto in_working_text = destination_ == Destination::commit ? place_in_working_text(fix, file) : std::nullopt;
    if (!in_working_text || in_working_text->kind != Placement::Kind::fits) return false;
  }
  if (placed.kind != Placement::Kind::fits) return explain_misplacement(fix, file, placed.kind);

  const bool needs_whole_file = fix.action() != Action::edit || !file.base.exists;
  if (needs_whole_file && !file.fix_digests.empty()) return conflict_refusal(fix.path());
  if (!file.base.edits.accepts(placed.change)) return conflict_refusal(fix.path());

  if (texts_.blocks_hidden_changes(fix.path(), placed.change)) {
    return Refusal{Code::overlaps_your_changes,
                   fmt::format("your hook manager could not restore your unstaged changes to {} after this fix. "
                               "Stage them, or make the fix outside the hook",
                               fix.path())};
  }

  bool is_needed = true;
  for (auto& later : file.later_layers) {
    auto change = rebase_onto(later, fix, placed.change, file.base);
    const bool overlaps = !change || !later.edits.accepts(*change);
    // The next commit takes the index, so unstaged changes to the same lines are no reason to leave it unfixed.
    if (overlaps && destination_ == Destination::index) continue;
    // An import may be unused only in the staged text. Then the working file must keep it.
    if (destination_ == Destination::index && later.user_changes &&
        texts_.removes_name_in_use(fix.path(), placed.change, *later.user_changes)) {
      continue;
    }
    if (overlaps && is_in_own_fix(fix.path())) return staged_version_refusal(fix.path());
    if (overlaps) return overlap_refusal(fix.path(), later.layer);
    const bool should_exist = fix.action() != Action::remove;
    const bool has_result = change->empty() && later.before.has_value() == should_exist;
    if (has_result && destination_ == Destination::worktree) is_needed = false;
    planned.push_back({&later, std::move(*change), fix.action()});
  }
  planned.push_back({&file.base, std::move(placed.change), fix.action()});
  return is_needed;
}

std::optional<Refusal> Composer::add(const Fix& fix, std::string_view tool) {
  auto refusal = try_add(fix, tool);
  if (!refusal) return std::nullopt;
  last_file_ = nullptr;
  // A file that the refused fix would have created must not block a directory of the same name.
  for (const auto& file_fix : fix) {
    const auto file = files_.find(file_fix.path());
    if (file != files_.end() && file->second.fix_digests.empty() && !file->second.base.before) files_.erase(file);
  }
  return refusal;
}

std::optional<Refusal> Composer::try_add(const Fix& fix, std::string_view tool) {
  PlannedEdits planned;
  boost::container::small_vector<std::pair<File*, const FileFix*>, 1> changed_files;
  for (const auto& file_fix : fix) {
    const auto file = open(file_fix.path());
    if (!file) return file.refusal();
    const auto is_needed = fit_into_layers(file_fix, **file, planned);
    if (!is_needed) return is_needed.refusal();
    if (*is_needed) changed_files.emplace_back(*file, &file_fix);
  }
  if (changed_files.empty()) return Refusal{Code::already_fixed, "the file already has this change"};

  const bool from_ruff = same_name(tool, "ruff");
  const auto empties_block = [](const PlannedEdit& edit) { return edit.draft->blocks.is_emptied_by(edit.change); };
  if (from_ruff && std::ranges::any_of(planned, empties_block)) {
    return Refusal{Code::conflict,
                   "together with other changes it would leave a block empty. Run ruff again for an up-to-date fix"};
  }

  for (const auto& edit : planned) {
    if (from_ruff) edit.draft->blocks.record_deletions(edit.change);
    edit.draft->edits.add(edit.change);
    edit.draft->exists = edit.action != Action::remove;
  }
  for (const auto& [file, file_fix] : changed_files) {
    file->fix_digests.insert(file_fix->digest());
    if (file_fix->executable()) file->executable = file_fix->executable();
  }
  return std::nullopt;
}

Changeset Composer::finish() const {
  Changeset changeset;
  // Building the new texts is most of the work, so the map's entries are made first and filled on several threads.
  std::vector<std::pair<const File*, FileChange*>> results;
  for (const auto& [path, file] : files_) {
    if (!file.fix_digests.empty()) results.emplace_back(&file, &changeset.base[path]);
  }
  for_each_index(results.size(), [&](std::size_t i) {
    const auto [file, change] = results[i];
    *change = file->base.result();
    change->executable = file->executable;
  });

  for (const auto& [path, file] : files_) {
    if (file.fix_digests.empty()) continue;
    for (const auto& later : file.later_layers) {
      auto change = later.result();
      if (later.layer == Layer::working) change.executable = file.executable;
      auto& patch = later.layer == Layer::index ? changeset.index : changeset.working;
      patch[path] = std::move(change);
      if (later.user_changes)
        texts_.user_changes().advance(path, later.layer, *later.user_changes, changeset.base[path]);
    }
  }
  if (own_fix_ != nullptr) add_later_layers_of_own_fix(changeset);
  return changeset;
}

void Composer::add_later_layers_of_own_fix(Changeset& changeset) const {
  for (const auto& [path, own] : own_fix_->patch) {
    const auto committed = changeset.base.find(path);
    if (committed == changeset.base.end()) continue;
    const auto& file = committed->second;
    if (replaces_staged_text(path)) {
      const auto staged = texts_.differing_text(Layer::index, path).value_or(file.before);
      changeset.index[path] = FileChange::between(staged, file.after);
    }
    // The commit differs from the user's text if a hook has rewritten it. A file with further changes keeps its text.
    const auto working = texts_.differing_text(Layer::working, path).value_or(file.before);
    changeset.working[path] = FileChange::between(working, working == own.after ? file.after : working);
  }
}

}  // namespace fixwright
