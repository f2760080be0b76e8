#include "core/app/engine_call.hpp"

#include <algorithm>

#include "core/base/unicode.hpp"
#include "core/gate/gate.hpp"
#include "core/gate/new_findings.hpp"
#include "core/git/work_tree_files.hpp"
#include "core/publish/write_lock.hpp"
#include "core/system/glob.hpp"
#include "core/uncommitted/staged_findings.hpp"
#include "core/workspace/trust.hpp"

namespace fixwright {
namespace {

AskConsent consent_from(Host& host, const Workspace& workspace) {
  return lazy_consent(workspace, [&host](const Strings& commands) { return host.trusts(commands); });
}

/// A gate on a mistyped path would pass for ever.
void require_match_of_paths(const RepoState& state, const Catalog& catalog, const FilteredRequest& request) {
  const auto patterns = path_patterns(request.filter, state.root(), request.load.directory);
  const auto matches = [&](std::string_view path) { return matches_path(patterns, path); };
  if (patterns.empty() || std::ranges::any_of(work_tree_files(state.workspace().repository().git()), matches) ||
      std::ranges::any_of(catalog.findings, [&](const Finding& finding) { return matches(finding.place.path); })) {
    return;
  }
  fail("no file matches the path {}, so nothing would be checked. Correct it, and give each path by itself.",
       one_line(join(request.filter.paths, " or ")));
}

}  // namespace

std::shared_ptr<const Workspace> shared_workspace_of(const RepoState& state) {
  return {std::make_shared<RepoState>(state), &state.workspace()};
}

EngineCall::EngineCall(const std::string& directory, const Overrides& overrides, Host& host, std::stop_token stop)
    : host_(host),
      stop_(std::move(stop)),
      warnings_(std::make_shared<WarningRelay>()),
      workspace_(Workspace::open(directory, warn_through(warnings_), overrides)),
      consent_(consent_from(host, *workspace_)) {
  workspace_->repository();  // This throws outside a repository.
  WriteLock::free_index_if_idle(workspace_);
}

EngineCall::EngineCall(const FindingsSnapshot& snapshot, Host& host, std::stop_token stop)
    : host_(host),
      stop_(std::move(stop)),
      warnings_(snapshot.warnings_),
      workspace_(shared_workspace_of(snapshot.state_)),
      consent_(consent_from(host, *workspace_)) {}

ShowActivity EngineCall::show_activity() const {
  return [&host = host_](const std::string& activity) { host.show({.activity = activity}); };
}

RunEnvironment EngineCall::run_environment(const RepoState& state, const std::optional<WriteLock>& lock) const {
  return {state, lock ? &*lock : nullptr, consent_, host_, stop_};
}

std::optional<Error> EngineCall::scan(ScanTurns& scan_turns, const ScanOptions& options) const {
  const Busy busy(host_);
  const auto failures = scan_in_parallel(workspace_, options, consent_, scan_turns, show_activity(), stop_);
  if (failures.empty()) return std::nullopt;
  return Error(join(failures, "\n"));
}

ScanOptions EngineCall::scan_options_for(const FilteredRequest& request) const {
  return {path_patterns(request.filter, workspace_->root, request.load.directory)};
}

void EngineCall::require_scans(const Catalog& catalog, const FilteredRequest& request) const {
  for (const auto* source : sources_for_paths(*workspace_, scan_options_for(request).path_patterns)) {
    if (std::ranges::count(catalog.reports, source->name, &ReportInfo::source) == 0)
      fail({Hint::Kind::scan}, "the source `{}` has not been run yet.", source->name);
  }
}

std::shared_ptr<const FindingsSnapshot> EngineCall::load(const RepoState& state, const Request& request) const {
  if (request.overrides.staged) {
    const Busy busy(host_);
    auto checkout = base_checkout();
    auto staged = load_staged_findings(state, request.load, checkout);
    auto snapshot = std::make_shared<FindingsSnapshot>(state.viewing(Layer::index),
                                                       std::make_shared<Catalog>(std::move(staged.catalog)), warnings_);
    snapshot->staged_scan_error_ = std::move(staged.scan_error);
    return snapshot;
  }
  auto catalog = request.catalog;
  if (!catalog) catalog = std::make_shared<Catalog>(load_catalog(state, request.load));
  return std::make_shared<FindingsSnapshot>(state, std::move(catalog), warnings_);
}

BaseCheckout EngineCall::base_checkout() const {
  const auto trusts = [&host = host_](const Strings& commands) { return host.trusts(commands); };
  return {*workspace_, consent_, show_activity(), stop_, trusts};
}

FindingIndexes EngineCall::filter(const FindingsSnapshot& snapshot, const FilteredRequest& request,
                                  std::optional<Severity> fail_on) const {
  const Busy busy(host_);
  const auto& state = snapshot.state_;
  const auto& catalog = *snapshot.catalog();
  auto findings = apply_filter(state, catalog, request.filter, request.load.directory);
  if (fail_on && findings.empty()) require_match_of_paths(state, catalog, request);
  if (request.filter.new_since.empty()) return findings;
  auto checkout = base_checkout();
  NewSince since{request.filter.new_since, path_patterns(request.filter, state.root(), request.load.directory)};
  since.uses_merge_base = request.uses_merge_base;
  if (fail_on) since.would_fail = judge_gate(catalog, snapshot.statuses(), findings, {*fail_on}).failing;
  return new_findings_since(state, catalog, std::move(findings), since, checkout);
}

}  // namespace fixwright
