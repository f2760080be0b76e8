#include "core/text/change.hpp"

#include <algorithm>
#include <random>

#include "core/text/diff.hpp"
#include "core/text/edit_set.hpp"
#include "core/text/line_index.hpp"
#include "core/text/matching.hpp"
#include "tests/support/catch.hpp"

namespace fixwright::test {
namespace {

class RandomEdits {
public:
  explicit RandomEdits(unsigned seed) : engine_(seed) {}
  std::size_t below(std::size_t limit) { return engine_() % limit; }
  std::string text(std::size_t max_size) {
    std::string text(below(max_size + 1), ' ');
    for (auto& c : text) c = "ab \n"[below(4)];
    return text;
  }
  Change change(const Text& base, std::int64_t rank = 0) {
    Replacements parts;
    for (auto at = below(12); at <= base.size(); at += 1 + below(25)) {
      const auto end = std::min(at + below(4), base.size());
      parts.push_back({{at, end}, text(3), rank});
      at = end;
    }
    return Change::make(base, parts).value();
  }
  std::mt19937& engine() { return engine_; }

private:
  std::mt19937 engine_;
};

Change replacing(const Text& base, Range range, std::string text) {
  return Change::make(base, {{range, std::move(text)}}).value();
}

/// Returns the result of `fix` after someone has edited its base into `current`, or "refused".
std::string after_drift(const Change& fix, const std::string& current, Granularity granularity = Granularity::words) {
  const auto moved = fix.rebase(diff(fix.base(), Text(current), granularity), Text(current));
  return moved ? std::string(moved->apply().view()) : "refused";
}

/// Returns the length of a longest common subsequence that does not use the pair `forbidden`, by the textbook table.
std::size_t common_length(const std::string& left, const std::string& right, Match forbidden = {SIZE_MAX, SIZE_MAX}) {
  std::vector table(left.size() + 1, std::vector<std::size_t>(right.size() + 1));
  for (std::size_t i = 0; i < left.size(); ++i) {
    for (std::size_t k = 0; k < right.size(); ++k) {
      const bool matches = left[i] == right[k] && (i != forbidden.before || k != forbidden.after);
      table[i + 1][k + 1] = std::max({table[i][k + 1], table[i + 1][k], matches ? table[i][k] + 1 : 0});
    }
  }
  return table.back().back();
}

}  // namespace

TEST_CASE("a change refuses parts that overlap or run past the end") {
  const Text text("abcdef");
  CHECK_FALSE(Change::make(text, {{{0, 3}, "x"}, {{2, 4}, "y"}}));
  CHECK_FALSE(Change::make(text, {{{5, 7}, "x"}}));
  CHECK(Change::make(text, {{{3, 4}, "y"}, {{0, 3}, "x"}}).value().apply().view() == "xyef");
}

TEST_CASE("invert, compose and diff agree with apply") {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    CAPTURE(seed);
    RandomEdits random(seed);
    const Text base(random.text(60));
    const auto first = random.change(base);
    const auto middle = first.apply();
    const auto second = random.change(middle);
    REQUIRE(first.produces(middle));
    REQUIRE(first.invert(middle).apply().view() == base.view());
    REQUIRE(first.compose(second).apply().view() == second.apply().view());
    REQUIRE(diff(base, middle, Granularity::lines).apply().view() == middle.view());
    REQUIRE(diff(base, middle, Granularity::words).apply().view() == middle.view());
  }
}

TEST_CASE("changes that do not conflict give the same bytes in any order") {
  std::size_t combined = 0;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    CAPTURE(seed);
    RandomEdits random(seed);
    const Text base(random.text(40));
    EditSet all(base);
    std::vector<Change> changes;
    for (int rank = 0; rank < 6; ++rank) {
      auto change = random.change(base, rank);
      // In real use, equal insertions have equal ranks. These changes have different ranks, so skip one that repeats an
      // earlier edit.
      const auto so_far = all.change();
      const auto moved = change.rebase(so_far, so_far.apply());
      if (!all.accepts(change) || moved.value().parts().size() != change.parts().size()) continue;
      all.add(change);
      changes.push_back(std::move(change));
    }
    combined += changes.size() > 2 ? 1 : 0;
    std::ranges::shuffle(changes, random.engine());
    EditSet done(base);
    auto text = base;
    for (const auto& change : changes) {
      text = change.rebase(done.change(), text).value().apply();
      done.add(change);
    }
    REQUIRE(text.view() == all.change().apply().view());
  }
  CHECK(combined > 1000);
}

TEST_CASE("insertions at one point get the same order however they are combined") {
  const Text base("one\ntwo\n");
  for (unsigned seed = 0; seed < 500; ++seed) {
    CAPTURE(seed);
    RandomEdits random(seed);
    // Each insertion is a change of its own: a line that a diff found, or a word with a rank, which may be negative.
    EditSet gathered(base);
    Replacements insertions;
    for (const std::string word : {"a", "b", "c", "d", "e"}) {
      const auto line_start = 4 * random.below(2);
      Replacement insertion{{line_start, line_start}, word};
      if (random.below(3) == 0) {
        insertion.text += '\n';
        insertion.inferred = true;
      } else {
        insertion.rank = static_cast<std::int64_t>(random.below(5)) - 2;
      }
      const auto change = Change::make(base, {insertion}).value();
      if (!gathered.accepts(change)) continue;
      gathered.add(change);
      insertions.push_back(insertion);
    }
    const auto expected = gathered.change().apply();

    std::ranges::shuffle(insertions, random.engine());
    Change added(base);
    auto rebased = base;
    for (const auto& insertion : insertions) {
      rebased = Change::make(base, {insertion}).value().rebase(added, rebased).value().apply();
      added.add({insertion});
    }
    REQUIRE(added.apply().view() == expected.view());
    REQUIRE(rebased.view() == expected.view());
  }
}

