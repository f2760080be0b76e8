#include "core/identity/match.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "tests/support/catch.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;
using Indexes = std::vector<std::size_t>;

const std::string filler = numbered(9);

/// Imitates a linter that reports each `word`, always with the same title.
FindingAnchors scan(const std::string& bytes, std::string_view word = "bad") {
  const Text text(bytes);
  FindingAnchors anchors;
  for (auto at = bytes.find(word); at != std::string::npos; at = bytes.find(word, at + 1))
    anchors.push_back({"lint", "R1", "It is bad", "a.c", text, {at, at + word.size()}});
  return anchors;
}

FindingAnchor about_file(const std::string& id = {}) {
  return {"lint", "R1", "It is bad", "a.c", std::nullopt, {}, id};
}

Pairs kept(const FindingAnchors& old, const FindingAnchors& now, const Patch& recorded = {}) {
  Pairs pairs;
  for (const auto pair : match(old, now, recorded).kept) pairs.emplace_back(pair.before, pair.after);
  return pairs;
}

/// A model of a file: blocks of lines between borders that never change. Each line has one finding and a unique number.
using Blocks = std::vector<Indexes>;

std::string render(const Blocks& blocks) {
  std::string text;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    text += fmt::format("begin{0}\nborder{0}\nend{0}\n", i);
    for (const auto line : blocks[i]) text += fmt::format("call{0}(bad, {0});\n", line);
  }
  return text;
}

Pairs true_pairs(const Blocks& old, const Blocks& now) {
  Indexes lines;
  for (const auto& block : now) lines.insert(lines.end(), block.begin(), block.end());
  Pairs pairs;
  for (std::size_t i = 0; i < old.size(); ++i) {
    if (const auto found = std::ranges::find(lines, old[i][0]); found != lines.end())
      pairs.emplace_back(i, static_cast<std::size_t>(found - lines.begin()));
  }
  return pairs;
}

}  // namespace

TEST_CASE("match: findings move with their lines") {
  const auto text = "one(bad);\n" + filler + "two(bad);\n";
  CHECK(kept(scan(text), scan(text)) == Pairs{{0, 0}, {1, 1}});
  const auto matches = match(scan(text), scan("zero(bad);\nnew;\n" + text));
  CHECK(matches.kept == std::vector<Matches::Pair>{{0, 1}, {1, 2}});
  CHECK(matches.removed.empty());
  CHECK(matches.added == Indexes{0});
}

TEST_CASE("match: a line keeps its finding in a function of which the diff keeps little") {
  const std::string before = "def a():\n  one()\n  step(bad)\n  one()\n  end()\ndef b():\n  one()\n  end()\n  go(1)\n";
  const std::string after = "def a():\n  end()\n  one()\n  end()\n  go(1)\n  step(bad)\n\ndef c():\n  step(bad)\n";
  CHECK(kept(scan(before), scan(after)) == Pairs{{0, 0}});
}

TEST_CASE("match: a method of another class is another function, unless its class was renamed") {
  const std::string first = "class A:\n  def run(self):\n    apple(pear)\n    step(bad, 1)\n    plum(fig)\n";
  const std::string fixed = "class A:\n  def run(self):\n    apple(pear)\n    step(good)\n    plum(fig)\n";
  const std::string second = "class B:\n  def run(self):\n    oak(elm, ash, yew)\n    step(bad, 1)\n    fir(box)\n";
  CHECK(kept(scan(first), scan(fixed + second)).empty());
  CHECK(kept(scan(first), scan(replace_all(first, "class A", "class C"))) == Pairs{{0, 0}});
}

TEST_CASE("match: tool and rule and file and title must be equal") {
  const auto old = scan("one(bad);\n");
  for (const auto field : {&FindingAnchor::tool, &FindingAnchor::rule, &FindingAnchor::path, &FindingAnchor::title}) {
    auto now = old;
    now[0].*field += "x";
    CHECK(kept(old, now).empty());
  }
}

