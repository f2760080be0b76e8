#include "core/locate/baseline/baseline_validation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/locate/baseline/history_search.hpp"

namespace fixwright {
namespace {

using enum Baseline::Basis;

void distrust_if_contradicted(const RepoState& state, PendingBaseline& pending, MismatchScore mismatch) {
  const auto& path = pending.resolved.path;
  auto& baseline = pending.baseline;
  if (mismatch.contradictions == 0) return;
  // Some tools give positions that no version of the file has, so a stated baseline yields only to a better version.
  if (baseline.basis == assumed || has_better_version(state, {path, pending.evidence, *baseline.text, mismatch})) {
    baseline.uncertainty = unknown_baseline(
        fmt::format("{}{} does not match the positions or the code in the report", path,
                    baseline.basis == stated ? ", in the version that the report is said to be from," : ""));
  }
}

void distrust_if_commit_fits_better(const RepoState& state, std::vector<PendingBaseline>& files,
                                    const std::vector<MismatchScore>& mismatches) {
  std::vector<AssumedFile> assumed_files;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto& pending = files[i];
    if (pending.baseline.basis == assumed)
      assumed_files.push_back({pending.resolved.path, pending.evidence, *pending.baseline.text, mismatches[i]});
  }
  const auto earlier = better_commit(state, assumed_files);
  if (!earlier) return;
  for (auto& pending : files) {
    const auto text = earlier->differing.find(pending.resolved.path);
    if (pending.baseline.basis != assumed || text == earlier->differing.end()) continue;
    pending.baseline.uncertainty = unknown_baseline(
        fmt::format("the report fits commit {:.12} better than the work tree, and {} has changed since",
                    earlier->commit, text->first));
    pending.baseline.text = text->second;
    pending.indexed.emplace(text->second);
  }
}

/// A report is either an old copy or a new run as a whole. If the stored snapshots fit it better than the alternatives
/// do in total, it is an old copy, and all alternatives are dropped.
void drop_worse_alternatives(std::vector<PendingBaseline>& files) {
  std::size_t as_old = 0;
  std::size_t as_new = 0;
  for (auto& pending : files) {
    if (!pending.baseline.alternative) continue;
    as_old += pending.evidence.mismatch_with(*pending.indexed).total();
    as_new += pending.evidence.mismatch_with(*pending.baseline.alternative).total();
  }
  if (as_old >= as_new) return;
  for (auto& pending : files) pending.baseline.alternative.reset();
}

/// Edits may still be tried in these versions of a file whose baseline is uncertain, unless the report rules them out.
void note_contradicted_texts(const RepoState& state, PendingBaseline& pending) {
  if (pending.baseline.certain() || !pending.evidence.has_edits()) return;
  const auto& path = pending.resolved.path;
  for (const auto& text : {pending.baseline.text, state.disk_text(path), state.head_text(path)}) {
    if (text && pending.evidence.mismatch_with(*text).contradictions > 0)
      pending.baseline.contradicted.push_back(*text);
  }
}

}  // namespace

void validate_baselines(const RepoState& state, std::vector<PendingBaseline>& files) {
  if (std::ranges::none_of(files, [](const PendingBaseline& pending) { return pending.evidence.has_edits(); })) return;
  std::vector<MismatchScore> mismatches(files.size());
  for_each_index(files.size(), [&](std::size_t i) {
    if (files[i].baseline.certain() && files[i].baseline.basis != verified)
      mismatches[i] = files[i].evidence.mismatch_with(*files[i].indexed);
  });
  for (std::size_t i = 0; i < files.size(); ++i) distrust_if_contradicted(state, files[i], mismatches[i]);
  distrust_if_commit_fits_better(state, files, mismatches);
  drop_worse_alternatives(files);
  for (auto& pending : files) note_contradicted_texts(state, pending);
}

}  // namespace fixwright
