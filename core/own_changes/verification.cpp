#include "core/own_changes/verification.hpp"

#include <algorithm>
#include <future>
#include <map>
#include <set>
#include <tuple>

#include "core/base/error.hpp"
#include "core/config/command_directory.hpp"
#include "core/exec/shell.hpp"
#include "core/gate/base_scans.hpp"
#include "core/git/changes/renames.hpp"
#include "core/git/changes/uncommitted_files.hpp"
#include "core/git/objects.hpp"
#include "core/own_changes/edited_judges.hpp"
#include "core/run/checks/checker.hpp"
#include "core/state/source_notes.hpp"
#include "core/status/dismissing.hpp"
#include "core/system/paths.hpp"
#include "core/text/line_index.hpp"
#include "core/uncommitted/base_findings.hpp"
#include "core/uncommitted/layer_scan.hpp"
#include "core/uncommitted/source_inputs.hpp"
#include "core/uncommitted/sparse_scan.hpp"
#include "core/verify/silencing/suppressions.hpp"
#include "core/workspace/layer_overlay.hpp"

namespace fixwright {
namespace {

class ChangeVerifier {
public:
  ChangeVerifier(const RepoState& state, ObjectId base, const VerifyOptions& options, BaseCheckout& checkout)
      : state_(state),
        base_(std::move(base)),
        layer_(options.layer),
        dismissals_{base_, options.heeds_personal_dismissals},
        checkout_(checkout) {
    const auto read = [&](const std::string& path) { return state.disk_text(path); };
    trees_.before = {{base_, state.head().branch}, {}, "before"};
    trees_.after = {state.head(), layer_ == Layer::index ? index_overlay(state) : working_overlay(state, {}, read),
                    "after"};
    find_change();
    if (may_have_renames(trees_.change))
      follow_renames(layer_ == Layer::index ? staged_renames(repository_, base_)
                                            : renames_since(repository_.git(), base_));
    result_.changed_files = trees_.change.size();
    result_.has_base = !base_.empty();
  }

  void find_silencing() {
    std::map<std::string, std::string> old_paths;
    for (const auto& [old_path, new_path] : renames_) old_paths[new_path] = old_path;
    for (const auto& found : suppressions_in(trees_.change, {}, old_paths)) {
      const bool is_new_config = found.path == config_files[0] && !state_.text_at(base_, found.path);
      // Features often need to ignore their output, and a file that git ignores is never committed.
      if (is_new_config || name_of(found.path) == ".gitignore") continue;
      result_.problems.push_back({.code = Code::silenced, .message = "the change " + found.what, .file = found.path});
    }
  }

  void ask_sources() {
    for (const auto& source : config_.sources) {
      if (!source.prove) continue;
      const auto edited = edited_judges_.of_source(source);
      for (const auto& path : edited.scripts) add_edited_script(path, source);
      Strings files;
      for (const auto& [path, file] : trees_.change) {
        if (source.covers(path)) files.push_back(path);
      }
      try {
        if (!files.empty()) ask(source, files, edited.all());
      } catch (const Error& error) {
        if (checkout_.stop().stop_requested()) throw;
        source_errors_.push_back(error);
      }
    }
  }

  void run_checks() {
    const auto run = [this](const Check& check, const Strings& files, const Snapshot& tree) {
      checkout_.show("running the check " + check.name);
      auto& checkout = tree.key == trees_.before.key ? checkout_.get() : checkout_for_change();
      return verify(check, files, tree, checkout, state_.workspace());
    };
    Checker checker(config_.checks, Layer::head, run, nullptr);
    Strings paths;
    for (const auto& file : trees_.change) paths.push_back(file.first);
    std::vector<const Check*> earlier;
    for (const auto& check : config_.checks) {
      if (paths.empty() || !check.applies({}, paths)) continue;
      const Checker::CheckRequest request{
          .check = check, .files = files_for(check), .trees = trees_, .prerequisites = earlier};
      if (takes_files(check) && request.files.empty()) continue;
      if (const auto refusal = checker.evaluate(request)) {
        add_failure(*refusal, request, checker);
      } else {
        repeat_with_old_scripts(request, checker);
      }
      if (!takes_files(check) && !check.compare) earlier.push_back(&check);
    }
  }

  /// A source that cannot judge the change must not hide the problems that were found, nor let the change seem clean.
  VerifyResult take_result() {
    for (const auto& error : source_errors_) {
      if (result_.problems.empty()) throw Error(error);
      state_.workspace().warn(error.what());
    }
    return std::move(result_);
  }

private:
  /// With a checkout of its own, the change is scanned at the same time as its base, and each keeps its tools' caches.
  /// That is not worth a second run of `setup`.
  Checkout& checkout_for_change() {
    return config_.setup.empty() ? checkout_.in_slot(Checkout::change_slot) : checkout_.get();
  }

