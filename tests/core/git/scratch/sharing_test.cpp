#include "core/git/scratch/sharing.hpp"

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/git/scratch/cache_slots.hpp"
#include "core/git/scratch/cargo_directories.hpp"
#include "core/git/scratch/shared_copy.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

/// Shares the paths into the directory `scratch` beside the work tree, and returns the progress that was shown.
Strings share_beside(const TestRepo& repo, const Strings& paths, const std::string& scratch = "scratch") {
  const auto repository = *Repository::find(repo.root);
  // A file that changed in the same tick of the clock as the update would be copied once more by the next one.
  sleep_ms(20);
  Strings shown;
  SharedCopy(repository).update(paths, [&](const std::string& activity) { shown.push_back(activity); }, {});
  for (const auto& path : paths) share_into(repository, join_path(repo.side, scratch), path);
  return shown;
}

std::string worded_finding(const TestRepo& repo) {
  return repo.report(R"({"findings": [{"id": "A", "severity": "low", "title": "Fix it", "file": "a",
                                       "options": [{"letter": "A", "description": "Fix it"}]}]})");
}

}  // namespace

TEST_CASE("shared links at any depth point into the scratch checkout, and shared files are copies") {
  const TestRepo repo(
      Files{{"lib/a.c", "user\n"}, {".env", "user\n"}, {"deps/top", "user\n"}, {"deps/plain/x", "x\n"}});
  repo.sh(R"(mkdir -p deps/store/a/in deps/store/b deps/far && ln -s "$PWD" ../alias
             ln -s ../../../../lib deps/store/a/in/lib && ln -s ../a deps/store/b/a
             ln -s "$SIDE/alias/lib" deps/far/lib && ln -s lib current && ln -s loop deps/loop)");
  const auto scratch = repo.side + "/scratch";
  write_file(scratch + "/lib/a.c", "scratch\n");
  share_beside(repo, {"deps", ".env", "current"});
  for (const auto* link : {"/deps/store/a/in/lib", "/deps/store/b/a/in/lib", "/deps/far/lib", "/current"})
    CHECK(real_path(scratch + link) == scratch + "/lib");
  CHECK(repo.sh("cd ../scratch && echo more | tee -a .env deps/top deps/plain/x > /dev/null && cat .env") ==
        "user\nmore\n");
  CHECK(repo.read(".env") + repo.read("deps/top") + repo.read("deps/plain/x") == "user\nuser\nx\n");
  CHECK(real_path(scratch + "/deps/plain/x") == scratch + "/deps/plain/x");
}

TEST_CASE("shared directories are copied once for all checkouts") {
  const TestRepo repo(Files{{"deps/a/x", "x\n"}, {"deps/.cache/y", "y\n"}});
  CHECK(share_beside(repo, {"deps"}) == Strings{"copying deps", "copied deps (0 MiB)"});
  CHECK(share_beside(repo, {"deps"}, "second").empty());
  CHECK(file_info(repo.side + "/scratch/deps/a/x").inode == file_info(repo.side + "/second/deps/a/x").inode);
  CHECK_FALSE(exists(repo.side + "/scratch/deps/.cache"));
}

TEST_CASE("shared directories follow the user's changes and lose those of commands") {
  const TestRepo repo(Files{{"a", ""}});
  repo.sh(R"(mkdir -p deps/p/gone deps/p/becomes-file && cd deps/p && mkfifo ../pipe && ln -s one link
             for name in one two three four same gone/x becomes-file/x; do echo 1 > $name; done
             touch -t 198510260815 same)");
  share_beside(repo, {"deps"});
  repo.sh(R"(cd deps/p && rm -r gone becomes-file link && echo 2 | tee becomes-file new same && ln -s two link
             touch -t 198510260815 same && rm ../pipe)");
  repo.sh(R"(cd ../scratch/deps/p && echo 3 > one && rm two four && chmod +x three && mkdir four litter)");
  share_beside(repo, {"deps"});
  CHECK(repo.sh("diff -r deps ../scratch/deps && cat ../scratch/deps/p/same") == "2\n");
  CHECK(read_link(repo.side + "/scratch/deps/p/link") == "two");
  CHECK_FALSE(file_info(repo.side + "/scratch/deps/p/three").executable());
}

TEST_CASE("shared directories lose a command's change also when nothing else has changed") {
  const TestRepo repo(Files{{"deps/p/q/x", "x\n"}});
  for (const std::string change : {"touch deps/p/q/y", "rm deps/p/q/x", "echo y > deps/p/q/x", "rm -r deps"}) {
    // After the second call, no directory is as new as the record of the last update.
    share_beside(repo, {"deps"});
    share_beside(repo, {"deps"});
    repo.sh("cd ../scratch && " + change);
    share_beside(repo, {"deps"});
    CHECK(repo.try_sh("diff -r deps ../scratch/deps").ok());
  }
}

