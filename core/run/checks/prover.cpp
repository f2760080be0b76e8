#include "core/run/checks/prover.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/exec/shell.hpp"
#include "core/system/glob.hpp"

namespace fixwright {
namespace {

/// A tool that cannot parse a file reports nothing else in it, so such a finding outranks any that went.
bool stops_the_tool(const FindingAnchor& anchor) {
  static const Strings rules{
      "syntax", "*syntax-error", "invalid-syntax",         "parse",    "parse-error", "E999", "E902", "E0001",
      "SC1072", "SC1073",        "clang-diagnostic-error", "typecheck"};
  return matches_name(rules, anchor.rule);
}

bool says_the_same(const FindingAnchor& anchor, const Finding& finding) {
  return anchor.rule == finding.rule && anchor.title == finding.title && anchor.path == finding.place.path;
}

Strings files_at_stake(const Source& source, const Targets& targets, const Patch& change) {
  std::set<std::string> paths;
  for (const auto& target : targets) paths.insert(target.finding->place.path);
  for (const auto& file : change) paths.insert(file.first);
  Strings covered;
  std::ranges::copy_if(paths, std::back_inserter(covered), [&](const auto& path) { return source.covers(path); });
  return covered;
}

}  // namespace

struct Prover::Inquiry {
  const Source& source;
  const Targets& targets;
  const Patch& change;
  Strings files;  ///< Those at stake.
};

Prover::Prover(const Schedule& schedule, Stack& stack, Rescans::Scan scan, ShowActivity show)
    : schedule_(schedule),
      stack_(stack),
      rescans_(stack.state().workspace().config, std::move(scan)),
      show_(std::move(show)) {
  std::map<const Source*, std::set<std::string>> upcoming;
  for (const auto& task : schedule.tasks) {
    for (const auto& target : task.needs_proof() ? std::span(task.targets) : std::span<const Target>()) {
      if (target.source != nullptr && target.finding->place.resolved)
        upcoming[target.source].insert(target.finding->place.path);
    }
  }
  if (upcoming.empty()) return;
  for (const auto& [source, paths] : upcoming)
    std::ranges::copy_if(paths, std::back_inserter(upcoming_[source]),
                         [&, each = source](const auto& path) { return each->covers(path); });
  for (const auto& task : schedule.tasks) {
    for (const auto& target : task.targets) {
      if (target.choice != nullptr) selected_[target.index] = &target;
    }
  }
  for (FindingIndex i = 0; i < schedule.findings.size(); ++i) by_path_[schedule.findings[i].place.path].push_back(i);
}

std::unordered_map<std::size_t, FindingIndexes> Prover::findings_among(const FindingAnchors& anchors,
                                                                       const std::set<std::string>& paths) const {
  // Those that are not selected take part too, or their twins could be taken for them.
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

ProofResult Prover::compare(const Inquiry& inquiry, const FindingAnchors& before, const FindingAnchors& after) const {
  const auto matches = match(before, after, inquiry.change);
  std::set<std::string> paths;
  for (const auto& target : inquiry.targets) paths.insert(target.finding->place.path);
  for (const auto index : matches.removed) paths.insert(before[index].path);
  std::map<FindingIndex, bool> has_gone;
  for (const auto& [anchor, findings] : findings_among(before, paths)) {
    for (const auto index : findings) has_gone[index] = std::ranges::binary_search(matches.removed, anchor);
  }

  ProofResult proof_result;
  auto mildest = Severity::critical;
  for (const auto& target : inquiry.targets) {
    const auto seen = has_gone.extract(target.index);
    (seen ? (seen.mapped() ? proof_result.proved : proof_result.left) : proof_result.unprovable).push_back(target);
    if (seen) mildest = std::max(mildest, target.finding->severity);
  }
  if (!proof_result.is_provable()) return proof_result;
  // A milder finding that went too is settled only if nothing as severe as that has come.
  auto worst_fresh = std::optional<Severity>();
  for (const auto index : matches.added) {
    const auto& anchor = after[index];
    if (anchor.severity <= mildest || stops_the_tool(anchor)) proof_result.fresh.push_back(anchor);
    worst_fresh = std::min(anchor.severity, worst_fresh.value_or(anchor.severity));
  }
  for (const auto& [index, gone] : proof_result.proved.empty() ? std::map<FindingIndex, bool>() : has_gone) {
    const auto other = selected_.find(index);
    if (gone && other != selected_.end() && other->second->source == &inquiry.source &&
        stack_.standing(index) == Stack::Standing::waiting &&
        (!worst_fresh || *worst_fresh > other->second->finding->severity))
      proof_result.proved.push_back(*other->second);
  }
  return proof_result;
}

bool Prover::ignores_checkout(const Inquiry& inquiry, const Finding& finding) {
  const auto& source = inquiry.source;
  if (const auto known = blind_.find(&source); known != blind_.end()) return known->second;
  const auto& path = finding.place.path;
  const auto scan_with = [&](const FileText& text) {
    const auto anchors =
        rescans_.of(source, {path}, stack_.tree(Patch{{path, FileChange::between(std::nullopt, text)}}),
                    [&](const std::string&) { return text; });
    return anchors ? *anchors : FindingAnchors();
  };
  return blind_[&source] = finding.place.resolved && ignores_the_checkout(FindingAnchor::of(finding), scan_with);
}

void Prover::ask(const Source& source, const Targets& targets, const Patch& change, ProofResult& proof_result) {
  const Inquiry inquiry{source, targets, change, files_at_stake(source, targets, change)};

  show_(fmt::format("asking {} about {}", source.name, targets[0].finding->id));
  const auto below = stack_.tree();
  const auto read_below = [&](const std::string& path) { return stack_.head(path); };
  const auto read_above = [&](const std::string& path) {
    return change.contains(path) ? change.at(path).after : stack_.head(path);
  };
  const auto before = rescans_.recalled(source, inquiry.files, upcoming_[&source], below, read_below);
  ProofResult own{.unprovable = targets};
  if (!before) {
    const auto& refusal = before.refusal();
    refusal.code == Code::check_failed ? own.warnings.push_back("not proved: without the fix, " + refusal.cause)
                                       : void(own.failure = refusal);
  } else if (compare(inquiry, *before, *before).is_provable()) {
    const auto after = rescans_.of(source, inquiry.files, stack_.tree(change), read_above);
    own = after ? compare(inquiry, *before, *after) : ProofResult{.failure = after.refusal()};
    // What was recalled may be out of date, if a file's findings depend on other files.
    if (const auto exact = own.fresh.empty() ? before : rescans_.of(source, inquiry.files, below, read_below);
        !own.fresh.empty() && exact)
      own = compare(inquiry, *exact, *after);
  }

  // A source that repeats an old report seems to find the finding anew wherever its line has moved away.
  const auto seems_back = [&](const Target& target) {
    return std::ranges::any_of(own.fresh,
                               [&](const FindingAnchor& anchor) { return says_the_same(anchor, *target.finding); });
  };
  const auto back = std::ranges::find_if(own.proved, seems_back);
  const auto* suspect = own.left.empty() ? (back == own.proved.end() ? nullptr : back->finding) : own.left[0].finding;
  if (suspect != nullptr && ignores_checkout(inquiry, *suspect))
    own = {.unprovable = targets,
           .warnings = {fmt::format("not proved: the source `{}` does not look at the scratch checkout", source.name)}};

  for (const auto list : {&ProofResult::proved, &ProofResult::unprovable, &ProofResult::left})
    std::ranges::copy(own.*list, std::back_inserter(proof_result.*list));
  std::ranges::move(own.fresh, std::back_inserter(proof_result.fresh));
  std::ranges::move(own.warnings, std::back_inserter(proof_result.warnings));
  if (own.failure) proof_result.failure = own.failure;
}

std::map<const Source*, Targets> Prover::by_source(const Targets& targets) const {
  std::map<const Source*, Targets> sorted;
  for (const auto& target : targets) {
    const auto blind = blind_.find(target.source);
    sorted[blind != blind_.end() && blind->second ? nullptr : target.source].push_back(target);
  }
  return sorted;
}

std::vector<Query> Prover::queries(const Targets& targets, const Patch& change) const {
  std::vector<Query> found;
  for (const auto& [source, own] : by_source(targets)) {
    if (source != nullptr)
      found.push_back(
          {source, takes_files(*source) ? files_at_stake(*source, own, change) : Strings(), stack_.tree(change)});
  }
  return found;
}

ProofResult Prover::prove(const Targets& targets, const Patch& change) {
  auto sorted = by_source(targets);
  ProofResult proof_result{.unprovable = std::move(sorted[nullptr])};
  sorted.erase(nullptr);
  for (const auto& [source, own] : sorted) ask(*source, own, change, proof_result);
  for (auto& target : proof_result.proved) target.proof = Proof::rescan;
  return proof_result;
}

}  // namespace fixwright
