#include <fmt/core.h>

#include <random>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

constexpr std::size_t line_count = 12;
const Strings paths{"a.c", "b.c"};

/// One numbered statement. A fix changes its first word, and the user can add a comment to it or lines below it.
struct Row {
  bool fixed = false;
  std::string comment;
  std::string below;

  bool same_line_as(const Row& other) const { return fixed == other.fixed && comment == other.comment; }
};
using Rows = std::vector<Row>;

std::string text_of(const Rows& rows) {
  std::string text;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto& row = rows[i];
    text += fmt::format("{} statement_number_{};{}\n", row.fixed ? "new" : "old", i, row.comment);
    text += row.below;
  }
  return text;
}

/// The model of one file, which says what HEAD, the index and the disk must hold.
struct File {
  Rows head = Rows(line_count);
  Rows index = head;
  Rows disk = head;
};

/// A user who works on two files while fixing the findings of one report. The report was made before any of that work,
/// so HEAD has all of its findings, and no fix may be made in place.
class WorkingDay {
public:
  explicit WorkingDay(unsigned seed)
      : random_(seed), repo_(Files{{paths[0], text_of(File().head)}, {paths[1], text_of(File().head)}}) {
    // A repository with a hook is committed to by another route.
    if (seed % 3 == 0) repo_.hook("pre-commit", "true");
    Strings results;
    for (const auto& path : paths) {
      for (std::size_t row = 0; row < line_count; ++row)
        results.push_back(result(rule_of(path, row), path, static_cast<int>(row) + 1, 1, 4, "new"));
    }
    report_ = repo_.report(sarif(results));
    for (const auto& [id, rule] : repo_.listed({report_}, "rule")) ids_[rule] = id;
  }

  void step(int number) {
    const auto& path = paths[random_() % paths.size()];
    auto& file = files_[path];
    const auto row = random_() % line_count;
    const auto action = random_() % 10;
    CAPTURE(number, action, path, row);
    if (action == 0) {
      file.disk[row].comment = fmt::format(" // {}", number);
      repo_.write(path, text_of(file.disk));
    } else if (action < 3) {
      file.disk[row].below += fmt::format("mine {}\n", number);
      repo_.write(path, text_of(file.disk));
    } else if (action == 3) {
      repo_.sh("git add " + path);
      file.index = file.disk;
    } else if (action == 4) {
      repo_.sh("git commit -q --allow-empty -m mine");
      for (auto& [name, each] : files_) each.head = each.index;
    } else {
      fix_or_undo(path, file, row);
    }
    for (const auto& [name, expected] : files_) {
      REQUIRE(repo_.sh(fmt::format("git show HEAD:{0} && git show :{0} && cat {0}", name)) ==
              text_of(expected.head) + text_of(expected.index) + text_of(expected.disk));
    }
  }

  int landed = 0;
  int refused = 0;

private:
  /// Each row has a rule of its own, by which the test finds the id of its finding.
  static std::string rule_of(const std::string& path, std::size_t row) { return fmt::format("{}{}", path[0], row); }

  /// Fixes the row, or undoes its fix. Either is one commit of one line, unless the user has an uncommitted change to
  /// that line.
  void fix_or_undo(const std::string& path, File& file, std::size_t row) {
    const auto& id = ids_.at(rule_of(path, row));
    const auto arguments = file.head[row].fixed ? Strings{"undo", id} : Strings{"fix", report_, "--select", id + "=A"};
    const bool has_uncommitted_change =
        !file.head[row].same_line_as(file.index[row]) || !file.head[row].same_line_as(file.disk[row]);
    const auto parent = repo_.sh("git rev-parse HEAD");
    const Run run(repo_.json(arguments, has_uncommitted_change ? 1 : 0));
    if (has_uncommitted_change) {
      REQUIRE(run.failed == Codes{{id, "overlaps-your-changes"}});
      ++refused;
      return;
    }
    REQUIRE(repo_.sh("git rev-parse HEAD~ && git show --format= --numstat") == parent + "1\t1\t" + path + '\n');
    const bool is_fixed_now = !file.head[row].fixed;
    file.head[row].fixed = is_fixed_now;
    file.index[row].fixed = is_fixed_now;
    file.disk[row].fixed = is_fixed_now;
    ++landed;
  }

  std::mt19937 random_;
  TestRepo repo_;
  std::string report_;
  Codes ids_;  ///< The id of each rule's finding.
  std::map<std::string, File> files_;
};

}  // namespace

TEST_CASE("random edits, staging, commits, fixes and undos lose no byte, and each fix commit holds only its fix") {
  int landed = 0;
  int refused = 0;
  for (unsigned seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    WorkingDay day(seed);
    for (int number = 0; number < 70; ++number) day.step(number);
    landed += day.landed;
    refused += day.refused;
  }
  CHECK(landed > 100);
  CHECK(refused > 3);
}

}  // namespace fixwright::test
