#include <fmt/core.h>
#include <unistd.h>

#include "core/state/trusted.hpp"
#include "tests/support/linted.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const std::string text = numbered(9);
const std::string with_three = with(text, "line 3;", "three 3;");
const std::string with_five = with(text, "line 5;", "five 5;");
const std::string with_both = with(with_three, "line 5;", "five 5;");

/// Restores a sample's history, state and uncommitted files into the repository. Returns the sample's directory.
std::string restore(const TestRepo& repo, const std::string& sample) {
  auto stored = FIXWRIGHT_SOURCE_DIR "/tests/released/" + sample;
  repo.sh(
      fmt::format("git fast-import --quiet --force < '{0}/history.fast-import' && git reset -q --hard && cp -r "
                  "'{0}/state' .git/fixwright",
                  stored));
  if (exists(stored + "/work")) repo.sh(fmt::format("cp -r '{}/work/.' .", stored));
  return stored;
}

/// Restores a scan of two files, each with an uncommitted first line. One finding was fixed, and one dismissed.
void restore_scan(const TestRepo& repo) {
  restore(repo, "format-1-scan");
  // The time is part of the scan's identity, and git does not keep it.
  repo.sh("touch -d @1798518774.472528501 .git/fixwright/scans/c53448009a43e5ea");
  // Now only the snapshot knows the text that the scan saw.
  repo.write("b.c", "newer;\nmine;\n" + text);
}

const Codes scanned{{"fixed-e7d5468", "fixed"}, {"dismissed-fa546fe", "dismissed"}, {"open-f7e7afd", "open"}};

/// Runs `list` while the state directory is read-only, and checks that it stays unchanged. Returns each id's status.
Codes listed_read_only(const TestRepo& repo, const std::string& report = {}) {
  repo.sh("cp -r .git/fixwright ../before && chmod -R a-w .git/fixwright");
  // Root may write anything, so it gives that right up.
  const auto* const as_user = ::geteuid() == 0 ? "setpriv --bounding-set=-dac_override --inh-caps=-dac_override" : "";
  const auto exit = repo.try_sh(fmt::format("{} $FIXWRIGHT list {} --format json", as_user, report));
  repo.sh("chmod -R u+w .git/fixwright && diff -r ../before .git/fixwright");

  INFO(exit.err);
  REQUIRE(exit.ok());
  const Output listed{Document::parse(exit.out).value(), exit.err};
  Codes statuses;
  for (const auto each : listed["findings"].items()) statuses[each["id"].text()] = each["status"].text();
  return statuses;
}

/// The last scan of the sample format-2. The second of two equal lines is dismissed, and so is the second of two
/// findings on one line, a finding on an uncommitted line, and a finding whose text `git gc` has since pruned.
const Codes format_2_scan{{"W1-8e2ca48", "open"},      {"W1-f3fd6e8", "dismissed"}, {"W1-c5626b9", "open"},
                          {"W1-8152845", "dismissed"}, {"W1-5df4712", "dismissed"}, {"W1-4389153", "dismissed"}};

}  // namespace

// The first release wrote tests/released/format-1, from a report on a file with an uncommitted first line. It made
// two fixes, undid one of them and dismissed a finding. Never regenerate the samples: users have state like them.
TEST_CASE("state of format 1 is read completely, and fixes and undos continue from it") {
  const TestRepo repo(Files{{"a.c", ""}});
  const auto report = restore(repo, "format-1") + "/report.sarif";

  const auto listed = repo.json({"list", report});
  CHECK(listed.errors.empty());
  Codes statuses;
  for (const auto each : listed["findings"].items()) statuses[each["rule"].text()] = each["status"].text();
  CHECK(statuses == Codes{{"fixed", "fixed"}, {"open", "open"}, {"undone", "open"}, {"dismissed", "dismissed"}});

  CHECK(repo.fix({report, "--all", "--allow", "unknown"}).fixed.size() == 2);
  CHECK(repo.head("a.c") == with(with(numbered(9), "line 3;", "first second line 3;"), "line 5;", "five 5;"));
  repo.fixwright({"undo"});
  repo.fixwright({"undo"});
  CHECK(repo.head("a.c") == numbered(9));
}

TEST_CASE("a scan of format 1 keeps its findings and its baseline") {
  const TestRepo repo(Files{{"a.c", ""}});
  restore_scan(repo);
  CHECK(repo.json({"list"}).errors.empty());
  CHECK(repo.listed({}) == scanned);

  CHECK(repo.fix({"--no-scan", "--all", "--allow", "unknown"}).fixed == Strings{"open-f7e7afd"});
  CHECK(repo.head("a.c") == with_three);
  CHECK(repo.head("b.c") == with_five);
  CHECK(repo.read("b.c") == "newer;\nmine;\n" + with_five);

  repo.fixwright({"undo", "fixed-e7d5468"});
  CHECK(repo.head("a.c") == text);
  CHECK(repo.read("a.c") == "mine;\n" + text);
  CHECK(repo.listed({}) ==
        Codes{{"fixed-e7d5468", "open"}, {"dismissed-fa546fe", "dismissed"}, {"open-f7e7afd", "fixed"}});
}

TEST_CASE("a scan of format 1 is listed from a read-only state directory") {
  const TestRepo repo(Files{{"a.c", ""}});
  restore_scan(repo);
  CHECK(listed_read_only(repo) == scanned);
}

