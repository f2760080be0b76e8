#include "core/system/file_lock.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {

TEST_CASE("any command frees the index lock of a killed run, and no other lock") {
  const TestRepo repo(Files{{"a", "old\n"}});
  const auto report = repo.report(R"({"findings": []})");
  const auto lock = repo.root + "/.git/index.lock";
  for (const auto& command : std::vector<Strings>{{"list", report}, {"fix", report, "--all", "--dry-run"}, {"init"}}) {
    write_file(lock, "held by fixwright\n");
    execute(repo.command(command));
    CHECK_FALSE(exists(lock));
  }
  write_file(lock, "git's own");
  repo.fixwright({"list", report});
  CHECK(exists(lock));

  write_file(lock, "held by fixwright\n");
  const auto running = FileLock::wait_for(repo.root + "/.git/fixwright/run-lock");
  repo.fixwright({"list", report});
  CHECK(exists(lock));
}

}  // namespace fixwright::test
