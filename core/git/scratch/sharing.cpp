#include "core/git/scratch/sharing.hpp"

#include <dirent.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <set>

#include "core/base/digest.hpp"
#include "core/git/scratch/python_environments.hpp"
#include "core/system/files.hpp"
#include "core/system/glob.hpp"

namespace fixwright {
namespace {

/// Caches are not shared. They are keyed by path or time, so one tree would get results that belong to the other.
bool is_cache(std::string_view name) {
  return name == "__pycache__" || name == ".cache" || name == ".vite";
}

/// Collects the symbolic links below `directory`. It relies on the types in the directory entries, because calling stat
/// on every file of a large node_modules would take seconds.
void find_links(const std::string& directory, Strings& links) {
  const auto close = [](DIR* open) { ::closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> listing(::opendir(directory.c_str()), close);
  if (!listing) return;
  while (const auto* entry = ::readdir(listing.get())) {
    if (entry->d_type == DT_REG) continue;
    const std::string_view name = entry->d_name;
    if (name == "." || name == ".." || is_cache(name)) continue;
    auto path = join_path(directory, name);
    const auto kind = entry->d_type == DT_DIR ? FileKind::directory : file_info(path).kind;
    if (kind == FileKind::directory) find_links(path, links);
    if (kind == FileKind::link) links.push_back(std::move(path));
  }
}

/// Returns the directories in `shared`, itself included, that contain a link (at any depth) to a part of `root` outside
/// `shared`. Both arguments must be real paths.
std::set<std::string> directories_linking_to_sources(const std::string& root, const std::string& shared) {
  Strings links;
  find_links(shared, links);
  struct Link {
    std::string path;
    std::string target;
  };
  std::vector<Link> undecided;
  for (const auto& link : links) undecided.push_back({link, real_path(link)});

  std::set<std::string> directories;
  const auto record_if_linking_to_sources = [&](const Link& link) {
    const bool targets_sources = path_below(root, link.target) && !path_below(shared, link.target);
    if (!targets_sources && !directories.contains(link.target)) return false;
    for (auto directory = parent_of(link.path);; directory = parent_of(directory)) {
      const bool is_new = directories.insert(directory).second;
      if (!is_new || directory == shared) return true;
    }
  };
  // A link to a recorded directory reaches the sources indirectly, as between pnpm's packages. So repeat until no more
  // links are found.
  for (bool found_more = true; found_more;) found_more = std::erase_if(undecided, record_if_linking_to_sources) > 0;
  return directories;
}

/// A directory's own time is left out, because it changes when a tool creates its cache there. The inode is added,
/// because some package managers give every file the same time.
void add_to_digest(Digest& digest, const std::string& path, Links links) {
  const auto info = file_info(path, links);
  digest.add(path);
  if (info.kind != FileKind::directory) {
    digest.add(info.size).add(info.inode).add(static_cast<std::uint64_t>(info.modified_ns));
    return;
  }
  for (const auto& name : list_directory(path)) {
    if (!is_cache(name)) add_to_digest(digest, join_path(path, name), Links::keep);
  }
}

void copy_file(const std::string& from, const std::string& to, const FileInfo& info) {
  write_file(to, read_file(from).value_or(""), info.permissions);
  set_modified(to, info.modified_ns);  // With a new time, a build would treat the file as changed on every run.
}

/// Rebuilds one shared directory in the scratch checkout. A subdirectory that cannot refer to the user's sources
/// becomes a single link, which keeps this quick. In the other directories, small files are copied up to a total size.
class DirectoryMirror {
public:
  DirectoryMirror(std::string root, std::string scratch, const std::string& path)
      : root_(std::move(root)),
        scratch_(std::move(scratch)),
        shared_(real_path(join_path(root_, path))),
        mirror_(join_path(scratch_, path)),
        linking_to_sources_(directories_linking_to_sources(root_, shared_)) {}

  void build() { mirror_directory(shared_, mirror_); }

private:
  void mirror_directory(const std::string& from, const std::string& to) {
    make_directories(to);
    for (const auto& name : list_directory(from)) {
      if (!is_cache(name)) mirror_entry(join_path(from, name), join_path(to, name));
    }
  }

  void mirror_entry(const std::string& from, const std::string& to) {
    const auto info = file_info(from);
    const bool is_file = info.kind == FileKind::regular && ::access(from.c_str(), R_OK) == 0;
    if (info.kind == FileKind::link) {
      make_link(link_target(from), to);
    } else if (info.kind == FileKind::directory && (may_refer_to_sources(from) || linking_to_sources_.contains(from))) {
      mirror_directory(from, to);
    } else if (const auto text = is_file ? redirected_content(from, info) : std::nullopt) {
      write_file(to, *text, info.permissions);
    } else if (is_file && info.size <= max_small_size && copied_bytes_ < max_copied_bytes) {
      copied_bytes_ += std::max(info.size, block_size);
      copy_file(from, to, info);
    } else {
      make_link(from, to);
    }
  }

  /// Returns whether npm or Python may keep links or paths to the sources in a directory of this name.
  static bool may_refer_to_sources(std::string_view path) {
    const auto name = name_of(path);
    return name.starts_with('@') || name.starts_with("__editable__") || name.starts_with("python3") ||
           name == "node_modules" || name == ".bin" || name == "bin" || name == "lib" || name == "lib64" ||
           name == "site-packages";
  }

  /// Returns the target for the mirror of `link`. A target in the work tree is mapped to the scratch checkout.
  std::string link_target(const std::string& link) const {
    auto target = normal_path(join_path(parent_of(link), read_link(link)));
    // The real path is tried too, for a link that reaches the work tree through another link.
    for (const auto& each : {target, real_path(link)}) {
      if (const auto inside = path_below(shared_, each)) return join_path(mirror_, *inside);
      if (const auto inside = path_below(root_, each)) return join_path(scratch_, *inside);
    }
    return target;
  }

  /// For a launcher script or a Python install record, returns the content with the work tree's path replaced by the
  /// scratch checkout's. Returns nothing for any other file.
  std::optional<std::string> redirected_content(const std::string& path, const FileInfo& info) const {
    const auto directory = parent_of(path);
    const bool is_launcher = name_of(directory) == "bin" || name_of(directory) == ".bin";
    const bool is_install = name_of(path) == "pyvenv.cfg" || is_editable_install_record(name_of(path));
    if ((!is_launcher && !is_install) || info.size > max_small_size) return std::nullopt;
    const auto text = read_file(path);
    if (!text || text->find('\0') != std::string::npos) return std::nullopt;
    std::string result;
    std::string_view rest = *text;
    for (auto at = rest.find(root_); at != std::string_view::npos; at = rest.find(root_)) {
      result += rest.substr(0, at);
      rest.remove_prefix(at + root_.size());
      // The match may be only the start of a longer name, such as /src/app in /src/app2.
      const bool is_whole_name = rest.empty() || contains("/\n\r'\":", rest.substr(0, 1));
      result += is_whole_name ? scratch_ : root_;
    }
    return result.append(rest);
  }

  static constexpr std::uint64_t block_size = 4096;
  static constexpr std::uint64_t max_small_size = 1U << 20U;
  static constexpr std::uint64_t max_copied_bytes = 32U << 20U;

  std::string root_;
  std::string scratch_;
  std::string shared_;
  std::string mirror_;
  std::set<std::string> linking_to_sources_;
  std::uint64_t copied_bytes_ = 0;
};

}  // namespace

Strings find_shared(const Repository& repository, const Strings& patterns, const Warn& warn) {
  Strings shared;
  if (patterns.empty()) return shared;
  for (auto& path : nul_separated(repository.git().output({"ls-files", "--others", "--directory", "-z"}))) {
    if (path.ends_with('/')) path.pop_back();
    if (std::ranges::any_of(patterns, [&](const auto& pattern) { return matches_from_root(pattern, path); }))
      shared.push_back(path);
    // git lists an untracked directory but not its contents, and a pattern without wildcards may name a path inside it.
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

std::string digest_of_shared(const std::string& root, const Strings& shared) {
  Digest digest;
  for (const auto& path : shared) add_to_digest(digest, join_path(root, path), Links::follow);
  return digest.hex();
}

void share_into(const std::string& root, const std::string& scratch, const std::string& path) {
  const auto from = join_path(root, path);
  const auto to = join_path(scratch, path);
  remove_path(to);
  make_directories(parent_of(to));
  const auto info = file_info(from, Links::follow);
  if (const auto inside = path_below(root, real_path(from)); inside && exists(join_path(scratch, *inside))) {
    make_link(join_path(scratch, *inside), to);  // The path leads to something that the checkout also has.
  } else if (info.kind == FileKind::directory) {
    DirectoryMirror(root, scratch, path).build();
  } else if (info.kind == FileKind::regular) {
    copy_file(from, to, info);
  } else if (info.kind != FileKind::missing) {
    make_link(from, to);
  }
}

}  // namespace fixwright
