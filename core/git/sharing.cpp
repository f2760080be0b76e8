#include "core/git/sharing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "core/base/files.hpp"
#include "core/base/glob.hpp"

namespace fixwright {
namespace {

/// Whether pip and its kin write the place of an editable install into such a file.
bool records_install(std::string_view name) {
  return name.ends_with(".pth") || name.ends_with(".egg-link") || name.starts_with("_editable") ||
         name.starts_with("__editable__");
}

class Mirror {
public:
  Mirror(std::string root, std::string scratch) : root_(std::move(root)), scratch_(std::move(scratch)) {}

  void folder(const std::string& path) const {
    make_folders(join_path(scratch_, path));
    for (const auto& name : list_folder(join_path(root_, path))) {
      // Caches are keyed by path or time, and would be filled from the wrong tree.
      if (name != "__pycache__" && name != ".cache" && name != ".vite") entry(join_path(path, name));
    }
  }

  void entry(const std::string& path) const {
    const auto from = join_path(root_, path);
    const auto to = join_path(scratch_, path);
    const auto info = file_info(from);
    if (info.kind == FileKind::link) {
      make_link(link_target(from), to);
    } else if (info.kind == FileKind::folder && may_lead_back(path)) {
      folder(path);
    } else if (const auto text = info.kind == FileKind::regular ? redirected(path, info) : std::nullopt) {
      write_file(to, *text, info.permissions);
    } else {
      make_link(from, to);
    }
  }

private:
  /// The folders of npm and Python environments in which links and paths to the sources are kept.
  static bool may_lead_back(std::string_view path) {
    const auto name = name_of(path);
    return name.starts_with('@') || name.starts_with("__editable__") || name.starts_with("python3") ||
           name == "node_modules" || name == ".bin" || name == "bin" || name == "lib" || name == "lib64" ||
           name == "site-packages";
  }

  std::string link_target(const std::string& link) const {
    const auto target = normal_path(join_path(parent_of(link), read_link(link)));
    const auto inside = path_below(root_, target);
    return inside ? join_path(scratch_, *inside) : target;
  }

  std::optional<std::string> redirected(const std::string& path, const FileInfo& info) const {
    constexpr std::uint64_t max_script_size = 1U << 20U;
    const auto folder = parent_of(path);
    const bool is_launcher = name_of(folder) == "bin" || name_of(folder) == ".bin";
    const bool is_install = name_of(path) == "pyvenv.cfg" || records_install(name_of(path));
    if ((!is_launcher && !is_install) || info.size > max_script_size) return std::nullopt;
    const auto text = read_file(join_path(root_, path));
    if (!text || text->find('\0') != std::string::npos) return std::nullopt;
    std::string result;
    std::string_view rest = *text;
    for (auto at = rest.find(root_); at != std::string_view::npos; at = rest.find(root_)) {
      result += rest.substr(0, at);
      rest.remove_prefix(at + root_.size());
      result += rest.empty() || contains("/\n\r'\":", rest.substr(0, 1)) ? scratch_ : root_;
    }
    return result.append(rest);
  }

  std::string root_;
  std::string scratch_;
};

}  // namespace

Strings find_shared(const Repository& repository, const Strings& patterns, const Warn& warn) {
  Strings shared;
  if (patterns.empty()) return shared;
  for (auto& path : nul_separated(repository.git().output({"ls-files", "--others", "--directory", "-z"}))) {
    if (path.ends_with('/')) path.pop_back();
    if (std::ranges::any_of(patterns, [&](const auto& pattern) { return matches_from_top(pattern, path); }))
      shared.push_back(path);
    // git names only the top of an untracked folder, and a plain pattern may point below that.
    for (const auto& pattern : patterns) {
      if (!path_below(path, normal_path(pattern)).value_or("").empty() &&
          exists(join_path(repository.root(), pattern))) {
        shared.push_back(normal_path(pattern));
      }
    }
  }
  std::erase_if(shared, [&](const std::string& path) {
    const auto folder = join_path(repository.root(), path);
    if (!exists(folder + "/CMakeCache.txt") && expand_glob(folder, "*/CMakeCache.txt").empty()) return false;
    warn(fmt::format(
        "{} is not shared: a CMake build folder would build your files and not the fix. Make one with `setup`.", path));
    return true;
  });
  return shared;
}

Strings python_environments() {
  Strings found;
  for (const auto* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (const char* activated = std::getenv(variable)) found.emplace_back(activated);
  }
  const char* path = std::getenv("PATH");
  for (const auto folder : split(path != nullptr ? path : "", ':')) {
    const auto top = parent_of(normal_path(folder));
    if (top.starts_with('/') && exists(top + "/pyvenv.cfg") && std::ranges::count(found, top) == 0)
      found.push_back(top);
  }
  return found;
}

Strings editable_folders(const std::string& root, const std::string& environment) {
  Strings folders;
  for (const auto& version : list_folder(environment + "/lib")) {
    if (!version.starts_with("python3")) continue;
    const auto packages = fmt::format("{}/lib/{}/site-packages", environment, version);
    for (const auto& name : list_folder(packages)) {
      const auto file = join_path(packages, name);
      if (!records_install(name) || file_info(file, Links::follow).kind != FileKind::regular) continue;
      const auto text = read_file(file).value_or("");
      for (auto at = text.find(root); at != std::string::npos; at = text.find(root, at + 1)) {
        auto inside = path_below(root, text.substr(at, text.find_first_of("\r\n'\"", at) - at));
        // A path file names the folder to search, and an import hook the package in it.
        if (inside && name.ends_with(".py")) inside = parent_of(*inside);
        if (inside && std::ranges::count(folders, *inside) == 0) folders.push_back(*inside);
      }
    }
  }
  return folders;
}

void share_into(const std::string& root, const std::string& scratch, const std::string& path) {
  remove_path(join_path(scratch, path));
  make_folders(parent_of(join_path(scratch, path)));
  const Mirror mirror(root, scratch);
  if (file_info(join_path(root, path), Links::follow).kind == FileKind::folder) {
    mirror.folder(path);
  } else {
    mirror.entry(path);
  }
}

}  // namespace fixwright
