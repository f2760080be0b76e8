#include "core/tracking/alignment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>

#include "tests/support/catch.hpp"

namespace fixwright::test {
namespace {

using Kind = Placement::Kind;
constexpr unsigned seeds = 60;

/// The tests model a text as a sequence of blocks. `Edits` maps each edited block to its new content. All lines differ,
/// and an untouched line separates any two blocks, so every placement has exactly one right answer.
using Edits = std::map<std::size_t, std::string>;
constexpr std::size_t block_count = 24;

std::string separator(std::size_t block) {
  return fmt::format("border{}\n", block);
}

std::string original(std::size_t block) {
  return fmt::format("line{}\n", block);
}

Edits operator+(Edits left, const Edits& right) {
  for (const auto& [block, content] : right) left[block] = content;
  return left;
}

std::string render(const Edits& edits, std::size_t blocks = block_count) {
  std::string text;
  for (std::size_t block = 0; block < blocks; ++block)
    text += separator(block) + (edits.contains(block) ? edits.at(block) : original(block));
  return text;
}

/// One fix, in the form of the model and as a `FileFix`.
struct Sample {
  Edits edits;
  FileFix fix;
};

Sample sample(const Edits& edits) {
  Replacements parts;
  for (const auto& [block, content] : edits) {
    const auto begin = render({}, block).size() + separator(block).size();
    const auto old = original(block);
    if (content.ends_with(old)) {
      parts.push_back({{begin, begin}, content.substr(0, content.size() - old.size())});
    } else {
      parts.push_back({{begin, begin + old.size()}, content});
    }
  }
  return {edits, FileFix("a.c", Action::edit, Change::make(Text(render({})), parts).value())};
}

FileFixes pointers(std::span<const Sample> samples) {
  FileFixes fixes;
  for (const auto& each : samples) fixes.push_back(&each.fix);
  return fixes;
}

Edits edits_of(std::span<const Sample> samples) {
  Edits edits;
  for (const auto& each : samples) edits = edits + each.edits;
  return edits;
}

/// Makes random edits and fixes. It uses each block only once, so they never overlap.
class RandomEdits {
public:
  explicit RandomEdits(unsigned seed) : engine_(seed) {
    for (std::size_t block = 0; block < block_count; ++block) unused_blocks_.push_back(block);
  }

  std::size_t below(std::size_t limit) { return engine_() % limit; }

  std::size_t block() {
    std::swap(unused_blocks_[below(unused_blocks_.size())], unused_blocks_.back());
    const auto taken = unused_blocks_.back();
    unused_blocks_.pop_back();
    return taken;
  }

  std::string new_line() { return fmt::format("new{}\n", ++lines_made_); }

  /// Each edit deletes a line, replaces it with one or two, or inserts one above it.
  Edits edits(std::size_t count) {
    Edits applied;
    while (applied.size() < count) {
      const auto at = block();
      const auto line = new_line();
      const std::array<std::string, 4> choices{"", line, line + new_line(), line + original(at)};
      applied[at] = choices[below(choices.size())];
    }
    return applied;
  }

  std::vector<Sample> fixes(std::size_t count) {
    std::vector<Sample> applied;
    while (applied.size() < count) applied.push_back(sample(edits(1 + below(2))));
    return applied;
  }

private:
  std::mt19937 engine_;
  std::vector<std::size_t> unused_blocks_;
  int lines_made_ = 0;
};

Alignment align(const Edits& now, const FileFixes& recorded, const FileFixes& offered = {}) {
  return {Text(render({})), Text(render(now)), std::span(&recorded, 1), offered};
}

std::string result_of(const std::optional<Change>& change) {
  return change ? std::string(change->apply().view()) : "refused";
}

void check_fits(const Alignment& alignment, const Sample& each, const Edits& now) {
  const auto placed = alignment.place(each.fix);
  REQUIRE(placed.kind == Kind::fits);
  CHECK(result_of(placed.change) == render(now + each.edits));
}

}  // namespace

TEST_CASE("among unrelated edits, an applied fix is present and any other fits exactly") {
  // A record is no proof, so recording fixes that were never made must change nothing.
  const std::string known_as = GENERATE("recorded", "all recorded", "offered");
  for (unsigned seed = 0; seed < seeds; ++seed) {
    RandomEdits random(seed);
    const auto fixes = random.fixes(6);
    const auto applied = std::span(fixes).first(random.below(fixes.size() + 1));
    const auto now = edits_of(applied) + random.edits(random.below(5));
    CAPTURE(known_as, seed, render(now));
    FileFixes recorded;
    if (known_as == "recorded") recorded = pointers(applied);
    if (known_as == "all recorded") recorded = pointers(fixes);
    const auto alignment = align(now, recorded, pointers(fixes));
    for (const auto& each : applied) CHECK(alignment.place(each.fix).kind == Kind::present);
    for (const auto& each : std::span(fixes).subspan(applied.size())) check_fits(alignment, each, now);
  }
}

TEST_CASE("a fix conflicts with an applied fix of its line, and counts as changed if the user edited that line") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    RandomEdits random(seed);
    const auto contested = random.block();
    const auto edited = random.block();
    const auto winner = sample({{contested, random.new_line()}});
    const auto loser = sample(Edits{{contested, random.new_line()}} + random.edits(random.below(2)));
    const auto outdated = sample(Edits{{edited, random.new_line()}} + random.edits(random.below(2)));
    const auto unrelated = sample(random.edits(2));
    const auto now = winner.edits + Edits{{edited, random.new_line()}} + random.edits(random.below(5));
    CAPTURE(seed, render(now));
    const auto alignment = align(now, {&winner.fix}, {&loser.fix, &outdated.fix, &unrelated.fix});
    CHECK(alignment.place(winner.fix).kind == Kind::present);
    CHECK(alignment.place(loser.fix).kind == Kind::conflict);
    CHECK(alignment.place(outdated.fix).kind == Kind::changed);
    check_fits(alignment, unrelated, now);
  }
}

