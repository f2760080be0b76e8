#include "core/run/stack/composer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

using Kind = Placement::Kind;

Refusal overlap(const std::string& path, std::string_view what) {
  return {Code::overlaps_your_changes,
          fmt::format("it touches your {} changes in {}. {}", what, path,
                      what == "staged" ? "Commit or unstage them first" : "Commit them first, or fix it by hand")};
}

Refusal conflict(const std::string& path) {
  return {Code::conflict, fmt::format("it overlaps another fix in {}. Run the tool again for a fresh one", path)};
}

}  // namespace

FileChange Composer::Draft::result() const {
  auto file = FileChange::of(edits.change());
  file.before = before;
  if (!exists) file.after.reset();
  return file;
}

Result<Composer::File*> Composer::open(const std::string& path) {
  if (const auto known = files_.find(path); known != files_.end()) return &known->second;
  if (auto obstacle = base_.obstacle(path)) return std::move(*obstacle);
  // A tree cannot hold a file and a directory of one name.
  for (auto directory = parent_of(path); !directory.empty() && !base_.head(path); directory = parent_of(directory)) {
    if (base_.head(directory) || files_.contains(directory))
      return Refusal{Code::conflict, directory + " is a file, not a folder"};
  }
  if (!base_.head(path) && (has_files_below(files_, path) || base_.has_directory(path)))
    return Refusal{Code::conflict, path + " is a folder"};
  File file{Draft(base_.head(path))};
  if (auto text = committing_ ? base_.own(Layer::index, path) : std::nullopt) file.index.emplace(std::move(*text));
  if (auto text = base_.own(Layer::working, path)) file.working.emplace(std::move(*text));
  return &files_.emplace(path, std::move(file)).first->second;
}

Refusal Composer::misfit(const FileFix& part, const File& file, Kind kind) {
  const auto& path = part.path();
  if (kind == Kind::conflict) return conflict(path);
  if (file.working && tracker_.place(part, file.working->before, Layer::working).fits_or_is_present()) {
    if (file.head.before) return overlap(path, "uncommitted");
    return {Code::overlaps_your_changes, path + " is not committed. Commit it first, or fix it by hand"};
  }
  if (part.action() == Action::create) return {Code::stale, path + " exists already"};
  if (!file.head.before) return {Code::stale, path + " no longer exists"};
  return {Code::stale, fmt::format("the text that it was written for has changed in {}. Run the tool again", path)};
}

std::optional<Change> Composer::carry(const FileFix& part, const Change& on_head, const Draft& head, Draft& layer,
                                      Layer which) {
  if (part.action() == Action::edit && layer.before) {
    if (!layer.from_head)
      layer.from_head = base_.user_changes().between(part.path(), which, head.before.value(), *layer.before);
    if (auto moved = on_head.rebase(*layer.from_head, *layer.before)) return moved;
  }
  if (layer.before == head.before) return on_head;
  auto placed = tracker_.place(part, layer.before, which);
  if (placed.kind == Kind::present) return Change(layer.before.value_or(Text()));
  // Without commits, the line may differ from HEAD only by fixes of an earlier run.
  if (placed.kind == Kind::fits && !committing_ && part.action() == Action::edit) return std::move(placed.change);
  return std::nullopt;
}

Result<bool> Composer::plan(const FileFix& part, File& file, std::vector<BeforeAfter>& steps) {
  if (file.fixes.contains(part.digest())) return false;
  auto placed = tracker_.place(part, file.head.before, Layer::head);
  // A fix that takes out what the user has added leaves HEAD's text.
  const auto is_for_own_lines = [&] {
    return committing_ && file.working && tracker_.place(part, file.working->before, Layer::working).kind == Kind::fits;
  };
  if (placed.kind == Kind::present && !is_for_own_lines()) return false;
  if (placed.kind != Kind::fits) return misfit(part, file, placed.kind);
  const bool whole_file = part.action() != Action::edit || !file.head.exists;
  if ((whole_file && !file.fixes.empty()) || !file.head.edits.accepts(placed.change)) return conflict(part.path());

  bool needed = true;
  for (const auto which : {Layer::index, Layer::working}) {
    auto& layer = which == Layer::index ? file.index : file.working;
    if (!layer) continue;
    auto change = carry(part, placed.change, file.head, *layer, which);
    if (!change || !layer->edits.accepts(*change))
      return overlap(part.path(), which == Layer::index ? "staged" : "uncommitted");
    if (!committing_ && change->empty() && (part.action() == Action::remove) != layer->before.has_value())
      needed = false;
    steps.push_back({&*layer, std::move(*change), part.action()});
  }
  steps.push_back({&file.head, std::move(placed.change), part.action()});
  return needed;
}

std::optional<Refusal> Composer::add(const Fix& fix, std::string_view tool) {
  auto refusal = take(fix, tool);
  // A file that was only looked at must not stand in the way of a directory of its name.
  for (const auto& part : refusal ? std::span(fix) : std::span<const FileFix>()) {
    const auto file = files_.find(part.path());
    if (file != files_.end() && file->second.fixes.empty() && !file->second.head.before) files_.erase(file);
  }
  return refusal;
}

std::optional<Refusal> Composer::take(const Fix& fix, std::string_view tool) {
  std::vector<BeforeAfter> steps;
  std::vector<std::pair<File*, const FileFix*>> touched;
  for (const auto& part : fix) {
    const auto file = open(part.path());
    if (!file) return file.refusal();
    const auto needed = plan(part, **file, steps);
    if (!needed) return needed.refusal();
    if (*needed) touched.emplace_back(*file, &part);
  }
  if (touched.empty()) return Refusal{Code::already_fixed, "its result is there already"};
  const bool from_ruff = same_name(tool, "ruff");
  const auto empties_block = [](const BeforeAfter& step) { return step.draft->blocks.is_emptied_by(step.change); };
  if (from_ruff && std::ranges::any_of(steps, empties_block)) {
    return Refusal{Code::conflict,
                   "it would leave its block empty, now that the rest of that has gone. Run ruff again"};
  }
  for (const auto& step : steps) {
    if (from_ruff) step.draft->blocks.take(step.change);
    step.draft->edits.add(step.change);
    step.draft->exists = step.action != Action::remove;
  }
  for (const auto& [file, part] : touched) {
    file->fixes.insert(part->digest());
    if (part->executable()) file->executable = part->executable();
  }
  return std::nullopt;
}

Changeset Composer::finish() const {
  Changeset changeset;
  std::vector<std::pair<const File*, FileChange*>> on_head;
  for (const auto& [path, file] : files_) {
    if (!file.fixes.empty()) on_head.emplace_back(&file, &changeset.head[path]);
  }
  for_each_index(on_head.size(), [&](std::size_t i) {
    const auto [file, change] = on_head[i];
    (*change = file->head.result()).executable = file->executable;
  });
  for (const auto& [path, file] : files_) {
    if (file.fixes.empty()) continue;
    if (file.index) changeset.index[path] = file.index->result();
    if (file.working) (changeset.working[path] = file.working->result()).executable = file.executable;
    for (const auto which : {Layer::index, Layer::working}) {
      const auto& layer = which == Layer::index ? file.index : file.working;
      if (layer && layer->from_head) base_.user_changes().advance(path, which, *layer->from_head, changeset.head[path]);
    }
  }
  return changeset;
}

}  // namespace fixwright
