#include "core/run/checks/prover.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/exec/shell.hpp"
#include "core/verify/comparison.hpp"

namespace fixwright {
namespace {

bool has_same_message(const FindingAnchor& anchor, const Finding& finding) {
  return anchor.rule == finding.rule && anchor.title == finding.title && anchor.path == finding.place.path;
}

/// Returns the files of the targets and of the change that the source covers.
Strings files_to_scan(const Source& source, const Targets& targets, const Patch& change) {
  std::set<std::string> paths;
  for (const auto& target : targets) paths.insert(target.finding->place.path);
  for (const auto& file : change) paths.insert(file.first);
  Strings covered;
  std::ranges::copy_if(paths, std::back_inserter(covered), [&](const auto& path) { return source.covers(path); });
  return covered;
}

/// Returns a finding which suggests that the source repeats an old report, or null. Such a source still reports a fixed
/// finding. If the finding's line has moved, that looks like one finding gone and an equal one introduced.
const Finding* possibly_repeated_finding(const ProofResult& result) {
  if (!result.still_reported.empty()) return result.still_reported[0].finding;
  for (const auto& target : result.proved) {
    const auto repeats_target = [&](const FindingAnchor& anchor) { return has_same_message(anchor, *target.finding); };
    if (std::ranges::any_of(result.introduced, repeats_target)) return target.finding;
  }
  return nullptr;
}

/// Adds one source's result to the result of all sources.
void merge_into(ProofResult& total, ProofResult part) {
  std::ranges::move(part.proved, std::back_inserter(total.proved));
  std::ranges::move(part.unprovable, std::back_inserter(total.unprovable));
  std::ranges::move(part.still_reported, std::back_inserter(total.still_reported));
  std::ranges::move(part.introduced, std::back_inserter(total.introduced));
  std::ranges::move(part.warnings, std::back_inserter(total.warnings));
  if (part.failure) total.failure = std::move(part.failure);
}

}  // namespace

/// The part of a proof that concerns one source.
struct Prover::SourceProof {
  const Source& source;
  const Targets& targets;
  const Patch& change;
  Strings files;  ///< The files to scan.
};

Prover::Prover(const Schedule& schedule, Stack& stack, Rescans& rescans, ShowActivity show)
    : schedule_(schedule), stack_(stack), rescans_(rescans), show_(std::move(show)) {
  std::map<const Source*, std::set<std::string>> upcoming;
  for (const auto& task : schedule.tasks) {
    if (!task.needs_proof()) continue;
    for (const auto& target : task.targets) {
      if (target.source != nullptr && target.finding->place.resolved)
        upcoming[target.source].insert(target.finding->place.path);
    }
  }
  if (upcoming.empty()) return;
  for (const auto& [source, paths] : upcoming) {
    for (const auto& path : paths) {
      if (source->covers(path)) upcoming_[source].push_back(path);
    }
  }
  for (const auto& task : schedule.tasks) {
    for (const auto& target : task.targets) {
      if (target.choice != nullptr) selected_[target.index] = &target;
    }
  }
  for (FindingIndex i = 0; i < schedule.findings.size(); ++i) by_path_[schedule.findings[i].place.path].push_back(i);
}

std::unordered_map<std::size_t, FindingIndexes> Prover::findings_among(const FindingAnchors& anchors,
                                                                       const std::set<std::string>& paths) const {
  // Unselected findings are matched too. Otherwise the anchor of one could be taken for an identical, selected finding.
  FindingIndexes indexes;
  FindingAnchors known;
  for (const auto& path : paths) {
    if (by_path_.contains(path)) std::ranges::copy(by_path_.at(path), std::back_inserter(indexes));
  }
  for (const auto index : indexes) known.push_back(FindingAnchor::of(schedule_.findings[index]));
  std::unordered_map<std::size_t, FindingIndexes> found;
  for (const auto [finding, anchor] : match(known, anchors).kept) found[anchor].push_back(indexes[finding]);
  return found;
}

const Target* Prover::waiting_target(FindingIndex index, const Source& source) const {
  const auto selected = selected_.find(index);
  if (selected == selected_.end() || selected->second->source != &source) return nullptr;
  return stack_.state_of(index) == Stack::FindingState::pending ? selected->second : nullptr;
}

ProofResult Prover::compare(const SourceProof& proof, const FindingAnchors& before, const FindingAnchors& after) const {
  const auto matches = match(before, after, proof.change);

  // Find the catalog's findings in the first scan, and note for each whether the second scan has lost it.
  std::set<std::string> paths;
  for (const auto& target : proof.targets) paths.insert(target.finding->place.path);
  for (const auto index : matches.removed) paths.insert(before[index].path);
  std::map<FindingIndex, bool> is_gone;
  for (const auto& [anchor, findings] : findings_among(before, paths)) {
    for (const auto index : findings) is_gone[index] = std::ranges::binary_search(matches.removed, anchor);
  }

  // Sort the targets. They are taken out of `is_gone`, so that only other findings remain there.
  ProofResult result;
  auto mildest_target = Severity::critical;
  for (const auto& target : proof.targets) {
    const auto entry = is_gone.extract(target.index);
    if (!entry) {
      result.unprovable.push_back(target);
      continue;
    }
    if (entry.mapped()) {
      result.proved.push_back(target);
    } else {
      result.still_reported.push_back(target);
    }
    if (is_more_severe(mildest_target, target.finding->severity)) mildest_target = target.finding->severity;
  }
  if (!result.is_provable()) return result;

  std::optional<Severity> worst_new;
  for (const auto index : matches.added) {
    const auto& anchor = after[index];
    if (is_at_least(anchor.severity, mildest_target) || is_parse_error(anchor)) result.introduced.push_back(anchor);
    if (!worst_new || is_more_severe(anchor.severity, *worst_new)) worst_new = anchor.severity;
  }
  if (result.proved.empty()) return result;

  // Another selected finding that is gone counts as fixed too, unless a new finding is at least as severe as it.
  for (const auto& [index, gone] : is_gone) {
    const auto* other = gone ? waiting_target(index, proof.source) : nullptr;
    if (other != nullptr && (!worst_new || is_more_severe(other->finding->severity, *worst_new)))
      result.proved.push_back(*other);
  }
  return result;
}

ProofResult Prover::scan_and_compare(const SourceProof& proof) {
  const auto& source = proof.source;
  const auto tree_before = stack_.snapshot();
  const auto read_before = [&](const std::string& path) { return stack_.base_text(path); };
  const auto read_after = [&](const std::string& path) {
    return proof.change.contains(path) ? proof.change.at(path).after : stack_.base_text(path);
  };

  const auto before = rescans_.by_file(source, proof.files, upcoming_[&source], tree_before, read_before);
  if (!before) {
    const auto& refusal = before.refusal();
    if (refusal.code != Code::check_failed) return {.unprovable = proof.targets, .failure = refusal};
    return {.unprovable = proof.targets, .warnings = {"not proved: without the fix, " + refusal.cause}};
  }
  // If the source reports none of the targets even without the change, a second scan would show nothing.
  const bool reports_a_target = compare(proof, *before, *before).is_provable();
  if (!reports_a_target) return {.unprovable = proof.targets};

  const auto after = rescans_.exact(source, proof.files, stack_.snapshot(proof.change), read_after);
  if (!after) return {.failure = after.refusal()};
  auto result = compare(proof, *before, *after);
  if (result.introduced.empty()) return result;

  // Findings that were cached by file may be out of date if they depend on other files. So before the change is blamed
  // for new findings, it is compared with a scan of the very snapshot that it starts from.
  const auto exact_before = rescans_.exact(source, proof.files, tree_before, read_before);
  if (!exact_before) return result;
  return compare(proof, *exact_before, *after);
}

ProofResult Prover::prove_with(const Source& source, const Targets& targets, const Patch& change) {
  show_(fmt::format("rescanning with {} for {}", source.name, targets[0].finding->id));
  auto result = scan_and_compare({source, targets, change, files_to_scan(source, targets, change)});

  const auto* repeated = possibly_repeated_finding(result);
  if (repeated == nullptr || !repeated->place.resolved) return result;
  if (!rescans_.ignores_checkout(source, FindingAnchor::of(*repeated), stack_.snapshot())) return result;
  return {.unprovable = targets,
          .warnings = {fmt::format(
              "not proved: the source `{}` does not look at the scratch checkout. Make its command use relative paths",
              source.name)}};
}

std::map<const Source*, Targets> Prover::by_source(const Targets& targets) const {
  std::map<const Source*, Targets> groups;
  for (const auto& target : targets) {
    const bool is_unusable = target.source != nullptr && rescans_.is_known_to_ignore_checkout(*target.source);
    groups[is_unusable ? nullptr : target.source].push_back(target);
  }
  return groups;
}

std::vector<Query> Prover::queries(const Targets& targets, const Patch& change) const {
  std::vector<Query> scans;
  for (const auto& [source, group] : by_source(targets)) {
    if (source == nullptr) continue;
    auto files = takes_files(*source) ? files_to_scan(*source, group, change) : Strings();
    scans.push_back({source, std::move(files), stack_.snapshot(change)});
  }
  return scans;
}

ProofResult Prover::prove(const Targets& targets, const Patch& change) {
  auto groups = by_source(targets);
  ProofResult result{.unprovable = std::move(groups[nullptr])};
  groups.erase(nullptr);
  for (const auto& [source, group] : groups) merge_into(result, prove_with(*source, group, change));
  for (auto& target : result.proved) target.proof = Proof::rescan;
  return result;
}

}  // namespace fixwright
