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

/// The list under `key` in a JSON or YAML file, or under its `packages`; of objects, their `path`. A broken file has
/// none.
Strings list_in(const std::string& text, std::string_view key) {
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
  auto globs = list_in(outer.read("pnpm-workspace.yaml"), "packages");
  if (globs.empty()) globs = list_in(outer.read("package.json"), "workspaces");
  const auto path = seen_from(outer.directory(), inner.directory());
  bool is_member = false;
  for (const auto& glob : globs) {
    if (matches_from_root(glob.starts_with('!') ? glob.substr(1) : glob, path)) is_member = !glob.starts_with('!');
  }
  if (is_member) return member;
  // A package.json may also just say how a directory's modules are to be loaded.
  const auto package = inner.read("package.json");
  return contains(package, "\"scripts\"") || contains(package, "ependencies\"") || inner.has("tsconfig.json") ||
                 inner.has("node_modules")
             ? apart
             : part;
}

void draft_eslint(const Project& project, Node package, ConfigDraft& draft) {
  // An older ESLint cannot be told to keep quiet about a named file that it ignores.
  std::optional<Document> installed;
  for (const auto& each : project.upwards()) {
    if (!installed) installed = Document::parse(each.read("node_modules/eslint/package.json"));
  }
  const bool is_old = installed && installed->root()["version"].view().starts_with("8.");
  const bool is_flat = project.inherits_any({"eslint.config.*"});
  const bool has_old_settings = package["eslintConfig"] || project.inherits_any({".eslintrc*"});
  // To suggest it helps only a lone project that has no linter.
  if (!is_flat && !has_old_settings && (!project.directory().empty() || project.has_any({"biome.json*"}))) return;
  auto linted = script_files();
  linted.insert(linted.end(), {"*.svelte", "*.astro"});
  auto eslint = is_old || (has_old_settings && !is_flat)
                    ? tool_of(project, node_bin, "eslint", "--format json .")
                    : tool_of(project, node_bin, "eslint", "--no-warn-ignored --format json {files}", linted);
  if (!eslint.missing.empty()) eslint.missing = "install ESLint";
  // Without settings ESLint prints no report, and that would stop every run.
  if (eslint.missing.empty() && !is_flat && !has_old_settings) eslint.missing = "write an eslint.config.js";
  draft.source(eslint);
  draft.real_errors("eslint", {"parse-error", "no-undef", "no-const-assign", "no-import-assign", "no-dupe-*",
                               "no-obj-calls", "no-this-before-super", "no-unsafe-*", "use-isnan", "valid-typeof"});
}

/// Where tsconfig.json only refers to other settings, a plain tsc passes without reading a file.
std::string tsc_mode(const Project& project) {
  const auto settings = project.read("tsconfig.json");
  const auto references = list_in(settings, "references");
  if (references.empty() || !list_in(settings, "include").empty() || !list_in(settings, "files").empty())
    return "--noEmit";
  // One that refers to another needs what that one emits.
  const bool is_chained = std::ranges::any_of(references, [&](const std::string& path) {
    return !list_in(project.read(path) + project.read(join_path(path, "tsconfig.json")), "references").empty();
  });
  return is_chained ? "--build --force" : "--build --force --noEmit";
}

void draft_typescript(const Project& project, ConfigDraft& draft) {
  if (!project.has("tsconfig.json")) return;
  const auto arguments = tsc_mode(project) + " --pretty false";
  draft.source(tool_of(project, node_bin, "tsc", arguments));
  if (project.inherits_any({std::string(node_bin) + "tsc"}))
    draft.comparing_check("tsc", "tsc " + arguments, {"*.ts", "*.[cm]ts", "*.tsx"});
}

}  // namespace

void draft_javascript(const RepoState& state, ConfigDraft& draft) {
  for (const auto& project : find_projects(state, {{"package.json"}, {}, package_nesting})) {
    const auto document = Document::parse(project.read("package.json"));
    if (!document) continue;
    const auto package = document->root();
    draft.enter(project, "javascript");
    draft.share("**/node_modules");
    draft_eslint(project, package, draft);
    if (project.has_any({"biome.json", "biome.jsonc"})) {
      draft.source(tool_of(project, node_bin, "biome", "lint --reporter json --max-diagnostics none ."));
    }
    draft_typescript(project, draft);
    const auto scripts = package["scripts"] ? package["scripts"].json() : "";
    if (package["prettier"] || contains(scripts, "prettier") ||
        project.inherits_any({".prettierrc*", "prettier.config.*"}))
      draft.formatter(tool_of(project, node_bin, "prettier", "--write {files}", script_files()));
    const auto test = package["scripts"]["test"].view();
    if (!test.empty() && !contains(test, "no test specified")) draft.check("tests", "CI=true npm test", script_files());
  }
}

}  // namespace fixwright
