#include "core/run/stack/composer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>

#include "tests/support/catch.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

const std::string baseline = numbered(13);
const std::string with_five = with(baseline, "line 5;", "five;");

struct FakeTexts : BaseTexts {
  FileText base_text(const std::string& path) override { return heads.contains(path) ? heads.at(path) : FileText(); }
  std::optional<FileText> differing_text(Layer layer, const std::string& path) override {
    const auto& texts = layer == Layer::index ? index : working;
    if (!texts.contains(path)) return std::nullopt;
    return std::make_optional<FileText>(texts.at(path));
  }
  std::optional<Refusal> obstacle(const std::string& path) override {
    return path == "link" ? std::optional(Refusal{Code::unsupported, "link is a link"}) : std::nullopt;
  }
  bool has_directory(const std::string& path) override { return has_files_below(heads, path); }

  std::map<std::string, FileText> heads{{"a.c", Text(baseline)}, {"b.c", Text(baseline)}, {"src/c.c", Text(baseline)}};
  std::map<std::string, FileText> index;
  std::map<std::string, FileText> working;
};

struct FakeRelatedFixes : RelatedFixes {
  std::vector<RecordedFix> recorded(const FileFix& /*fix*/) override { return {}; }
  FileFixes offered(const FileFix& /*fix*/) override { return offers; }

  FileFixes offers;
};

FileFix replacing(const std::string& path, std::string_view old, const std::string& text) {
  const auto begin = baseline.find(old);
  return {path, Action::edit, Change::make(Text(baseline), {{{begin, begin + old.size()}, text}}).value()};
}

FileFix five(const std::string& path) {
  return replacing(path, "line 5;", "five;");
}

FileFix creating(const std::string& path) {
  return FileFix::of(path, FileChange::between(std::nullopt, Text("new\n")));
}

FileFix removing(const std::string& path) {
  return FileFix::of(path, FileChange::between(Text(baseline), std::nullopt));
}

using Texts = std::map<std::string, std::string>;

Texts results(const Patch& patch) {
  Texts texts;
  for (const auto& [path, file] : patch) texts[path] = file.after ? file.after->view() : "<removed>";
  return texts;
}

struct Composing {
  explicit Composing(Destination destination = Destination::commit)
      : composer(base, tracker, Layer::head, destination) {}

  /// The refusal's code, or "taken".
  std::string add(const Fix& fix) {
    const auto refusal = composer.add(fix);
    cause = refusal ? refusal->cause : "";
    return refusal ? std::string(name(refusal->code)) : "taken";
  }

  FakeTexts base;
  FakeRelatedFixes related;
  Tracker tracker{related};
  Composer composer;
  std::string cause;
};

/// The model of one file: who has rewritten each even line. The odd lines never change.
struct ModelFile {
  enum class User : std::uint8_t { none, committed, staged, working };
  static constexpr std::size_t line_count = 6;

  static std::string original(std::size_t line) { return fmt::format("line {};", 2 * line + 2); }

  std::string render(User up_to, bool with_fixes) const {
    auto text = baseline;
    for (std::size_t line = 0; line < line_count; ++line) {
      if (users.at(line) != User::none && users.at(line) <= up_to)
        text = with(text, original(line), fmt::format("mine{0}\nmore{0}", line));
      if (with_fixes && fixed.contains(line)) text = with(text, original(line), fixed.at(line));
    }
    return text;
  }
  bool has(User user) const { return std::ranges::count(users, user) > 0; }

  std::string answer_to(std::size_t line, const std::string& text) const {
    if (users.at(line) == User::committed) return "stale";
    if (users.at(line) != User::none) return "overlaps-your-changes";
    if (!fixed.contains(line)) return "taken";
    return fixed.at(line) == text ? "already-fixed" : "conflict";
  }

  std::array<User, line_count> users{};
  std::map<std::size_t, std::string> fixed;
};
using Model = std::map<std::string, ModelFile>;

void add_random_fix(Composing& composing, Model& model, std::mt19937& random) {
  Fix fix;
  auto next = model;
  std::string expected = "already-fixed";
  for (const auto& [path, file] : model) {
    if (random() % 2 == 0) continue;
    const std::size_t line = random() % ModelFile::line_count;
    const auto text = fmt::format("fix{}_{}();", line, random() % 2);
    fix.push_back(replacing(path, ModelFile::original(line), text));
    next[path].fixed[line] = text;
    const auto answer = file.answer_to(line, text);
    if (answer != "already-fixed" && (expected == "already-fixed" || expected == "taken")) expected = answer;
  }
  if (fix.empty()) return;
  REQUIRE(composing.add(fix) == expected);
  if (expected == "taken") model = next;
}

}  // namespace

TEST_CASE_METHOD(Composing, "composer: fixes gather in one change of HEAD") {
  CHECK(add({five("a.c")}) == "taken");
  CHECK(add({replacing("a.c", "line 6;", "six;"), five("b.c")}) == "taken");
  CHECK(add({five("a.c")}) == "already-fixed");
  CHECK(add({replacing("a.c", "line 5;", "cinq;")}) == "conflict");
  const auto changeset = composer.finish();
  CHECK(results(changeset.base) == Texts{{"a.c", with(with_five, "line 6;", "six;")}, {"b.c", with_five}});
  CHECK(changeset.base.at("a.c").before == Text(baseline));
  CHECK(changeset.index.empty());
  CHECK(changeset.working.empty());
}

