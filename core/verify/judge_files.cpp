#include "core/verify/judge_files.hpp"

#include <algorithm>

#include "core/system/glob.hpp"
#include "core/verify/suppression_table.hpp"
#include "core/workspace/hook_inputs.hpp"

namespace fixwright {
namespace {

/// Returns patterns, as in .gitignore, for the judge files that the table of suppressions does not list.
const Strings& other_judge_files() {
  // clang-format off
  static const Strings patterns{
      // These hold tests, their data and their helpers.
      "test/", "tests/", "__tests__/", "spec/", "e2e/", "testdata/", "fixtures/", "__fixtures__/", "__mocks__/", "__snapshots__/",
      "*.snap", "*.golden", "tests.py", "conftest.py", "setupTests.*", "*.setup.*", "*_spec.rb",
      // These configure a build or a test runner.
      "Makefile", "makefile", "GNUmakefile", "*.mk", "CMakeLists.txt", "*.cmake", "CMakePresets.json", "meson.build", "BUILD",
      "*.bazel", "justfile", "Justfile", "Taskfile.y*ml", "Rakefile", "build.rs", ".cargo/", "go.mod", "go.work", "pom.xml",
      "*.gradle", "*.gradle.kts", "setup.py", "noxfile.py", "pytest.ini", "pytest.toml", ".coveragerc", "*.config.*js",
      "*.config.*ts", "*.config.json", ".mocharc*", ".babelrc*", ".npmrc", ".editorconfig", ".gitattributes",
      // Python runs these by itself, before any test.
      "sitecustomize.py", "usercustomize.py", "*.pth"};
  // clang-format on
  return patterns;
}

bool describes_judge_files(const SuppressionRow& row) {
  using enum SuppressionRow::Kind;
  return row.kind == settings || row.kind == settings_section || row.kind == test_selection || row.kind == test_file;
}

}  // namespace

JudgeFiles::JudgeFiles(const Workspace& workspace) {
  const auto add_scripts_of = [&](const NamedCommand& command) {
    for (auto& path : scripts_run_by(workspace.repository(), command.command, command.cwd))
      scripts_.insert(std::move(path));
  };
  std::ranges::for_each(workspace.config.sources, add_scripts_of);
  std::ranges::for_each(workspace.config.checks, add_scripts_of);
}

bool JudgeFiles::contains(const std::string& path) const {
  return scripts_.contains(path) || matches_path(other_judge_files(), path) ||
         std::ranges::any_of(suppression_table(), [&](const SuppressionRow& row) {
           return describes_judge_files(row) && matches_path(row.files, path);
         });
}

}  // namespace fixwright
