#include "core/locate/baseline/baselines.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/git/history.hpp"
#include "core/locate/baseline/baseline_validation.hpp"
#include "core/locate/edit_binding.hpp"

namespace fixwright {
namespace {

/// Whether the text's blob id starts with `prefix`. git may store the text with LF, and may use SHA-1 or SHA-256.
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
    fail({Hint::Kind::invalid_base, base_}, "git cannot find this commit. Check the name, or run `git fetch`.");
  }
  const auto path = path_below(state.root(), report.path);
  if (path && state.committed().find(*path) && state.head_text(*path) == state.disk_text(*path)) {
    const auto commits = commits_touching(state.workspace().repository().git(), *path, 1);
    if (!commits.empty()) report_commit_ = commits[0];
  }
}

const std::optional<ObjectId>& Baselines::commit_named(const std::string& revision) {
  const auto [cached, is_new] = commits_.try_emplace(revision);
  if (is_new && state_.workspace().git)
    cached->second = resolve_commit(state_.workspace().repository().git(), revision);
  return cached->second;
}

FileText Baselines::stored_copy_of(const std::string& path) {
  const auto stored = stored_.find(path);
  if (stored == stored_.end()) return std::nullopt;
  const auto& disk = state_.disk_text(path);
  return disk && disk->id() == stored->second.text ? disk : state_.stored_text(stored->second.text);
}

bool Baselines::has_fixes_on(const std::string& path, const Text& text) {
  const auto& ledger = state_.ledger();
  if (ledger.empty()) return false;
  Strings undos;
  for (const auto* entry : ledger.for_text(path, text.id())) {
    const auto own = ledger.undos_of(*entry);
    if (own.empty()) return true;
    if (!own.back()->commit.empty()) undos.push_back(own.back()->commit);
  }
  // An undo is recorded before its commit is published, and the user may have reset that commit since.
  const auto in_head = in_history(state_.workspace().repository().git(), undos, state_.head().commit);
  return !std::ranges::all_of(undos, [&](const auto& commit) { return in_head.contains(commit); });
}

Baseline Baselines::by_commit(const ObjectId& commit, const std::string& path) {
  auto text = state_.text_at(commit, path);
  if (!text) return {{}, unknown_baseline(fmt::format("{} is not in commit {:.12}", path, commit))};
  return {.text = std::move(text), .basis = Baseline::Basis::stated};
}

Baseline Baselines::by_hash(const ReportedFile& file, const std::string& path, const FileText& copy) {
  constexpr int versions_to_try = 30;
  for (const auto& text : {copy, state_.disk_text(path), state_.head_text(path)}) {
    if (has_hash(file, text)) return {text};
  }
  if (state_.workspace().git) {
    for (const auto& commit : commits_touching(state_.workspace().repository().git(), path, versions_to_try)) {
      if (auto text = state_.text_at(commit, path); has_hash(file, text)) return {std::move(text)};
    }
  }
  return {{}, unknown_baseline(fmt::format("no version of {} here has the hash that the report gives", path))};
}