  /// Scans the work tree, which needs no checkout. Returns nothing if the source is slow, or cannot run there.
  std::optional<ScanWithChange> scan_with_change(const Source& source, Strings files) {
    if (has_note(state_.workspace().state, source.name, SourceNote::is_slow)) return std::nullopt;
    std::erase_if(files, [&](const std::string& path) { return !trees_.change.at(path).after; });
    SourceJobs jobs(config_);
    LayerScan scan(state_, layer_, source, files, checkout_, jobs);
    if (!scan.is_in_background()) return std::nullopt;
    if (!scan.ends_quickly()) set_note(state_.workspace().state, source.name, SourceNote::is_slow, true);
    try {
      return ScanWithChange{layer_, trees_.change, files, scan.take()};
    } catch (const Error&) {
      // The scans of both whole trees tell whether the change is what makes the source fail.
      if (checkout_.stop().stop_requested()) throw;
      return std::nullopt;
    }
  }

  void add_edited_script(const std::string& path, const Source& source) {
    const auto is_same = [&](const Problem& each) { return each.code == Code::silenced && each.file == path; };
    if (std::ranges::any_of(result_.problems, is_same)) return;
    result_.problems.push_back(
        {.code = Code::silenced,
         .message = fmt::format("the change edits a script of the source `{}` in {}", source.name, path),
         .file = path});
  }

  /// The source is also asked with its `edited` scripts and settings as they were, so that the change cannot pass by
  /// weakening them. It is still asked as it is now, because only that may cover the files which the change adds.
  void ask(const Source& source, const Strings& files, const Strings& edited) {
    const BaseFindings at_base(state_, source, {base_, trees_.change.size(), renames_}, checkout_,
                               [&] { return scan_with_change(source, files); });
    const auto* sparse = at_base.with_change();
    std::future<Verdict> with_change;
    if (sparse == nullptr) {
      const bool scans_both_at_once = config_.setup.empty() && may_run_twice_at_once(config_, source);
      const auto policy = scans_both_at_once ? std::launch::async : std::launch::deferred;
      with_change = std::async(policy, [&, &checkout = checkout_for_change()] {
        return rescan(source, files, trees_.after, checkout, state_.workspace());
      });
    }
    Rescans rescans(config_, [&](const Source& /*source*/, const Strings& paths, const Snapshot& tree) {
      if (tree.key == trees_.before.key) return verdict_of(at_base.in({paths.begin(), paths.end()}));
      if (tree.key == trees_.after.key) return sparse != nullptr ? Verdict::with(*sparse) : with_change.get();
      return rescan(source, paths, tree, checkout_.get(), state_.workspace());
    });
    auto comparison = compare_trees(source, trees_, rescans);
    if (!edited.empty() && !comparison.unusable) {
      const auto old_trees = with_old_files(trees_, edited);
      auto by_old = compare_trees(source, old_trees, rescans);
      if (by_old.failure) {
        if (by_old.failure->code != Code::check_failed) fail("{}.", by_old.failure->cause);
        state_.workspace().warn(
            fmt::format("`{}` cannot judge the change with the old {}, so only the new version has.", source.name,
                        join(edited, ", ")));
      } else {
        add_new_findings(by_old);
        comparison.removed = std::move(by_old.removed);
      }
    }
    add(source, comparison);
  }

  void find_change() {
    const auto& head = state_.head().commit;
    std::set<std::string> paths;
    for (const auto& file : trees_.after.overlay) paths.insert(file.first);
    if (base_ != head) {
      const auto committed =
          repository_.git().output({"diff-tree", "-r", "--name-only", "--no-renames", "-z",
                                    commit_or_empty_tree(repository_, base_), commit_or_empty_tree(repository_, head)});
      for (auto& path : nul_separated(committed)) paths.insert(std::move(path));
    }
    state_.prefetch_attributes({paths.begin(), paths.end()});
    for (const auto& path : paths) {
      const auto uncommitted = trees_.after.overlay.find(path);
      const auto after = uncommitted == trees_.after.overlay.end() ? state_.head_text(path) : uncommitted->second.after;
      const auto before = state_.text_at(base_, path);
      if (before != after) trees_.change[path] = FileChange::between(before, after);
    }
  }

  /// Turns the removal and the creation of a moved file into one change, so that nothing in it looks new.
  void follow_renames(const RenamedFiles& renames) {
    auto& change = trees_.change;
    for (const auto& [old_path, new_path] : renames) {
      const auto removed = change.find(old_path);
      const auto created = change.find(new_path);
      if (removed == change.end() || created == change.end() || removed->second.after || created->second.before)
        continue;
      created->second = FileChange::between(removed->second.before, created->second.after);
      change.erase(removed);
      renames_[old_path] = new_path;
    }
  }

  static Verdict verdict_of(BaseScans::Scan scan) {
    auto verdict = Verdict::with(std::move(scan.findings));
    verdict.unfinished = std::move(scan.unfinished);
    return verdict;
  }

  std::size_t line_of(const FindingAnchor& anchor) {
    if (!anchor.text) return 0;
    const auto& lines = line_indexes_.try_emplace(anchor.text->id(), *anchor.text, Counting()).first->second;
    return lines.position(anchor.range.begin).line + 1;
  }

