#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "core/config/command_directory.hpp"
#include "core/exec/shell.hpp"
#include "core/setup/init/tools/languages.hpp"
#include "core/setup/init/tools/tool_call.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

struct PythonInstaller {
  std::string_view lock_file;
  std::string_view command;
};

constexpr auto python_installers = std::to_array<PythonInstaller>({{"uv.lock", "uv sync"},
                                                                   {"poetry.lock", "poetry install"},
                                                                   {"pdm.lock", "pdm sync"},
                                                                   {"Pipfile.lock", "pipenv sync --dev"}});

Node uv_workspace(const Project& project) {
  return project.settings("pyproject.toml")["tool"]["uv"]["workspace"];
}

ProjectKind::Nesting python_nesting(const Project& outer, const Project& inner) {
  using enum ProjectKind::Nesting;
  const auto path = relative_to_cwd(outer.directory(), inner.directory());
  const auto lists_it = [&](Node globs) {
    return std::ranges::any_of(globs.texts(),
                               [&](const auto& glob) { return matches_from_root(normal_path(glob), path); });
  };
  const auto workspace = uv_workspace(outer);
  if (lists_it(workspace["members"]) && !lists_it(workspace["exclude"]) && !inner.has(".venv")) return member;
  // A directory with only a requirements file usually holds the outer project's docs or scripts.
  return inner.has_any({"pyproject.toml", "setup.py"}) || inner.has(".venv") ? separate : part;
}

bool is_python_project(const Project& project) {
  if (project.has_any({"pyproject.toml", "setup.py"}) || !project.has_only_helper_scripts({"*.py"})) return true;
  return std::ranges::any_of(std::array{"ruff", "flake8", "pylint", "mypy", "pyright"},
                             [&](const char* tool) { return ToolCall(project, tool).is_used(); });
}

void add_python_linters(const Project& project, ConfigDraft& draft) {
  bool has_other_linter = false;
  for (const auto* name : {"flake8", "pylint"}) {
    const ToolCall linter(project, name);
    // Settings alone may be left over from before a move to ruff.
    const bool has_current_settings = linter.is_used() && !ToolCall(project, "ruff").is_used();
    if (!linter.is_run() && !has_current_settings) continue;
    const auto tool = linter.draft();
    has_other_linter = has_other_linter || tool.missing.empty();
    draft.add_source(tool);
  }
  if (ToolCall ruff(project, "ruff"); ruff.is_used() || !has_other_linter) {
    if (!ruff.is_used())
      ruff.notes.emplace_back("The project does not use ruff yet, so this has ruff's default rules.");
    draft.add_source(ruff.draft());
    draft.limit_high_severity("ruff", {"*syntax*", "E9*", "F50*", "F63*", "F7*", "F82*", "PLE*"});
  }
  for (const auto* name : {"ruff format", "black"}) {
    if (const ToolCall formatter(project, name); formatter.is_used()) return draft.add_formatter(formatter.draft());
  }
}

/// Returns the paths for mypy to check, or none if its settings name them. They are kept narrow, because mypy stops if
/// two modules have the same name, which is common among tests, scripts and nested projects.
std::string mypy_targets(const Project& project) {
  for (const auto settings :
       {project.settings("mypy.ini")["mypy"], project.settings(".mypy.ini")["mypy"],
        project.settings("pyproject.toml")["tool"]["mypy"], project.settings("setup.cfg")["mypy"]}) {
    if (settings["files"] || settings["packages"] || settings["modules"]) return {};
  }
  if (project.tracks({"/src/**/*.py"})) return "src";
  std::string targets;
  for (const auto& each : project.inner) targets += "--exclude " + shell_quoted('^' + each + '/') + ' ';
  return targets + '.';
}

/// Type checkers get no `{files}`, because a change in one file can break the types in another.
void add_python_type_checkers(const Project& project, ConfigDraft& draft) {
  if (ToolCall mypy(project, "mypy"); mypy.is_run() || mypy.has_own_settings()) {
    if (!mypy.has_flag({"-p", "--package", "-m", "--module"})) mypy.default_paths = mypy_targets(project);
    draft.add_source(mypy.draft());
  }
  if (const ToolCall pyright(project, "pyright"); pyright.is_run() || pyright.has_own_settings())
    draft.add_source(pyright.draft());
}

/// Returns the path with the fewest directories, preferring paths in tests/ or test/.
std::string shallowest(const Strings& paths) {
  return std::ranges::min(paths, {}, [](const std::string& path) {
    return std::tuple(!path.starts_with("tests/") && !path.starts_with("test/"), std::ranges::count(path, '/'), path);
  });
}

/// unittest runs only the methods of a `TestCase`, and passes if it finds none.
bool suits_unittest(const Project& project, const Strings& tests) {
  return std::ranges::none_of(tests,
                              [&](const std::string& path) {
                                const auto text = '\n' + project.read(path);
                                return contains(text, "\ndef test") || contains(text, "\nimport pytest") ||
                                       contains(text, "\nfrom pytest");
                              }) &&
         std::ranges::any_of(tests, [&](const auto& path) { return contains(project.read(path), "TestCase"); });
}