std::optional<ObjectId> Baselines::replaced_since_report(const std::string& path) {
  const auto& versions = state_.recent_history().replaced;
  const auto past = versions.find(path);
  if (past == versions.end() || past->second.replaced_at < report_.written_ns / 1'000'000'000) return std::nullopt;
  return past->second.blob;
}

bool Baselines::was_removed(const std::string& path, const std::string& similar_path) {
  const auto removed = has_stored_copy(similar_path) ? std::nullopt : replaced_since_report(path);
  return removed && removed != state_.committed_id(similar_path);
}

bool Baselines::is_older_than_report(const std::string& path, const Text& text) {
  const auto info = file_info(join_path(state_.root(), path));
  if (info.modified_ns > report_.written_ns) return false;
  if (info.changed_ns <= report_.written_ns || (state_.head_text(path) == text && !replaced_since_report(path)))
    return true;
  // A file keeps its modification time when it is moved over another. In that case git has its text under another path.
  const auto id = state_.head_text(path) == text ? state_.committed_id(path) : text.id();
  const auto is_at_other_path = [&](const auto& entry) { return entry.first != path && entry.second.id == id; };
  const auto was_at_other_path = [&](const auto& past) { return past.first != path && past.second.blob == id; };
  return std::ranges::none_of(state_.committed().entries(), is_at_other_path) &&
         std::ranges::none_of(state_.recent_history().replaced, was_at_other_path);
}

Baseline Baselines::by_stored_copy(const ResolvedPath& resolved, const Text& copy) {
  const auto& path = resolved.path;
  const auto& stored = stored_.at(resolved.path_when_reported());
  const bool is_same_report = stored.named || report_.written_ns <= stored.report_ns;
  if (is_same_report || state_.disk_text(path) == copy || has_fixes_on(path, copy)) return {copy};
  return {.text = copy, .alternative = by_time(resolved).text};
}

Baseline Baselines::by_time(const ResolvedPath& resolved) {
  const auto& path = resolved.path;
  if (resolved.foreign) {
    auto cause =
        fmt::format("the report was made elsewhere, so it is not known which version of {} it describes", path);
    return {{}, unknown_baseline(std::move(cause))};
  }
  const auto& text = state_.disk_text(path);
  const bool unchanged = text && is_older_than_report(path, *text) &&
                         (report_commit_.empty() || state_.text_at(report_commit_, path) == text);
  // A copied or piped report has a recent time although it may be old. Only our own scans have a reliable time.
  if (unchanged)
    return {.text = text, .basis = report_.source.empty() ? Baseline::Basis::assumed : Baseline::Basis::stated};
  return {{}, unknown_baseline(path + " has changed since the report was written")};
}

Baseline Baselines::find(const ReportedFile& file, const ResolvedPath& resolved) {
  const auto& path = resolved.path;
  const auto& reported_path = resolved.path_when_reported();
  const auto copy = stored_copy_of(reported_path);
  const bool has_certain_copy = copy && stored_.at(reported_path).certain;
  if (base_ == "worktree") {
    // When the same command runs again, the working file has our own fixes, which the report did not see.
    const bool was_fixed = copy && has_fixes_on(path, *copy);
    return {.text = was_fixed ? copy : state_.disk_text(path), .basis = Baseline::Basis::stated};
  }
  if (!base_.empty()) return by_commit(commit_named(base_).value(), reported_path);
  if (file.source) {
    const auto& disk = state_.disk_text(path);
    return {disk && without_bom(disk->view()) == without_bom(file.source->view()) ? disk : file.source};
  }
  if (!file.sha256.empty() || !file.sha1.empty() || !file.blob.empty()) {
    auto found = by_hash(file, path, copy);
    return found.certain() || !has_certain_copy ? found : Baseline{copy};
  }
  if (!file.revision.empty() && commit_named(file.revision))
    return by_commit(commit_named(file.revision).value(), reported_path);
  if (has_certain_copy) return by_stored_copy(resolved, *copy);
  if (file.revision.empty()) return by_time(resolved);
  const auto revision = one_line(file.revision);
  return {{},
          Refusal{Code::stale,
                  fmt::format("the report was made at commit {}, which is not in this clone", revision),
                  {Hint::Kind::fetch_or_name_base, revision}}};
}

void Baselines::ensure_text(PendingBaseline& pending) {
  const auto& path = pending.resolved.path;
  auto& baseline = pending.baseline;
  if (!baseline.text && baseline.certain()) baseline.uncertainty = unknown_baseline(path + " is not in the work tree");
  if (!baseline.text) baseline.text = stored_copy_of(pending.resolved.path_when_reported());
  if (!baseline.text) baseline.text = state_.disk_text(path);
  if (!baseline.text) baseline.text = state_.head_text(path);
  pending.indexed.emplace(baseline.text.value_or(Text()));
}

bool Baselines::is_uncommitted(const std::string& path, const Text& text) const {
  return state_.disk_text(path) == text && state_.head_text(path) != text;
}

void Baselines::remember(const PendingBaseline& pending) {
  const auto& path = pending.resolved.path;
  const auto& baseline = pending.baseline;
  const auto stored = stored_.find(pending.resolved.path_when_reported());
  // An uncertain baseline, such as a base that the report contradicts, must not replace a certain copy.
  if (!baseline.text || (!baseline.certain() && stored != stored_.end() && stored->second.certain)) return;
  StoredBaseline copy{baseline.text->id(), baseline.certain(), baseline.certain() && !base_.empty(),
                      report_.written_ns};
  const bool is_stored = stored != stored_.end() && stored->second.text == copy.text;
  copy.uncommitted = is_stored ? stored->second.uncommitted : is_uncommitted(path, *baseline.text);
  if (copy.uncommitted) uncommitted_texts_.insert(copy.text);
  if (stored != stored_.end()) {
    copy.named |= stored->second.named;
    const auto& old = stored->second;
    if (copy.text == old.text && copy.certain == old.certain && copy.named == old.named) return;
  }
  state_.keep(path, *baseline.text);
  to_store_[pending.resolved.path_when_reported()] = copy;
}

void Baselines::establish(std::vector<PendingBaseline>& files) {
  for (auto& pending : files) {
    pending.baseline = find(pending.file, pending.resolved);
    ensure_text(pending);
  }
  validate_baselines(state_, files);
  for (const auto& pending : files) remember(pending);
}

void Baselines::save() const {
  store_baselines(state_.workspace().state, report_.digest, to_store_, !base_.empty());
}

}  // namespace fixwright