  FindingAnchors undismissed_new_findings(const Comparison& comparison) const {
    if (comparison.added.empty()) return {};
    // The old findings take part, or the dismissal of one would hide an equal new one.
    auto all = comparison.added;
    std::ranges::copy(comparison.kept, std::back_inserter(all));
    const auto dismissed = dismissed_among(state_, all, dismissals_);
    FindingAnchors found;
    for (std::size_t i = 0; i < comparison.added.size(); ++i) {
      if (!dismissed.contains(i)) found.push_back(std::move(all[i]));
    }
    return found;
  }

  /// Returns whether the change removes a file that the source needs, such as its script.
  bool removes_input_of(const Source& source) const {
    return std::ranges::any_of(trees_.change, [&](const auto& entry) {
      return !entry.second.after && affects_other_files(source, entry.first);
    });
  }

  void add(const Source& source, const Comparison& comparison) {
    if (comparison.unusable)
      fail("the change cannot be verified, because {}. Run `fixwright doctor` to test the sources.",
           comparison.unusable->cause);
    if (const auto& failure = comparison.failure) {
      const bool lacks_tool = failure->could_not_start && !removes_input_of(source);
      if (failure->code != Code::check_failed || lacks_tool) fail("{}.", failure->cause);
      result_.problems.push_back({.code = Code::new_findings, .message = "with the change, " + failure->message()});
    }
    add_new_findings(comparison);
    for (const auto& anchor : comparison.removed) {
      // What the tool could not do at the base may concern a file that the change has not touched.
      if (anchor.path.empty() && is_parse_error(anchor)) continue;
      result_.fixed.push_back({anchor.tool, anchor.rule, anchor.title, anchor.path, line_of(anchor)});
    }
  }

  /// A finding that an earlier comparison has added is not added again.
  void add_new_findings(const Comparison& comparison) {
    std::set<std::tuple<std::string, std::size_t, std::string, std::string>> known;
    for (const auto& each : result_.problems) known.emplace(each.file, each.line, each.rule, each.message);
    for (const auto& anchor : undismissed_new_findings(comparison)) {
      const auto line = line_of(anchor);
      if (!refuses_written_change(anchor) || known.contains({anchor.path, line, anchor.rule, anchor.title})) continue;
      result_.problems.push_back(
          {Code::new_findings, anchor.title, anchor.path, line, anchor.rule, anchor.has_safe_fix});
    }
  }

  Strings files_for(const Check& check) const {
    Strings files;
    for (const auto& [path, file] : trees_.change) {
      if (takes_files(check) && file.after && covers_file(check.cwd, check.files, path)) files.push_back(path);
    }
    return files;
  }

  void add_failure(const Refusal& refusal, const Checker::CheckRequest& request, Checker& checker) {
    if (refusal.code != Code::check_failed) fail("{}.", refusal.cause);
    if (refusal.could_not_start && request.check.optional) return;
    if (checker.fails_without_fixes(request)) {
      state_.workspace().warn(
          fmt::format("the check `{}` also fails without the change, so its result is ignored.", request.check.name));
      return;
    }
    result_.problems.push_back({.code = Code::check_failed, .message = refusal.message()});
  }

  /// A check that has passed must also pass with the scripts that it ran at the base.
  void repeat_with_old_scripts(const Checker::CheckRequest& passed, Checker& checker) {
    const auto edited = edited_judges_.of_check(passed.check);
    if (edited.empty()) return;
    const auto old_trees = with_old_files(trees_, edited);
    const Checker::CheckRequest request{
        .check = passed.check, .files = passed.files, .trees = old_trees, .prerequisites = passed.prerequisites};
    const auto refusal = checker.evaluate(request);
    if (!refusal) return;
    if (refusal->code != Code::check_failed) fail("{}.", refusal->cause);
    if (checker.fails_without_fixes(request)) return;
    result_.problems.push_back({.code = Code::silenced,
                                .message = fmt::format("the check `{}` passes only because the change edits {}",
                                                       passed.check.name, join(edited, ", ")),
                                .file = edited[0]});
  }

  const RepoState& state_;
  const Repository& repository_ = state_.workspace().repository();
  const Config& config_ = state_.workspace().config;
  ObjectId base_;
  Layer layer_;
  DismissalScope dismissals_;
  BaseCheckout& checkout_;
  BeforeAfter trees_;
  EditedJudges edited_judges_{repository_, base_, trees_.change};
  RenamedFiles renames_;
  std::map<std::string, LineIndex> line_indexes_;  ///< The key is the text's id.
  std::vector<Error> source_errors_;
  VerifyResult result_;
};

}  // namespace

VerifyResult verify_changes(const RepoState& state, const ObjectId& base, const VerifyOptions& options,
                            BaseCheckout& checkout) {
  ChangeVerifier verifier(state, base, options, checkout);
  verifier.find_silencing();
  verifier.ask_sources();
  if (options.runs_checks) verifier.run_checks();
  return verifier.take_result();
}

}  // namespace fixwright
