#include "core/git/scratch/sharing.hpp"

#include <dirent.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <set>

#include "core/system/files.hpp"
#include "core/system/glob.hpp"

namespace fixwright {
namespace {

/// Whether pip and its kin write the place of an editable install into such a file.
bool records_install(std::string_view name) {
  return name.ends_with(".pth") || name.ends_with(".egg-link") || name.starts_with("_editable") ||
         name.starts_with("__editable__");
}

/// Caches are keyed by path or time, and would be filled from the wrong tree.
bool is_cache(std::string_view name) {
  return name == "__pycache__" || name == ".cache" || name == ".vite";
}

/// Reads only directories, since a look at each file of a large node_modules would take seconds.
void find_links(const std::string& directory, Strings& links) {
  const auto close = [](DIR* open) { ::closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> listing(::opendir(directory.c_str()), close);
  while (const auto* entry = listing ? ::readdir(listing.get()) : nullptr) {
    if (entry->d_type == DT_REG) continue;
    const std::string_view name = entry->d_name;
    if (name == "." || name == ".." || is_cache(name)) continue;
    auto path = join_path(directory, name);
    const auto kind = entry->d_type == DT_DIR ? FileKind::directory : file_info(path).kind;
    if (kind == FileKind::directory) find_links(path, links);
    if (kind == FileKind::link) links.push_back(std::move(path));
  }
}

/// The directories of `top`, at any depth, from which links lead to the rest of `root`. Both are real paths.
std::set<std::string> directories_leading_back(const std::string& root, const std::string& top) {
  Strings links;
  find_links(top, links);
  std::vector<std::pair<std::string, std::string>> targets;
  for (const auto& link : links) targets.emplace_back(link, real_path(link));
  std::set<std::string> directories;
  const auto leads_back = [&](const auto& link) {
    if (!directories.contains(link.second) && (path_below(top, link.second) || !path_below(root, link.second)))
      return false;
    for (auto directory = parent_of(link.first); directories.insert(directory).second && directory != top;)
      directory = parent_of(directory);
    return true;
  };
  // A link to such a directory leads back too, as between pnpm's packages.
  while (std::erase_if(targets, leads_back) > 0) {
  }
  return directories;
}

void copy_file(const std::string& from, const std::string& to, const FileInfo& info) {
  write_file(to, read_file(from).value_or(""), info.permissions);
  set_modified(to, info.modified_ns);  // Lest a build take it for new at each run.
}

/// Rebuilds one shared directory in the scratch checkout. What cannot lead back is linked whole, which keeps it quick.
class Mirror {
public:
  Mirror(std::string root, std::string scratch, const std::string& path)
      : root_(std::move(root)),
        scratch_(std::move(scratch)),
        top_(real_path(join_path(root_, path))),
        mirrored_top_(join_path(scratch_, path)),
        leading_back_(directories_leading_back(root_, top_)) {}

  void build() { directory(top_, mirrored_top_); }

private:
  void directory(const std::string& from, const std::string& to) {
    make_directories(to);
    for (const auto& name : list_directory(from)) {
      if (!is_cache(name)) entry(join_path(from, name), join_path(to, name));
    }
  }

  void entry(const std::string& from, const std::string& to) {
    const auto info = file_info(from);
    const bool is_file = info.kind == FileKind::regular && ::access(from.c_str(), R_OK) == 0;
    if (info.kind == FileKind::link) {
      make_link(link_target(from), to);
    } else if (info.kind == FileKind::directory && (may_lead_back(from) || leading_back_.contains(from))) {
      directory(from, to);
    } else if (const auto text = is_file ? redirected(from, info) : std::nullopt) {
      write_file(to, *text, info.permissions);
    } else if (is_file && info.size <= max_small_size && copied_ < max_copied) {
      copied_ += std::max(info.size, block_size);
      copy_file(from, to, info);
    } else {
      make_link(from, to);
    }
  }

  /// The directories of npm and Python environments in which links and paths to the sources are kept.
  static bool may_lead_back(std::string_view path) {
    const auto name = name_of(path);
    return name.starts_with('@') || name.starts_with("__editable__") || name.starts_with("python3") ||
           name == "node_modules" || name == ".bin" || name == "bin" || name == "lib" || name == "lib64" ||
           name == "site-packages";
  }

  std::string link_target(const std::string& link) const {
    auto target = normal_path(join_path(parent_of(link), read_link(link)));
    // The second is for a link that names the work tree by way of another link.
    for (const auto& each : {target, real_path(link)}) {
      if (const auto inside = path_below(top_, each)) return join_path(mirrored_top_, *inside);
      if (const auto inside = path_below(root_, each)) return join_path(scratch_, *inside);
    }
    return target;
  }

  std::optional<std::string> redirected(const std::string& path, const FileInfo& info) const {
    const auto directory = parent_of(path);
    const bool is_launcher = name_of(directory) == "bin" || name_of(directory) == ".bin";
    const bool is_install = name_of(path) == "pyvenv.cfg" || records_install(name_of(path));
    if ((!is_launcher && !is_install) || info.size > max_small_size) return std::nullopt;
    const auto text = read_file(path);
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

  static constexpr std::uint64_t block_size = 4096;
  static constexpr std::uint64_t max_small_size = 1U << 20U;
  static constexpr std::uint64_t max_copied = 32U << 20U;

  std::string root_;
  std::string scratch_;
  std::string top_;
  std::string mirrored_top_;
  std::set<std::string> leading_back_;
  std::uint64_t copied_ = 0;
};

}  // namespace

Strings find_shared(const Repository& repository, const Strings& patterns, const Warn& warn) {
  Strings shared;
  if (patterns.empty()) return shared;
  for (auto& path : nul_separated(repository.git().output({"ls-files", "--others", "--directory", "-z"}))) {
    if (path.ends_with('/')) path.pop_back();
    if (std::ranges::any_of(patterns, [&](const auto& pattern) { return matches_from_root(pattern, path); }))
      shared.push_back(path);
    // git names only the top of an untracked directory, and a plain pattern may point below that.
    for (const auto& pattern : patterns) {
      if (!path_below(path, normal_path(pattern)).value_or("").empty() &&
          exists(join_path(repository.root(), pattern))) {
        shared.push_back(normal_path(pattern));
      }
    }
  }
  std::erase_if(shared, [&](const std::string& path) {
    const auto directory = join_path(repository.root(), path);
    if (!exists(directory + "/CMakeCache.txt") && expand_glob(directory, "*/CMakeCache.txt").empty()) return false;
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
  for (const auto directory : split(path != nullptr ? path : "", ':')) {
    const auto top = parent_of(normal_path(directory));
    if (top.starts_with('/') && exists(top + "/pyvenv.cfg") && std::ranges::count(found, top) == 0)
      found.push_back(top);
  }
  return found;
}

Strings editable_directories(const std::string& root, const std::string& environment) {
  Strings directories;
  for (const auto& version : list_directory(environment + "/lib")) {
    if (!version.starts_with("python3")) continue;
    const auto packages = fmt::format("{}/lib/{}/site-packages", environment, version);
    for (const auto& name : list_directory(packages)) {
      const auto file = join_path(packages, name);
      if (!records_install(name) || file_info(file, Links::follow).kind != FileKind::regular) continue;
      const auto text = read_file(file).value_or("");
      for (auto at = text.find(root); at != std::string::npos; at = text.find(root, at + 1)) {
        auto inside = path_below(root, text.substr(at, text.find_first_of("\r\n'\"", at) - at));
        // A path file names the directory to search, and an import hook the package in it.
        if (inside && name.ends_with(".py")) inside = parent_of(*inside);
        if (inside && std::ranges::count(directories, *inside) == 0) directories.push_back(*inside);
      }
    }
  }
  return directories;
}

void share_into(const std::string& root, const std::string& scratch, const std::string& path) {
  const auto from = join_path(root, path);
  const auto to = join_path(scratch, path);
  remove_path(to);
  make_directories(parent_of(to));
  const auto info = file_info(from, Links::follow);
  if (const auto inside = path_below(root, real_path(from)); inside && exists(join_path(scratch, *inside))) {
    make_link(join_path(scratch, *inside), to);  // It is a link to something that the checkout has too.
  } else if (info.kind == FileKind::directory) {
    Mirror(root, scratch, path).build();
  } else if (info.kind == FileKind::regular) {
    copy_file(from, to, info);
  } else if (info.kind != FileKind::missing) {
    make_link(from, to);
  }
}

}  // namespace fixwright