TEST_CASE("an alignment advances fix by fix, and only to exactly the text that the fixes produce") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    RandomEdits random(seed);
    const auto fixes = random.fixes(5);
    auto alignment = align({}, {});
    Edits now;
    for (const auto& each : fixes) {
      check_fits(alignment, each, now);
      now = now + each.edits;
      CHECK_FALSE(Alignment(alignment).advance({&each.fix}, Text(render(now + random.edits(1)))));
      REQUIRE(alignment.advance({&each.fix}, Text(render(now))));
      CHECK(alignment.target().view() == render(now));
      CHECK(alignment.place(each.fix).kind == Kind::present);
    }
  }
}

TEST_CASE("an alignment keeps the user's edits as fixes are applied and withdrawn in any order") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    RandomEdits random(seed);
    const auto shared = random.edits(1);
    auto fixes = random.fixes(4);
    for (int sharing = 0; sharing < 2; ++sharing) fixes.push_back(sample(shared + random.edits(1)));
    const auto user_edits = random.edits(random.below(4));
    auto alignment = align(user_edits, {});
    std::vector<bool> applied(fixes.size());
    for (int step = 0; step < 20; ++step) {
      const auto picked = random.below(fixes.size());
      const auto& fix = fixes[picked].fix;
      applied[picked] = !applied[picked];
      auto now = user_edits;
      for (std::size_t i = 0; i < fixes.size(); ++i) {
        if (applied[i]) now = now + fixes[i].edits;
      }
      const Text text(render(now));
      CAPTURE(seed, step, text.view());
      if (applied[picked]) {
        REQUIRE(result_of(alignment.place(fix).change) == text.view());
        REQUIRE(alignment.advance({&fix}, text));
      } else {
        REQUIRE(result_of(alignment.withdraw(fix)) == text.view());
        REQUIRE(alignment.retreat(fix.digest(), text));
      }
    }
  }
}

TEST_CASE("an alignment does not advance by a fix that overlaps an applied fix") {
  const auto applied = sample({{3, "one\n"}});
  const auto overlapping = sample({{3, "other\n"}});
  CHECK_FALSE(align(applied.edits, {&applied.fix}).advance({&overlapping.fix}, Text(render(overlapping.edits))));
}

TEST_CASE("withdrawing a fix keeps the user's edits and the edits that another fix shares") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    RandomEdits random(seed);
    const auto shared = random.edits(1);
    const auto one = sample(shared + random.edits(1 + random.below(2)));
    const auto other = sample(shared + random.edits(1 + random.below(2)));
    const auto user_edits = random.edits(random.below(5));
    CAPTURE(seed, render(user_edits + one.edits + other.edits));

    auto both = align(user_edits + one.edits + other.edits, {&one.fix, &other.fix});
    CHECK(result_of(both.withdraw(one.fix)) == render(user_edits + other.edits));
    CHECK(result_of(both.withdraw(other.fix)) == render(user_edits + one.edits));

    auto alone = align(user_edits + one.edits, {&one.fix});
    CHECK(result_of(alone.withdraw(one.fix)) == render(user_edits));
    CHECK(result_of(alone.withdraw(other.fix)) == "refused");
    check_fits(alone, other, user_edits + one.edits);
  }
}

TEST_CASE("a fix whose result the user has rewritten cannot be withdrawn") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    RandomEdits random(seed);
    const auto block = random.block();
    const auto applied = sample(Edits{{block, random.new_line()}} + random.edits(random.below(2)));
    const auto now = applied.edits + Edits{{block, random.new_line()}};
    CHECK(result_of(align(now, {&applied.fix}).withdraw(applied.fix)) == "refused");
  }
}

}  // namespace fixwright::test
