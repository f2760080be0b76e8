#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/exec/shell.hpp"
#include "core/setup/installed_tools.hpp"
#include "core/setup/languages.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

ProjectKind::Nesting python_nesting(const Project& outer, const Project& inner) {
  using enum ProjectKind::Nesting;
  if (!outer.section_of("pyproject.toml", "[tool.uv.workspace]").empty() && !inner.has(".venv")) return member;
  // A directory with only a requirements file usually holds the outer project's docs or scripts.
  return inner.has_any({"pyproject.toml", "setup.py"}) || inner.has(".venv") ? separate : part;
}

void add_python_linters(const Project& project, const std::string& bin, ConfigDraft& draft) {
  // Without --force-exclude, ruff checks every file that it is given, even one that its config excludes.
  draft.add_source(project_tool(project, bin, "ruff",
                                "check --no-fix --no-fix-only --force-exclude --output-format json {files}",
                                {"*.py", "*.pyi", "*.ipynb"}));
  draft.limit_high_severity("ruff", {"*syntax*", "E9*", "F50*", "F63*", "F7*", "F82*", "PLE*"});
  const auto format_section =
      project.section_of("ruff.toml", "[format]") + project.section_of(".ruff.toml", "[format]");
  if (project.mentions({"tool.ruff.format", "ruff-format", "ruff format"}) || !format_section.empty())
    draft.add_formatter(project_tool(project, bin, "ruff", "format --force-exclude {files}", {"*.py", "*.pyi"}));
  else if (project.mentions({"[tool.black]", "psf/black", "black --check", "black ."}))
    draft.add_formatter(project_tool(project, bin, "black", "--quiet {files}", {"*.py", "*.pyi"}));
}

/// Returns the paths for mypy to check. They are kept narrow, because mypy stops if two modules have the same name,
/// which is common among tests, scripts and nested projects.
std::string mypy_targets(const Project& project) {
  if (project.tracks({"/src/**/*.py"}) && !project.mentions({"mypy ."})) return " src";
  std::string targets;
  for (const auto& each : project.inner) targets += " --exclude " + shell_quoted('^' + each + '/');
  return targets + " .";
}

/// Type checkers get no `{files}`, because a change in one file can break the types in another.
void add_python_type_checkers(const Project& project, const std::string& bin, ConfigDraft& draft) {
  const auto settings = project.section_of("mypy.ini", "[mypy]") + project.section_of(".mypy.ini", "[mypy]") +
                        project.section_of("pyproject.toml", "[tool.mypy]") + project.section_of("setup.cfg", "[mypy]");
  if (!settings.empty() || project.mentions({"mirrors-mypy", "mypy .", "mypy -", "mypy src", "run mypy", "-m mypy"})) {
    // We read mypy's text output, because its JSON needs version 1.11 and falls back to text on a syntax error.
    std::string arguments = "--show-column-numbers --no-pretty";
    if (!contains(settings, "\nfiles") && !contains(settings, "\npackages") && !contains(settings, "\nmodules"))
      arguments += mypy_targets(project);
    draft.add_source(project_tool(project, bin, "mypy", arguments));
  }
  if (project.has("pyrightconfig.json") ||
      project.mentions({"[tool.pyright]", "pyright-action", "pyright-python", "run pyright"}))
    draft.add_source(project_tool(project, bin, "pyright", "--outputjson"));
}

/// Returns the path with the fewest directories, preferring paths in tests/ or test/.
std::string shallowest(const Strings& paths) {
  return std::ranges::min(paths, {}, [](const std::string& path) {
    return std::tuple(!path.starts_with("tests/") && !path.starts_with("test/"), std::ranges::count(path, '/'), path);
  });
}