TEST_CASE("shared launchers and install records name the checkout that they are in") {
  const TestRepo repo(Files{{"a", ""}});
  repo.write("env/bin/tool", fmt::format("#!{0}/env/bin/python {0}2\n", repo.root));
  repo.write("env/lib/a.dist-info/direct_url.json", '"' + file_uri(repo.root) + '"');
  for (const std::string name : {"one", "two"}) share_beside(repo, {"env"}, name);
  for (const auto& scratch : {repo.side + "/one", repo.side + "/two"}) {
    CHECK(read_file(scratch + "/env/bin/tool") == fmt::format("#!{}/env/bin/python {}2\n", scratch, repo.root));
    CHECK(read_file(scratch + "/env/lib/a.dist-info/direct_url.json") == '"' + file_uri(scratch) + '"');
  }
}

TEST_CASE("shared directories: a copy that was cancelled is completed by the next update") {
  const TestRepo repo(Files{{"deps/a", "a\n"}, {"deps/b", "b\n"}, {"deps/c", "c\n"}});
  const auto repository = *Repository::find(repo.root);
  std::stop_source stop;
  const auto cancel = [&](const std::string&) { stop.request_stop(); };
  CHECK_THROWS_AS(SharedCopy(repository).update({"deps"}, cancel, stop.get_token()), Error);
  share_beside(repo, {"deps"});
  CHECK(repo.sh("cat ../scratch/deps/*") == "a\nb\nc\n");
}

TEST_CASE("shared directories: what a fixer installs reaches neither the user nor the check") {
  const TestRepo repo(Files{{"a", "old\n"}, {".gitignore", "node_modules\n"}});
  repo.write("node_modules/dep/lib/x", "mine\n");
  repo.sh("mkdir .git/tool && echo mine > .git/tool/x");
  const auto* fixer = "echo new | tee a node_modules/dep/lib/x node_modules/dep/y .git/tool/x";
  const auto* check = "cat node_modules/dep/lib/x .git/tool/x >> $SIDE/log && test ! -e node_modules/dep/y";
  CHECK(repo.fix({worded_finding(repo), "--all", "--fixer", fixer, "--check", check}).fixed == Strings{"A"});
  CHECK(repo.log() == Strings{"mine", "mine"});
  CHECK(repo.sh("cat node_modules/dep/lib/x .git/tool/x; ls node_modules/dep") == "mine\nmine\nlib\n");
}

TEST_CASE("shared directories: a setup that writes into one runs again in the next run") {
  const TestRepo repo(
      Files{{"a", ""}, {".gitignore", "node_modules\n"}, {"fixwright.toml", "setup = 'touch node_modules/made'\n"}});
  repo.write("node_modules/x", "");
  for (const std::string word : {"one", "two"}) {
    const auto fixer = "test -e node_modules/made && echo " + word + " > a";
    CHECK(repo.fix({worded_finding(repo), "--all", "--fixer", fixer}).fixed == Strings{"A"});
    repo.sh("git reset -q --hard HEAD~");
  }
  CHECK_FALSE(exists(repo.root + "/node_modules/made"));
}

