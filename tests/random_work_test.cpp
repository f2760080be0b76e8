// A user edits, stages, commits and resets at random, and has findings fixed and undone in between. A model knows which
// line is which in HEAD, the index and the working tree. After each command, the test requires that:
//
// - nothing of the user's is lost: every line but the fixed ones is as the model says, byte for byte;
// - no wrong line is edited, although many lines look alike;
// - nothing that only uncommitted work calls for reaches HEAD.

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "core/base/strings.hpp"
#include "tests/support/modelled_repo.hpp"

namespace fixwright::test {
namespace {

std::ptrdiff_t count_linter_findings(const Lines& lines) {
  return std::ranges::count_if(lines, [&](const Line& line) { return is_reported_by_linter(lines, line.id); });
}

/// What happened in the whole run. It shows that the product does not pass by refusing everything.
struct Tally {
  int committed = 0;
  int in_place = 0;
  int untracked = 0;  ///< These are among the fixes in place.
  int staged = 0;
  int refused = 0;
  int needless_refusals = 0;
  int undone_commits = 0;
  int undone_in_place = 0;
  int killed = 0;
  int stand_ins = 0;  ///< Edits of a line that no comparison of texts can tell from the intended one.

  void print(unsigned operations) const {
    fmt::print(
        "{} operations: {} fixes committed, {} in place ({} untracked), {} staged, {} refused ({} "
        "needlessly), {} commits undone, {} undone in place, {} killed, {} edits of a stand-in\n",
        operations, committed, in_place, untracked, staged, refused, needless_refusals, undone_commits, undone_in_place,
        killed, stand_ins);
    std::fflush(stdout);
  }
};

enum class Fixed : std::uint8_t { not_yet, by_commit, in_place, in_index };

/// A finding, and the line that it is about.
struct Target {
  std::string finding;
  std::string path;
  int line = 0;
  Lines baseline;  ///< The text that the report saw, or that the fix left.
  Fixed how = Fixed::not_yet;
};

/// Chooses what happens next in one repository, and requires that each command has edited only what it should.
class Work {
public:
  Work(unsigned seed, Tally& tally) : model_(seed), tally_(tally) { review(); }

  void step() {
    const auto percent = model_.below(100);
    if (percent < 27) {
      model_.edit(model_.any_path(), &Author::edit);
    } else if (percent < 32) {
      model_.edit(model_.any_path(), &Author::toggle_hot_mark);
    } else if (percent < 34) {
      model_.create_file();
    } else if (percent < 41) {
      model_.stage(model_.any_path());
    } else if (percent < 47) {
      model_.commit();
    } else if (percent < 50) {
      model_.reset();
    } else if (percent < 52) {
      model_.switch_branch();
    } else if (percent < 58 || open_.empty()) {
      review();
    } else if (percent < 67) {
      undo();
    } else if (percent < 72) {
      fix_staged();
    } else if (percent < 82) {
      fix_linter_finding();
    } else {
      fix_review_finding();
    }
  }

private:
  Target take_any(std::vector<Target>& targets) {
    std::swap(targets[model_.below(targets.size())], targets.back());
    auto taken = std::move(targets.back());
    targets.pop_back();
    return taken;
  }