TEST_CASE("match: line numbers and measures in a title do not count and names do") {
  const auto same = [](const std::string& before, const std::string& after) {
    auto old = scan("one(bad);\n");
    auto now = scan("new;\none(bad);\n");
    old[0].title = before;
    now[0].title = after;
    return !kept(old, now).empty();
  };
  CHECK(same("Redefinition of `x` from line 9", "Redefinition of `x` from line 10"));
  CHECK(same("Lines 3-5 repeat", "Lines 4-6 repeat"));
  CHECK(same("declared at a.c:3:1 already", "declared at a.c:4:1 already"));
  CHECK(same("expected 2 arguments", "expected 3 arguments"));
  CHECK_FALSE(same("`x1` is unused", "`x2` is unused"));
  CHECK_FALSE(same("`x` from line 1", "`y` from line 2"));
}

TEST_CASE("match: of two findings at one place, the one with the equal title is kept") {
  auto old = scan("one(bad);\n");
  old.push_back(old[0]);
  old[0].title = "No magic number: 3";
  old[1].title = "No magic number: 4";
  CHECK(kept(old, {old[1]}) == Pairs{{1, 0}});
}

TEST_CASE("match: a finding in a new function is new, and one in a renamed function is not") {
  const auto function = [](const std::string& head, const std::string& statement) {
    return fmt::format("def {}:\n    try:\n        {}\n    except bad:\n        return None\n\n", head, statement);
  };
  const auto read = function("read(path)", "return open(path).read()");
  const auto pay = function("pay(card)", "card.charge()");
  CHECK(kept(scan(read), scan(pay)).empty());
  CHECK(kept(scan(read), scan(with(read, "def read", "def load"))) == Pairs{{0, 0}});
  CHECK(kept(scan(read), scan(function("read(card)", "card.charge()"))) == Pairs{{0, 0}});
  CHECK(kept(scan(read), scan(pay + read)) == Pairs{{0, 1}});
  CHECK(kept(scan(read + pay), scan(pay + read)) == Pairs{{0, 1}, {1, 0}});
}

TEST_CASE("match: a finding with an arbitrary place goes by its message") {
  const auto cycle = [](const std::string& path, const std::string& modules) {
    return FindingAnchors{{"pylint", "cyclic-import", "Cyclic import (" + modules + ")", path, Text(path), {0, 1}}};
  };
  CHECK(kept(cycle("c.py", "a -> b"), cycle("z.py", "b -> a")) == Pairs{{0, 0}});
  CHECK(kept(cycle("c.py", "a -> b"), cycle("c.py", "a -> c")).empty());
}

TEST_CASE("match: a removed finding and an added one do not cancel out") {
  const auto matches = match(scan("one(bad);\n" + filler + "two(ok);\n"), scan("one(ok);\n" + filler + "two(bad);\n"));
  CHECK(matches.kept.empty());
  CHECK(matches.removed == Indexes{0});
  CHECK(matches.added == Indexes{0});
}

TEST_CASE("match: findings on equal lines are told apart by their places") {
  const auto text = "top;\nuse(bad, 1);\n" + filler + "use(bad, 1);\nbottom;\n";
  CHECK(kept(scan(text), scan(with(text, "top;\nuse(bad, 1);\n", "top;\n"))) == Pairs{{1, 0}});
  CHECK(kept(scan(text), scan(with(text, "use(bad, 1);\nbottom;\n", "bottom;\n"))) == Pairs{{0, 0}});
  CHECK(kept(scan(text), scan(with(text, "line 5;\n", "line 5;\nuse(bad, 1);\n"))) == Pairs{{0, 0}, {1, 2}});

  const auto one = scan("one(bad);\n");
  CHECK(match(one, FindingAnchors{one[0], one[0]}).added == Indexes{1});
}

TEST_CASE("match: a deleted finding does not become the one on the next line") {
  CHECK(kept(scan("top;\nbad one;\nbad two;\n"), scan("top;\nbad two;\n")) == Pairs{{1, 0}});
}

TEST_CASE("match: a finding whose range was rewritten pairs there or nowhere") {
  const auto old = scan("use(bad, 1);\n" + filler);
  CHECK(kept(old, scan("use(worse, 1);\n" + filler, "worse")) == Pairs{{0, 0}});
  CHECK(kept(old, scan("use(good, 1);\n" + filler + "use(bad, 1);\n")).empty());
}