void add_python_checks(const Project& project, bool has_pytest, ConfigDraft& draft) {
  // This check leaves .pyc files in the checkout. By default Python reuses one while its source has the same size and
  // time in seconds, so the next fix's tests could run the old code. `checked-hash` makes Python compare the content.
  draft.add_check("python-syntax", "python3 -m compileall -qf --invalidation-mode checked-hash {files}", {"*.py"});
  if (!project.tracks({"test_*.py", "*_test.py"})) return;
  // PYTHONPATH takes precedence over an installed copy of the project, which would not contain the fix.
  const std::string modules = project.tracks({"/src/**/*.py"}) ? "PYTHONPATH=src:. " : "PYTHONPATH=. ";
  if (has_pytest) {
    auto command = modules + "pytest -q";
    for (const auto& each : project.inner) command += " --ignore " + shell_quoted(each);
    draft.add_check("tests", command, {"*.py"});
    return;
  }
  const std::string pattern = project.tracks({"test*.py"}) ? "test*.py" : "*_test.py";
  // unittest's discovery descends only into packages, so it must start just outside the tests' outermost package.
  auto start = parent_of(shallowest(project.tracked({pattern})));
  while (!start.empty() && project.has(start + "/__init__.py")) start = parent_of(start);
  std::string flags;
  if (start == "tests" || start == "test") {
    flags = " -s " + start;
  } else if (!start.empty()) {
    flags = " -s " + shell_quoted(start);
  }
  if (pattern != "test*.py") flags += " -p " + shell_quoted(pattern);
  draft.add_check("tests", modules + "python3 -m unittest" + (flags.empty() ? "" : " discover" + flags), {"*.py"});
}

/// Returns an empty string for a project that has neither a lock file nor a virtualenv of its own.
std::string python_install_command(const Project& project, const std::string& environment) {
  if (project.tracks({"/uv.lock"})) {
    const bool is_workspace = !project.section_of("pyproject.toml", "[tool.uv.workspace]").empty();
    return is_workspace ? "uv sync --all-packages" : "uv sync";
  }
  if (project.tracks({"/poetry.lock"})) return "poetry install";
  if (project.tracks({"/pdm.lock"})) return "pdm sync";
  if (project.tracks({"/Pipfile.lock"})) return "pipenv sync --dev";
  if (!project.has(environment + "/pyvenv.cfg")) return {};
  std::string packages;
  auto requirements = project.tracked({"/*requirements*.txt"});
  std::ranges::sort(requirements);
  for (const auto& path : requirements) packages += " -r " + shell_quoted(path);
  if (packages.empty() && project.has_any({"pyproject.toml", "setup.py"})) {
    const auto extras = project.section_of("pyproject.toml", "[project.optional-dependencies]");
    packages = contains(extras, "\ndev") ? " -e '.[dev]'" : " -e .";
  }
  return packages.empty() ? "" : fmt::format("python3 -m venv {0} && {0}/bin/pip install{1}", environment, packages);
}

}  // namespace

void add_python_tools(const RepoState& state, ConfigDraft& draft) {
  const ProjectKind kind{
      {"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"}, {"*.py"}, python_nesting};
  for (const auto& project : find_projects(state, kind)) {
    if (!project.tracks({"*.py"})) continue;
    draft.begin_project(project, "python");
    const bool uses_undotted_venv = project.inherits_any({"venv/pyvenv.cfg"}) && !project.has(".venv");
    const std::string environment = uses_undotted_venv ? "venv" : ".venv";
    // This pattern matches every project's `.venv`, including one that is created later.
    draft.share(".venv");
    if (uses_undotted_venv) {
      for (const auto& each : project.with_ancestors()) {
        if (each.has("venv/pyvenv.cfg")) draft.share(join_path(each.directory(), "venv"));
      }
    }
    draft.add_install_command(python_install_command(project, environment));
    const auto bin = environment + "/bin/";
    add_python_linters(project, bin, draft);
    add_python_type_checkers(project, bin, draft);
    add_python_checks(project, project.inherits_any({bin + "pytest"}) || find_program("pytest").has_value(), draft);
  }
}

}  // namespace fixwright
