#include "core/locate/path_resolver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/unicode.hpp"
#include "core/config/command_directory.hpp"
#include "core/data/node.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

ResolvedPath refused_path(Code code, const std::string& cause, std::string path = {}, Hint next = {}) {
  return {std::move(path), false, std::make_shared<Refusal>(Refusal{code, one_line(cause), std::move(next)})};
}

ResolvedPath refused_as_unsafe(std::string_view path) {
  return refused_path(Code::unsafe_path,
                      fmt::format("{} is outside the repository or inside .git, so it is never edited", path));
}

/// Whether a segment of the path is .git, in any spelling that Windows or macOS would treat as .git.
bool enters_git(std::string_view path) {
  return std::ranges::any_of(split(path, '/'), [](std::string_view segment) {
    const auto name = lower(segment.substr(0, segment.find(':')));
    return name.substr(0, name.find_last_not_of(". ") + 1) == ".git" || name == "git~1";
  });
}

bool has_drive(std::string_view path) {
  return path.size() > 2 && path[1] == ':' && path[2] == '/';
}

/// Turns a `file:` URI into a path, backslashes into slashes, and a drive into the form `c:/`.
std::string canonical_spelling(std::string_view written) {
  auto path = replace_all(same_name(written.substr(0, 5), "file:") ? path_of_uri(written) : written, "\\", "/");
  if (path.starts_with('/') && has_drive(std::string_view(path).substr(1))) path.erase(0, 1);
  if (has_drive(path)) path.replace(0, 1, lower(path.substr(0, 1)));
  return path;
}

/// Returns "a/b/c", "b/c" and "c" for "a/b/c", in that order.
std::vector<std::string_view> suffixes_of(std::string_view path) {
  std::vector<std::string_view> suffixes{path};
  for (auto slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1))
    suffixes.push_back(path.substr(slash + 1));
  return suffixes;
}

void remove_last_segment(std::string& path) {
  const auto slash = path.rfind('/');
  path.resize(slash == std::string::npos ? 0 : slash);
}

/// The mapping that a suffix match implies. Matching /ci/app/src/a.c with src/a.c implies that /ci/app is the root.
struct ImpliedMapping {
  std::string from;
  std::string to;
  std::size_t shared_segments = 0;  ///< The length of the suffix that the two paths have in common.

  ImpliedMapping(std::string reported, std::string resolved) : from(std::move(reported)), to(std::move(resolved)) {
    while (!to.empty() && !from.empty() && lower(name_of(from)) == lower(name_of(to))) {
      remove_last_segment(from);
      remove_last_segment(to);
      ++shared_segments;
    }
  }

  bool is_stronger_than(const ImpliedMapping& other) const {
    if (shared_segments != other.shared_segments) return shared_segments > other.shared_segments;
    return from.size() < other.from.size();
  }
};

/// Whether a suffix match can be believed, given the `best` mapping that the report's paths imply. A file elsewhere,
/// such as a generated one, may merely have the same name as one of ours.
bool is_plausible_match(const std::string& reported, const std::string& resolved,
                        const std::optional<ImpliedMapping>& best) {
  const auto shared_segments = ImpliedMapping(reported, resolved).shared_segments;
  const auto rest = best ? path_below(lower(best->from), lower(reported)) : std::nullopt;
  if (rest && join_path(lower(best->to), *rest) == lower(resolved)) return true;
  if (shared_segments == 1) return false;
  return !rest || shared_segments >= best->shared_segments;
}

}  // namespace

PathResolver::PathResolver(const TreeView& tree, std::vector<PathMapping> mappings, StartDirectories starts)
    : tree_(tree), mappings_(std::move(mappings)), starts_(std::move(starts)) {
  for (auto& mapping : mappings_) mapping.from = normal_path(canonical_spelling(mapping.from));
  std::ranges::stable_sort(mappings_, std::greater(), [](const PathMapping& mapping) { return mapping.from.size(); });
}

std::optional<std::string> PathResolver::apply_mapping(const std::string& path) const {
  const auto plain = normal_path(path);
  for (const auto& mapping : mappings_) {
    if (mapping.from.empty() || mapping.from == ".") {
      if (!plain.starts_with('/') && !has_drive(plain)) return join_path(mapping.to, plain);
    } else if (const auto rest = path_below(mapping.from, plain)) {
      return join_path(mapping.to, *rest);
    }
  }
  return std::nullopt;
}

std::optional<std::string> PathResolver::path_in_tree(const std::string& absolute) const {
  const auto name = name_of(absolute);
  if (name.empty() || name == "." || name == ".." || file_info(absolute).kind == FileKind::link)
    return path_below(tree_.root(), real_path(absolute));
  // Resolving a directory takes a system call for each of its segments, and a report has many files in each.
  const auto [directory, is_new] = real_directories_.try_emplace(absolute.substr(0, absolute.size() - name.size()));
  if (is_new) directory->second = real_path(directory->first);
  return path_below(tree_.root(), join_path(directory->second, name));
}