TEST_CASE("match: a moved block keeps its findings") {
  const std::string block = "void f() {\n  first(bad, 1);\n  second(bad, 2);\n}\n";
  CHECK(kept(scan(block + filler), scan(filler + block)) == Pairs{{0, 0}, {1, 1}});
  CHECK(kept(scan(block + filler + "last(bad, 3);\n"), scan(filler + "last(bad, 3);\n" + block)) ==
        Pairs{{0, 1}, {1, 2}, {2, 0}});
}

TEST_CASE("match: lines that differ in one word keep their findings when they are sorted") {
  const auto titled = [](const std::string& text) {
    auto anchors = scan(text);
    for (auto& anchor : anchors) anchor.title = text.substr(anchor.range.end + 1, 1);
    return anchors;
  };
  CHECK(kept(titled("from bad.c import *\nfrom bad.b import *\nfrom bad.a import *\n"),
             titled("from bad.a import *\nfrom bad.b import *\nfrom bad.c import *\n")) ==
        Pairs{{0, 2}, {1, 1}, {2, 0}});
}

TEST_CASE("match: findings about a whole file pair in order") {
  const auto matches =
      match(FindingAnchors{about_file(), about_file()}, FindingAnchors{about_file(), about_file(), about_file()});
  CHECK(matches.kept == std::vector<Matches::Pair>{{0, 0}, {1, 1}});
  CHECK(matches.added == Indexes{2});
}

TEST_CASE("match: a report's own ids come before places and order") {
  CHECK(kept({about_file("A"), about_file("B")}, {about_file("B"), about_file("C")}) == Pairs{{1, 0}});

  auto old = scan("one(bad);\ntwo(bad);\n");
  auto now = old;
  old[0].id = now[1].id = "A";
  old[1].id = now[0].id = "B";
  CHECK(kept(old, now) == Pairs{{0, 1}, {1, 0}});
}

TEST_CASE("match: a recorded change shows which of two equal lines was deleted") {
  const std::string line = "use(bad, 1);\n";
  const Text twice(line + line);
  const auto deleting = [&](std::size_t begin) {
    return Patch{{"a.c", FileChange::of(Change::make(twice, {{{begin, begin + line.size()}, ""}}).value())}};
  };
  CHECK(kept(scan(line + line), scan(line), deleting(0)) == Pairs{{1, 0}});
  CHECK(kept(scan(line + line), scan(line), deleting(line.size())) == Pairs{{0, 0}});
  // A change between other texts is of no use.
  CHECK(kept(scan(line), scan("new;\n" + line), deleting(0)) == Pairs{{0, 0}});
}

TEST_CASE("match: after random edits each finding pairs with itself and no other") {
  constexpr std::size_t block_count = 12;
  for (unsigned seed = 0; seed < 150; ++seed) {
    std::mt19937 random(seed);
    Blocks old;
    for (std::size_t i = 0; i < block_count; ++i) old.push_back({i});
    auto now = old;
    // A line that replaces another counts as a rewrite of it, so lines are only added to blocks that lose none.
    Indexes arriving;
    Indexes whole;
    for (std::size_t i = 0; i < block_count; ++i) {
      const auto roll = random() % 8;
      if (roll < 2) {
        now[i].clear();
      } else {
        whole.push_back(i);
      }
      if (roll == 1) arriving.push_back(i);
      if (roll == 2) arriving.push_back(block_count + i);
    }
    for (const auto line : arriving) {
      auto& block = now[whole.at(random() % whole.size())];
      block.insert(random() % 2 == 0 ? block.begin() : block.end(), line);
    }
    CAPTURE(seed, old, now);
    const auto before = scan(render(old));
    const auto after = scan(render(now));
    const auto truth = true_pairs(old, now);
    const auto pairs = kept(before, after);
    CAPTURE(truth, pairs);
    REQUIRE(std::ranges::includes(truth, pairs));
    REQUIRE(pairs == truth);
    const auto matches = match(before, after);
    REQUIRE(matches.removed.size() == before.size() - truth.size());
    REQUIRE(matches.added.size() == after.size() - truth.size());
  }
}

}  // namespace fixwright::test
