#include <fmt/core.h>

#include "core/run/commit/sanitize_message.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

std::string titled(const std::string& title, const std::string& id = "A-1") {
  return findings({finding(id, "a.c", "line 2;", "two;", R"("title":)" + json_string(title))});
}

std::string subject(const TestRepo& repo) {
  return std::string(trim(repo.sh("git log -1 --format=%s")));
}

/// Returns a ruff report that deletes one line for each label.
std::string labelled(const Strings& labels) {
  Strings items;
  for (const auto& label : labels) {
    const auto place = fmt::format(R"("location":{{"row":{},"column":1}},"end_location":{{"row":{},"column":1}})",
                                   3 * items.size() + 1, 3 * items.size() + 2);
    items.push_back(fmt::format(R"({{"code":"F401","filename":"a.c","message":"It is unused",{0},)"
                                R"("fix":{{"applicability":"safe","message":"{1}","edits":[{{"content":"",{0}}}]}}}})",
                                place, label));
  }
  return '[' + join(items, ",") + ']';
}

TEST_CASE("messages: directives are disarmed and stay readable") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>(
      {{"Closes #1.", "Closes ref #1."},
       {"FIXED: a/b#2", "FIXED ref: a/b#2"},
       {"fix GH-3", "fix for GH-3"},
       {"Implementing issues #4, #5", "Implementing ref issues #4, #5"},
       {"resolves https://example.com/a/-/issues/6", "resolves ref https://example.com/a/-/issues/6"},
       {"closing SHOP-7", "closing ref SHOP-7"},
       {"[skip ci] [CI-Skip] [no ci] ***NO_CI***", "(skip ci) (CI-Skip) (no ci) ***NO CI***"},
       {"a BREAKING CHANGE: b", "a breaking change: b"},
       {"see #1, prefix #2, fix a[skip], close it", "see #1, prefix #2, fix a[skip], close it"}}));
  CHECK(sanitize_message(text) == expected);
  CHECK(sanitize_message(expected) == expected);
}

TEST_CASE("messages: only the template can put a directive in a subject") {
  const auto [pattern, id, title, expected] = GENERATE(table<std::string, std::string, std::string, std::string>(
      {{"{title}", "A-1", "fixup! start", "fixup: start"},
       {"{title}", "A-1", "feat!: drop {id}", "feat: drop {id}"},
       {"Fix {scope}: {title}", "#12", "it", "Fix for #12: it"},
       {"{title} [skip ci]", "A-1", "closes #1", "closes ref #1 [skip ci]"}}));
  const TestRepo repo({{"a.c", numbered(9)}, {"fixwright.toml", "[commit]\nsubject = '" + pattern + "'\n"}});
  repo.fix({repo.report(titled(title, id)), "--all"});
  CHECK(subject(repo) == expected);
}

TEST_CASE("messages: fixes and undos follow a lower-case conventional history") {
  const auto [title, fixed, undone] = GENERATE(
      table<std::string, std::string, std::string>({{"Missing semicolon.", "missing semicolon", "Missing semicolon"},
                                                    {"SQL in f(): Bad", "`SQL` in f() - Bad", "SQL in f() - Bad"}}));
  TestRepo repo(Files{{"a.c", numbered(9)}});
  for (const auto* each : {"feat: add a cart", "fix(cart): round", "docs: explain"}) repo.commit(each);
  repo.fix({repo.report(titled(title)), "--all"});
  CHECK(subject(repo) == "fix(A-1): " + fixed);
  repo.fixwright({"undo", "A-1"});
  CHECK(subject(repo) == "fix(A-1): undo: " + undone);
}

TEST_CASE("messages: commitlint's settings stand in for a history, and a long subject is cut after a word") {
  const TestRepo repo(Files{{"a.c", numbered(9)}, {".commitlintrc.json", "{}"}});
  repo.fix({repo.report(titled("All imports in this declaration are only ever used as unremarkable types")), "--all"});
  CHECK(subject(repo) == "fix(A-1): all imports in this declaration are only ever used as…");
}

TEST_CASE("messages: the subject uses the fix's label if that describes the change") {
  const auto [labels, config, expected] = GENERATE(table<Strings, std::string, std::string>(
      {{{"Remove unused import: `os`"}, "", "fix(F401): remove unused import os"},
       {{"Remove unused import: `os`", "Remove unused import: `re`"}, "", "fix(F401): remove unused import (2 places)"},
       {{"Sort imports", "Remove it all"}, "", "fix(F401): remove it all; sort imports"},
       {{"Sort imports", "Add a comma", "Sort imports", "Use a set"}, "", "fix(F401): sort imports, and 3 more fixes"},
       {{"remove this"}, "", "fix(F401): It is unused"},
       {{"Remove unused import: `os`"}, "commit.subject = '{title}'", "It is unused"}}));
  const TestRepo repo({{"a.c", numbered(12)}, {"fixwright.toml", config}});
  repo.fix({repo.report(labelled(labels)), "--all", "--commit", "per-rule"});
  CHECK(subject(repo) == expected);
}

