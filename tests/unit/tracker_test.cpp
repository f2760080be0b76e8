#include "core/tracking/tracker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "tests/support/catch.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

using Kind = Placement::Kind;
using State = RecordedFix::State;

const std::string baseline = numbered(19);

struct FakeRelatedFixes : RelatedFixes {
  std::vector<RecordedFix> recorded(const FileFix& fix) override {
    auto own = recorded_fixes;
    std::erase_if(own, [&](const RecordedFix& each) { return each.fix.path() != fix.path(); });
    return own;
  }
  FileFixes offered(const FileFix& /*fix*/) override { return offered_fixes; }

  std::vector<RecordedFix> recorded_fixes;
  FileFixes offered_fixes;
};

FileFix replacing(std::string_view old, const std::string& text, const std::string& path = "a.c") {
  const auto begin = baseline.find(old);
  return {path, Action::edit, Change::make(Text(baseline), {{{begin, begin + old.size()}, text}}).value()};
}

/// Returns the text with the fix applied, or the name of the placement's kind if the fix does not fit.
std::string placed(Tracker& tracker, const FileFix& fix, const std::string& target, Layer layer = Layer::head) {
  const auto placement = tracker.place(fix, Text(target), layer);
  if (placement.kind == Kind::fits) return std::string(placement.change.apply().view());
  if (placement.kind == Kind::present) return "present";
  return placement.kind == Kind::conflict ? "conflict" : "changed";
}

std::string withdrawn(Tracker& tracker, const FileFix& fix, const std::string& target) {
  const auto undo = tracker.withdraw(fix, Text(target), Layer::head);
  return undo ? std::string(undo->after.value().view()) : "refused";
}

struct TrackerFixture {
  const FileFix five = replacing("line 5;", "five;");
  const FileFix other_five = replacing("line 5;", "cinq;");
  const FileFix seven = replacing("line 7;", "seven;");
  const std::string with_five = with(baseline, "line 5;", "five;");
  const std::string with_seven = with(baseline, "line 7;", "seven;");
  const std::string with_both = with(with_five, "line 7;", "seven;");
  FakeRelatedFixes related;
  Tracker tracker{related};
};

}  // namespace

TEST_CASE_METHOD(TrackerFixture, "tracker: a fix follows text that has moved, but not text that has changed") {
  CHECK(placed(tracker, five, baseline) == with_five);
  CHECK(placed(tracker, five, "new;\n" + baseline) == "new;\n" + with_five);
  CHECK(placed(tracker, five, with(baseline, "line 5;", "mine;")) == "changed");
  CHECK(tracker.place(five, std::nullopt, Layer::head).kind == Kind::changed);
}

TEST_CASE_METHOD(TrackerFixture, "tracker: a noted fix is present and another fix of its line conflicts") {
  tracker.note(five);
  CHECK(placed(tracker, five, with_five) == "present");
  CHECK(placed(tracker, other_five, with_five) == "conflict");
  CHECK(placed(tracker, seven, with_five) == with_both);
  CHECK(placed(tracker, replacing("line 5;", "cinq;", "b.c"), with_five) == "changed");
  CHECK(placed(tracker, five, baseline, Layer::working) == with_five);
}

TEST_CASE_METHOD(TrackerFixture, "tracker: a forgotten note no longer makes its fix known") {
  tracker.note(seven);
  const auto count = tracker.note_count();
  tracker.note(five);
  REQUIRE(placed(tracker, other_five, with_both) == "conflict");
  tracker.forget_notes_from(count);
  CHECK(tracker.note_count() == 1);
  CHECK(placed(tracker, other_five, with_both) == "changed");
  CHECK(placed(tracker, other_five, with_seven) == with(with_seven, "line 5;", "cinq;"));
  CHECK(placed(tracker, seven, with_seven) == "present");
}

TEST_CASE_METHOD(TrackerFixture, "tracker: a recorded fix, in any state, counts only if the text has its result") {
  related.recorded_fixes = {{five, GENERATE(State::committed, State::uncommitted, State::unknown, State::undone)}};
  CHECK(placed(tracker, five, with_five) == "present");
  CHECK(placed(tracker, other_five, with_five) == "conflict");
  CHECK(placed(tracker, five, with_seven) == with_both);
  CHECK(placed(tracker, five, baseline) == with_five);
}

TEST_CASE_METHOD(TrackerFixture, "tracker: an offered fix is recognised where someone else has applied it") {
  related.offered_fixes = {&five, &other_five, &seven};
  CHECK(placed(tracker, five, "new;\n" + with_five) == "present");
  CHECK(placed(tracker, other_five, "new;\n" + with_five) == "conflict");
  CHECK(placed(tracker, seven, "new;\n" + with_five) == "new;\n" + with_both);
}

