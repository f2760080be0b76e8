#include <fmt/core.h>
#include <unistd.h>

#include "core/state/trusted.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const std::string text = numbered(9);
const std::string with_three = with(text, "line 3;", "three 3;");
const std::string with_five = with(text, "line 5;", "five 5;");
const std::string with_both = with(with_three, "line 5;", "five 5;");

/// Gives the repository a sample's history, its state and its uncommitted files. Gives the sample's directory.
std::string restore(const TestRepo& repo, const std::string& sample) {
  auto stored = FIXWRIGHT_SOURCE_DIR "/tests/released/" + sample;
  repo.sh(
      fmt::format("git fast-import --quiet --force < '{0}/history.fast-import' && git reset -q --hard && cp -r "
                  "'{0}/state' .git/fixwright",
                  stored));
  if (exists(stored + "/work")) repo.sh(fmt::format("cp -r '{}/work/.' .", stored));
  return stored;
}

/// A scan of two files, each with an uncommitted first line. One finding was fixed, and one dismissed.
void restore_scan(const TestRepo& repo) {
  restore(repo, "format-1-scan");
  // The time is part of the scan's identity, and git does not keep it.
  repo.sh("touch -d @1798518774.472528501 .git/fixwright/scans/c53448009a43e5ea");
  // Now only the snapshot knows the text that the scan saw.
  repo.write("b.c", "newer;\nmine;\n" + text);
}

const Codes scanned{{"fixed-e7d5468", "fixed"}, {"dismissed-fa546fe", "dismissed"}, {"open-f7e7afd", "open"}};

}  // namespace

// The first release wrote tests/released/format-1, from a report on a file with an uncommitted first line. It made
// two fixes, undid one of them and dismissed a finding. Never renew these files: users have ones like them.
TEST_CASE("state of format 1 opens whole, and work goes on from it") {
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

TEST_CASE("a scan of format 1 is listed from a read-only state folder") {
  const TestRepo repo(Files{{"a.c", ""}});
  restore_scan(repo);
  repo.sh("cp -r .git/fixwright ../before && chmod -R a-w .git/fixwright");
  // Root may write anything, so it gives that right up.
  const auto* const as_user = ::geteuid() == 0 ? "setpriv --bounding-set=-dac_override --inh-caps=-dac_override" : "";
  const auto exit = repo.try_sh(fmt::format("{} $FIXWRIGHT list --format json", as_user));
  repo.sh("chmod -R u+w .git/fixwright && diff -r ../before .git/fixwright");

  INFO(exit.err);
  REQUIRE(exit.ok());
  const Output listed{Document::parse(exit.out).value(), exit.err};
  Codes statuses;
  for (const auto each : listed["findings"].items()) statuses[each["id"].text()] = each["status"].text();
  CHECK(statuses == scanned);
}

// The language server made a fix in an open buffer, and was killed before the buffer was saved.
TEST_CASE("a write that format 1 owes to the disk is paid") {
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

TEST_CASE("consent that was stored with short hashes holds, and is stored anew with long ones") {
  const TestRepo repo(Files{{"a.c", ""}});
  remember_trust(repo.root, {"check t: make", "hook h (content 01234567)"});
  CHECK(is_trusted(repo.root, {"check t: make", "hook h (content 0123456789abcdef)"}));
  CHECK_FALSE(is_trusted(repo.root, {"check t: make", "hook h (content 0123456700000000)"}));
}

}  // namespace fixwright::test