TEST_CASE("cache slots are removed after 30 days without use") {
  const TestRepo repo(Files{{"a", ""}});
  const auto repository = *Repository::find(repo.root);
  const auto aged = [&](const std::string& name, std::int64_t days) {
    auto slot = use_cache_slot(repository, name);
    write_file(slot + "/work/file", "");
    set_modified(slot, now_ns() - days * 24 * 3600 * 1'000'000'000);
    return slot;
  };
  const auto directory = parent_of(aged("old", 31));
  aged("recent", 29);
  aged("used", 31);
  use_cache_slot(repository, "used");
  remove_unused_cache_slots();
  CHECK(list_directory(directory) == Strings{"recent", "used"});
  for (const auto* name : {"recent", "used"}) aged(name, 31);
  remove_unused_cache_slots();
  CHECK_FALSE(exists(directory));
}

TEST_CASE("cargo gets a target directory of the checkout's if its config names another") {
  const TestRepo repo(Files{{"a", ""}});
  const auto target = [&] {
    Environment variables;
    keep_cargo_in_checkout(repo.root, "", variables);
    return variables.at("CARGO_TARGET_DIR").value_or("unset");
  };
  write_file(repo.side + "/.cargo/config.toml", "[build]\ntarget-dir = 'all'\n");
  CHECK(target() == repo.root + "/.git/fixwright/cargo-target");
  repo.write(".cargo/config.toml", "[build]\ntarget-dir = 'out'\n");
  CHECK(target() == "unset");
  repo.write(".cargo/config.toml", "build.target-dir = '/var/tmp/out'\n");
  CHECK(target() == repo.root + "/.git/fixwright/cargo-target");
}

TEST_CASE("an active virtualenv is copied, with its launchers and editable installs pointed at the copy") {
  if (!available("python3")) return;
  TestRepo repo(Files{{"src/shop.py", "RATE = 'old'\n"}, {".gitignore", "/env\n"}});
  const auto environment = GENERATE(true, false) ? repo.side + "/env" : repo.root + "/env";
  repo.sh("python3 -m venv --without-pip " + environment);
  repo.sh("echo \"$PWD/src\" > \"$(echo " + environment + "/lib/*/site-packages)/shop.pth\"");
  write_file(environment + "/bin/own-test", "#!" + environment + R"(/bin/python
import os, shop, sys
open(sys.prefix + '/written', 'w')
open(os.environ['VIRTUAL_ENV'] + '/pyvenv.cfg', 'a').write('# written')
print(shop.RATE, file=open(os.environ['SIDE'] + '/log', 'a'))
)",
             0777);
  const auto settings = read_file(environment + "/pyvenv.cfg");
  const auto report = repo.report(findings({finding("A", "src/shop.py", "old", "new")}));
  const auto fix = ". " + environment + "/bin/activate && $FIXWRIGHT fix --all --check own-test " + report;
  repo.sh(fix);
  CHECK(repo.log() == Strings{"new"});
  CHECK_FALSE(exists(environment + "/written"));
  CHECK(read_file(environment + "/pyvenv.cfg") == settings);

  // Without `.venv` in `share` nothing is copied, and the fixed code is still what is imported.
  repo.sh("git reset -q --hard HEAD~");
  repo.write("fixwright.local.toml", "share = []\n");
  repo.sh(fix);
  CHECK(repo.log() == Strings{"new", "new"});
  CHECK(exists(environment + "/written"));
}

TEST_CASE("a virtualenv that is only on the PATH is copied if the project is installed in it") {
  if (!available("python3")) return;
  const TestRepo repo(Files{{"src/shop.py", "RATE = 'old'\n"}});
  repo.sh("python3 -m venv --without-pip $SIDE/env");
  repo.sh(R"sh(echo "$PWD/src" > "$(echo "$SIDE"/env/lib/*/site-packages)/shop.pth")sh");
  const auto check = repo.script("check", R"sh(python -c 'import shop, sys
open(sys.prefix + "/written", "w")
print(shop.RATE)' >> "$SIDE/log")sh");
  const auto report = repo.report(findings({finding("A", "src/shop.py", "old", "new")}));
  repo.sh("PATH=$SIDE/env/bin:$PATH $FIXWRIGHT fix --all --check " + check + ' ' + report);
  CHECK(repo.log() == Strings{"new"});
  CHECK_FALSE(exists(repo.side + "/env/written"));
}

TEST_CASE("pip in a check refuses to change the active conda environment") {
  const TestRepo repo(Files{{"a.py", "old\n"}});
  if (!repo.try_sh("python3 -m pip --version").ok()) return;
  const auto check = repo.script("check", R"(python3 -m pip uninstall -y no-such-package >> "$SIDE/log" 2>&1; true)");
  const auto report = repo.report(findings({finding("A", "a.py", "old", "new")}));
  repo.sh("CONDA_PREFIX=$SIDE/conda $FIXWRIGHT fix --all --check " + check + ' ' + report);
  CHECK_CONTAINS(repo.log().at(0), "activated virtualenv (required)");
}

TEST_CASE("a check that uninstalls a package by the absolute paths in its RECORD removes only the copy's files") {
  const TestRepo repo(Files{{"a.py", "old\n"}, {".gitignore", ".venv\n"}});
  const auto environment = GENERATE(true, false) ? repo.side + "/env" : repo.root + "/.venv";
  write_file(environment + "/pyvenv.cfg", "");
  write_file(environment + "/lib/shop.py", "");
  write_file(environment + "/lib/shop-1.dist-info/RECORD", environment + "/lib/shop.py,,\n");
  const auto uninstall = repo.script("uninstall", R"sh(rm "$(cut -d, -f1 "$VIRTUAL_ENV"/lib/*/RECORD)")sh");
  const auto report = repo.report(findings({finding("A", "a.py", "old", "new")}));
  repo.sh("VIRTUAL_ENV=" + environment + " $FIXWRIGHT fix --all --check " + uninstall + ' ' + report);
  CHECK(repo.head("a.py") == "new\n");
  CHECK(exists(environment + "/lib/shop.py"));
}

}  // namespace fixwright::test
