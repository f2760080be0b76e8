#include "core/git/scratch/sharing.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "core/base/digest.hpp"
#include "core/config/command_directory.hpp"
#include "core/exec/project_tools.hpp"
#include "core/git/scratch/python_environments.hpp"
#include "core/git/scratch/shared_copy.hpp"
#include "core/system/copy_file.hpp"
#include "core/system/files.hpp"
#include "core/system/glob.hpp"
#include "core/system/open_directory.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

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
    if (!is_tool_cache(name) && name != "__pycache__") add_to_digest(digest, join_path(path, name), Links::keep);
  }
}

/// Makes one shared directory of a scratch checkout equal to its `SharedCopy`. The directories are the checkout's own,
/// and the files are hard links. Symbolic links would not do, because Node.js resolves them and would then look for a
/// package's imports outside the checkout.
class DirectoryMirror {
public:
  /// `path` is relative to `root` or absolute, and `mirror` is where the checkout gets it.
  DirectoryMirror(std::string root, std::string scratch, const std::string& path, std::string copy, std::string mirror)
      : root_(std::move(root)),
        scratch_(std::move(scratch)),
        shared_(real_path(join_path(root_, path))),
        copy_(std::move(copy)),
        mirror_(std::move(mirror)) {
    // A launcher names its virtualenv's Python, by either of these paths.
    if (path.starts_with('/')) redirections_ = {{path, mirror_}, {shared_, mirror_}};
    redirections_.emplace_back(file_uri(root_), file_uri(scratch_));
    redirections_.emplace_back(root_, scratch_);
  }

  /// `record` is a file that lists the copy's `version` and the checkout's own entries as of the last update. It spares
  /// the walk if none of them has changed. A write to a hard link changes the copy, and so leads to a new version.
  void update(const std::string& record, const std::string& version) {
    if (is_as_recorded(record, version)) return;
    remove_path(record);
    own_entries_ = {version};
    update_directory("/", file_info(mirror_).kind);
    replace_file(record, nul_terminated(own_entries_));
  }

private:
  using Entry = OpenDirectory::Entry;

  bool is_as_recorded(const std::string& record, const std::string& version) const {
    const auto recorded = nul_separated(read_file(record).value_or(""));
    if (recorded.empty() || recorded[0] != version) return false;
    const auto recorded_ns = file_info(record).modified_ns;
    return std::all_of(recorded.begin() + 1, recorded.end(), [&](const std::string& inside) {
      const auto info = file_info(normal_mirror_path(inside));
      return info.kind != FileKind::missing && info.changed_ns < recorded_ns;
    });
  }

  /// The path has no slash at its end, because the system would then follow a link.
  std::string normal_mirror_path(const std::string& inside) const { return inside == "/" ? mirror_ : mirror_ + inside; }

  /// `inside` is a path below the shared directory that starts with a slash, here and in the other methods.
  void update_directory(const std::string& inside, FileKind present_kind) {
    own_entries_.push_back(inside);
    const auto directory = normal_mirror_path(inside);
    if (present_kind != FileKind::directory) {
      remove_path(directory);
      make_directories(directory);
    }
    const auto wanted = OpenDirectory(copy_ + inside).entries();
    const auto present = OpenDirectory(directory).entries();
    for (const auto& entry : present) {
      if (find(wanted, entry.name).kind == FileKind::missing) remove_path(join_path(directory, entry.name));
    }
    const bool holds_launchers = inside.ends_with("/bin") || inside.ends_with("/.bin");
    for (const auto& entry : wanted) {
      const auto& old = find(present, entry.name);
      const bool may_name_root = holds_launchers || is_python_install_record(entry.name);
      if (entry.kind == FileKind::directory) {
        update_directory(join_path(inside, entry.name), old.kind);
      } else if (entry.kind == FileKind::link) {
        update_link(join_path(inside, entry.name), old.kind);
      } else if (!(may_name_root && write_redirected(join_path(inside, entry.name))) && old.inode != entry.inode) {
        link_file(join_path(inside, entry.name));
      }
    }
  }

  /// Returns an entry of the kind `missing` if there is none of that name.
  static const Entry& find(const std::vector<Entry>& entries, const std::string& name) {
    static const Entry none;
    const auto found = std::ranges::lower_bound(entries, name, {}, &Entry::name);
    return found != entries.end() && found->name == name ? *found : none;
  }