TEST_CASE("insertions that undo adjacent deletions keep their order") {
  const Text base("d\nc\nb\na\n");
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    RandomEdits random(seed);
    Replacements deletions;
    for (std::size_t at = 0; at < base.size(); at += 2)
      deletions.push_back({{at, at + 2}, "", 0, random.below(2) == 0});
    const auto deleted = Change::make(base, deletions).value();
    const auto undo = deleted.invert(deleted.apply());
    EditSet gathered(undo.base());
    gathered.add(undo);
    REQUIRE(gathered.change().apply().view() == base.view());
  }
}

TEST_CASE("insertions of equal rank in one change keep the order in which they were given") {
  CHECK(Change::make(Text("x"), {{{0, 0}, "b"}, {{0, 0}, "a"}}).value().apply().view() == "bax");
}

TEST_CASE("certain matches are exactly those of every longest common subsequence") {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    RandomEdits random(seed);
    const auto left = random.text(10);
    const auto right = random.text(10);
    CAPTURE(left, right);
    const auto pieces = [](const std::string& text) {
      std::vector<std::string_view> each;
      for (const auto& c : text) each.emplace_back(&c, 1);
      return each;
    };
    std::vector<std::pair<std::size_t, std::size_t>> expected;
    std::vector<std::pair<std::size_t, std::size_t>> found;
    for (std::size_t i = 0; i < left.size(); ++i) {
      for (std::size_t k = 0; k < right.size(); ++k) {
        if (left[i] == right[k] && common_length(left, right, {i, k}) < common_length(left, right))
          expected.emplace_back(i, k);
      }
    }
    for (const auto match : certain_matches(pieces(left), pieces(right))) found.emplace_back(match.before, match.after);
    REQUIRE(found == expected);
  }
}

TEST_CASE("a diff of texts that differ too much for one search still matches unique lines") {
  std::string before;
  std::string after;
  for (int line = 0; line < 4000; ++line) {
    before += "unique " + std::to_string(line) + "\nx\n";
    after += "unique " + std::to_string(line) + "\ny\nx\ny\nx\n";
  }
  const auto at = before.find("unique 3000");
  CHECK(after_drift(replacing(Text(before), {at, at + 6}, "UNIQUE"), after).find("UNIQUE 3000\n") != std::string::npos);
}

TEST_CASE("a fix is rebased onto its own text, or is refused") {
  const auto fix = replacing(Text("one\nint value = old(1);\nthree\n"), {16, 19}, "new");
  CHECK(after_drift(fix, "zero\none\nint value = old(1);\nTHREE\n") == "zero\none\nint value = new(1);\nTHREE\n");
  CHECK(after_drift(fix, "one\nlong value = old(1);\nthree\n") == "one\nlong value = new(1);\nthree\n");
  CHECK(after_drift(fix, "one\nlong value = old(1);\nthree\n", Granularity::lines) == "refused");
  CHECK(after_drift(fix, "one\nint value = older(1);\nthree\n") == "refused");
  CHECK(after_drift(fix, "one\nreturn something_else + old;\nthree\n") == "refused");
  CHECK(after_drift(fix, "one\nint value = old(1);\nint value = old(1);\nthree\n") == "refused");
}

TEST_CASE("a line is not inserted where someone may have inserted it already") {
  const auto fix = replacing(Text("a\n\nb\n"), {2, 2}, "\n");
  CHECK(after_drift(fix, "a\n\n\nb\n") == "refused");
  CHECK(after_drift(fix, "A\n\nb\n") == "A\n\n\nb\n");
}

TEST_CASE("an addition that someone has made already is not made again") {
  CHECK(after_drift(replacing(Text("a\nb\n"), {0, 1}, "a\nnew"), "a\nnew\nb\n") == "a\nnew\nb\n");
  CHECK(after_drift(replacing(Text("a\nb\n"), {2, 3}, "new\nb"), "a\nnew\nb\n") == "a\nnew\nb\n");
}

TEST_CASE("a fix on the first line follows it away from the BOM") {
  CHECK(after_drift(replacing(Text("\uFEFFold\n"), {3, 6}, "new"), "\uFEFFtop\nold\n", Granularity::lines) ==
        "\uFEFFtop\nnew\n");
}

TEST_CASE("positions count in each tool's units") {
  const Text text("\xEF\xBB\xBF😀é=\r\nb\rc\u2028d");
  const auto offset = [&](Counting counting, Position position) { return LineIndex(text, counting).offset(position); };
  CHECK(offset({Unit::code_point}, {0, 2}) == 9U);
  CHECK(offset({Unit::utf16}, {0, 3}) == 9U);
  CHECK(offset({Unit::byte}, {0, 6}) == 9U);
  CHECK(offset({Unit::code_point, LineBreaks::lf, true}, {0, 3}) == 9U);
  CHECK_FALSE(offset({Unit::utf16}, {0, 1}));
  CHECK_FALSE(offset({Unit::utf16}, {0, 9}));
  CHECK(LineIndex(text, {Unit::byte, LineBreaks::lf}).line_count() == 2);
  CHECK(LineIndex(text, {Unit::byte, LineBreaks::lf_cr}).line_count() == 3);
  CHECK(LineIndex(text, {Unit::byte, LineBreaks::javascript}).line_count() == 4);
  CHECK(LineIndex(text, {Unit::utf16}).position(9).column == 3);
}

}  // namespace fixwright::test