TEST_CASE_METHOD(Composing, "composer: each layer gets the fix and keeps the user's changes") {
  base.heads["a.c"] = Text("committed;\n" + baseline);
  base.index["a.c"] = Text("staged;\ncommitted;\n" + baseline);
  base.working["a.c"] = Text("staged;\ncommitted;\n" + baseline + "typed;\n");
  CHECK(add({five("a.c")}) == "taken");
  const auto changeset = composer.finish();
  CHECK(results(changeset.base) == Texts{{"a.c", "committed;\n" + with_five}});
  CHECK(results(changeset.index) == Texts{{"a.c", "staged;\ncommitted;\n" + with_five}});
  CHECK(results(changeset.working) == Texts{{"a.c", "staged;\ncommitted;\n" + with_five + "typed;\n"}});
}

TEST_CASE_METHOD(Composing, "composer: a refusal in one file leaves the others alone") {
  const Text mine(with(baseline, "line 5;", "mine;"));
  const auto refuses = [&](std::string_view code, std::string_view words, const std::string& path = "b.c") {
    CHECK(add({five("a.c"), five(path)}) == code);
    CHECK_CONTAINS(cause, words);
  };
  SECTION("changed in HEAD") {
    base.heads["b.c"] = mine;
    refuses("stale", "has changed in b.c");
  }
  SECTION("gone from HEAD") {
    base.heads.erase("b.c");
    refuses("stale", "b.c no longer exists");
  }
  SECTION("changed in the index") {
    base.index["b.c"] = mine;
    refuses("overlaps-your-changes", "staged changes in b.c");
  }
  SECTION("changed or deleted in the working text") {
    base.working["b.c"] = GENERATE(false, true) ? FileText(mine) : FileText();
    refuses("overlaps-your-changes", "changed those lines of b.c");
  }
  SECTION("written for an untracked file") {
    base.working["new.c"] = Text(baseline);
    refuses("overlaps-your-changes", "new.c is not committed", "new.c");
  }
  SECTION("not writable") {
    refuses("unsupported", "is a link", "link");
  }

  CHECK(composer.finish().base.empty());
  CHECK(add({replacing("a.c", "line 5;", "cinq;")}) == "taken");
  CHECK(results(composer.finish().base) == Texts{{"a.c", with(baseline, "line 5;", "cinq;")}});
}

TEST_CASE_METHOD(Composing, "composer: a fix below this one is a conflict, not stale") {
  const auto below = five("a.c");
  tracker.note(below);
  base.heads["a.c"] = Text(with_five);
  CHECK(add({replacing("a.c", "line 5;", "cinq;")}) == "conflict");
  CHECK(add({below}) == "already-fixed");
}

TEST_CASE("composer: a fix that the user has typed is only left to commit") {
  const bool committing = GENERATE(true, false);
  Composing composing(committing ? Destination::commit : Destination::worktree);
  const auto fix = five("a.c");
  composing.related.offers = {&fix};
  composing.base.working["a.c"] = Text(with_five);
  CHECK(composing.add({fix}) == (committing ? "taken" : "already-fixed"));
  CHECK(results(composing.composer.finish().working) == (committing ? Texts{{"a.c", with_five}} : Texts()));
}

TEST_CASE("composer: without commits the index is neither in the way nor changed") {
  Composing composing(Destination::worktree);
  composing.base.index["a.c"] = Text(with(baseline, "line 5;", "mine;"));
  CHECK(composing.add({five("a.c")}) == "taken");
  CHECK(composing.composer.finish().index.empty());
}

TEST_CASE_METHOD(Composing, "composer: whole files") {
  base.working["mine.c"] = Text("mine\n");
  base.working["src/c.c"] = Text(baseline + "typed;\n");
  CHECK(add({creating("new/d.c"), removing("b.c"), five("a.c")}) == "taken");
  CHECK(add({five("b.c")}) == "conflict");
  CHECK(add({removing("a.c")}) == "conflict");
  CHECK(add({creating("a.c")}) == "stale");
  CHECK(add({creating("mine.c")}) == "overlaps-your-changes");
  CHECK(add({removing("src/c.c")}) == "overlaps-your-changes");
  for (const auto* path : {"src", "new", "a.c/e.c", "new/d.c/e.c"}) CHECK(add({creating(path)}) == "conflict");
  CHECK(results(composer.finish().base) == Texts{{"a.c", with_five}, {"b.c", "<removed>"}, {"new/d.c", "new\n"}});
}

TEST_CASE_METHOD(Composing, "composer: a refused fix does not hold a file's name") {
  REQUIRE(add({creating("new"), five("link")}) == "unsupported");
  CHECK(add({creating("new/d.c")}) == "taken");
}

TEST_CASE("composer: random fixes on random layers agree with a model of lines") {
  using User = ModelFile::User;
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    Composing composing;
    Model model{{"a.c", {}}, {"b.c", {}}, {"src/c.c", {}}};
    for (auto& [path, file] : model) {
      for (auto& user : file.users) user = random() % 4 == 0 ? static_cast<User>(1 + random() % 3) : User::none;
      composing.base.heads[path] = Text(file.render(User::committed, false));
      if (file.has(User::staged)) composing.base.index[path] = Text(file.render(User::staged, false));
      if (file.has(User::staged) || file.has(User::working))
        composing.base.working[path] = Text(file.render(User::working, false));
    }
    for (int count = 0; count < 14; ++count) add_random_fix(composing, model, random);

    const auto expected = [&](const auto& texts, User layer) {
      Texts fixed;
      for (const auto& [path, file] : model) {
        if (texts.contains(path) && !file.fixed.empty()) fixed[path] = file.render(layer, true);
      }
      return fixed;
    };
    const auto changeset = composing.composer.finish();
    REQUIRE(results(changeset.base) == expected(composing.base.heads, User::committed));
    REQUIRE(results(changeset.index) == expected(composing.base.index, User::staged));
    REQUIRE(results(changeset.working) == expected(composing.base.working, User::working));
  }
}

}  // namespace fixwright::test