  /// Saves a reviewer's report on the working tree. It grows old while the user works on.
  void review() {
    open_.clear();
    ++reviews_;
    Strings findings;
    for (const auto& [path, lines] : model_.working()) {
      for (std::size_t row = 0; row < lines.size(); ++row) {
        const auto line = lines[row].id;
        // Few lines are new at any time, so the reviewer reports all of those.
        const bool is_new = !row_of(lines_in(model_.head(), path), line);
        if (!is_flawed(lines, line) || !(is_new || model_.one_in(4))) continue;
        const auto id = fmt::format("R{}-{}", reviews_, findings.size() + 1);
        open_.push_back({id, path, line, lines});
        findings.push_back(
            fmt::format(R"({{"id": "{0}", "title": "Speed up {0}", "location": {{"file": "{1}", "line": {2}}},
            "options": [{{"label": "Do so", "edits": [{{"file": "{1}", "old": "{3}", "new": "{4}", "line": {2}}}]}}]}})",
                        id, path, row + 1, flawed_word, fixed_word));
      }
    }
    report_ = model_.repo().report('[' + join(findings, ",") + ']', fmt::format("review{}.json", reviews_));
    // The product records which texts a report saw when it first reads it.
    model_.repo().fixwright({"list", report_});
  }

  /// Runs `list`, whose places must be in `tree`, and returns the linter's open findings.
  std::vector<Target> list(const Strings& arguments, const Tree& tree) const {
    std::vector<Target> targets;
    const auto output = model_.repo().json(arguments);
    for (const auto finding : output["findings"].items()) {
      if (finding["status"].view() != "open") continue;
      INFO(finding.json());
      const auto& lines = tree.at(finding["file"].text());
      const auto line = lines.at(std::stoul(finding["line"].json()) - 1).id;
      REQUIRE(is_reported_by_linter(lines, line));
      targets.push_back({finding["id"].text(), finding["file"].text(), line, lines});
    }
    return targets;
  }

  void fix_review_finding() {
    const auto target = take_any(open_);
    fix({"fix", report_, "--select", target.finding + "=A"}, target, model_.one_in(8));
  }

  void fix_linter_finding() {
    auto targets = list({"list", "--scan"}, model_.working());
    // Most findings are old ones, so half of the picks are among those that HEAD lacks.
    const auto is_old = [&](const Target& each) {
      return is_reported_by_linter(lines_in(model_.head(), each.path), each.line);
    };
    if (model_.one_in(2) && !std::ranges::all_of(targets, is_old)) std::erase_if(targets, is_old);
    if (targets.empty()) return;
    const auto target = take_any(targets);
    const auto old_head = lines_in(model_.head(), target.path);
    const auto edits = fix({"fix", "--select", target.finding + "=A"}, target, false);
    for (const auto line : edits.head) {
      INFO("the linter does not report the committed fix's line in\n" << render(old_head));
      REQUIRE(is_reported_by_linter(old_head, line));
    }
  }

  /// Returns whether nothing has happened that could justify a refusal of the fix.
  bool should_succeed(const Target& target) const {
    const auto& committed = lines_in(model_.head(), target.path);
    const auto& working = lines_in(model_.working(), target.path);
    if (!is_flawed(working, target.line) || is_disturbed(target.baseline, working, target.line)) return false;
    if (!row_of(committed, target.line)) return true;
    return is_flawed(committed, target.line) && !is_disturbed(committed, working, target.line) &&
           !is_disturbed(committed, model_.index().at(target.path), target.line);
  }

  Edits fix(const Strings& arguments, const Target& target, bool kill_first) {
    const bool was_due = should_succeed(target);
    const auto old_head = lines_in(model_.head(), target.path);
    auto outcome = run(arguments, Direction::fix, kill_first);
    INFO(outcome.log);
    const auto edits = outcome.edits[target.path];
    REQUIRE(outcome.edits.size() == 1);
    if (!edits.head.empty()) {
      require_commit(target, edits, old_head, Direction::fix);
      remember(target, edits.head[0], model_.head(), Fixed::by_commit);
      ++tally_.committed;
    } else if (!edits.working.empty()) {
      REQUIRE(edits.index.empty());
      require_one_edit(target, edits.working, model_.working());
      remember(target, edits.working[0], model_.working(), Fixed::in_place);
      ++tally_.in_place;
      if (!model_.index().contains(target.path)) ++tally_.untracked;
    } else {
      REQUIRE(edits.index.empty());
      ++tally_.refused;
      if (was_due) ++tally_.needless_refusals;
    }
    return edits;
  }

  /// Requires that the next commit may be said to bring the finding on `line` of `staged`. That is also so for an old
  /// finding whose line the commit edits or moves, and for any of several equal lines of which one is new.
  void require_new_finding(const std::string& path, const Lines& staged, int line) const {
    const auto& committed = lines_in(model_.head(), path);
    INFO(fmt::format("line {} of\n{}has no new finding, as HEAD is\n{}", row_of(staged, line).value() + 1,
                     render(staged), render(committed)));
    REQUIRE(is_reported_by_linter(staged, line));
    REQUIRE((!is_reported_by_linter(committed, line) || is_disturbed(committed, staged, line)));
  }

  /// Returns the findings that the next commit brings, and requires that they are new and that none is missing.
  std::vector<Target> list_staged() const {
    auto listed = list({"list", "--staged"}, model_.index());
    for (const auto& target : listed) require_new_finding(target.path, target.baseline, target.line);
    for (const auto& [path, lines] : model_.index()) {
      const auto added = count_linter_findings(lines) - count_linter_findings(lines_in(model_.head(), path));
      REQUIRE(std::ranges::count(listed, path, &Target::path) >= added);
    }
    return listed;
  }

  /// Does what a pre-commit hook does.
  void fix_staged() {
    // Chance alone would seldom leave a staged finding with unstaged work beside it.
    const auto staged_path = model_.any_path();
    if (model_.one_in(2)) model_.edit(staged_path, &Author::toggle_hot_mark);
    if (!model_.one_in(4)) model_.stage(staged_path);
    if (model_.one_in(2)) model_.edit(staged_path, &Author::edit);
    const auto listed = list_staged();
    const auto old_index = model_.index();
    const auto old_working = model_.working();
    const auto outcome = run({"fix", "--staged", "--all", "--allow", "unknown"}, Direction::fix, model_.one_in(8));
    INFO(outcome.log);
    for (const auto& target : listed) {
      CAPTURE(target.finding);
      if (is_flawed(model_.index().at(target.path), target.line)) {
        require_equal_old_finding(target);
        continue;
      }
      remember(target, target.line, model_.index(), Fixed::in_index);
    }
    // The command scans again after its fixes, and may then count a moved line's finding as new. So it can fix more
    // than was listed.
    for (const auto& [path, edits] : outcome.edits) {
      CAPTURE(path);
      REQUIRE(edits.head.empty());
      require_staged_fixes(path, edits, old_index.at(path), old_working.at(path));
    }
  }

  /// Two equal lines are both listed if either could be the new one. Once one is fixed, the other counts as old.
  void require_equal_old_finding(const Target& target) const {
    const auto& committed = lines_in(model_.head(), target.path);
    const auto& text = target.baseline.at(row_of(target.baseline, target.line).value()).text;
    REQUIRE(std::ranges::count(target.baseline, text, &Line::text) > 1);
    REQUIRE(std::ranges::any_of(
        committed, [&](const Line& line) { return line.text == text && is_reported_by_linter(committed, line.id); }));
  }

  void require_staged_fixes(const std::string& path, Edits edits, const Lines& old_index, const Lines& old_working) {
    for (const auto line : edits.index) {
      require_new_finding(path, old_index, line);
      // The working file gets the fix too, unless unstaged work has changed that line.
      if (!is_disturbed(old_index, old_working, line)) REQUIRE_FALSE(is_flawed(model_.working().at(path), line));
      const Target target{"", path, line, old_index};
      std::erase_if(edits.working, [&](int edited) { return is_same_line(target, edited, model_.working()); });
      ++tally_.staged;
    }
    // The fixes in the index must account for every edit of the working file.
    REQUIRE(edits.working.empty());
  }

  void remember(const Target& target, int line, const Tree& tree, Fixed how) {
    made_.push_back({target.finding, target.path, line, tree.at(target.path), how});
  }

  /// Undoes one of the last few fixes.
  void undo() {
    if (made_.empty()) return;
    const auto age = model_.below(std::min<std::size_t>(made_.size(), 4));
    const auto finding = made_[made_.size() - 1 - age].finding;
    const auto old_head = model_.head();
    const auto outcome = run({"undo", finding}, Direction::undo, false);
    INFO(outcome.log);
    if (outcome.edits.empty()) return;
    REQUIRE(outcome.edits.size() == 1);
    const auto& [path, edits] = *outcome.edits.begin();
    const auto target = take_undone_fix(finding, edits);
    REQUIRE(path == target.path);
    if (target.how == Fixed::by_commit) {
      require_commit(target, edits, old_head.at(path), Direction::undo);
      ++tally_.undone_commits;
      return;
    }
    // Only the undo of a commit is a commit, and only a fix that we have staged is taken out of the index.
    REQUIRE(edits.head.empty());
    if (edits.index.empty()) {
      require_one_edit(target, edits.working, model_.working());
    } else {
      REQUIRE(target.how == Fixed::in_index);
      require_one_edit(target, edits.index, model_.index());
      if (!edits.working.empty())
        require_one_edit(as_in(model_.index(), target, edits.index[0]), edits.working, model_.working());
    }
    ++tally_.undone_in_place;
  }

  /// Returns the fix that an undo has taken back. A linter's finding can be fixed several times, such as after a reset
  /// or on both branches, so this prefers the latest fix that fits the edits.
  Target take_undone_fix(const std::string& finding, const Edits& edits) {
    const auto has_id = [&](const Target& each) { return each.finding == finding; };
    const auto fits = [&](const Target& each) {
      if (!has_id(each)) return false;
      if (!edits.head.empty()) return each.how == Fixed::by_commit && each.line == edits.head[0];
      if (!edits.index.empty()) return each.how == Fixed::in_index && each.line == edits.index[0];
      return each.how != Fixed::by_commit && each.line == edits.working[0];
    };
    auto found = std::find_if(made_.rbegin(), made_.rend(), fits);
    if (found == made_.rend()) found = std::find_if(made_.rbegin(), made_.rend(), has_id);
    // The fix stays in the list, because a reset can bring it back, but it is no longer among the latest.
    std::rotate(found, found + 1, made_.rend());
    return made_.front();
  }

  static Target as_in(const Tree& tree, const Target& target, int line) {
    return {target.finding, target.path, line, tree.at(target.path)};
  }

  /// Returns whether `line` in `tree` is the target's line, or one that no comparison of texts can tell from it.
  bool is_same_line(const Target& target, int line, const Tree& tree) {
    if (line == target.line) return true;
    const auto& lines = tree.at(target.path);
    if (!is_undetectable_replacement(target.baseline, lines, target.line, row_of(lines, line).value())) return false;
    ++tally_.stand_ins;
    return true;
  }

  void require_one_edit(const Target& target, const std::vector<int>& edited, const Tree& tree) {
    REQUIRE(edited.size() == 1);
    const auto& lines = tree.at(target.path);
    INFO(fmt::format("the edit is on line {} of\n{}and was meant for line {} of\n{}",
                     row_of(lines, edited[0]).value() + 1, render(lines),
                     row_of(target.baseline, target.line).value() + 1, render(target.baseline)));
    REQUIRE(is_same_line(target, edited[0], tree));
  }

  /// Requires that a commit has edited the target's line, and that the index and the working file have its result.
  void require_commit(const Target& target, const Edits& edits, const Lines& old_head, Direction direction) {
    require_one_edit(target, edits.head, model_.head());
    const Target committed{target.finding, target.path, edits.head[0], old_head};
    const auto require_result = [&](const std::vector<int>& edited, const Tree& tree) {
      if (!edited.empty()) {
        require_one_edit(committed, edited, tree);
        return;
      }
      // No edit is needed if the line had the result before, such as from a fix in place.
      const auto& lines = tree.at(target.path);
      const auto& word = direction == Direction::fix ? fixed_word : flawed_word;
      const auto has_result = [&](const Line& line) {
        return line.text.find(word) != std::string::npos && is_same_line(committed, line.id, tree);
      };
      INFO("the commit is missing from\n" << render(lines) << "and HEAD was\n" << render(old_head));
      REQUIRE(std::ranges::any_of(lines, has_result));
    };
    require_result(edits.index, model_.index());
    require_result(edits.working, model_.working());
  }

  CommandEffect run(const Strings& arguments, Direction direction, bool kill_first) {
    auto effect = model_.run(arguments, direction, kill_first);
    if (effect.was_killed) ++tally_.killed;
    return effect;
  }

  ModelledRepo model_;
  Tally& tally_;
  int reviews_ = 0;
  std::string report_;
  std::vector<Target> open_;  ///< The findings of the latest review that have not been tried.
  std::vector<Target> made_;  ///< The fixes that have been made, latest last.
};

