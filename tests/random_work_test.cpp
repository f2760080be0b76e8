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
#include "tests/support/line_model.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

/// This source reports the lines for which `is_reported_by_linter` is true.
constexpr auto linter_config = R"toml([[source]]
name = "speed"
files = ["*.c"]
command = '''LC_ALL=C awk '
  /^void/ { hot = /hot/ }
  hot && (column = index($0, "slow")) {
    range = sprintf("{\"start\":{\"line\":%d,\"column\":%d},\"end\":{\"line\":%d,\"column\":%d}}",
                    FNR, column, FNR, column + 4)
    printf "{\"message\":\"Speed this up\",\"code\":{\"value\":\"S1\"},"
    printf "\"location\":{\"path\":\"%s\",\"range\":%s},", FILENAME, range
    printf "\"suggestions\":[{\"range\":%s,\"text\":\"fast\"}]}\n", range
  }' {files} '''
)toml";

/// This formatter does to every line what `with_formatting` does.
constexpr auto formatter_config = R"toml([[formatter]]
name = "spacing"
files = ["*.c"]
command = '''for file in {files}; do sed 's/);/) ;/' "$file" > "$file.new" && mv "$file.new" "$file"; done'''
)toml";

/// The lines of each file, by path.
using Tree = std::map<std::string, Lines>;

const Lines& lines_in(const Tree& tree, const std::string& path) {
  static const Lines none;
  const auto file = tree.find(path);
  return file == tree.end() ? none : file->second;
}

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

/// The lines that one command has edited in each of a file's three texts, by id.
struct Edits {
  std::vector<int> head;
  std::vector<int> index;
  std::vector<int> working;
};

/// A user at work in one repository, with the model of what HEAD, the index and the working tree must hold.
class Work {
public:
  Work(unsigned seed, Tally& tally)
      : author_(seed),
        tally_(tally),
        has_formatter_(seed % 2 == 0),
        working_{{"a.c", new_file(10)}},
        repo_({{"a.c", render(working_.at("a.c"))},
               {"fixwright.toml", std::string(linter_config) + (has_formatter_ ? formatter_config : "")}}),
        index_(working_),
        history_{working_},
        other_branch_{working_} {
    repo_.sh("git branch other");
    review();
  }