TEST_CASE("every dismissal of format 2 is migrated") {
  const TestRepo repo(Files{{"a.c", ""}});
  const auto stored = restore(repo, "format-2");
  CHECK(repo.json({"list"}).errors.empty());
  CHECK(repo.read(".git/fixwright/format") == "3\n");
  CHECK(repo.listed({}) == format_2_scan);

  repo.write("notes.md", "other\nlines\n");
  repo.sh("rm -r .git/fixwright/snapshots");
  CHECK(repo.listed({stored + "/review.json"}) == Codes{{"OWN-1", "dismissed"}});
  Codes by_rule;
  const auto listed = repo.json({"list", stored + "/report.sarif"});
  for (const auto each : listed["findings"].items()) by_rule[each["rule"].text()] = each["status"].text();
  CHECK(by_rule == Codes{{"no-file", "dismissed"}, {"no-line", "dismissed"}, {"open", "open"}});
}

TEST_CASE("a migrated dismissal follows its line without its old text") {
  const TestRepo repo(Files{{"a.c", ""}});
  restore(repo, "format-2");
  repo.fixwright({"list"});
  repo.sh("sed -i '1i new' equal.txt twice.txt uncommitted.txt && rm -r .git/fixwright/texts .git/fixwright/scans");
  repo.sh("git checkout -q --orphan other && git commit -qam Other && git branch -qD main");
  repo.sh("git reflog expire --expire=now --all && git gc -q --prune=now");
  CHECK(places(repo, {"--scan"}, 0, "dismissed") ==
        Strings{"equal.txt:6", "pruned.txt:2", "twice.txt:3", "uncommitted.txt:4"});
  CHECK(places(repo, {}) == Strings{"equal.txt:3", "twice.txt:3"});
}

TEST_CASE("dismissals of format 2 follow their lines in a read-only state directory") {
  const TestRepo repo(Files{{"a.c", ""}});
  restore(repo, "format-2");
  CHECK(listed_read_only(repo) == format_2_scan);

  // A scan needs to store its result, so a report file stands in for it.
  repo.sh("sed -i '1i new' equal.txt && rm -r ../before");
  const auto moved = repo.report(sarif({R"({"ruleId": "W1", "message": {"text": "avoid it"}, "locations": [
      {"physicalLocation": {"artifactLocation": {"uri": "equal.txt"},
       "region": {"startLine": 6, "startColumn": 1, "endColumn": 4}}}]})"},
                                       R"("tool": {"driver": {"name": "words"}})"));
  CHECK(listed_read_only(repo, moved).begin()->second == "dismissed");
}

TEST_CASE("a migration that was killed before it converted the dismissals loses none") {
  const TestRepo repo(Files{{"a.c", ""}});
  restore(repo, "format-2");
  repo.write(".git/fixwright/format", "3\n");
  repo.sh("sed -i '1i new' equal.txt && rm -r .git/fixwright/scans");
  CHECK(places(repo, {"--scan", "--path", "equal.txt"}, 0, "dismissed") == Strings{"equal.txt:6"});
}

// The language server made a fix in an open buffer, and was killed before the buffer was saved.
TEST_CASE("a deferred write of format 1 reaches the disk") {
  const TestRepo repo(Files{{"a.c", ""}});
  const auto report = restore(repo, "format-1-owed") + "/report.sarif";
  repo.write("a.c", text);

  CHECK(repo.listed({report}) == Codes{{"fixed-e797be0", "fixed"}, {"open-41c3aa4", "open"}});
  CHECK(repo.read("a.c") == with_three);
  CHECK(repo.status().empty());

  CHECK(repo.fix({report, "--all", "--allow", "unknown"}).fixed == Strings{"open-41c3aa4"});
  CHECK(repo.head("a.c") == with_both);
  repo.fixwright({"undo", "fixed-e797be0"});
  CHECK(repo.head("a.c") == with_five);
  CHECK(repo.status().empty());
}

// A run on a file with an uncommitted first line was killed once the branch had moved. The index and the file lack
// the fix, and the run's lock and temporary file are still there.
TEST_CASE("a journal of format 1 is finished") {
  const TestRepo repo(Files{{"a.c", ""}});
  const auto stored = restore(repo, "format-1-journal");
  const auto report = stored + "/report.sarif";
  repo.sh(fmt::format("git read-tree HEAD~ && cp '{}/index.lock' .git", stored));

  CHECK_CONTAINS(repo.json({"list", report}).errors, "finished the commits of an interrupted run");
  CHECK(repo.staged("a.c") == with_three);
  CHECK(repo.tree() == Files{{"a.c", "mine;\n" + with_three}});
  CHECK_FALSE(exists(repo.root + "/.git/index.lock"));
  CHECK(repo.json({"list", report}).errors.empty());
  CHECK(repo.listed({report}) == Codes{{"fixed-e7d5468", "fixed"}, {"open-f610b94", "open"}});

  CHECK(repo.fix({report, "--all", "--allow", "unknown"}).fixed == Strings{"open-f610b94"});
  CHECK(repo.head("a.c") == with_both);
  repo.fixwright({"undo", "fixed-e7d5468"});
  CHECK(repo.head("a.c") == with_five);
  CHECK(repo.read("a.c") == "mine;\n" + with_five);
}

TEST_CASE("consent that was stored with short hashes holds, and is stored again with long ones") {
  const TestRepo repo(Files{{"a.c", ""}});
  remember_trust(repo.root, {"check t: make", "hook h (content 01234567)"});
  CHECK(is_trusted(repo.root, {"check t: make", "hook h (content 0123456789abcdef)"}));
  CHECK_FALSE(is_trusted(repo.root, {"check t: make", "hook h (content 0123456700000000)"}));
}

}  // namespace fixwright::test
