#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/base/strings.hpp"
#include "tests/support/line_model.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

struct Tally {
  int fixed = 0;
  int refused = 0;
  int needless = 0;
  int undone = 0;
  int killed = 0;
  int stand_ins = 0;
};

/// A user at work in one repository, and what each of the file's three texts must be.
class Work {
public:
  Work(unsigned seed, Tally& tally)
      : author_(seed), tally_(tally), working_(author_.file()), repo_({{"a.c", render(working_)}}) {
    index_ = working_;
    history_ = other_branch_ = {working_};
    repo_.sh("git branch other");
    review();
  }

  void step() {
    const auto dice = author_.below(100);
    if (dice < 32) {
      author_.edit(working_);
      repo_.write("a.c", render(working_));
    } else if (dice < 37) {
      repo_.sh("git add a.c");
      index_ = working_;
    } else if (dice < 47) {
      commit();
    } else if (dice < 51) {
      reset();
    } else if (dice < 53) {
      switch_branch();
    } else if (dice < 59 || open_.empty()) {
      review();
    } else if (dice < 65) {
      undo();
    } else {
      fix(dice < 69);
    }
  }

private:
  struct Target {
    std::string finding;
    int line;
    Lines baseline;
  };

  void commit() {
    repo_.sh("git commit -qa --allow-empty -m work");
    history_.push_back(index_ = working_);
  }

  void reset() {
    const bool back = history_.size() > 1 && author_.below(2) == 0;
    const bool hard = author_.below(2) == 0;
    repo_.sh(fmt::format("git reset -q {} HEAD~{}", hard ? "--hard" : "--mixed", back ? 1 : 0));
    if (back) history_.pop_back();
    index_ = history_.back();
    if (hard) working_ = index_;
  }

  void switch_branch() {
    on_main_ = !on_main_;
    repo_.sh(fmt::format("git switch -qf {}", on_main_ ? "main" : "other"));
    std::swap(history_, other_branch_);
    working_ = index_ = history_.back();
  }

