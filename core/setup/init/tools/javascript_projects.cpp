#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "core/config/command_directory.hpp"
#include "core/setup/init/tools/languages.hpp"
#include "core/setup/init/tools/tool_call.hpp"
#include "core/setup/projects/package_managers.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

Strings script_files() {
  return {"*.js", "*.[cm][jt]s", "*.jsx", "*.ts", "*.tsx", "*.vue"};
}

ProjectKind::Nesting package_nesting(const Project& outer, const Project& inner) {
  using enum ProjectKind::Nesting;
  const auto workspaces = outer.settings("package.json")["workspaces"];
  const auto globs =
      outer.settings("pnpm-workspace.yaml")["packages"].otherwise(workspaces["packages"]).otherwise(workspaces);
  const auto path = relative_to_cwd(outer.directory(), inner.directory());
  bool is_member = false;
  for (const auto& glob : globs.texts()) {
    if (matches_from_root(normal_path(glob.starts_with('!') ? glob.substr(1) : glob), path))
      is_member = !glob.starts_with('!');
  }
  if (is_member) return member;
  // Some package.json files only set a directory's module type, and do not make it a project.
  const auto package = inner.settings("package.json");
  const bool is_project = package["scripts"] || package["dependencies"] || package["devDependencies"] ||
                          inner.has("tsconfig.json") || inner.has("node_modules");
  return is_project ? separate : part;
}

std::string package_of(std::string_view program) {
  if (program == "tsc") return "typescript";
  return program == "biome" ? "@biomejs/biome" : std::string(program);
}

/// Adds the tools of one package to the draft.
class PackageTools {
public:
  PackageTools(const Project& project, const std::vector<Project>& all, ConfigDraft& draft)
      : project_(project), all_(all), manager_(package_manager_of(project)), draft_(draft) {}

  void add() {
    add_packages();
    add_eslint();
    for (const auto* name : {"biome", "oxlint"}) {
      const auto linter = call(name);
      if (linter.is_followed() || linter.has_own_settings()) add_linter(linter, name);
    }
    add_typescript();
    for (const auto* name : {"prettier", "biome format"}) {
      const auto formatter = call(name);
      if (!formatter.is_used()) continue;
      draft_.add_formatter(table_of(formatter));
      break;
    }
    add_tests();
    note_other_linters();
  }

private:
  /// Returns the version of a package as installed, or else the range that the project asks for.
  std::string version_of(const std::string& package) const {
    for (const auto& each : project_.with_ancestors()) {
      if (const auto version = each.settings("node_modules/" + package + "/package.json")["version"])
        return version.text();
    }
    for (const auto& each : project_.with_ancestors()) {
      if (const auto range = declared(each, package)) return range.text();
    }
    return {};
  }

  static Node declared(const Project& project, const std::string& package) {
    const auto manifest = project.settings("package.json");
    return manifest["devDependencies"][package].otherwise(manifest["dependencies"][package]);
  }

  ToolCall call(std::string_view name) const {
    ToolCall tool(project_, name);
    if (!manager_.is_plug_and_play) return tool;
    const auto package = package_of(known_tool(name).program);
    if (!version_of(package).empty()) tool.launcher = declared(project_, package) ? "yarn run" : "yarn run --top-level";
    return tool;
  }

  ConfigDraft::Tool table_of(const ToolCall& tool) const {
    auto table = tool.draft();
    if (!table.missing.empty() && !version_of(package_of(table.name)).empty())
      table.missing = fmt::format("run `{}`", manager_.install);
    return table;
  }

  void add_packages() {
    draft_.share("**/node_modules");
    // A workspace installs the packages of its members.
    if (project_.member_of) return;
    draft_.add_install_command(manager_.install);
    // Yarn's map of the packages has relative paths to its cache, so a copy in another directory would not work.
    if (manager_.is_plug_and_play) draft_.add_setup_command(manager_.install);
  }

  /// A member lints itself if it has its own settings, or if it has a command and the workspace has none.
  bool lints_itself(const Project& member, std::string_view name) const {
    const ToolCall own(member, name);
    const auto workspace = std::ranges::find(all_, member.member_of.value(), &Project::directory);
    return own.has_own_settings() || (own.is_followed() && !ToolCall(*workspace, name).is_followed());
  }

