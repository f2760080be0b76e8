#include "core/locate/baseline/baseline_validation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/locate/baseline/history_search.hpp"

namespace fixwright {
namespace {

using enum Baseline::Basis;

void doubt_contradicted(const RepoState& state, SeenFile& seen, MismatchScore mismatch) {
  const auto& path = seen.resolved.path;
  auto& baseline = seen.baseline;
  if (mismatch.contradictions == 0) return;
  // Some tools give a position that no text has, and then the user's word must still count.
  if (baseline.basis == assumed || has_better_version(state, {path, seen.evidence, *baseline.text, mismatch})) {
    baseline.uncertainty =
        unknown_baseline(fmt::format("{}{} lacks a position or a text that the report gives", path,
                                     baseline.basis == user_given ? ", as it is taken to have been," : ""));
  }
}

void doubt_if_older(const RepoState& state, std::vector<SeenFile>& files,
                    const std::vector<MismatchScore>& mismatches) {
  std::vector<AssumedFile> presumptions;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto& seen = files[i];
    if (seen.baseline.basis == assumed)
      presumptions.push_back({seen.resolved.path, seen.evidence, *seen.baseline.text, mismatches[i]});
  }
  const auto earlier = better_commit(state, presumptions);
  for (auto& seen : earlier ? std::span(files) : std::span<SeenFile>()) {
    const auto text = earlier->differing.find(seen.resolved.path);
    if (seen.baseline.basis != assumed || text == earlier->differing.end()) continue;
    seen.baseline.uncertainty = unknown_baseline(
        fmt::format("the report fits commit {:.12} better than the work tree, and {} has changed since",
                    earlier->commit, text->first));
    seen.baseline.text = text->second;
    seen.indexed.emplace(text->second);
  }
}

/// A report is an old copy or made anew as a whole.
void drop_worse_alternatives(std::vector<SeenFile>& files) {
  std::size_t as_old = 0;
  std::size_t as_new = 0;
  for (auto& seen : files) {
    if (!seen.baseline.alternative) continue;
    as_old += seen.evidence.mismatch_with(*seen.indexed).total();
    as_new += seen.evidence.mismatch_with(*seen.baseline.alternative).total();
  }
  for (auto& seen : files) {
    if (as_old < as_new) seen.baseline.alternative.reset();
  }
}

}  // namespace

void validate_baselines(const RepoState& state, std::vector<SeenFile>& files) {
  if (std::ranges::none_of(files, [](const SeenFile& seen) { return seen.evidence.has_edits(); })) return;
  std::vector<MismatchScore> mismatches(files.size());
  for_each_index(files.size(), [&](std::size_t i) {
    if (files[i].baseline.certain() && files[i].baseline.basis != verified)
      mismatches[i] = files[i].evidence.mismatch_with(*files[i].indexed);
  });
  for (std::size_t i = 0; i < files.size(); ++i) doubt_contradicted(state, files[i], mismatches[i]);
  doubt_if_older(state, files, mismatches);
  drop_worse_alternatives(files);

  for (auto& seen : files) {
    if (seen.baseline.certain() || !seen.evidence.has_edits()) continue;
    for (const auto& text :
         {seen.baseline.text, state.disk_text(seen.resolved.path), state.head_text(seen.resolved.path)}) {
      if (text && seen.evidence.mismatch_with(*text).contradictions > 0) seen.baseline.contradicted.push_back(*text);
    }
  }
}

}  // namespace fixwright