TEST_CASE("messages: a commit of many fixes has a short body and a trailer for each") {
  const TestRepo repo(Files{{"a.c", numbered(99)}});
  repo.fix({repo.report(labelled(Strings(30, "Remove unused import"))), "--all", "--commit", "per-rule"});
  const auto body = split_copies(repo.sh("git log -1 --format=%b"), '\n');
  CHECK(body.at(0) == "- ruff F401: 30 findings in a.c, such as: It is unused");
  CHECK(body.at(1).empty());
  CHECK(std::ranges::count_if(body, [](const auto& line) { return line.starts_with("Fixwright-Finding: "); }) == 30);
}

TEST_CASE("messages: every finding that one edit settles is named") {
  const TestRepo repo(Files{{"a.c", numbered(9)}});
  repo.fix({repo.report(findings({finding("A-1", "a.c", "line 2;", "two;", R"("title": "First flaw")"),
                                  finding("A-2", "a.c", "line 2;", "two;", R"("title": "Second flaw")")})),
            "--all"});
  const auto body = repo.sh("git log -1 --format=%b");
  CHECK_CONTAINS(body, "First flaw");
  CHECK_CONTAINS(body, "Second flaw (A-2)");
}

TEST_CASE("messages: a commit that a hook has widened says so, and keeps the hook's trailer") {
  const TestRepo repo({{"a.c", numbered(9)}, {"b.c", "b\n"}});
  repo.hook("pre-commit", R"(echo run >> "$SIDE/log"; echo more >> b.c; git add b.c)");
  repo.hook("commit-msg", R"(echo "Change-Id: I1" >> "$1"; echo late > late.c; git add late.c)");
  const auto run = repo.fix({repo.report(titled("it")), "--all"});
  CHECK_CONTAINS(repo.sh("git log -1 --format=%b"),
                 "\n\nA commit hook made further changes to b.c.\n\nFixwright-Finding: A-1\nChange-Id: I1\n");
  CHECK(repo.commits() == Strings{std::string(run.entries.at("A-1")["commit_hash"].text())});
  CHECK(repo.sh("git diff --name-only " + repo.base) == "a.c\nb.c\n");
  CHECK(repo.log().size() == 1);
}

TEST_CASE("a commit has the time at which it is made, unless the user sets one") {
  const TestRepo repo(Files{{"a.c", numbered(9)}});
  const auto command = fmt::format(R"(GIT_AUTHOR_DATE='1000000000 +0200' "$FIXWRIGHT" fix '{}' --all --check '{}')",
                                   repo.report(titled("it")), R"(sleep 1; date +%s >> "$SIDE/log")");
  repo.sh(command);
  CHECK(repo.sh("git log -1 --format=%ad --date=raw") == "1000000000 +0200\n");
  CHECK(std::stoll(repo.sh("git log -1 --format=%ct")) >= std::stoll(repo.log().at(0)));
}

TEST_CASE("messages: long words are cut to fit and the sign-off comes last") {
  const TestRepo repo({{"a.c", numbered(9)}, {"fixwright.toml", "commit.signoff = true"}});
  repo.fix({repo.report(titled(std::string(200, 'q'))), "--all"});
  CHECK(subject(repo) == "fix(A-1): " + std::string(61, 'q') + "…");
  const auto body = repo.sh("git log -1 --format=%b");
  CHECK(std::ranges::count(body, 'q') == 200);
  for (const auto line : split(body, '\n')) CHECK(line.size() <= 80);
  CHECK(repo.sh("git log -1 --format='%(trailers)'") ==
        repo.sh("git log -1 --format='Fixwright-Finding: A-1%nSigned-off-by: %cn <%ce>%n'"));
}

TEST_CASE("messages: only a failed commit-msg hook suggests the subject setting") {
  const std::string hook = GENERATE("commit-msg", "pre-commit");
  const TestRepo repo(Files{{"a.c", numbered(9)}});
  repo.hook(hook, "exit 1");
  const auto exit = repo.fixwright({"fix", repo.report(titled("it")), "--all", "--format", "json"}, 1);
  CHECK(contains(exit.out, "`subject`") == (hook == "commit-msg"));
}

}  // namespace
}  // namespace fixwright::test