std::string unittest_command(const Project& project) {
  const std::string pattern = project.tracks({"test*.py"}) ? "test*.py" : "*_test.py";
  // unittest's discovery descends only into packages, so it must start just outside the tests' outermost package.
  auto start = parent_of(shallowest(project.tracked({pattern})));
  while (!start.empty() && project.has(start + "/__init__.py")) start = parent_of(start);
  std::string flags;
  if (!start.empty()) flags = " -s " + ShellWord::of(start).spelled;
  if (pattern != "test*.py") flags += " -p " + shell_quoted(pattern);
  return "python3 -m unittest" + (flags.empty() ? "" : " discover" + flags);
}

void add_python_checks(const Project& project, ConfigDraft& draft) {
  // This check leaves .pyc files in the checkout. By default Python reuses one while its source has the same size and
  // time in seconds, so the next fix's tests could run the old code. `checked-hash` makes Python compare the content.
  draft.add_check({.name = "python-syntax",
                   .command = "python3 -m compileall -qf --invalidation-mode checked-hash {files}",
                   .files = {"*.py"}});
  const auto tests = project.tracked({"test_*.py", "*_test.py"});
  ToolCall pytest(project, "pytest");
  if (tests.empty() && !(pytest.is_followed() && project.tracks({"/test*/**/*.py"}))) return;
  for (const auto& each : project.inner) {
    pytest.add_flag("--ignore");
    pytest.add_flag(each);
  }
  auto check = pytest.draft();
  if (!check.missing.empty() && !pytest.is_used() && suits_unittest(project, tests)) {
    check = {.command = unittest_command(project)};
  } else if (!check.missing.empty()) {
    // The check stays, because without it a fix that breaks the tests would be committed.
    check.missing.clear();
    check.notes.emplace_back(
        "pytest is not installed, so no fix of Python code passes until you install the project's packages.");
  }
  check.name = "tests";
  // PYTHONPATH takes precedence over an installed copy of the project, which would not contain the fix.
  check.command.insert(0, project.tracks({"/src/**/*.py"}) ? "PYTHONPATH=src:. " : "PYTHONPATH=. ");
  check.files = {"*.py"};
  draft.add_check(check);
}

/// A build backend writes the project's version into a file that git ignores, and the package imports that file.
void share_version_file(const Project& project, ConfigDraft& draft) {
  const auto tool = project.settings("pyproject.toml")["tool"];
  const auto hooks = tool["hatch"]["build"]["hooks"];
  for (const auto setting : {hooks["vcs"]["version-file"], hooks["version"]["path"],
                             tool["setuptools_scm"]["version_file"], tool["setuptools_scm"]["write_to"]}) {
    if (setting.is_string() && project.tracked_at(setting.text()).empty())
      draft.share(normal_path(join_path(project.directory(), setting.view())));
  }
}

/// Returns an empty string for a project that has neither a lock file nor a virtualenv of its own.
std::string python_install_command(const Project& project, const std::string& environment) {
  if (uv_workspace(project) && project.tracks({"/uv.lock"})) return "uv sync --all-packages";
  for (const auto& [lock_file, command] : python_installers) {
    if (!project.tracked_at(std::string(lock_file)).empty()) return std::string(command);
  }
  const auto manifest = project.settings("pyproject.toml");
  if (manifest["tool"]["poetry"]) return "poetry install";
  if (!project.has(environment + "/pyvenv.cfg")) return {};
  std::string packages;
  for (const auto& path : project.tracked_at("*requirements*.txt")) packages += " -r " + shell_quoted(path);
  if (packages.empty() && project.has_any({"pyproject.toml", "setup.py"}))
    packages = manifest["project"]["optional-dependencies"]["dev"] ? " -e '.[dev]'" : " -e .";
  return packages.empty() ? "" : fmt::format("python3 -m venv {0} && {0}/bin/pip install{1}", environment, packages);
}

}  // namespace

void add_python_tools(const RepoState& state, ConfigDraft& draft) {
  const ProjectKind kind{
      {"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"}, {"*.py"}, python_nesting};
  for (const auto& project : find_projects(state, kind)) {
    if (!project.tracks({"*.py"})) continue;
    if (!is_python_project(project)) {
      draft.note("the Python scripts are left out, because they are only helpers and nothing lints them");
      continue;
    }
    draft.begin_project(project, "python");
    const bool uses_undotted_venv = project.inherits_any({"venv/pyvenv.cfg"}) && !project.has(".venv");
    // This pattern matches every project's `.venv`, including one that is created later.
    draft.share(".venv");
    if (uses_undotted_venv) {
      for (const auto& each : project.with_ancestors()) {
        if (each.has("venv/pyvenv.cfg")) draft.share(join_path(each.directory(), "venv"));
      }
    }
    share_version_file(project, draft);
    draft.add_install_command(python_install_command(project, uses_undotted_venv ? "venv" : ".venv"));
    add_python_linters(project, draft);
    add_python_type_checkers(project, draft);
    add_python_checks(project, draft);
  }
}

}  // namespace fixwright
