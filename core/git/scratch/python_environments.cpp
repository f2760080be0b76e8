#include "core/git/scratch/python_environments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

Strings python_environments() {
  Strings found;
  for (const auto* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (const char* activated = std::getenv(variable)) found.emplace_back(activated);
  }
  const char* path = std::getenv("PATH");
  for (const auto directory : split(path != nullptr ? path : "", ':')) {
    const auto prefix = parent_of(normal_path(directory));
    if (prefix.starts_with('/') && exists(prefix + "/pyvenv.cfg") && std::ranges::count(found, prefix) == 0)
      found.push_back(prefix);
  }
  return found;
}

std::string virtualenv_named_by(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr || *value != '/' || !exists(join_path(value, "pyvenv.cfg"))) return {};
  return normal_path(value);
}

bool is_editable_install_record(std::string_view name) {
  return name.ends_with(".pth") || name.ends_with(".egg-link") || name.starts_with("_editable") ||
         name.starts_with("__editable__");
}

bool is_python_install_record(std::string_view name) {
  // Poetry lists the project's installed files in RECORD by absolute paths, and deletes them when it installs again.
  return name == "pyvenv.cfg" || name == "direct_url.json" || name == "RECORD" || is_editable_install_record(name);
}

Strings editable_directories(const std::string& root, const std::string& environment) {
  Strings directories;
  for (const auto& version : list_directory(environment + "/lib")) {
    if (!version.starts_with("python3")) continue;
    const auto packages = fmt::format("{}/lib/{}/site-packages", environment, version);
    for (const auto& name : list_directory(packages)) {
      const auto file = join_path(packages, name);
      if (!is_editable_install_record(name) || file_info(file, Links::follow).kind != FileKind::regular) continue;
      const auto text = read_file(file).value_or("");
      for (auto at = text.find(root); at != std::string::npos; at = text.find(root, at + 1)) {
        auto inside = path_below(root, text.substr(at, text.find_first_of("\r\n'\"", at) - at));
        // A .pth file names the directory to search, but an import hook names a package in that directory.
        if (inside && name.ends_with(".py")) inside = parent_of(*inside);
        if (inside && std::ranges::count(directories, *inside) == 0) directories.push_back(*inside);
      }
    }
  }
  return directories;
}

}  // namespace fixwright
