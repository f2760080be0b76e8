#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/text/diff.hpp"
#include "core/tracking/alignment.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/line_model.hpp"

namespace fixwright::test {
namespace {

FileFix curing(const Text& text, std::size_t from = 0) {
  const auto at = text.view().find(flaw, from);
  return {"a.c", Action::edit, Change::make(text, {{{at, at + flaw.size()}, cure}}).value()};
}

/// `now` with the first flaw of `baseline` cured.
std::string followed(const std::string& baseline, const std::string& now) {
  const auto placed = Alignment(Text(baseline), Text(now), {}, {}).place(curing(Text(baseline)));
  return placed.kind == Placement::Kind::fits ? std::string(placed.change.apply().view()) : "refused";
}

}  // namespace

TEST_CASE("look-alikes: a fix does not pass to another line") {
  CHECK(followed("a {\nlock;\nslow;\n}\n\nb {\nlock;\nslow;\n}\n", "b {\nlock;\nslow;\n}\n\na {\nlock;\nslow;\n}\n") ==
        "refused");
  CHECK(followed("open(a, slow);\nopen(b, slow);\n", "open(b, slow, 1);\n") == "refused");
  CHECK(followed("open(a, slow);\nopen(b, slow);\n", "open(b, slow, 1);\nopen(a, slow, 1);\n") == "refused");
  CHECK(followed("open(a, slow);\nx;\ny;\nopen(b, slow);\n", "open(b, slow);\nx;\ny;\n") == "refused");
  CHECK(followed("a {\nopen(old, 3);\nslow;\n}\n\nz;\n",
                 "a {\nopen(new, 3);\nslow;\n}\n\nb {\nopen(new, 3);\nslow;\n}\n\nz;\n") == "refused");
}

TEST_CASE("look-alikes: a deleted function's fix does not pass to the neighbour that took on its lines") {
  CHECK(followed("a {\none;\ntwo;\n}\n\nb {\nlock;\nslow;\n}\n\nz;\n", "a {\nlock;\nslow;\n}\n\nz;\n") == "refused");
}

TEST_CASE("look-alikes: a fix follows its line when a paragraph is split or joined at it") {
  CHECK(followed("a {\none;\nslow;\n}\n", "a {\none;\n\n// note\nslow;\n}\n") == "a {\none;\n\n// note\nfast;\n}\n");
  CHECK(followed("a {\none;\n\n// note\nslow;\n}\n", "a {\none;\nslow;\n}\n") == "a {\none;\nfast;\n}\n");
}

TEST_CASE("look-alikes: a fix follows its line through indenting, renaming and wrapping") {
  CHECK(followed(" f(slow);\nf(slow);\n", "if (a)\n  f(slow);\n f(slow);\n") == "if (a)\n  f(fast);\n f(slow);\n");
  CHECK(followed("open(a, slow);\nopen(a, slow);\n", "open(b, slow);\nopen(b, slow);\n") ==
        "open(b, fast);\nopen(b, slow);\n");
  CHECK(followed("open(first, [slow], last);\n", "open(\n  first,\n  [slow],\n  last);\n") ==
        "open(\n  first,\n  [fast],\n  last);\n");
}

TEST_CASE("look-alikes: after random edits a fix lands on its own line, and is seldom refused without need") {
  int fixes = 0;
  int stand_ins = 0;
  int undisturbed = 0;
  int needless = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    Author author(seed);
    const auto before = author.file();
    auto after = before;
    for (auto edits = 1 + author.below(10); edits > 0; --edits) author.edit(after);
    const Text baseline(render(before));
    const Text target(render(after));
    const Alignment alignment(baseline, target, {}, {});
    REQUIRE(cautious_diff(baseline, target, Granularity::words).produces(target));
    std::size_t offset = 0;
    for (const auto& line : before) {
      const auto begin = std::exchange(offset, offset + line.text.size());
      if (line.text.find(flaw) == std::string::npos) continue;
      const auto placed = alignment.place(curing(baseline, begin));
      const bool calm = !is_disturbed(before, after, line.id);
      ++fixes;
      undisturbed += calm ? 1 : 0;
      if (placed.kind != Placement::Kind::fits) {
        needless += calm ? 1 : 0;
        continue;
      }
      const auto above = target.view({0, placed.change.parts().front().range.begin});
      const auto row = static_cast<std::size_t>(std::ranges::count(above, '\n'));
      if (after[row].id == line.id) continue;
      ++stand_ins;
      CAPTURE(seed, line.id, line.text, row, after[row].id, after[row].text);
      CHECK(stands_in(before, after, line.id, row));
    }
  }
  INFO(fmt::format("{} fixes, {} stand-ins, {} of {} refused needlessly", fixes, stand_ins, needless, undisturbed));
  CHECK(undisturbed > fixes / 2);
  CHECK(needless * 50 <= undisturbed);
  CHECK(stand_ins * 500 <= fixes);
}

}  // namespace fixwright::test
