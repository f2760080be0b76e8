#include "core/setup/projects/package_managers.hpp"

#include <algorithm>
#include <array>

namespace fixwright {
namespace {

struct ManagerRow {
  std::string_view name;
  std::string_view lock_file;
  std::string_view locked_install;
  std::string_view test;
};

// The last row is the default. `bun test` would start Bun's own test runner, and not the script.
constexpr auto manager_rows = std::to_array<ManagerRow>({
    {"pnpm", "pnpm-lock.yaml", "pnpm install --frozen-lockfile", "pnpm test"},
    {"yarn", "yarn.lock", "yarn install --frozen-lockfile", "yarn test"},
    {"bun", "bun.lock*", "bun install --frozen-lockfile", "bun run test"},
    {"npm", "npm-shrinkwrap.json", "npm ci", "npm test"},
    {"npm", "package-lock.json", "npm ci", "npm test"},
});

/// Returns a name with perhaps a version, such as `yarn@4.1.0`.
std::string declared_manager(const Project& project) {
  const auto package = project.settings("package.json");
  if (package["packageManager"]) return package["packageManager"].text();
  const auto engines = package["devEngines"]["packageManager"].items();
  if (!engines.empty()) return engines[0]["name"].text();
  return project.has("pnpm-workspace.yaml") ? "pnpm" : "";
}

bool is_yarn_2_or_later(const Project& project) {
  const auto declared = declared_manager(project);
  if (declared.starts_with("yarn@")) return !declared.starts_with("yarn@1.");
  return project.has_any({".yarnrc.yml", ".pnp.cjs"});
}

}  // namespace

PackageManager package_manager_of(const Project& project) {
  const auto ancestors = project.with_ancestors();
  const auto& top = *std::ranges::find(ancestors, project.member_of.value_or(project.directory()), &Project::directory);
  const auto declared = declared_manager(top);
  const auto name = declared.substr(0, declared.find('@'));
  const auto is_locked = [&](const ManagerRow& row) { return !top.tracked_at(std::string(row.lock_file)).empty(); };
  const auto* row = std::ranges::find_if(
      manager_rows, [&](const ManagerRow& each) { return is_locked(each) && (name.empty() || name == each.name); });
  if (row == manager_rows.end()) row = std::ranges::find(manager_rows, name, &ManagerRow::name);
  if (row == manager_rows.end()) row = &manager_rows.back();

  PackageManager manager{std::string(row->name), std::string(row->locked_install), std::string(row->test)};
  if (manager.name == "yarn" && is_yarn_2_or_later(top)) {
    manager.install = "yarn install --immutable";
    const auto linker = top.settings(".yarnrc.yml")["nodeLinker"].view();
    manager.is_plug_and_play = linker.empty() || linker == "pnp";
  }
  if (!is_locked(*row)) manager.install = manager.name + " install";
  return manager;
}

}  // namespace fixwright
