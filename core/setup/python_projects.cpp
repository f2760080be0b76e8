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
  // Requirements alone are as a rule those of the outer project's docs or scripts.
  return inner.has_any({"pyproject.toml", "setup.py"}) || inner.has(".venv") ? apart : part;
}

void draft_python_linters(const Project& project, const std::string& bin, ConfigDraft& draft) {
  // Without --force-exclude, ruff looks at every file that it is given.
  draft.source(tool_of(project, bin, "ruff",
                       "check --no-fix --no-fix-only --force-exclude --output-format json {files}",
                       {"*.py", "*.pyi", "*.ipynb"}));
  draft.real_errors("ruff", {"*syntax*", "E9*", "F50*", "F63*", "F7*", "F82*", "PLE*"});
  if (project.mentions({"tool.ruff.format", "ruff-format", "ruff format"}) ||
      !(project.section_of("ruff.toml", "[format]") + project.section_of(".ruff.toml", "[format]")).empty())
    draft.formatter(tool_of(project, bin, "ruff", "format --force-exclude {files}", {"*.py", "*.pyi"}));
  else if (project.mentions({"[tool.black]", "psf/black", "black --check", "black ."}))
    draft.formatter(tool_of(project, bin, "black", "--quiet {files}", {"*.py", "*.pyi"}));
}

/// mypy stops at two modules of one name, as tests, scripts and inner projects often have.
std::string mypy_targets(const Project& project) {
  if (project.tracks({"/src/**/*.py"}) && !project.mentions({"mypy ."})) return " src";
  std::string targets;
  for (const auto& each : project.inner) targets += " --exclude " + shell_quoted('^' + each + '/');
  return targets + " .";
}

/// A change in one file can break the types of another, so these take no `{files}`.
void draft_python_types(const Project& project, const std::string& bin, ConfigDraft& draft) {
  const auto settings = project.section_of("mypy.ini", "[mypy]") + project.section_of(".mypy.ini", "[mypy]") +
                        project.section_of("pyproject.toml", "[tool.mypy]") + project.section_of("setup.cfg", "[mypy]");
  if (!settings.empty() || project.mentions({"mirrors-mypy", "mypy .", "mypy -", "mypy src", "run mypy", "-m mypy"})) {
    // Its JSON needs version 1.11, and turns to text at a syntax error.
    std::string arguments = "--show-column-numbers --no-pretty";
    if (!contains(settings, "\nfiles") && !contains(settings, "\npackages") && !contains(settings, "\nmodules"))
      arguments += mypy_targets(project);
    draft.source(tool_of(project, bin, "mypy", arguments));
  }
  if (project.has("pyrightconfig.json") ||
      project.mentions({"[tool.pyright]", "pyright-action", "pyright-python", "run pyright"}))
    draft.source(tool_of(project, bin, "pyright", "--outputjson"));
}

/// The one nearest the top, in tests/ or test/ if there is one there.
std::string shallowest(const Strings& paths) {
  return std::ranges::min(paths, {}, [](const std::string& path) {
    return std::tuple(!path.starts_with("tests/") && !path.starts_with("test/"), std::ranges::count(path, '/'), path);
  });
}

void draft_python_checks(const Project& project, bool has_pytest, ConfigDraft& draft) {
  // A cached file that goes by time and size could be taken for the next fix by the tests.
  draft.check("python-syntax", "python3 -m compileall -qf --invalidation-mode checked-hash {files}", {"*.py"});
  if (!project.tracks({"test_*.py", "*_test.py"})) return;
  // This goes before any installed copy of the project, which would not hold the fix.
  const std::string modules = project.tracks({"/src/**/*.py"}) ? "PYTHONPATH=src:. " : "PYTHONPATH=. ";
  if (has_pytest) {
    auto command = modules + "pytest -q";
    for (const auto& each : project.inner) command += " --ignore " + shell_quoted(each);
    return draft.check("tests", command, {"*.py"});
  }
  const std::string pattern = project.tracks({"test*.py"}) ? "test*.py" : "*_test.py";
  // unittest looks only into packages, so it must start where the tests' own outermost package is.
  auto start = parent_of(shallowest(project.tracked({pattern})));
  while (!start.empty() && project.has(start + "/__init__.py")) start = parent_of(start);
  auto flags = start.empty() ? "" : " -s " + (start == "tests" || start == "test" ? start : shell_quoted(start));
  if (pattern != "test*.py") flags += " -p " + shell_quoted(pattern);
  draft.check("tests", modules + "python3 -m unittest" + (flags.empty() ? "" : " discover" + flags), {"*.py"});
}

}  // namespace

void draft_python(const RepoState& state, ConfigDraft& draft) {
  const ProjectKind kind{
      {"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"}, {"*.py"}, python_nesting};
  for (const auto& project : find_projects(state, kind)) {
    if (!project.tracks({"*.py"})) continue;
    draft.enter(project, "python");
    const bool is_plain = project.inherits_any({"venv/pyvenv.cfg"}) && !project.has(".venv");
    const std::string environment = is_plain ? "venv" : ".venv";
    // `.venv` stands for each project's own, also one that is made later.
    draft.share(".venv");
    for (const auto& each : is_plain ? project.upwards() : std::vector<Project>()) {
      if (each.has("venv/pyvenv.cfg")) draft.share(join_path(each.directory(), "venv"));
    }
    const auto bin = environment + "/bin/";
    draft_python_linters(project, bin, draft);
    draft_python_types(project, bin, draft);
    draft_python_checks(project, project.inherits_any({bin + "pytest"}) || find_program("pytest").has_value(), draft);
  }
}

}  // namespace fixwright
