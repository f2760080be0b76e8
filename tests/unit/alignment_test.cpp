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

/// The model: a text is a row of blocks, and each block is as it was or has one new content. All lines differ, and
/// an untouched line lies between any two blocks, so every question has one right answer.
using Edits = std::map<std::size_t, std::string>;
constexpr std::size_t block_count = 24;

std::string border(std::size_t block) {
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
    text += border(block) + (edits.contains(block) ? edits.at(block) : original(block));
  return text;
}

/// A fix both as the model sees it and as the engine does.
struct Sample {
  Edits edits;
  FileFix fix;
};

Sample sample(const Edits& edits) {
  Replacements parts;
  for (const auto& [block, content] : edits) {
    const auto begin = render({}, block).size() + border(block).size();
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

Edits sum(std::span<const Sample> samples) {
  Edits edits;
  for (const auto& each : samples) edits = edits + each.edits;
  return edits;
}

/// Deals out each block once, so that whatever it makes is disjoint.
class Dealer {
public:
  explicit Dealer(unsigned seed) : engine_(seed) {
    for (std::size_t block = 0; block < block_count; ++block) free_.push_back(block);
  }

  std::size_t below(std::size_t limit) { return engine_() % limit; }

  std::size_t block() {
    std::swap(free_[below(free_.size())], free_.back());
    const auto taken = free_.back();
    free_.pop_back();
    return taken;
  }

  std::string new_line() { return fmt::format("new{}\n", ++lines_made_); }

  /// Each one deletes a line, replaces it with one or two, or inserts one above it.
  Edits edits(std::size_t count) {
    Edits made;
    while (made.size() < count) {
      const auto at = block();
      const auto line = new_line();
      const std::array<std::string, 4> choices{"", line, line + new_line(), line + original(at)};
      made[at] = choices[below(choices.size())];
    }
    return made;
  }

  std::vector<Sample> fixes(std::size_t count) {
    std::vector<Sample> made;
    while (made.size() < count) made.push_back(sample(edits(1 + below(2))));
    return made;
  }

private:
  std::mt19937 engine_;
  std::vector<std::size_t> free_;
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

TEST_CASE("among unrelated edits, a made fix is present and any other fits exactly") {
  // A record is no proof, so recording fixes that were never made must change nothing.
  const std::string known_as = GENERATE("recorded", "all recorded", "offered");
  for (unsigned seed = 0; seed < seeds; ++seed) {
    Dealer dealer(seed);
    const auto fixes = dealer.fixes(6);
    const auto made = std::span(fixes).first(dealer.below(fixes.size() + 1));
    const auto now = sum(made) + dealer.edits(dealer.below(5));
    CAPTURE(known_as, seed, render(now));
    const auto recorded = known_as == "offered" ? FileFixes() : pointers(known_as == "recorded" ? made : fixes);
    const auto alignment = align(now, recorded, pointers(fixes));
    for (const auto& each : made) CHECK(alignment.place(each.fix).kind == Kind::present);
    for (const auto& each : std::span(fixes).subspan(made.size())) check_fits(alignment, each, now);
  }
}

TEST_CASE("a fix conflicts with a made fix of its line, and is changed by the user's edit of it") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    Dealer dealer(seed);
    const auto contested = dealer.block();
    const auto edited = dealer.block();
    const auto winner = sample({{contested, dealer.new_line()}});
    const auto loser = sample(Edits{{contested, dealer.new_line()}} + dealer.edits(dealer.below(2)));
    const auto outdated = sample(Edits{{edited, dealer.new_line()}} + dealer.edits(dealer.below(2)));
    const auto bystander = sample(dealer.edits(2));
    const auto now = winner.edits + Edits{{edited, dealer.new_line()}} + dealer.edits(dealer.below(5));
    CAPTURE(seed, render(now));
    const auto alignment = align(now, {&winner.fix}, {&loser.fix, &outdated.fix, &bystander.fix});
    CHECK(alignment.place(winner.fix).kind == Kind::present);
    CHECK(alignment.place(loser.fix).kind == Kind::conflict);
    CHECK(alignment.place(outdated.fix).kind == Kind::changed);
    check_fits(alignment, bystander, now);
  }
}

TEST_CASE("an alignment advances fix by fix, and only to the very text that they give") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Dealer dealer(seed);
    const auto fixes = dealer.fixes(5);
    auto alignment = align({}, {});
    Edits now;
    for (const auto& each : fixes) {
      check_fits(alignment, each, now);
      now = now + each.edits;
      CHECK_FALSE(Alignment(alignment).advance({&each.fix}, Text(render(now + dealer.edits(1)))));
      REQUIRE(alignment.advance({&each.fix}, Text(render(now))));
      CHECK(alignment.target().view() == render(now));
      CHECK(alignment.place(each.fix).kind == Kind::present);
    }
  }
}

TEST_CASE("an alignment carries the user's edits along as fixes come and go in any order") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    Dealer dealer(seed);
    const auto shared = dealer.edits(1);
    auto fixes = dealer.fixes(4);
    for (int twins = 0; twins < 2; ++twins) fixes.push_back(sample(shared + dealer.edits(1)));
    const auto users = dealer.edits(dealer.below(4));
    auto alignment = align(users, {});
    std::vector<bool> made(fixes.size());
    for (int step = 0; step < 20; ++step) {
      const auto picked = dealer.below(fixes.size());
      const auto& fix = fixes[picked].fix;
      made[picked] = !made[picked];
      auto now = users;
      for (std::size_t i = 0; i < fixes.size(); ++i) now = now + (made[i] ? fixes[i].edits : Edits());
      const Text text(render(now));
      CAPTURE(seed, step, text.view());
      REQUIRE(result_of(made[picked] ? alignment.place(fix).change : alignment.withdraw(fix)) == text.view());
      REQUIRE((made[picked] ? alignment.advance({&fix}, text) : alignment.retreat(fix.digest(), text)));
    }
  }
}

TEST_CASE("an alignment does not advance by a fix that overlaps a made one") {
  const auto made = sample({{3, "one\n"}});
  const auto rival = sample({{3, "other\n"}});
  CHECK_FALSE(align(made.edits, {&made.fix}).advance({&rival.fix}, Text(render(rival.edits))));
}

TEST_CASE("withdrawing a fix leaves the user's edits and those that another fix shares") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    Dealer dealer(seed);
    const auto shared = dealer.edits(1);
    const auto one = sample(shared + dealer.edits(1 + dealer.below(2)));
    const auto other = sample(shared + dealer.edits(1 + dealer.below(2)));
    const auto users = dealer.edits(dealer.below(5));
    CAPTURE(seed, render(users + one.edits + other.edits));

    auto both = align(users + one.edits + other.edits, {&one.fix, &other.fix});
    CHECK(result_of(both.withdraw(one.fix)) == render(users + other.edits));
    CHECK(result_of(both.withdraw(other.fix)) == render(users + one.edits));

    auto alone = align(users + one.edits, {&one.fix});
    CHECK(result_of(alone.withdraw(one.fix)) == render(users));
    CHECK(result_of(alone.withdraw(other.fix)) == "refused");
    check_fits(alone, other, users + one.edits);
  }
}

TEST_CASE("a fix whose result the user has rewritten cannot be withdrawn") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Dealer dealer(seed);
    const auto block = dealer.block();
    const auto made = sample(Edits{{block, dealer.new_line()}} + dealer.edits(dealer.below(2)));
    const auto now = made.edits + Edits{{block, dealer.new_line()}};
    CHECK(result_of(align(now, {&made.fix}).withdraw(made.fix)) == "refused");
  }
}

}  // namespace fixwright::test