  Strings members_that_lint_themselves(std::string_view name) const {
    Strings directories;
    for (const auto& each : all_) {
      if (each.member_of == project_.directory() && lints_itself(each, name))
        directories.push_back(relative_to_cwd(project_.directory(), each.directory()));
    }
    return directories;
  }

  /// Biome and oxlint read the settings of nested directories themselves, so one source serves a workspace that has a
  /// command for it. Otherwise the members' commands are followed.
  void add_linter(const ToolCall& linter, std::string_view name) {
    const bool members_have_commands = std::ranges::any_of(all_, [&](const Project& each) {
      return each.member_of == project_.directory() && ToolCall(each, name).is_followed();
    });
    if (!linter.is_followed() && members_have_commands) return;
    auto table = table_of(linter);
    // Biome's settings may be there only for its formatter.
    const bool lints_otherwise =
        project_.settings("package.json")["scripts"]["lint"] && (project_.member_of || !linter.is_run());
    if (!linter.is_followed() && lints_otherwise && table.missing.empty())
      table.missing = fmt::format("decide that you want {}, which the `lint` script does not run", name);
    draft_.add_source(table);
  }

  void add_eslint() {
    auto eslint = call("eslint");
    // Without a config, ESLint is suggested only for a root project that has no other linter.
    const bool has_other_linter = call("biome").is_used() || call("oxlint").is_used();
    const auto members = members_that_lint_themselves("eslint");
    const bool has_flat_config = project_.inherits_any({"eslint.config.*"});
    const bool has_config = has_flat_config || eslint.has_flag({"-c", "--config"}) || has_eslintrc();
    if (!has_config && (!project_.directory().empty() || has_other_linter || !members.empty())) return;
    // A workspace whose `lint` script only starts those of its members does not lint its own files.
    if (!members.empty() && !eslint.is_followed() && project_.settings("package.json")["scripts"]["lint"]) return;

    const auto version = version_of("eslint");
    const auto digits = version.substr(std::min(version.find_first_of("0123456789"), version.size()));
    const auto major = parse_integer(digits.substr(0, digits.find('.'))).value_or(9);
    const bool is_legacy = !has_flat_config && has_eslintrc();
    if (is_legacy && major == 9 && !contains(spelled(eslint.assignments), "ESLINT_USE_FLAT_CONFIG"))
      eslint.assignments.push_back(ShellWord::of("ESLINT_USE_FLAT_CONFIG=false"));
    // ESLint fails once a fix has made a count in this file too high.
    if (project_.has("eslint-suppressions.json") || eslint.has_flag({"--suppressions-location"}))
      eslint.add_flag("--pass-on-unpruned-suppressions");
    if (is_legacy || major < 9) {
      // Here ESLint warns when it is given a file that it ignores, and cannot be told not to. So it gets no `{files}`.
      eslint.default_paths = ".";
      for (const auto& member : members) eslint.add_flag("--ignore-pattern=" + member + '/');
    } else {
      eslint.add_flag("--no-warn-ignored");
      eslint.skips_other_files = true;
      eslint.files = eslint_files();
    }

    auto table = table_of(eslint);
    if (!table.files.empty()) {
      for (const auto& member : members) table.files.push_back("!/" + glob_quoted(member));
    }
    if (is_legacy && major > 9) table.missing = "move the settings from .eslintrc to eslint.config.js";
    if (table.missing.empty() && !has_config) table.missing = "write an eslint.config.js";
    table.overrides_workspace = project_.member_of && lints_itself(project_, "eslint");
    draft_.add_source(table);
    // Where only errors fail the project's own command, errors must stay apart from warnings.
    if (eslint.passes_on_warnings()) return;
    draft_.limit_high_severity(
        "eslint", {"parse-error", "no-undef", "no-const-assign", "no-import-assign", "no-dupe-*", "no-obj-calls",
                   "no-this-before-super", "no-unsafe-*", "use-isnan", "valid-typeof"});
  }

  bool has_eslintrc() const {
    return project_.inherits_any({".eslintrc*"}) || project_.settings("package.json")["eslintConfig"];
  }

  /// With plugins ESLint also lints other languages. It skips the files that its settings do not cover.
  Strings eslint_files() const {
    auto files = script_files();
    for (const auto* kind :
         {"*.svelte", "*.astro", "*.json", "*.jsonc", "*.md", "*.yaml", "*.yml", "*.css", "*.html"}) {
      if (project_.tracks({kind})) files.emplace_back(kind);
    }
    return files;
  }