const PathResolver::SuffixIndex& PathResolver::suffix_index(LetterCase letter_case) {
  const bool ignore_case = letter_case == LetterCase::ignored;
  auto& index = ignore_case ? lower_case_suffixes_ : suffixes_;
  if (index) return *index;
  SuffixIndex built;
  for (const auto& tracked : tree_.tracked_files()) {
    if (!is_within(starts_.cwd, tracked)) continue;
    const auto spelling = ignore_case ? lower(tracked) : tracked;
    for (const auto suffix : suffixes_of(spelling)) built[std::string(suffix)].push_back(tracked);
  }
  return index.emplace(std::move(built));
}

Strings PathResolver::match_suffix(const std::string& path, SuffixRule rule, LetterCase letter_case) {
  const auto& index = suffix_index(letter_case);
  const auto wanted = letter_case == LetterCase::ignored ? lower(path) : path;
  for (const auto suffix : suffixes_of(wanted)) {
    const auto found = index.find(std::string(suffix));
    if (found == index.end()) continue;
    // A file whose whole path is the suffix beats the files that merely end with it.
    Strings best;
    for (const auto& tracked : found->second) {
      if (tracked.size() == suffix.size() || relative_to_cwd(starts_.cwd, tracked).size() == suffix.size())
        best.push_back(tracked);
    }
    if (best.empty() && rule == SuffixRule::whole_path && suffix.size() < wanted.size()) continue;
    if (best.empty()) best = found->second;
    std::ranges::sort(best);
    return best;
  }
  return {};
}

ResolvedPath PathResolver::only_candidate(const std::string& written, const Strings& candidates, bool foreign,
                                          const std::string& literal) const {
  constexpr std::size_t max_named = 5;
  if (candidates.size() == 1) {
    const auto path = path_in_tree(join_path(tree_.root(), candidates[0]));
    if (!path || enters_git(*path)) return refused_as_unsafe(written);
    return {*path, foreign, nullptr, literal};
  }
  if (candidates.empty()) {
    return refused_path(Code::unresolved_path, fmt::format("no file here matches {}", written), literal,
                        {Hint::Kind::map_path});
  }
  const Strings named(candidates.begin(),
                      candidates.begin() + static_cast<std::ptrdiff_t>(std::min(candidates.size(), max_named)));
  const auto cause =
      fmt::format("{} could be {}{}", written, join(named, " or "), candidates.size() > max_named ? " or others" : "");
  return refused_path(Code::unresolved_path, cause, literal, {Hint::Kind::choose_path});
}

std::optional<std::string> PathResolver::known_file_from(const std::string& start, const std::string& path) const {
  auto found = path_in_tree(join_path(start, path));
  if (!found || enters_git(*found) || !tree_.is_known(*found)) return std::nullopt;
  return found;
}

ResolvedPath PathResolver::resolve_from_root(const std::string& path, bool foreign) {
  const auto direct = path_in_tree(join_path(tree_.root(), path));
  if (direct && enters_git(*direct)) return refused_as_unsafe(path);
  if (direct && tree_.is_known(*direct)) {
    const auto& possible_cwd = starts_.possible_cwd;
    const auto other = foreign || possible_cwd.empty() ? std::nullopt : known_file_from(possible_cwd, path);
    if (!other || other == direct) return {*direct, foreign};
    return refused_path(Code::unresolved_path, fmt::format("{} could be {} or {}", path, *direct, *other), *direct,
                        {Hint::Kind::choose_start, one_line(path_below(tree_.root(), possible_cwd).value())});
  }
  for (const auto& start : starts_.fallbacks) {
    if (const auto other = known_file_from(start, path)) return {*other, foreign, nullptr, direct.value_or("")};
  }
  if (!direct || direct->empty()) return refused_as_unsafe(path);
  // A path that is absolute, or whose directory exists, means a missing file and is not matched by suffix.
  const auto directory = parent_of(*direct);
  const bool is_literal = path.starts_with('/') || (!directory.empty() && exists(join_path(tree_.root(), directory)));
  const auto candidates = is_literal ? Strings() : match_suffix(normal_path(path), SuffixRule::whole_path);
  return only_candidate(path, candidates, foreign, *direct);
}

