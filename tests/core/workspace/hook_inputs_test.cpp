#include "core/workspace/hook_inputs.hpp"

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {

TEST_CASE("a hook's inputs are its .d directory, the scripts that it runs and its manager's settings") {
  const TestRepo repo({{"a.c", ""},
                       {"tools/lint.sh", ". \"$(dirname \"$0\")/shared\"\n"},
                       {"tools/shared", "npm run lint\n"},
                       {".githooks/pre-commit.d/one", "npx lint-staged\n"},
                       {".githooks/pre-push", ""},
                       {"web/package.json", R"({"lint-staged": {"*": "x"}})"},
                       {"package.json", R"({"scripts": {"lint": "npm run b", "b": "y", "c": "z"}, "version": "1"})"}},
                      {{"core.hooksPath", ".githooks"}});
  repo.script(repo.root + "/.githooks/pre-commit", "grep x a.c && sh -e tools/lint.sh");
  HookInputs inputs(*Repository::find(repo.root));
  std::erase_if(inputs.files, [&](const auto& path) { return !exists(join_path(repo.root, path)); });
  CHECK(inputs.files == Strings{".githooks/pre-commit", "tools/lint.sh", "tools/shared", ".githooks/pre-commit.d/one"});
  CHECK(inputs.package_settings == Files{{"package.json", "script lint: \"npm run b\"\nscript b: \"y\"\n"},
                                         {"web/package.json", "lint-staged: {\"*\":\"x\"}\n"}});
}

TEST_CASE("only the hook settings in a package.json are protected") {
  const TestRepo repo(Files{{"package.json", "{\"lint-staged\": {\"*\": \"lint\"},\n\n\n\n\"version\": \"old\"}\n"}});
  const auto report = [&](const std::string& id, const std::string& old, const std::string& text) {
    return repo.report(findings({finding(id, "package.json", old, text)}), id + ".json");
  };
  CHECK(repo.fix({report("A-1", "\"lint\"", "\"other\""), "--all"}, 1).failed == Codes{{"A-1", "protected"}});
  CHECK(repo.fix({report("B-1", "old", "new"), "--all"}).fixed == Strings{"B-1"});
}

}  // namespace fixwright::test
