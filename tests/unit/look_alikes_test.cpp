#include "core/text/look_alikes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/diff.hpp"
#include "core/tracking/alignment.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/line_model.hpp"

namespace fixwright::test {
namespace {

FileFix fix_of_first_flaw(const Text& text, std::size_t from = 0) {
  const auto at = text.view().find(flawed_word, from);
  return {"a.c", Action::edit, Change::make(text, {{{at, at + flawed_word.size()}, fixed_word}}).value()};
}

/// Makes a fix for the first flaw in `baseline`, and returns the result of applying it to `current`, or "refused".
std::string after_fix(const std::string& baseline, const std::string& current) {
  const auto placed = Alignment(Text(baseline), Text(current), {}, {}).place(fix_of_first_flaw(Text(baseline)));
  return placed.kind == Placement::Kind::fits ? std::string(placed.change.apply().view()) : "refused";
}

}  // namespace

TEST_CASE("look-alikes: the equal bodies of two functions that change places are not matched") {
  const auto before = lines_of("a {\nslow;\n}\nb {\nslow;\n}\n");
  const auto after = lines_of("b {\nslow;\n}\na {\nslow;\n}\n");
  CHECK(certain_matches(before, after).size() == 4);
  CHECK(LookAlikes(before, after).matches().empty());
}

TEST_CASE("look-alikes: a fix does not land on another line") {
  CHECK(after_fix("a {\nlock;\nslow;\n}\n\nb {\nlock;\nslow;\n}\n", "b {\nlock;\nslow;\n}\n\na {\nlock;\nslow;\n}\n") ==
        "refused");
  CHECK(after_fix("open(a, slow);\nopen(b, slow);\n", "open(b, slow, 1);\n") == "refused");
  CHECK(after_fix("open(a, slow);\nopen(b, slow);\n", "open(b, slow, 1);\nopen(a, slow, 1);\n") == "refused");
  CHECK(after_fix("open(a, slow);\nx;\ny;\nopen(b, slow);\n", "open(b, slow);\nx;\ny;\n") == "refused");
  CHECK(after_fix("a {\nopen(old, 3);\nslow;\n}\n\nz;\n",
                  "a {\nopen(new, 3);\nslow;\n}\n\nb {\nopen(new, 3);\nslow;\n}\n\nz;\n") == "refused");
}

TEST_CASE("look-alikes: a deleted function's fix does not land in a neighbour that now has the same lines") {
  CHECK(after_fix("a {\none;\ntwo;\n}\n\nb {\nlock;\nslow;\n}\n\nz;\n", "a {\nlock;\nslow;\n}\n\nz;\n") == "refused");
}

TEST_CASE("look-alikes: a fix stays in its function, also if that is renamed") {
  const std::string changed_and_new = "def a(x):\n  fast()\n  other()\ndef b():\n  one()\n  slow()\n  two()\n";
  const std::string only_old = "def a():\n  one()\n  slow()\n  two()\n";
  CHECK(after_fix(changed_and_new, only_old) == "refused");
  CHECK(after_fix(only_old, changed_and_new) == "refused");
  CHECK(after_fix(only_old, "def c():\n  one()\n  slow()\n  two()\n") == "def c():\n  one()\n  fast()\n  two()\n");
  // A comment above a function does not belong to whichever function comes before it.
  CHECK(
      after_fix("def a():\n  one()\n# slow\ndef z():\n", "def a():\n  one()\ndef b():\n  two()\n# slow\ndef z():\n") ==
      "def a():\n  one()\ndef b():\n  two()\n# fast\ndef z():\n");
}

TEST_CASE("look-alikes: a fix follows its line when a paragraph is split or joined at it") {
  CHECK(after_fix("a {\none;\nslow;\n}\n", "a {\none;\n\n// note\nslow;\n}\n") == "a {\none;\n\n// note\nfast;\n}\n");
  CHECK(after_fix("a {\none;\n\n// note\nslow;\n}\n", "a {\none;\nslow;\n}\n") == "a {\none;\nfast;\n}\n");
}

TEST_CASE("look-alikes: a fix follows its line through indenting, renaming and wrapping") {
  CHECK(after_fix(" f(slow);\nf(slow);\n", "if (a)\n  f(slow);\n f(slow);\n") == "if (a)\n  f(fast);\n f(slow);\n");
  CHECK(after_fix("open(a, slow);\nopen(a, slow);\n", "open(b, slow);\nopen(b, slow);\n") ==
        "open(b, fast);\nopen(b, slow);\n");
  CHECK(after_fix("open(first, [slow], last);\n", "open(\n  first,\n  [slow],\n  last);\n") ==
        "open(\n  first,\n  [fast],\n  last);\n");
}

TEST_CASE("look-alikes: after random edits a fix lands on its own line, and is seldom refused without need") {
  int fixes = 0;
  int on_other_line = 0;
  int undisturbed = 0;
  int needless_refusals = 0;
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
      const auto begin = offset;
      offset += line.text.size();
      if (line.text.find(flawed_word) == std::string::npos) continue;
      const auto placed = alignment.place(fix_of_first_flaw(baseline, begin));
      const bool is_undisturbed = !is_disturbed(before, after, line.id);
      ++fixes;
      undisturbed += is_undisturbed ? 1 : 0;
      if (placed.kind != Placement::Kind::fits) {
        needless_refusals += is_undisturbed ? 1 : 0;
        continue;
      }
      const auto above = target.view({0, placed.change.parts().front().range.begin});
      const auto row = static_cast<std::size_t>(std::ranges::count(above, '\n'));
      if (after[row].id == line.id) continue;
      ++on_other_line;
      CAPTURE(seed, line.id, line.text, row, after[row].id, after[row].text);
      CHECK(is_undetectable_replacement(before, after, line.id, row));
    }
  }
  INFO(fmt::format("{} fixes, {} on another line, {} of {} refused needlessly", fixes, on_other_line, needless_refusals,
                   undisturbed));
  CHECK(undisturbed > fixes / 2);
  CHECK(needless_refusals * 50 <= undisturbed);
  CHECK(on_other_line * 500 <= fixes);
}

}  // namespace fixwright::test
