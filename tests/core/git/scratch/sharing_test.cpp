#include "core/git/scratch/sharing.hpp"

#include "tests/support/test_repo.hpp"

namespace fixwright::test {

TEST_CASE("shared links at any depth point into the scratch checkout, and shared files are copies") {
  const TestRepo repo({{"lib/a.c", "user\n"}, {".env", "user\n"}, {"deps/top", "user\n"}, {"deps/plain/x", "x\n"}});
  repo.sh(R"(mkdir -p deps/store/a/in deps/store/b deps/far && ln -s "$PWD" ../alias
             ln -s ../../../../lib deps/store/a/in/lib && ln -s ../a deps/store/b/a
             ln -s "$SIDE/alias/lib" deps/far/lib && ln -s lib current && ln -s loop deps/loop)");
  const auto scratch = repo.side + "/scratch";
  write_file(scratch + "/lib/a.c", "scratch\n");
  for (const auto* path : {"deps", ".env", "current"}) share_into(repo.root, scratch, path);
  for (const auto* link : {"/deps/store/a/in/lib", "/deps/store/b/a/in/lib", "/deps/far/lib", "/current"})
    CHECK(real_path(scratch + link) == scratch + "/lib");
  CHECK(repo.sh("cd ../scratch && echo more | tee -a .env deps/top > /dev/null && cat .env") == "user\nmore\n");
  CHECK(repo.read(".env") + repo.read("deps/top") == "user\nuser\n");
  CHECK(file_info(scratch + "/deps/plain").kind == FileKind::link);
}

}  // namespace fixwright::test
