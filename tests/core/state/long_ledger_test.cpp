#include <fmt/core.h>

#include "core/state/ledger.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

Digest key_of(int number) {
  return Digest().add(std::to_string(number));
}

void record(const StateDirectory& directory, int first, int count) {
  LedgerAddition addition(0);
  for (int number = first; number < first + count; ++number) {
    const auto name = std::to_string(number);
    addition.add(
        {.name = "run." + name, .findings = {{name, key_of(number)}}, .parts = {{"f" + name, Action::edit, "ab"}}});
  }
  addition.append_to(directory);
}

TEST_CASE("a long ledger is parsed on demand, and look-ups are right even if its index is damaged or out of date") {
  const TestRepo repo(Files{{"a.c", "a\n"}});
  const StateDirectory directory(repo.root + "/.git/fixwright", [](const std::string& warning) { FAIL(warning); });
  record(directory, 0, 3);
  record(directory, 3, 900);
  record(directory, 903, 2);
  CHECK(Ledger(directory).read_so_far().size() == 2);

  const std::string damage =
      GENERATE("true", "rm ledger.index", "truncate -s -7 ledger.index", "sed -i 1d ledger.jsonl",
               "printf x | dd of=ledger.index bs=1 seek=99 conv=notrunc");
  CAPTURE(damage);
  repo.sh("cd .git/fixwright && " + damage);
  const Ledger ledger(directory);
  for (int number = 1; number < 905; ++number) {
    const auto found = ledger.for_finding(key_of(number));
    REQUIRE(found.size() == 1);
    CHECK(found[0]->name == fmt::format("run.{}", number));
    CHECK(ledger.for_text(fmt::format("f{}", number), "ab") == found);
  }
  CHECK(ledger.for_text("f1", "cd").empty());
  CHECK(ledger.all().back()->name == "run.904");
  CHECK(Ledger(directory).read_so_far().size() <= 2);
}

}  // namespace
}  // namespace fixwright::test