  /// Listing a report while it is fresh settles which text it saw.
  void review() {
    open_.clear();
    ++reviews_;
    Strings findings;
    for (std::size_t row = 0; row < working_.size(); ++row) {
      if (working_[row].text.find(flawed_word) == std::string::npos || author_.below(4) != 0) continue;
      open_.push_back({fmt::format("R{}-{}", reviews_, row + 1), working_[row].id, working_});
      findings.push_back(
          fmt::format(R"({{"id": "{0}", "title": "Speed up {0}", "location": {{"file": "a.c", "line": {1}}},
          "options": [{{"label": "Do so", "edits": [{{"file": "a.c", "old": "{2}", "new": "{3}", "line": {1}}}]}}]}})",
                      open_.back().finding, row + 1, flawed_word, fixed_word));
    }
    report_ = repo_.report('[' + join(findings, ",") + ']', fmt::format("review{}.json", reviews_));
    repo_.fixwright({"list", report_});
  }

  Target take(std::vector<Target>& targets) {
    std::swap(targets[author_.below(targets.size())], targets.back());
    auto taken = std::move(targets.back());
    targets.pop_back();
    return taken;
  }

  void fix(bool kill_first) {
    const auto target = take(open_);
    const Strings arguments{"fix", report_, "--select", target.finding + "=A"};
    if (kill_first) {
      const auto exit = repo_.try_sh(fmt::format(R"("$FIXWRIGHT" {} & sleep 0.{:03}; kill -9 $!; wait $!)",
                                                 join(arguments, " "), author_.below(80)));
      tally_.killed += exit.status == 128 + 9 ? 1 : 0;
    }
    const auto& head = history_.back();
    const auto row = row_of(head, target.line);
    const bool due = row && head[*row].text.find(flawed_word) != std::string::npos &&
                     !is_disturbed(target.baseline, head, target.line) && !is_disturbed(head, index_, target.line) &&
                     !is_disturbed(head, working_, target.line);
    if (run(arguments, target, flawed_word, fixed_word)) {
      ++tally_.fixed;
      made_.push_back(target);
    } else {
      ++tally_.refused;
      tally_.needless += due ? 1 : 0;
    }
  }

  void undo() {
    if (made_.empty()) return;
    if (made_.size() > 3) made_.erase(made_.begin(), made_.end() - 3);
    const auto target = take(made_);
    tally_.undone += run({"undo", target.finding}, target, fixed_word, flawed_word) ? 1 : 0;
  }

  /// Tells whether the command made a commit. If so, all three texts have that one edit; if not, none has changed.
  bool run(const Strings& arguments, const Target& target, const std::string& from, const std::string& to) {
    const auto exit = execute(repo_.command(arguments));
    INFO(join(arguments, " ") << '\n' << exit.out << exit.err);
    REQUIRE(exit.how == Exit::How::exited);
    const auto old_head = history_.back();
    const std::array texts{repo_.head("a.c"), repo_.staged("a.c"), repo_.read("a.c")};
    const bool committed = texts[0] != render(old_head);
    if (committed) history_.push_back(old_head);
    const std::array layers{&history_.back(), &index_, &working_};
    auto id = target.line;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      CAPTURE(layer);
      auto& lines = *layers.at(layer);
      const auto& text = texts.at(layer);
      if (committed) {
        const auto edited = follow(layer == 0 ? target.baseline : old_head, lines, id, text, from, to);
        if (layer == 0) id = edited;
      }
      REQUIRE(text == render(lines));
    }
    return committed;
  }

  /// Makes the edit in the model, on line `id` or on one that no text can tell from it. Gives that line.
  int follow(const Lines& origin, Lines& lines, int id, const std::string& text, const std::string& from,
             const std::string& to) {
    const auto old_text = render(lines);
    if (old_text == text) {
      const auto own = row_of(lines, id);
      bool has_result = own && lines[*own].text.find(to) != std::string::npos;
      for (std::size_t row = 0; row < lines.size() && !has_result; ++row) {
        has_result =
            lines[row].text.find(to) != std::string::npos && is_undetectable_replacement(origin, lines, id, row);
        tally_.stand_ins += has_result ? 1 : 0;
      }
      CHECK(has_result);
      return id;
    }
    const auto row =
        static_cast<std::size_t>(std::count(old_text.begin(), std::ranges::mismatch(old_text, text).in1, '\n'));
    auto& line = lines.at(row);
    if (line.id != id) {
      INFO("line " << row + 1 << " of\n" << old_text << "is not the one of\n" << render(origin));
      CHECK(is_undetectable_replacement(origin, lines, id, row));
      ++tally_.stand_ins;
    }
    line.text.replace(line.text.find(from), from.size(), to);
    return line.id;
  }

  Author author_;
  Tally& tally_;
  Lines working_;
  TestRepo repo_;
  Lines index_;
  std::vector<Lines> history_;
  std::vector<Lines> other_branch_;
  bool on_main_ = true;
  int reviews_ = 0;
  std::string report_;
  std::vector<Target> open_;
  std::vector<Target> made_;
};

unsigned setting(const char* name, unsigned otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : static_cast<unsigned>(std::stoul(value));
}

}  // namespace

// FIXWRIGHT_TEST_OPERATIONS makes it longer, and FIXWRIGHT_TEST_SEED starts it at another repository.
TEST_CASE("random work among look-alikes loses nothing and fixes no wrong line") {
  constexpr unsigned per_repository = 100;
  const auto operations = setting("FIXWRIGHT_TEST_OPERATIONS", 100);
  auto seed = setting("FIXWRIGHT_TEST_SEED", 0);
  Tally tally;
  for (unsigned done = 0; done < operations; ++seed) {
    Work work(seed, tally);
    for (unsigned step = 0; step < per_repository && done < operations; ++step, ++done) {
      CAPTURE(seed, step);
      work.step();
    }
  }
  fmt::print("{} operations: {} fixed, {} refused ({} needlessly), {} undone, {} killed, {} edits of a stand-in\n",
             operations, tally.fixed, tally.refused, tally.needless, tally.undone, tally.killed, tally.stand_ins);
  CHECK(tally.fixed > tally.refused);
  // In a short run, one refusal is two in a hundred already.
  CHECK(tally.needless <= 1 + (tally.fixed + tally.refused) / 50);
}

}  // namespace fixwright::test