ResolvedPath PathResolver::resolve_in_cwd(const std::string& path) {
  const auto meant = resolve_from_cwd(starts_.cwd, path, [&](const std::string& each) { return tree_.is_known(each); });
  auto resolved = resolve_from_root(meant, false);
  if (!resolved.problem || resolved.problem->code != Code::unresolved_path) return resolved;
  const auto directory = parent_of(normal_path(meant));
  if (directory != starts_.cwd && exists(join_path(tree_.root(), directory))) return resolved;
  return only_candidate(meant, match_suffix(normal_path(path), SuffixRule::whole_path), false, resolved.path);
}

ResolvedPath PathResolver::resolve_foreign(const std::string& path) {
  // A file that exists on this machine, such as a system header, matches only if it ends with a whole path of ours.
  const bool exists_here = path.starts_with('/') && exists(path);
  const auto rule = exists_here ? SuffixRule::whole_path : SuffixRule::any;
  // Windows tools change the case of paths. If ignoring case leaves several files, the exact spelling decides.
  auto candidates = match_suffix(normal_path(path), rule, has_drive(path) ? LetterCase::ignored : LetterCase::exact);
  if (candidates.size() > 1 && has_drive(path)) {
    auto exact = match_suffix(normal_path(path), SuffixRule::any);
    if (exact.size() == 1 && std::ranges::count(candidates, exact[0]) > 0) candidates = std::move(exact);
  }
  if (exists_here && candidates.empty()) return refused_as_unsafe(path);
  return only_candidate(path, candidates, true, {});
}

std::string PathResolver::from_root(const std::string& written) const {
  const auto path = canonical_spelling(written);
  if (starts_.cwd.empty() || path.starts_with('/') || contains(path, ":/")) return written;
  return normal_path(join_path(starts_.cwd, path));
}

ResolvedPath PathResolver::resolve(std::string_view written) {
  constexpr std::size_t max_path = 4096;
  const auto depth = std::ranges::count_if(written, [](char c) { return c == '/' || c == '\\'; });
  if (written.size() > max_path || std::cmp_greater(depth, max_nesting) || written.find('\0') != std::string_view::npos)
    return refused_as_unsafe(shortened(written, 80));

  // On this system a backslash can be part of a file's name.
  const bool has_literal_backslash = contains(written, "\\") && tree_.is_known(join_path(starts_.cwd, written));
  const auto path = has_literal_backslash ? std::string(written) : canonical_spelling(written);
  if (const auto mapped = apply_mapping(path)) return resolve_from_root(*mapped, true);
  if (enters_git(normal_path(path_below(tree_.root(), path).value_or(path)))) return refused_as_unsafe(path);
  if (contains(path, "://") && !has_drive(path)) return refused_path(Code::unresolved_path, path + " is not a file");

  const bool is_relative = !path.starts_with('/') && !has_drive(path);
  if (is_relative) return starts_.cwd.empty() ? resolve_from_root(path, false) : resolve_in_cwd(path);
  const bool leads_into_tree = path_below(tree_.root(), path) || (path.starts_with('/') && path_in_tree(path));
  return leads_into_tree ? resolve_from_root(path, false) : resolve_foreign(path);
}

ResolvedPath PathResolver::resolve_among(const std::string& written, const Strings& candidates) {
  return apply_mapping(canonical_spelling(written)) ? resolve(written) : only_candidate(written, candidates, false, {});
}

std::vector<ResolvedPath> PathResolver::resolve_all(const Strings& written) {
  std::vector<ResolvedPath> all;
  std::vector<std::pair<std::size_t, std::string>> suffix_matches;  // Each has an index in `all` and a reported path.
  std::optional<ImpliedMapping> best;
  for (const auto& each : written) {
    const auto& resolved = all.emplace_back(resolve(each));
    if (resolved.problem || (!resolved.foreign && resolved.literal_path.empty())) continue;
    const auto path = normal_path(canonical_spelling(each));
    ImpliedMapping implied(path, resolved.path);
    if (apply_mapping(path) || implied.from.empty() || path.starts_with("../")) continue;
    suffix_matches.emplace_back(all.size() - 1, path);

    // The longest match shows where the tool's checkout was. A match of only the name shows that too, but only for a
    // file directly in the root or in `cwd`.
    const bool maps_to_start = (implied.to.empty() || implied.to == starts_.cwd) &&
                               (resolved.foreign || name_of(implied.from) == name_of(tree_.root()));
    const bool shows_checkout = implied.shared_segments > 1 || maps_to_start;
    if (shows_checkout && (!best || implied.is_stronger_than(*best))) best = std::move(implied);
  }
  for (const auto& [index, path] : suffix_matches) {
    auto& resolved = all[index];
    if (!is_plausible_match(path, resolved.path, best))
      resolved = only_candidate(path, {}, resolved.foreign, resolved.literal_path);
  }
  return all;
}

}  // namespace fixwright
