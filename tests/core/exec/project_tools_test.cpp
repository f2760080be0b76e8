#include "core/system/files.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const std::string lint_and_check =
    "[[source]]\nname = 'lint'\ncommand = 'own-lint'\n[[check]]\nname = 'tests'\ncommand = 'own-test'\n";

/// Installs a linter that reports one finding, and a test that writes into its environment and logs the editable
/// installs.
void install_into(const TestRepo& repo, const std::string& environment) {
  write_file(environment + "/pyvenv.cfg", "");
  repo.script(environment + "/bin/own-lint", "cat " + repo.report(findings({finding("A", "a.py", "old", "new")})));
  repo.script(environment + "/bin/own-test",
              R"(touch "$VIRTUAL_ENV/written"; cat "$VIRTUAL_ENV"/lib/*/*/*.pth | sed "s|^$PWD||" >> "$SIDE/log")");
}

TEST_CASE("a source in the repository root finds the tools of a virtualenv that is not active") {
  const TestRepo repo(Files{{"a.py", "old\n"}, {".gitignore", ".venv\n"}, {"fixwright.toml", lint_and_check}});
  install_into(repo, repo.root + "/.venv");
  CHECK(repo.fix({"--all"}).fixed == Strings{"A"});
}

TEST_CASE("Poetry's environment outside the project serves the work tree and the scratch checkout") {
  if (!available("python3")) return;
  const TestRepo repo(
      Files{{"a.py", "old\n"}, {"src/b.py", ""}, {"pyproject.toml", ""}, {"fixwright.toml", lint_and_check}});
  const auto name = "shop-" + repo.sh(R"sh(python3 -c 'import base64, hashlib, os
print(base64.urlsafe_b64encode(hashlib.sha256(os.getcwdb()).digest()).decode()[:8], end="")')sh");
  const auto store = repo.side + "/environments";
  install_into(repo, store + '/' + name + "-py3.11");
  write_file(store + '/' + name + "-py3.11/lib/python3.11/site-packages/shop.pth", repo.root + "/src\n");
  write_file(store + '/' + name + "-py3.12/pyvenv.cfg", "");
  write_file(store + "/envs.toml", '[' + name + "]\nminor = '3.11'\n");
  repo.sh("env -u VIRTUAL_ENV -u PYTHONPATH POETRY_VIRTUALENVS_PATH=$SIDE/environments $FIXWRIGHT fix --all");
  CHECK(repo.head("a.py") == "new\n");
  CHECK(repo.log() == Strings{"/src"});
  CHECK_FALSE(exists(store + '/' + name + "-py3.11/written"));
}

}  // namespace
}  // namespace fixwright::test