TEST_CASE_METHOD(TrackerFixture, "tracker: only fixes that were certainly applied can have cancelled out") {
  const Text text("a;\nx;\nx;\nb;\n");
  const FileFix remove("a.c", Action::edit, Change::make(text, {{{3, 6}, ""}}).value());
  const FileFix add("a.c", Action::edit, Change::make(text, {{{9, 9}, "x;\n"}}).value());
  const auto kind = [&](Layer layer) { return tracker.place(remove, text, layer).kind; };
  const auto record = [&](State state) { related.recorded_fixes = {{add, state}, {remove, state}}; };

  SECTION("committed fixes, until they are undone") {
    record(State::committed);
    tracker.note_undone(add);
    tracker.note_undone(remove);
    CHECK(kind(Layer::head) == Kind::fits);
    tracker.forget_notes_from(0);
    CHECK(kind(Layer::head) == Kind::present);
  }
  SECTION("uncommitted fixes, in the working text") {
    record(State::uncommitted);
    CHECK(kind(Layer::working) == Kind::present);
    CHECK(kind(Layer::head) == Kind::fits);
  }
  SECTION("no other fixes") {
    record(GENERATE(State::unknown, State::undone));
    CHECK(kind(Layer::working) == Kind::fits);
    CHECK(kind(Layer::head) == Kind::fits);
  }
}

TEST_CASE_METHOD(TrackerFixture, "tracker: withdrawing takes out one fix and keeps the rest") {
  related.recorded_fixes = {{seven, State::committed}, {five, State::committed}};
  CHECK(withdrawn(tracker, five, with_both) == with_seven);
  CHECK(withdrawn(tracker, five, "new;\n" + with_both) == "new;\n" + with_seven);
  CHECK(withdrawn(tracker, five, with(with_both, "five;", "mine;")) == "refused");
  CHECK(withdrawn(tracker, five, with_seven) == "refused");
  CHECK_FALSE(tracker.withdraw(five, std::nullopt, Layer::head));
}

TEST_CASE_METHOD(TrackerFixture, "tracker: a whole file is created or removed only with exactly the expected text") {
  const Text text(baseline);
  const auto create = FileFix::of("a.c", FileChange::between(std::nullopt, text));
  CHECK(tracker.place(create, std::nullopt, Layer::head).kind == Kind::fits);
  CHECK(placed(tracker, create, baseline) == "present");
  CHECK(placed(tracker, create, with_five) == "changed");
  CHECK_FALSE(tracker.withdraw(create, text, Layer::head).value().after);
  CHECK(withdrawn(tracker, create, with_five) == "refused");

  const FileFix remove("a.c", Action::remove, FileChange::between(text, std::nullopt).change, true);
  CHECK(tracker.place(remove, text, Layer::head).kind == Kind::fits);
  CHECK(tracker.place(remove, std::nullopt, Layer::head).kind == Kind::present);
  CHECK(placed(tracker, remove, with_five) == "changed");
  tracker.note(five);
  CHECK(placed(tracker, remove, with_five) == "conflict");
  const auto undo = tracker.withdraw(remove, std::nullopt, Layer::head).value();
  CHECK(undo.after == text);
  CHECK(undo.executable == true);
}

TEST_CASE("tracker: random notes and rewinds agree with a list of the applied fixes") {
  // Fixes 2n and 2n + 1 edit the same line, and an untouched line lies between any two such lines.
  constexpr std::size_t fix_count = 16;
  const auto line_of = [](std::size_t fix) { return fmt::format("line {};", fix / 2 * 2 + 2); };
  const auto text_of = [](std::size_t fix) { return fmt::format("fix{}();", fix); };
  std::vector<FileFix> fixes;
  fixes.reserve(fix_count);
  for (std::size_t i = 0; i < fix_count; ++i) fixes.push_back(replacing(line_of(i), text_of(i)));

  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const auto render = [&,
                         drift = std::string(seed % 2 == 0 ? "" : "mine\n")](const std::vector<std::size_t>& applied) {
      auto text = drift + baseline;
      for (const auto fix : applied) text = with(text, line_of(fix), text_of(fix));
      return text;
    };
    FakeRelatedFixes related;
    Tracker tracker(related);
    std::vector<std::size_t> applied;
    for (int step = 0; step < 25; ++step) {
      if (random() % 6 == 0) {
        applied.resize(random() % (applied.size() + 1));
        tracker.forget_notes_from(applied.size());
      }
      const std::size_t fix = random() % fix_count;
      CAPTURE(applied, fix);
      const auto text = render(applied);
      const auto result = placed(tracker, fixes[fix], text);
      if (std::ranges::count(applied, fix) > 0) {
        REQUIRE(result == "present");
        REQUIRE(withdrawn(tracker, fixes[fix], text) == with(text, text_of(fix), line_of(fix)));
      } else if (std::ranges::count(applied, fix ^ 1U) > 0) {
        REQUIRE(result == "conflict");
      } else {
        applied.push_back(fix);
        REQUIRE(result == render(applied));
        tracker.note(fixes[fix]);
      }
    }
  }
}

}  // namespace fixwright::test