unsigned number_from_environment(const char* name, unsigned otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : static_cast<unsigned>(std::stoul(value));
}

}  // namespace

// Each seed is one repository. FIXWRIGHT_TEST_SEED is the first seed, and FIXWRIGHT_TEST_OPERATIONS the run's length.
// The defaults give a short run that has a formatter and every kind of fix.
TEST_CASE("random work among look-alikes loses nothing, fixes no wrong line, and commits only what HEAD calls for") {
  constexpr unsigned per_repository = 100;
  constexpr unsigned per_progress_line = 1000;
  const auto operations = number_from_environment("FIXWRIGHT_TEST_OPERATIONS", 55);
  Tally tally;
  unsigned done = 0;
  for (auto seed = number_from_environment("FIXWRIGHT_TEST_SEED", 4); done < operations; ++seed) {
    Work work(seed, tally);
    for (unsigned step = 0; step < per_repository && done < operations; ++step) {
      CAPTURE(seed, step);
      work.step();
      ++done;
    }
    if (done % per_progress_line == 0 || done == operations) tally.print(done);
  }
  const auto fixed = tally.committed + tally.in_place;
  CHECK(fixed > tally.refused);
  // One attempt in fifty may be refused needlessly. A short run has fewer attempts than that, so it is allowed one.
  CHECK(tally.needless_refusals <= 1 + (fixed + tally.refused) / 50);
}

}  // namespace fixwright::test