  void link_file(const std::string& inside) {
    const auto from = copy_ + inside;
    const auto to = mirror_ + inside;
    remove_path(to);
    // Some file systems have no hard links.
    if (::link(from.c_str(), to.c_str()) == 0) return;
    copy_regular_file(from, to, file_info(from));
    own_entries_.push_back(inside);
  }

  void update_link(const std::string& inside, FileKind present_kind) const {
    const auto target = link_target(inside);
    const auto link = mirror_ + inside;
    if (present_kind == FileKind::link && read_link(link) == target) return;
    remove_path(link);
    make_link(target, link);
  }

  /// Returns the target for the mirror of a link. A target in the work tree is mapped to the scratch checkout.
  std::string link_target(const std::string& inside) const {
    auto written = read_link(copy_ + inside);
    const auto original = shared_ + inside;
    const auto target = normal_path(join_path(parent_of(original), written));
    // The real path is tried too, for a link that reaches the work tree through another link.
    auto mapped = in_checkout(target);
    if (!mapped) mapped = in_checkout(real_path(original));
    const auto result = mapped.value_or(target);
    return normal_path(join_path(parent_of(mirror_ + inside), written)) == result ? written : result;
  }

  std::optional<std::string> in_checkout(const std::string& path) const {
    if (const auto inside = path_below(shared_, path)) return normal_path(join_path(mirror_, *inside));
    if (const auto inside = path_below(root_, path)) return normal_path(join_path(scratch_, *inside));
    return std::nullopt;
  }

  /// If the file is a text that names the user's directories, gives the checkout a version that names its own instead.
  bool write_redirected(const std::string& inside) {
    constexpr std::uint64_t max_size = 1U << 20U;
    const auto info = file_info(copy_ + inside);
    if (info.size > max_size) return false;
    const auto text = read_file(copy_ + inside).value_or("");
    if (text.find('\0') != std::string::npos) return false;
    const auto redirected = with_paths_redirected(text);
    if (redirected == text) return false;
    own_entries_.push_back(inside);
    const auto to = mirror_ + inside;
    const auto present = file_info(to);
    const bool is_current = present.kind == FileKind::regular && present.size == redirected.size() &&
                            present.executable() == info.executable() && read_file(to) == redirected;
    if (!is_current) {
      remove_path(to);
      write_file(to, redirected, info.permissions);
    }
    return true;
  }

  std::string with_paths_redirected(std::string text) const {
    for (const auto& [from, to] : redirections_) text = with_path_replaced(text, from, to);
    return text;
  }

  std::string with_path_replaced(std::string_view rest, const std::string& from, const std::string& to) const {
    std::string result;
    for (auto at = rest.find(from); at != std::string_view::npos; at = rest.find(from)) {
      result += rest.substr(0, at);
      rest.remove_prefix(at);
      // The cache directory may be below the work tree, and a redirected path then starts with the work tree's.
      const bool is_redirected = rest.starts_with(to) || rest.starts_with(mirror_);
      rest.remove_prefix(from.size());
      // The match may be only the start of a longer name, such as /src/app in /src/app2.
      const bool is_whole_name = rest.empty() || contains("/\n\r'\":", rest.substr(0, 1));
      result += is_whole_name && !is_redirected ? to : from;
    }
    return result.append(rest);
  }

  std::string root_;
  std::string scratch_;
  std::string shared_;
  std::string copy_;
  std::string mirror_;
  std::vector<std::pair<std::string, std::string>> redirections_;  ///< Each has a path and what replaces it.
  Strings own_entries_;  ///< The directories, and the files that are not hard links, after the version.
};

void mirror_directory(const Repository& real, const std::string& scratch, const std::string& path,
                      const std::string& to) {
  const SharedCopy copy(real);
  const auto lock = copy.lock_for_reading();
  const auto record = join_path(scratch, ".git/fixwright/mirrors/" + Digest().add(path).hex());
  DirectoryMirror(real.root(), scratch, path, copy.directory_of(path), to).update(record, copy.version_of(path));
}

/// The path does not contain the work tree's name, because a space in that would break the launchers' first lines.
std::string virtualenv_copies_of(const std::string& scratch) {
  return join_path(parent_of(scratch), ".fixwright-virtualenvs");
}