  /// Returns whether a project that tsconfig.json refers to has references itself. It then needs their output.
  bool has_chained_references() const {
    return std::ranges::any_of(project_.settings("tsconfig.json")["references"].items(), [&](Node reference) {
      const auto path = reference["path"].text();
      return !project_.settings(path.ends_with(".json") ? path : join_path(path, "tsconfig.json"))["references"]
                  .items()
                  .empty();
    });
  }

  void add_typescript() {
    auto tsc = call("tsc");
    if (!tsc.has_own_settings() && !tsc.is_followed()) return;
    const auto settings = project_.settings("tsconfig.json");
    const bool names_files = !settings["include"].items().empty() || !settings["files"].items().empty();
    const bool has_references = !settings["references"].items().empty();
    // A workspace's tsconfig.json that names nothing to check only holds the settings that its members extend.
    if (!tsc.is_followed() && !names_files && !has_references && !members_that_lint_themselves("tsc").empty()) return;
    // If tsconfig.json only has references, a plain tsc passes without reading any file.
    if (has_references && !names_files && !tsc.has_flag({"-b", "--build", "-p", "--project"}))
      tsc.flags.insert(tsc.flags.begin(), ShellWord::of("--build"));
    const bool builds = tsc.has_flag({"-b", "--build"});
    if (builds && !tsc.has_flag({"-f", "--force"})) tsc.add_flag("--force");
    if (!tsc.has_flag({"--noEmit"}) && !(builds && has_chained_references())) tsc.add_flag("--noEmit");

    auto table = table_of(tsc);
    table.builds = builds;
    draft_.add_source(table);
    if (table.missing.empty())
      draft_.add_comparing_check({.name = "tsc", .command = table.command, .files = {"*.ts", "*.[cm]ts", "*.tsx"}});
  }

  static bool is_source_command(const ShellWords& words) {
    const auto command = own_command_of(words);
    if (command.program == "tsc") return contains(spelled(command.arguments), "--noEmit");
    return std::ranges::any_of(std::array{"eslint", "biome", "oxlint"},
                               [&](const char* name) { return runs_tool(command, known_tool(name)); });
  }

  void add_tests() {
    const auto test = project_.settings("package.json")["scripts"]["test"].view();
    if (test.empty() || contains(test, "no test specified")) return;
    ConfigDraft::Tool check{.name = "tests", .command = "CI=true " + manager_.test, .files = script_files()};
    // A linter in the script would fail the check for as long as one finding is left.
    const auto script = expanded_script(project_, "test");
    Strings tests;
    Strings linters;
    for (const auto& words : script.commands) (is_source_command(words) ? linters : tests).push_back(spelled(words));
    if (!linters.empty() && script.is_sequence) {
      if (tests.empty()) return;
      const auto rest = join(tests, " && ");
      check.command =
          "export CI=true && " + (manager_.is_plug_and_play ? "yarn exec " + ShellWord::of(rest).spelled : rest);
      check.notes.push_back(fmt::format("It follows `test` in package.json, without `{}`.", join(linters, "` and `")));
    }
    // `setup` runs only once, and Yarn refuses to run a script after the dependencies have changed.
    if (manager_.is_plug_and_play) check.command.insert(0, manager_.install + " && ");
    draft_.add_check(check);
  }

  void note_other_linters() {
    for (const auto& words : expanded_script(project_, "lint").commands) {
      const auto command = own_command_of(words);
      if (is_source_command(words) || command.program == "tsc" || !command.can_follow) continue;
      draft_.note(fmt::format("`lint` in {} also runs `{}`, which is not set up as a linter here",
                              join_path(project_.directory(), "package.json"), spelled(words)));
    }
  }

  const Project& project_;
  const std::vector<Project>& all_;
  PackageManager manager_;
  ConfigDraft& draft_;
};

}  // namespace

void add_javascript_tools(const RepoState& state, ConfigDraft& draft) {
  const auto projects = find_projects(state, {{"package.json"}, {}, package_nesting});
  for (const auto& project : projects) {
    if (!project.settings("package.json")) continue;
    if (!project.member_of && is_supporting_directory(project.directory()) && !project.has("node_modules")) {
      draft.note(project.directory() + " is left out, because its packages are not installed");
      continue;
    }
    draft.begin_project(project, "javascript");
    PackageTools(project, projects, draft).add();
  }
}

}  // namespace fixwright
