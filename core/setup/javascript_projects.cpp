#include <algorithm>

#include "core/base/error.hpp"
#include "core/config/command_directory.hpp"
#include "core/data/saved_text.hpp"
#include "core/setup/installed_tools.hpp"
#include "core/setup/languages.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

constexpr const char* node_bin = "node_modules/.bin/";

Strings script_files() {
  return {"*.js", "*.[cm][jt]s", "*.jsx", "*.ts", "*.tsx", "*.vue"};
}

/// Returns the list under `key`, or under `key.packages`, in a JSON or YAML text. An item that is an object contributes
/// its `path`. A text that cannot be parsed gives an empty list.
Strings read_list(const std::string& text, std::string_view key) {
  Strings items;
  try {
    const auto values = parse_saved(text);
    for (const auto root : values.roots) {
      const auto list = root[key].is_object() ? root[key]["packages"] : root[key];
      for (const auto each : list.items()) items.push_back((each.is_object() ? each["path"] : each).text());
    }
  } catch (const Error&) {
    return {};
  }
  return items;
}

ProjectKind::Nesting package_nesting(const Project& outer, const Project& inner) {
  using enum ProjectKind::Nesting;
  auto globs = read_list(outer.read("pnpm-workspace.yaml"), "packages");
  if (globs.empty()) globs = read_list(outer.read("package.json"), "workspaces");
  const auto path = relative_to_cwd(outer.directory(), inner.directory());
  bool is_member = false;
  for (const auto& glob : globs) {
    if (matches_from_root(glob.starts_with('!') ? glob.substr(1) : glob, path)) is_member = !glob.starts_with('!');
  }
  if (is_member) return member;
  // Some package.json files only set a directory's module type, and do not make it a project.
  const auto package = inner.read("package.json");
  const bool is_project = contains(package, "\"scripts\"") || contains(package, "ependencies\"") ||
                          inner.has("tsconfig.json") || inner.has("node_modules");
  return is_project ? separate : part;
}

void add_eslint(const Project& project, Node package, ConfigDraft& draft) {
  // ESLint 8 warns when it is given a file that it ignores, and cannot be told not to. So it gets no `{files}`.
  std::optional<Document> installed;
  for (const auto& each : project.with_ancestors()) {
    if (!installed) installed = Document::parse(each.read("node_modules/eslint/package.json"));
  }
  const bool is_version_8 = installed && installed->root()["version"].view().starts_with("8.");
  const bool has_flat_config = project.inherits_any({"eslint.config.*"});
  const bool has_legacy_config = package["eslintConfig"] || project.inherits_any({".eslintrc*"});
  // Without an ESLint config, ESLint is suggested only for a root project that does not use Biome.
  if (!has_flat_config && !has_legacy_config && (!project.directory().empty() || project.has_any({"biome.json*"})))
    return;
  auto linted = script_files();
  linted.insert(linted.end(), {"*.svelte", "*.astro"});
  auto eslint = is_version_8 || (has_legacy_config && !has_flat_config)
                    ? project_tool(project, node_bin, "eslint", "--format json .")
                    : project_tool(project, node_bin, "eslint", "--no-warn-ignored --format json {files}", linted);
  if (!eslint.missing.empty()) eslint.missing = "install ESLint";
  // Without a config ESLint prints no report, which would make every run fail.
  if (eslint.missing.empty() && !has_flat_config && !has_legacy_config) eslint.missing = "write an eslint.config.js";
  draft.add_source(eslint);
  draft.limit_high_severity(
      "eslint", {"parse-error", "no-undef", "no-const-assign", "no-import-assign", "no-dupe-*", "no-obj-calls",
                 "no-this-before-super", "no-unsafe-*", "use-isnan", "valid-typeof"});
}

/// Returns the flags that make tsc check the project. If tsconfig.json only has references, a plain tsc passes without
/// reading any file, so `--build` is needed.
std::string tsc_mode(const Project& project) {
  const auto settings = project.read("tsconfig.json");
  const auto references = read_list(settings, "references");
  if (references.empty() || !read_list(settings, "include").empty() || !read_list(settings, "files").empty())
    return "--noEmit";
  // A referenced project that has references itself needs their output, so `--noEmit` cannot be used.
  const bool is_chained = std::ranges::any_of(references, [&](const std::string& path) {
    return !read_list(project.read(path) + project.read(join_path(path, "tsconfig.json")), "references").empty();
  });
  return is_chained ? "--build --force" : "--build --force --noEmit";
}

void add_typescript(const Project& project, ConfigDraft& draft) {
  if (!project.has("tsconfig.json")) return;
  const auto arguments = tsc_mode(project) + " --pretty false";
  draft.add_source(project_tool(project, node_bin, "tsc", arguments));
  if (project.inherits_any({std::string(node_bin) + "tsc"}))
    draft.add_comparing_check("tsc", "tsc " + arguments, {"*.ts", "*.[cm]ts", "*.tsx"});
}

std::string node_install_command(const Project& project) {
  const auto tracks = [&](const std::string& name) { return project.tracks({'/' + name}); };
  if (tracks("pnpm-lock.yaml")) return "pnpm install --frozen-lockfile";
  if (tracks("yarn.lock"))
    return project.has(".yarnrc.yml") ? "yarn install --immutable" : "yarn install --frozen-lockfile";
  if (tracks("bun.lock*")) return "bun install --frozen-lockfile";
  if (tracks("package-lock.json") || tracks("npm-shrinkwrap.json")) return "npm ci";
  // A workspace installs the packages of its members.
  return project.member_of ? "" : "npm install";
}

}  // namespace

void add_javascript_tools(const RepoState& state, ConfigDraft& draft) {
  for (const auto& project : find_projects(state, {{"package.json"}, {}, package_nesting})) {
    const auto document = Document::parse(project.read("package.json"));
    if (!document) continue;
    const auto package = document->root();
    draft.begin_project(project, "javascript");
    draft.share("**/node_modules");
    draft.add_install_command(node_install_command(project));
    add_eslint(project, package, draft);
    if (project.has_any({"biome.json", "biome.jsonc"})) {
      draft.add_source(project_tool(project, node_bin, "biome", "lint --reporter json --max-diagnostics none ."));
    }
    add_typescript(project, draft);
    const auto scripts = package["scripts"] ? package["scripts"].json() : "";
    const bool uses_prettier = package["prettier"] || contains(scripts, "prettier") ||
                               project.inherits_any({".prettierrc*", "prettier.config.*"});
    if (uses_prettier)
      draft.add_formatter(project_tool(project, node_bin, "prettier", "--write {files}", script_files()));
    const auto test = package["scripts"]["test"].view();
    if (!test.empty() && !contains(test, "no test specified"))
      draft.add_check("tests", "CI=true npm test", script_files());
  }
}

}  // namespace fixwright