Strings find_other_virtualenvs(const std::string& root, const Config& config, const Strings& shared_paths) {
  Strings candidates{external_virtualenv(root, "")};
  for (const auto& project : project_directories(config)) candidates.push_back(external_virtualenv(root, project));
  // A shared `.venv` takes the place of the active virtualenv.
  if (std::ranges::count(shared_paths, ".venv") == 0 || !exists(root + "/.venv/pyvenv.cfg")) {
    for (const auto* variable : virtualenv_variables) candidates.push_back(virtualenv_named_by(variable));
    // The PATH may also have virtualenvs that only hold tools. The project's own is the one in which it is installed.
    std::ranges::copy_if(python_environments(), std::back_inserter(candidates), [&](const std::string& environment) {
      return exists(environment + "/pyvenv.cfg") && !editable_directories(root, environment).empty();
    });
  }
  Strings found;
  for (const auto& candidate : candidates) {
    if (candidate.empty() || std::ranges::count(found, candidate) > 0) continue;
    const auto directory = real_path(candidate);
    const auto holds_it = [&](const std::string& path) {
      return path_below(real_path(join_path(root, path)), directory).has_value();
    };
    // A copy of a directory that holds the work tree or the cache would hold those too.
    const bool holds_ours =
        path_below(directory, root) || path_below(directory, real_path(user_directory("XDG_CACHE_HOME", ".cache")));
    if (!holds_ours && std::ranges::none_of(shared_paths, holds_it)) found.push_back(candidate);
  }
  return found;
}

}  // namespace

SharedFiles SharedFiles::find(const Repository& repository, const Config& config, const Warn& warn) {
  SharedFiles shared{find_shared(repository, config.share, warn), {}};
  const auto shares_venv = [](const std::string& pattern) { return matches_from_root(pattern, ".venv"); };
  if (std::ranges::any_of(config.share, shares_venv))
    shared.virtualenvs = find_other_virtualenvs(repository.root(), config, shared.paths);
  return shared;
}

Strings SharedFiles::all() const {
  auto both = paths;
  both.insert(both.end(), virtualenvs.begin(), virtualenvs.end());
  return both;
}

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
    warn(
        fmt::format("{} is not shared: a CMake build directory would build your working tree and not the fix. Create "
                    "one with a `setup` command in fixwright.toml.",
                    path));
    return true;
  });
  return shared;
}

std::string digest_of_shared(const std::string& root, const Strings& shared) {
  Digest digest;
  for (const auto& path : shared) add_to_digest(digest, join_path(root, path), Links::follow);
  return digest.hex();
}

void share_into(const Repository& real, const std::string& scratch, const std::string& path) {
  const auto from = join_path(real.root(), path);
  const auto to = join_path(scratch, path);
  make_directories(parent_of(to));
  const auto info = file_info(from, Links::follow);
  const auto inside = path_below(real.root(), real_path(from));
  const bool leads_into_checkout = inside && *inside != path && exists(join_path(scratch, *inside));
  if (info.kind == FileKind::directory && !leads_into_checkout) {
    mirror_directory(real, scratch, path, to);
    return;
  }
  remove_path(to);
  if (leads_into_checkout) {
    make_link(join_path(scratch, inside.value()), to);
  } else if (info.kind == FileKind::regular) {
    copy_regular_file(from, to, info);
  } else if (info.kind != FileKind::missing) {
    make_link(from, to);
  }
}

std::string virtualenv_copy(const std::string& scratch, const std::string& virtualenv) {
  return join_path(virtualenv_copies_of(scratch), Digest().add(virtualenv).hex());
}

void share_virtualenvs_into(const Repository& real, const std::string& scratch, const Strings& virtualenvs) {
  Strings copies;
  for (const auto& virtualenv : virtualenvs) {
    copies.push_back(virtualenv_copy(scratch, virtualenv));
    mirror_directory(real, scratch, virtualenv, copies.back());
  }
  for (const auto& name : list_directory(virtualenv_copies_of(scratch))) {
    const auto copy = join_path(virtualenv_copies_of(scratch), name);
    if (std::ranges::count(copies, copy) == 0) remove_path(copy);
  }
}

}  // namespace fixwright
