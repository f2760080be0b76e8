#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/config/config.hpp"
#include "core/locate/tree_view.hpp"
#include "core/model/refusal.hpp"

namespace fixwright {

struct ResolvedPath {
  /// The file's path from the root of the tree. With a `problem`, this is where a new file of the reported name would
  /// be created, or empty if there is no such place.
  std::string path;
  /// The report was made in another checkout, so file times here say nothing about the report's age.
  bool foreign = false;
  std::shared_ptr<const Refusal> problem;
  /// Set when the path as written names no file, and `path` is another file that ends the same way. This is then the
  /// path as written, from the root of the tree.
  std::string literal_path;
  /// Set when the file has been moved to `path` since the report. This is then the path at which the report saw it.
  std::string former_path;

  const std::string& path_when_reported() const { return former_path.empty() ? path : former_path; }
};

/// Where a report's relative paths may start, besides the root of the tree.
struct StartDirectories {
  /// Absolute directories that are tried in order when a path names no file from the root.
  Strings fallbacks;
  /// An absolute subdirectory in which the tool may have run. A path that names one file from the root and another
  /// from this directory is ambiguous.
  std::string possible_cwd;
  /// The directory in which the tool is known to have run, relative to the root. Paths start there, and only files
  /// below it are matched by suffix.
  std::string cwd;
};

/// Finds the file that a path in a report means. No result leaves the tree, enters .git or is a symbolic link.
///
/// The resolver applies the user's `map_path` settings first. Otherwise it tries the path as written, and then looks
/// for the tracked file that shares the longest suffix with it. In a tree with src/a.c, src/util.c and lib/util.c:
///
///     src/a.c             is src/a.c, as written
///     /ci/app/src/a.c     is src/a.c, by suffix, and `foreign`
///     util.c              is refused, because it could be either of two files
///     /out/util.c         is lib/util.c, given the mapping /out=lib
///     ../secret           is refused as unsafe
class PathResolver {
public:
  /// `tree` must outlive the resolver. Its files are listed only when a path has to be matched by suffix.
  PathResolver(const TreeView& tree, std::vector<PathMapping> mappings, StartDirectories starts);

  /// Resolves the paths of one report. Its suffix matches must agree on where the tool's checkout was, so the result
  /// for one path can depend on the others.
  std::vector<ResolvedPath> resolve_all(const Strings& written);
  /// Returns the path as written, with `cwd` in front if the path is relative. No file is looked at.
  std::string from_root(const std::string& written) const;
  /// Refuses a path that may mean any of the `candidates`, unless one of the user's mappings says which.
  ResolvedPath resolve_among(const std::string& written, const Strings& candidates);

private:
  /// Maps each suffix of whole path segments to the tracked files that end with it.
  using SuffixIndex = std::unordered_map<std::string, Strings>;
  enum class LetterCase : std::uint8_t { exact, ignored };
  /// `whole_path` accepts a match only if one of the two paths is entirely a suffix of the other.
  enum class SuffixRule : std::uint8_t { any, whole_path };

  ResolvedPath resolve(std::string_view written);
  /// Accepts a single candidate, and refuses none or several.
  ResolvedPath only_candidate(const std::string& written, const Strings& candidates, bool foreign,
                              const std::string& literal) const;
  ResolvedPath resolve_from_root(const std::string& path, bool foreign);
  ResolvedPath resolve_in_cwd(const std::string& path);
  /// Resolves an absolute path that does not lead into the tree.
  ResolvedPath resolve_foreign(const std::string& path);

  std::optional<std::string> apply_mapping(const std::string& path) const;
  /// Follows symbolic links and returns the path from the root, or nothing if that is outside the tree.
  std::optional<std::string> path_in_tree(const std::string& absolute) const;
  /// Returns the known file that `path` names from the directory `start`, if there is one.
  std::optional<std::string> known_file_from(const std::string& start, const std::string& path) const;
  /// Returns the tracked files that share the longest suffix with `path`, sorted.
  Strings match_suffix(const std::string& path, SuffixRule rule, LetterCase letter_case = LetterCase::exact);
  const SuffixIndex& suffix_index(LetterCase letter_case);

  const TreeView& tree_;
  std::vector<PathMapping> mappings_;  ///< The mapping with the longest `from` is first.
  StartDirectories starts_;
  mutable std::unordered_map<std::string, std::string> real_directories_;
  std::optional<SuffixIndex> suffixes_;
  std::optional<SuffixIndex> lower_case_suffixes_;
};

}  // namespace fixwright