  void step() {
    const auto percent = author_.below(100);
    if (percent < 27) {
      edit(any_path(), &Author::edit);
    } else if (percent < 32) {
      edit(any_path(), &Author::toggle_hot_mark);
    } else if (percent < 34) {
      create_file();
    } else if (percent < 41) {
      stage(any_path());
    } else if (percent < 47) {
      commit();
    } else if (percent < 50) {
      reset();
    } else if (percent < 52) {
      switch_branch();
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
  enum class Direction : std::uint8_t { fix, undo };

  /// What a command printed, and what it did to each file that it changed.
  struct Outcome {
    std::string log;
    std::map<std::string, Edits> edits;
  };

  const Tree& head() const { return history_.back(); }
  bool one_in(std::size_t count) { return author_.below(count) == 0; }

  Lines new_file(int functions) {
    auto lines = author_.file(functions);
    for (int count = 0; count < functions; ++count) author_.toggle_hot_mark(lines);
    return lines;
  }

  std::string any_path() {
    if (one_in(2)) return "a.c";
    return std::next(working_.begin(), static_cast<std::ptrdiff_t>(author_.below(working_.size())))->first;
  }

  Target take_any(std::vector<Target>& targets) {
    std::swap(targets[author_.below(targets.size())], targets.back());
    auto taken = std::move(targets.back());
    targets.pop_back();
    return taken;
  }

  void edit(const std::string& path, void (Author::*change)(Lines&)) {
    (author_.*change)(working_.at(path));
    repo_.write(path, render(working_.at(path)));
  }

  /// The new file is untracked until the user happens to stage it.
  void create_file() {
    const std::string path = working_.contains("b.c") ? "c.c" : "b.c";
    if (working_.contains(path)) return;
    working_[path] = new_file(3);
    repo_.write(path, render(working_.at(path)));
  }

  void stage(const std::string& path) {
    repo_.sh("git add " + path);
    index_[path] = working_.at(path);
  }

  void commit() {
    const bool includes_unstaged = one_in(2);
    repo_.sh(fmt::format("git commit -q --allow-empty -m work {}", includes_unstaged ? "--all" : ""));
    if (includes_unstaged) {
      for (auto& [path, lines] : index_) lines = working_.at(path);
    }
    history_.push_back(index_);
  }

  /// Models a forced checkout of HEAD, which keeps only the untracked files that are not in its way.
  void discard_changes() {
    for (const auto& [path, lines] : index_) working_.erase(path);
    for (const auto& [path, lines] : head()) working_[path] = lines;
    index_ = head();
  }

  void reset() {
    const bool drops_commit = history_.size() > 1 && one_in(2);
    const bool is_hard = one_in(2);
    repo_.sh(fmt::format("git reset -q {} HEAD~{}", is_hard ? "--hard" : "--mixed", drops_commit ? 1 : 0));
    if (drops_commit) history_.pop_back();
    if (is_hard) discard_changes();
    index_ = head();
  }

  void switch_branch() {
    on_main_ = !on_main_;
    repo_.sh(fmt::format("git switch -qf {}", on_main_ ? "main" : "other"));
    std::swap(history_, other_branch_);
    discard_changes();
  }

  /// Saves a reviewer's report on the working tree. It grows old while the user works on.
  void review() {
    open_.clear();
    ++reviews_;
    Strings findings;
    for (const auto& [path, lines] : working_) {
      for (std::size_t row = 0; row < lines.size(); ++row) {
        const auto line = lines[row].id;
        // Few lines are new at any time, so the reviewer reports all of those.
        const bool is_new = !row_of(lines_in(head(), path), line);
        if (!is_flawed(lines, line) || !(is_new || one_in(4))) continue;
        const auto id = fmt::format("R{}-{}", reviews_, findings.size() + 1);
        open_.push_back({id, path, line, lines});
        findings.push_back(
            fmt::format(R"({{"id": "{0}", "title": "Speed up {0}", "location": {{"file": "{1}", "line": {2}}},
            "options": [{{"label": "Do so", "edits": [{{"file": "{1}", "old": "{3}", "new": "{4}", "line": {2}}}]}}]}})",
                        id, path, row + 1, flawed_word, fixed_word));
      }
    }
    report_ = repo_.report('[' + join(findings, ",") + ']', fmt::format("review{}.json", reviews_));
    // The product records which texts a report saw when it first reads it.
    repo_.fixwright({"list", report_});
  }

  /// Runs `list`, whose places must be in `tree`, and returns the linter's open findings.
  std::vector<Target> list(const Strings& arguments, const Tree& tree) const {
    std::vector<Target> targets;
    const auto output = repo_.json(arguments);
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
    fix({"fix", report_, "--select", target.finding + "=A"}, target, one_in(8));
  }

  void fix_linter_finding() {
    auto targets = list({"list", "--scan"}, working_);
    // Most findings are old ones, so half of the picks are among those that HEAD lacks.
    const auto is_old = [&](const Target& each) {
      return is_reported_by_linter(lines_in(head(), each.path), each.line);
    };
    if (one_in(2) && !std::ranges::all_of(targets, is_old)) std::erase_if(targets, is_old);
    if (targets.empty()) return;
    const auto target = take_any(targets);
    const auto old_head = lines_in(head(), target.path);
    const auto edits = fix({"fix", "--select", target.finding + "=A"}, target, false);
    for (const auto line : edits.head) {
      INFO("the linter does not report the committed fix's line in\n" << render(old_head));
      REQUIRE(is_reported_by_linter(old_head, line));
    }
  }

  /// Returns whether nothing has happened that could justify a refusal of the fix.
  bool should_succeed(const Target& target) const {
    const auto& committed = lines_in(head(), target.path);
    const auto& working = lines_in(working_, target.path);
    if (!is_flawed(working, target.line) || is_disturbed(target.baseline, working, target.line)) return false;
    if (!row_of(committed, target.line)) return true;
    return is_flawed(committed, target.line) && !is_disturbed(committed, working, target.line) &&
           !is_disturbed(committed, index_.at(target.path), target.line);
  }

  Edits fix(const Strings& arguments, const Target& target, bool kill_first) {
    const bool was_due = should_succeed(target);
    const auto old_head = lines_in(head(), target.path);
    auto outcome = run(arguments, Direction::fix, kill_first);
    INFO(outcome.log);
    const auto edits = outcome.edits[target.path];
    REQUIRE(outcome.edits.size() == 1);
    if (!edits.head.empty()) {
      require_commit(target, edits, old_head, Direction::fix);
      remember(target, edits.head[0], head(), Fixed::by_commit);
      ++tally_.committed;
    } else if (!edits.working.empty()) {
      REQUIRE(edits.index.empty());
      require_one_edit(target, edits.working, working_);
      remember(target, edits.working[0], working_, Fixed::in_place);
      ++tally_.in_place;
      if (!index_.contains(target.path)) ++tally_.untracked;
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
    const auto& committed = lines_in(head(), path);
    INFO(fmt::format("line {} of\n{}has no new finding, as HEAD is\n{}", row_of(staged, line).value() + 1,
                     render(staged), render(committed)));
    REQUIRE(is_reported_by_linter(staged, line));
    REQUIRE((!is_reported_by_linter(committed, line) || is_disturbed(committed, staged, line)));
  }

  /// Returns the findings that the next commit brings, and requires that they are new and that none is missing.
  std::vector<Target> list_staged() const {
    auto listed = list({"list", "--staged"}, index_);
    for (const auto& target : listed) require_new_finding(target.path, target.baseline, target.line);
    for (const auto& [path, lines] : index_) {
      const auto added = count_linter_findings(lines) - count_linter_findings(lines_in(head(), path));
      REQUIRE(std::ranges::count(listed, path, &Target::path) >= added);
    }
    return listed;
  }

  /// Does what a pre-commit hook does.
  void fix_staged() {
    // Chance alone would seldom leave a staged finding with unstaged work beside it.
    const auto staged_path = any_path();
    if (one_in(2)) edit(staged_path, &Author::toggle_hot_mark);
    if (!one_in(4)) stage(staged_path);
    if (one_in(2)) edit(staged_path, &Author::edit);
    const auto listed = list_staged();
    const auto old_index = index_;
    const auto old_working = working_;
    const auto outcome = run({"fix", "--staged", "--all", "--allow", "unknown"}, Direction::fix, one_in(8));
    INFO(outcome.log);
    for (const auto& target : listed) {
      CAPTURE(target.finding);
      if (is_flawed(index_.at(target.path), target.line)) {
        require_equal_old_finding(target);
        continue;
      }
      remember(target, target.line, index_, Fixed::in_index);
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
    const auto& committed = lines_in(head(), target.path);
    const auto& text = target.baseline.at(row_of(target.baseline, target.line).value()).text;
    REQUIRE(std::ranges::count(target.baseline, text, &Line::text) > 1);
    REQUIRE(std::ranges::any_of(
        committed, [&](const Line& line) { return line.text == text && is_reported_by_linter(committed, line.id); }));
  }

  void require_staged_fixes(const std::string& path, Edits edits, const Lines& old_index, const Lines& old_working) {
    for (const auto line : edits.index) {
      require_new_finding(path, old_index, line);
      // The working file gets the fix too, unless unstaged work has changed that line.
      if (!is_disturbed(old_index, old_working, line)) REQUIRE_FALSE(is_flawed(working_.at(path), line));
      const Target target{"", path, line, old_index};
      std::erase_if(edits.working, [&](int edited) { return is_same_line(target, edited, working_); });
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
    const auto age = author_.below(std::min<std::size_t>(made_.size(), 4));
    const auto finding = made_[made_.size() - 1 - age].finding;
    const auto old_head = head();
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
      require_one_edit(target, edits.working, working_);
    } else {
      REQUIRE(target.how == Fixed::in_index);
      require_one_edit(target, edits.index, index_);
      if (!edits.working.empty()) require_one_edit(as_in(index_, target, edits.index[0]), edits.working, working_);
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
    require_one_edit(target, edits.head, head());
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
    require_result(edits.index, index_);
    require_result(edits.working, working_);
  }

  /// Starts the command and kills it at a random moment, by which it may have finished.
  void run_and_kill(const Strings& arguments) {
    const auto exit = repo_.try_sh(fmt::format(R"("$FIXWRIGHT" {} & sleep 0.{:03}; kill -9 $!; wait $!)",
                                               join(arguments, " "), author_.below(80)));
    constexpr int status_after_kill = 128 + 9;
    if (exit.status == status_after_kill) ++tally_.killed;
  }

  /// Runs the command, and copies its edits into the model. It requires that each is a fix or an undo of one line, and
  /// that nothing else has changed. The caller checks that they are on the right lines.
  Outcome run(const Strings& arguments, Direction direction, bool kill_first) {
    if (kill_first) run_and_kill(arguments);
    const auto exit = execute(repo_.command(arguments));
    Outcome outcome{.log = fmt::format("{}{}\n{}{}", join(arguments, " "), kill_first ? " (after a kill)" : "",
                                       exit.out, exit.err)};
    INFO(outcome.log);
    REQUIRE(exit.how == Exit::How::exited);

    // The product warns if it cannot format a fix, but the warning of a killed run is lost.
    const bool may_skip_formatting = kill_first || outcome.log.find("not formatted") != std::string::npos;
    const auto follow = [&](Tree& tree, const Files& files, std::vector<int> Edits::*layer) {
      REQUIRE(files.size() == tree.size());
      for (auto& [path, lines] : tree) {
        CAPTURE(path);
        const auto edited = copy_edits(lines, files.at(path), direction, may_skip_formatting);
        if (!edited.empty()) outcome.edits[path].*layer = edited;
      }
    };
    auto new_head = head();
    follow(new_head, read_files("git ls-tree -r --name-only HEAD", &TestRepo::head), &Edits::head);
    if (!outcome.edits.empty()) history_.push_back(std::move(new_head));
    REQUIRE(std::stoul(repo_.sh("git rev-list --count HEAD")) == history_.size());
    follow(index_, read_files("git ls-files", &TestRepo::staged), &Edits::index);
    follow(working_, read_files("ls", &TestRepo::read), &Edits::working);
    return outcome;
  }

  /// Reads the files that the shell command lists, apart from the config.
  Files read_files(const std::string& listing, std::string (TestRepo::*read)(const std::string&) const) const {
    Files files;
    for (const auto& path : split_copies(repo_.sh(listing), '\n')) {
      if (path != "fixwright.toml") files[path] = (repo_.*read)(path);
    }
    return files;
  }

  /// Makes `lines` equal to `text` by fixing or undoing single lines, and returns their ids.
  std::vector<int> copy_edits(Lines& lines, const std::string& text, Direction direction,
                              bool may_skip_formatting) const {
    INFO("the text was\n" << render(lines) << "and is now\n" << text);
    std::vector<int> edited;
    std::string_view rest = text;
    for (auto& line : lines) {
      if (!rest.starts_with(line.text)) {
        auto expected = direction == Direction::fix ? with_fix(line.text) : without_fix(line.text);
        CAPTURE(line.text);
        REQUIRE(expected != line.text);
        const bool is_left_unformatted = may_skip_formatting && rest.starts_with(expected);
        if (direction == Direction::fix && has_formatter_ && !is_left_unformatted) expected = with_formatting(expected);
        REQUIRE(rest.substr(0, expected.size()) == expected);
        line.text = expected;
        edited.push_back(line.id);
      }
      rest.remove_prefix(line.text.size());
    }
    REQUIRE(rest.empty());
    return edited;
  }

  Author author_;
  Tally& tally_;
  bool has_formatter_;
  Tree working_;
  TestRepo repo_;
  Tree index_;
  std::vector<Tree> history_;  ///< The commits of the current branch, oldest first.
  std::vector<Tree> other_branch_;
  bool on_main_ = true;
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
