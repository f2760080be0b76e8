#include "core/exec/project_tools.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/base/digest.hpp"
#include "core/config/command_directory.hpp"
#include "core/config/toml_file.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

std::string variable_or(const char* name, const std::string& fallback) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

Document toml_at(const std::string& path) {
  const auto document = try_parse_toml(read_file(path).value_or(""));
  return document ? *document : Document::parse("{}").value();
}

/// Poetry and Pipenv name an environment after its project's path: the first six bytes of the path's SHA-256, in the
/// Base64 for URLs.
std::string environment_tag(const std::string& path) {
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  const auto hash = secure_hash(HashKind::sha256, {real_path(path)});
  std::uint64_t bits = 0;
  for (const char byte : hash.substr(0, 6)) bits = (bits << 8U) | static_cast<unsigned char>(byte);
  std::string tag;
  for (unsigned left = 48; left > 0; left -= 6) tag += alphabet[(bits >> (left - 6)) & 63U];
  return tag;
}

/// Returns where Poetry may keep its environments, on Linux or on macOS.
Strings poetry_stores(const std::string& project) {
  const auto home = variable_or("HOME", "");
  Strings stores{variable_or("POETRY_VIRTUALENVS_PATH", "")};
  Strings caches{variable_or("POETRY_CACHE_DIR", "")};
  const auto settings =
      variable_or("POETRY_CONFIG_DIR", variable_or("XDG_CONFIG_HOME", home + "/.config") + "/pypoetry");
  for (const auto& path : {project + "/poetry.toml", settings + "/config.toml",
                           home + "/Library/Application Support/pypoetry/config.toml"}) {
    const auto document = toml_at(path);
    stores.push_back(document.root()["virtualenvs"]["path"].text());
    caches.push_back(document.root()["cache-dir"].text());
  }
  caches.push_back(variable_or("XDG_CACHE_HOME", home + "/.cache") + "/pypoetry");
  caches.push_back(home + "/Library/Caches/pypoetry");
  for (const auto& cache : caches) {
    if (!cache.empty()) stores.push_back(cache + "/virtualenvs");
  }
  std::erase(stores, "");
  return stores;
}

/// Returns the environment in `store` whose name has `tag`. Poetry has one for each version of Python, and envs.toml
/// names the version that the user chose. Without a choice, the newest environment is taken.
std::string environment_in(const std::string& store, const std::string& tag) {
  auto names = list_directory(store);
  std::erase_if(names, [&](const std::string& name) {
    return !contains(name, '-' + tag) || !exists(join_path(store, name) + "/pyvenv.cfg");
  });
  if (names.empty()) return {};
  const auto choices = toml_at(store + "/envs.toml");
  for (const auto& [project, choice] : choices.root().members()) {
    const auto chosen = std::string(project) + "-py" + choice["minor"].text();
    if (std::ranges::count(names, chosen) > 0) return join_path(store, chosen);
  }
  const auto created = [&](const auto& name) { return file_info(join_path(store, name) + "/pyvenv.cfg").modified_ns; };
  return join_path(store, std::ranges::max(names, {}, created));
}

std::string external_virtualenv_of(const std::string& project) {
  if (exists(project + "/pyproject.toml")) {
    for (const auto& store : poetry_stores(project)) {
      if (auto found = environment_in(store, environment_tag(project)); !found.empty()) return found;
    }
  }
  if (!exists(project + "/Pipfile")) return {};
  const auto data = variable_or("XDG_DATA_HOME", variable_or("HOME", "") + "/.local/share");
  return environment_in(variable_or("WORKON_HOME", data + "/virtualenvs"), environment_tag(project + "/Pipfile"));
}

}  // namespace

ProjectTools project_tools(const std::string& root, const std::string& cwd) {
  ProjectTools tools;
  for (const auto& each : directories_up_from(cwd)) {
    const auto directory = normal_path(join_path(root, each));
    if (exists(directory + "/node_modules/.bin")) tools.directories.push_back(directory + "/node_modules/.bin");
    for (const auto* name : {"/.venv", "/venv"}) {
      if (!exists(directory + name + "/bin")) continue;
      tools.directories.push_back(directory + name + "/bin");
      if (tools.virtualenv.empty() && exists(directory + name + "/pyvenv.cfg")) tools.virtualenv = directory + name;
    }
  }
  return tools;
}

std::string external_virtualenv(const std::string& root, const std::string& cwd) {
  if (!variable_or("VIRTUAL_ENV", "").empty()) return {};
  for (const auto& each : directories_up_from(cwd)) {
    const auto project = normal_path(join_path(root, each));
    if (exists(project + "/.venv/pyvenv.cfg") || exists(project + "/venv/pyvenv.cfg")) return {};
    if (auto found = external_virtualenv_of(project); !found.empty()) return found;
  }
  return {};
}

}  // namespace fixwright
