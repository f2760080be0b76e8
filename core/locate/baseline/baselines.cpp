#include "core/locate/baseline/baselines.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/git/history.hpp"
#include "core/locate/baseline/baseline_validation.hpp"
#include "core/locate/edit_binding.hpp"

namespace fixwright {
namespace {

/// git may store the text with LF, and may name it by either hash.
bool is_blob(const std::string& prefix, const Text& text) {
  for (const auto& bytes : {std::string(text.view()), with_lf(text.view())}) {
    const auto header = "blob " + std::to_string(bytes.size()) + '\0';
    for (const auto kind : {HashKind::sha1, HashKind::sha256}) {
      if (to_hex(secure_hash(kind, {header, bytes})).starts_with(prefix)) return true;
    }
  }
  return false;
}

bool has_hash(const ReportedFile& file, const FileText& text) {
  if (!text) return false;
  if (!file.blob.empty()) return is_blob(file.blob, *text);
  if (!file.sha256.empty()) return to_hex(secure_hash(HashKind::sha256, {text->view()})) == file.sha256;
  return to_hex(secure_hash(HashKind::sha1, {text->view()})) == file.sha1;
}

}  // namespace

Baselines::Baselines(const RepoState& state, const ReportInfo& report, std::string base)
    : state_(state),
      report_(report),
      base_(std::move(base)),
      stored_(load_baselines(state.workspace().state, report.digest)) {
  if (!base_.empty() && base_ != "worktree" && !commit_named(base_)) {
    fail({Hint::Kind::invalid_base}, "{}: git knows no such commit. Check the name, or run `git fetch`.", base_);
  }
  const auto path = path_below(state.root(), report.path);
  if (path && state.committed().find(*path) && state.head_text(*path) == state.disk_text(*path)) {
    const auto commits = commits_touching(state.workspace().repository().git(), *path, 1);
    if (!commits.empty()) report_commit_ = commits[0];
  }
}

const std::optional<ObjectId>& Baselines::commit_named(const std::string& revision) {
  if (!commits_.contains(revision))
    commits_[revision] =
        state_.workspace().git ? resolve_commit(state_.workspace().repository().git(), revision) : std::nullopt;
  return commits_[revision];
}

FileText Baselines::snapshot_of(const std::string& path) {
  const auto stored = stored_.find(path);
  if (stored == stored_.end()) return std::nullopt;
  const auto& disk = state_.disk_text(path);
  return disk && disk->id() == stored->second.text ? disk : state_.kept_text(stored->second.text);
}

bool Baselines::has_fixes_on(const std::string& path, const Text& text) {
  const auto& ledger = state_.ledger();
  if (ledger.empty()) return false;
  Strings undos;
  for (const auto* entry : ledger.for_text(path, text.id())) {
    const auto own = ledger.undos_of(*entry);
    if (own.empty()) return true;
    undos.push_back(own.back()->commit);
  }
  // An undo is recorded before it lands, and may have been reset away since.
  const auto landed = in_history(state_.workspace().repository().git(), undos, state_.head().commit);
  return !std::ranges::all_of(undos, [&](const auto& commit) { return landed.contains(commit); });
}

Baseline Baselines::by_hash(const ReportedFile& file, const std::string& path, const FileText& snapshot) {
  constexpr int versions_to_try = 30;
  for (const auto& text : {snapshot, state_.disk_text(path), state_.head_text(path)}) {
    if (has_hash(file, text)) return {text};
  }
  for (const auto& commit : state_.workspace().git
                                ? commits_touching(state_.workspace().repository().git(), path, versions_to_try)
                                : Strings()) {
    if (auto text = state_.text_at(commit, path); has_hash(file, text)) return {std::move(text)};
  }
  return {{}, unknown_baseline(fmt::format("no version of {} here has the hash that the report gives", path))};
}

std::optional<ObjectId> Baselines::replaced_since_report(const std::string& path) {
  const auto& versions = state_.recent_history().replaced;
  const auto past = versions.find(path);
  if (past == versions.end() || past->second.until < report_.written_ns / 1'000'000'000) return std::nullopt;
  return past->second.blob;
}

bool Baselines::was_removed(const std::string& path, const std::string& namesake) {
  const auto removed = has_snapshot(namesake) ? std::nullopt : replaced_since_report(path);
  return removed && removed != state_.committed_id(namesake);
}

bool Baselines::is_older_than_report(const std::string& path, const Text& text) {
  const auto info = file_info(join_path(state_.root(), path));
  if (info.modified_ns > report_.written_ns) return false;
  if (info.changed_ns <= report_.written_ns || (state_.head_text(path) == text && !replaced_since_report(path)))
    return true;
  // A file keeps its time when it is moved over another, but git knows its text under the old name.
  const auto id = state_.head_text(path) == text ? state_.committed_id(path) : text.id();
  const auto stands_elsewhere = [&](const auto& entry) { return entry.first != path && entry.second.id == id; };
  const auto stood_elsewhere = [&](const auto& past) { return past.first != path && past.second.blob == id; };
  return std::ranges::none_of(state_.committed().entries(), stands_elsewhere) &&
         std::ranges::none_of(state_.recent_history().replaced, stood_elsewhere);
}

Baseline Baselines::by_snapshot(const ResolvedPath& resolved, const Text& snapshot) {
  const auto& path = resolved.path;
  const auto& stored = stored_.at(path);
  if (stored.named || report_.written_ns <= stored.report_ns || state_.disk_text(path) == snapshot ||
      has_fixes_on(path, snapshot))
    return {snapshot};
  return {snapshot, {}, by_time(resolved).text};
}

Baseline Baselines::by_time(const ResolvedPath& resolved) {
  const auto& path = resolved.path;
  if (resolved.foreign)
    return {{},
            unknown_baseline(
                fmt::format("the report was made elsewhere, so the text that it saw of {} is not known", path))};
  const auto& text = state_.disk_text(path);
  const bool unchanged = text && is_older_than_report(path, *text) &&
                         (report_commit_.empty() || state_.text_at(report_commit_, path) == text);
  // A time can show a report to be old. That it is new, we know only of our own scans.
  if (unchanged)
    return {.text = text, .basis = report_.source.empty() ? Baseline::Basis::assumed : Baseline::Basis::user_given};
  return {{}, unknown_baseline(path + " has changed since the report was written")};
}

Baseline Baselines::find(const ReportedFile& file, const ResolvedPath& resolved) {
  const auto& path = resolved.path;
  const auto snapshot = snapshot_of(path);
  const bool settled = snapshot && stored_.at(path).certain;
  const auto at = [&](const ObjectId& commit) {
    auto text = state_.text_at(commit, path);
    return text ? Baseline{.text = std::move(text), .basis = Baseline::Basis::user_given}
                : Baseline{{}, unknown_baseline(fmt::format("{} is not in commit {:.12}", path, commit))};
  };
  // The same command again must not take our own fixes for what the report saw.
  if (base_ == "worktree")
    return {.text = snapshot && has_fixes_on(path, *snapshot) ? snapshot : state_.disk_text(path),
            .basis = Baseline::Basis::user_given};
  if (!base_.empty()) return at(commit_named(base_).value());
  if (file.source) {
    const auto& disk = state_.disk_text(path);
    return {disk && without_bom(disk->view()) == without_bom(file.source->view()) ? disk : file.source};
  }
  if (!file.sha256.empty() || !file.sha1.empty() || !file.blob.empty()) {
    auto found = by_hash(file, path, snapshot);
    return found.certain() || !settled ? found : Baseline{snapshot};
  }
  if (!file.revision.empty() && commit_named(file.revision)) return at(commit_named(file.revision).value());
  if (settled) return by_snapshot(resolved, *snapshot);
  if (file.revision.empty()) return by_time(resolved);
  const auto revision = one_line(file.revision);
  return {{},
          Refusal{Code::stale,
                  fmt::format("the report was made at {}, which is not here", revision),
                  {Hint::Kind::fetch_or_name_base, revision}}};
}

void Baselines::guess_text(SeenFile& seen) {
  const auto& path = seen.resolved.path;
  auto& baseline = seen.baseline;
  if (!baseline.text && baseline.certain()) baseline.uncertainty = unknown_baseline(path + " is not in the work tree");
  if (!baseline.text) baseline.text = snapshot_of(path);
  if (!baseline.text) baseline.text = state_.disk_text(path);
  if (!baseline.text) baseline.text = state_.head_text(path);
  seen.indexed.emplace(baseline.text.value_or(Text()));
}

void Baselines::remember(const SeenFile& seen) {
  const auto& path = seen.resolved.path;
  const auto& baseline = seen.baseline;
  const auto stored = stored_.find(path);
  // A base that the report contradicts must not displace one that is sound.
  if (!baseline.text || (!baseline.certain() && stored != stored_.end() && stored->second.certain)) return;
  StoredBaseline snapshot{baseline.text->id(), baseline.certain(), baseline.certain() && !base_.empty(),
                          report_.written_ns};
  if (stored != stored_.end()) {
    snapshot.named |= stored->second.named;
    if (std::tie(snapshot.text, snapshot.certain, snapshot.named) ==
        std::tie(stored->second.text, stored->second.certain, stored->second.named))
      return;
  }
  state_.keep(path, *baseline.text);
  fresh_[path] = snapshot;
}

void Baselines::establish(std::vector<SeenFile>& files) {
  for (auto& seen : files) {
    seen.baseline = find(seen.file, seen.resolved);
    guess_text(seen);
  }
  validate_baselines(state_, files);
  for (const auto& seen : files) remember(seen);
}

void Baselines::save() const {
  store_baselines(state_.workspace().state, report_.digest, fresh_, !base_.empty());
}

}  // namespace fixwright
