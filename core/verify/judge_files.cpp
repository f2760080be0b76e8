#include "core/verify/judge_files.hpp"

#include <algorithm>

#include "core/base/characters.hpp"
#include "core/system/files.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"
#include "core/verify/silencing/suppression_table.hpp"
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
      "testing/", "testing.*", "test[-_]*", "test[Uu]til*", "test[Hh]elper*", "testlib*", "*[-_.]test[-_]*", "mocks/", "snapshots/",
      "expected/", "expected[-_.]*", "*[-_.]expected", "*[-_.]expected.*", "golden/", "goldens/",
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

/// Returns patterns for files that a tool reads in place of others. Those that a project already has are part of its
/// code, and a fix may need to change them.
const Strings& replacing_files() {
  // clang-format off
  static const Strings patterns{
      // A type checker reads a stub, and not the code beside it.
      "*.pyi", "*.d.ts", "*.d.[cm]ts",
      // Python imports these from the project before it looks among the installed packages.
      "pytest.py", "_pytest.py", "unittest.py", "mypy.py", "**/pytest/__init__.py", "**/_pytest/__init__.py",
      "**/unittest/__init__.py", "**/mypy/__init__.py"};
  // clang-format on
  return patterns;
}

/// Returns the file of `tracked` that `name` stands for in the settings file `from`.
std::optional<std::string> file_named(std::string_view name, const std::string& from,
                                      const std::set<std::string>& tracked) {
  for (const auto* ending : {"", ".json", ".js", ".ts", "/index.js"}) {
    auto path = normal_path(join_path(parent_of(from), std::string(name) + ending));
    if (tracked.contains(path)) return path;
  }
  return std::nullopt;
}

/// Returns the files that the settings in `path` extend or import, as in `"extends": ["./a.json", "./b.json"]`.
Strings files_loaded_by(const std::string& path, const std::string& root, const std::set<std::string>& tracked) {
  static const Strings keywords{"extend", "extends", "import", "from", "require", "inherit_from"};
  const auto file = join_path(root, path);
  if (file_info(file).kind != FileKind::regular) return {};
  auto text = read_file(file).value_or("");
  std::ranges::replace_if(
      text,
      [](char c) {
        return !is_word_byte(c) && !contains("./-@", {&c, 1});
      },
      ' ');
  Strings loaded;
  bool follows_keyword = false;
  for (const auto word : split(text, ' ')) {
    if (word.empty() || word == "-") continue;
    const auto named = follows_keyword ? file_named(word, path, tracked) : std::nullopt;
    if (named) loaded.push_back(*named);
    follows_keyword = named || std::ranges::count(keywords, word) > 0;
  }
  return loaded;
}

bool describes_judge_files(const SuppressionRow& row) {
  using enum SuppressionRow::Kind;
  return row.kind == settings || row.kind == settings_section || row.kind == test_selection || row.kind == test_file;
}

}  // namespace

std::set<std::string> settings_files_of(const Repository& repository) {
  const auto paths = nul_separated(repository.git().output({"ls-files", "-z"}));
  const std::set<std::string> tracked(paths.begin(), paths.end());
  Strings unread;
  std::ranges::copy_if(paths, std::back_inserter(unread), holds_linter_settings);
  std::set<std::string> found;
  while (!unread.empty()) {
    const auto path = std::move(unread.back());
    unread.pop_back();
    if (found.insert(path).second)
      std::ranges::move(files_loaded_by(path, repository.root(), tracked), std::back_inserter(unread));
  }
  return found;
}

JudgeFiles::JudgeFiles(const Workspace& workspace) : loaded_files_(settings_files_of(workspace.repository())) {
  const auto add_scripts_of = [&](const NamedCommand& command) {
    for (auto& path : scripts_run_by(workspace.repository(), command.command, command.cwd).files)
      loaded_files_.insert(std::move(path));
  };
  std::ranges::for_each(workspace.config.sources, add_scripts_of);
  std::ranges::for_each(workspace.config.checks, add_scripts_of);
}

bool JudgeFiles::contains(const std::string& path, const FileChange& change) const {
  if (!change.before && matches_path(replacing_files(), path)) return true;
  return loaded_files_.contains(path) || matches_path(other_judge_files(), path) ||
         std::ranges::any_of(suppression_table(), [&](const SuppressionRow& row) {
           return describes_judge_files(row) && matches_path(row.files, path);
         });
}

}  // namespace fixwright
