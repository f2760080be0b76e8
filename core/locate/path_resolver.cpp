#include "core/locate/path_resolver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/unicode.hpp"
#include "core/config/command_directory.hpp"
#include "core/data/node.hpp"

namespace fixwright {
namespace {

ResolvedPath refused(Code code, const std::string& cause, std::string path = {}, Hint next = {}) {
  return {std::move(path), false, std::make_shared<Refusal>(Refusal{code, one_line(cause), std::move(next)})};
}

ResolvedPath unsafe(std::string_view path) {
  return refused(Code::unsafe_path, fmt::format("{} leads outside the work tree, or into .git", path));
}

/// With the spellings that Windows and macOS take for .git.
bool enters_git(std::string_view path) {
  return std::ranges::any_of(split(path, '/'), [](std::string_view segment) {
    const auto name = lower(segment.substr(0, segment.find(':')));
    return name.substr(0, name.find_last_not_of(". ") + 1) == ".git" || name == "git~1";
  });
}

bool has_drive(std::string_view path) {
  return path.size() > 2 && path[1] == ':' && path[2] == '/';
}

/// Forward slashes, and a drive as `c:/`.
std::string in_one_spelling(std::string_view written) {
  auto path = replace_all(same_name(written.substr(0, 5), "file:") ? path_of_uri(written) : written, "\\", "/");
  if (path.starts_with('/') && has_drive(std::string_view(path).substr(1))) path.erase(0, 1);
  if (has_drive(path)) path.replace(0, 1, lower(path.substr(0, 1)));
  return path;
}

/// The path, and what follows each of its slashes: the longest first.
std::vector<std::string_view> suffixes_of(std::string_view path) {
  std::vector<std::string_view> suffixes{path};
  for (auto slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1))
    suffixes.push_back(path.substr(slash + 1));
  return suffixes;
}

/// What a match by suffix implies: that the directory `from` there is the directory `to` here.
struct Guess {
  std::string from;
  std::string to;
  std::size_t shared = 0;  ///< How many segments the two paths end in.

  Guess(std::string there, std::string here) : from(std::move(there)), to(std::move(here)) {
    for (; !to.empty() && !from.empty() && lower(name_of(from)) == lower(name_of(to)); ++shared) {
      for (auto* path : {&from, &to}) path->resize(std::max<std::size_t>(path->size() - name_of(*path).size(), 1) - 1);
    }
  }
};

}  // namespace

PathResolver::PathResolver(const RepoState& state, std::vector<PathMapping> mappings, Strings other_starts,
                           std::string made_in, std::string cwd)
    : state_(state),
      mappings_(std::move(mappings)),
      other_starts_(std::move(other_starts)),
      made_in_(std::move(made_in)),
      cwd_(std::move(cwd)) {
  for (auto& mapping : mappings_) mapping.from = normal_path(in_one_spelling(mapping.from));
  std::ranges::stable_sort(mappings_, std::greater(), [](const PathMapping& mapping) { return mapping.from.size(); });
}

bool PathResolver::is_known(const std::string& path) const {
  const auto entry = state_.index().find(path);
  if (entry || state_.committed().find(path)) return true;
  return file_info(join_path(state_.root(), path)).kind == FileKind::regular;
}

std::optional<std::string> PathResolver::mapped(const std::string& path) const {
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

std::optional<std::string> PathResolver::inside(const std::string& absolute) const {
  return path_below(state_.root(), real_path(absolute));
}

const PathResolver::SuffixIndex& PathResolver::suffixes(bool fold_case) {
  auto& known = fold_case ? folded_suffixes_ : suffixes_;
  if (!known.empty()) return known;
  for (const auto& [tracked, entry] : state_.index().entries()) {
    if (!entry.is_file() || !is_within(cwd_, tracked)) continue;
    const auto spelling = fold_case ? lower(tracked) : std::string(tracked);
    for (const auto suffix : suffixes_of(spelling)) known[std::string(suffix)].emplace_back(tracked);
  }
  return known;
}

Strings PathResolver::by_suffix(const std::string& path, bool whole, bool fold_case) {
  const auto& known = suffixes(fold_case);
  const auto wanted = fold_case ? lower(path) : path;
  for (const auto suffix : suffixes_of(wanted)) {
    const auto found = known.find(std::string(suffix));
    if (found == known.end()) continue;
    // Of those that share as much, one that is used up is the file itself, and the others only end like it.
    Strings best;
    for (const auto& tracked : found->second) {
      if (tracked.size() == suffix.size() || seen_from(cwd_, tracked).size() == suffix.size()) best.push_back(tracked);
    }
    if (best.empty() && whole && suffix.size() < wanted.size()) continue;
    if (best.empty()) best = found->second;
    std::ranges::sort(best);
    return best;
  }
  return {};
}

ResolvedPath PathResolver::settle(const std::string& written, const Strings& candidates, bool foreign,
                                  const std::string& literal) {
  constexpr std::size_t max_named = 5;
  if (candidates.size() == 1) {
    const auto path = inside(join_path(state_.root(), candidates[0]));
    return path && !enters_git(*path) ? ResolvedPath{*path, foreign, nullptr, literal} : unsafe(written);
  }
  if (candidates.empty()) {
    return refused(Code::unresolved_path, fmt::format("no file here matches {}", written), literal,
                   {Hint::Kind::map_path});
  }
  const Strings named(candidates.begin(),
                      candidates.begin() + static_cast<std::ptrdiff_t>(std::min(candidates.size(), max_named)));
  return refused(
      Code::unresolved_path,
      fmt::format("{} could be {}{}", written, join(named, " or "), candidates.size() > max_named ? " or others" : ""),
      literal, {Hint::Kind::choose_path});
}

std::optional<std::string> PathResolver::found_from(const std::string& start, const std::string& path) const {
  auto found = inside(join_path(start, path));
  return found && !enters_git(*found) && is_known(*found) ? found : std::nullopt;
}

ResolvedPath PathResolver::resolve_relative(const std::string& path, bool foreign) {
  const auto direct = inside(join_path(state_.root(), path));
  if (direct && enters_git(*direct)) return unsafe(path);
  if (direct && is_known(*direct)) {
    const auto namesake = foreign || made_in_.empty() ? std::nullopt : found_from(made_in_, path);
    if (!namesake || namesake == direct) return {*direct, foreign};
    return refused(Code::unresolved_path, fmt::format("{} could be {} or {}", path, *direct, *namesake), *direct,
                   {Hint::Kind::choose_start, one_line(path_below(state_.root(), made_in_).value())});
  }
  for (const auto& start : other_starts_) {
    if (const auto other = found_from(start, path)) return {*other, foreign, nullptr, direct.value_or("")};
  }
  if (!direct || direct->empty()) return unsafe(path);
  const auto directory = parent_of(*direct);
  const bool is_literal = path.starts_with('/') || (!directory.empty() && exists(join_path(state_.root(), directory)));
  return settle(path, is_literal ? Strings() : by_suffix(normal_path(path), true), foreign, *direct);
}

ResolvedPath PathResolver::resolve_in_cwd(const std::string& path) {
  const auto meant = meant_from(cwd_, path, [&](const std::string& each) { return is_known(each); });
  auto resolved = resolve_relative(meant, false);
  const auto directory = parent_of(normal_path(meant));
  if (!resolved.problem || resolved.problem->code != Code::unresolved_path ||
      (directory != cwd_ && exists(join_path(state_.root(), directory))))
    return resolved;
  return settle(meant, by_suffix(normal_path(path), true), false, resolved.path);
}

std::string PathResolver::from_root(const std::string& written) const {
  const auto path = in_one_spelling(written);
  return cwd_.empty() || path.starts_with('/') || contains(path, ":/") ? written : normal_path(join_path(cwd_, path));
}

ResolvedPath PathResolver::resolve(std::string_view written) {
  constexpr std::size_t max_path = 4096;
  const auto depth = std::ranges::count_if(written, [](char c) { return c == '/' || c == '\\'; });
  if (written.size() > max_path || std::cmp_greater(depth, max_nesting) || written.find('\0') != std::string_view::npos)
    return unsafe(shortened(written, 80));
  // A backslash may be part of a name here.
  const auto path = contains(written, "\\") && state_.index().find(join_path(cwd_, written)) ? std::string(written)
                                                                                             : in_one_spelling(written);
  if (const auto target = mapped(path)) return resolve_relative(*target, true);
  if (enters_git(normal_path(path_below(state_.root(), path).value_or(path)))) return unsafe(path);
  if (contains(path, "://") && !has_drive(path)) return refused(Code::unresolved_path, path + " is not a file");
  if (!path.starts_with('/') && !has_drive(path))
    return cwd_.empty() ? resolve_relative(path, false) : resolve_in_cwd(path);
  if (path_below(state_.root(), path) || (path.starts_with('/') && inside(path))) return resolve_relative(path, false);

  // A file that is here but outside the work tree, such as a system header, is ours only if a whole path of ours ends
  // it.
  const bool is_here = path.starts_with('/') && exists(path);
  auto candidates = by_suffix(normal_path(path), is_here, has_drive(path));
  // Windows tools change the case of paths. Where that leaves a choice, the spelling decides.
  if (candidates.size() > 1 && has_drive(path)) {
    if (auto exact = by_suffix(normal_path(path), false);
        exact.size() == 1 && std::ranges::count(candidates, exact[0]) > 0)
      candidates = std::move(exact);
  }
  return is_here && candidates.empty() ? unsafe(path) : settle(path, candidates, true, {});
}

std::vector<ResolvedPath> PathResolver::resolve_all(const Strings& written) {
  std::vector<ResolvedPath> all;
  std::vector<std::pair<std::size_t, std::string>> guessed;
  std::optional<Guess> best;
  const auto strength = [](const Guess& guess) { return std::pair(guess.shared, SIZE_MAX - guess.from.size()); };
  for (const auto& each : written) {
    const auto& resolved = all.emplace_back(resolve(each));
    if (resolved.problem || (!resolved.foreign && resolved.literal_path.empty())) continue;
    const auto path = normal_path(in_one_spelling(each));
    Guess guess(path, resolved.path);
    if (mapped(path) || guess.from.empty() || path.starts_with("../")) continue;
    guessed.emplace_back(all.size() - 1, path);
    // A name alone shows where the checkout was only for a file at its top.
    const bool is_at_top =
        (guess.to.empty() || guess.to == cwd_) && (resolved.foreign || name_of(guess.from) == name_of(state_.root()));
    if ((guess.shared > 1 || is_at_top) && (!best || strength(guess) > strength(*best))) best = std::move(guess);
  }
  // The longest match shows where the checkout was. A file elsewhere, such as a generated one, only has the name of
  // one of ours.
  for (const auto& [index, path] : guessed) {
    const auto shared = Guess(path, all[index].path).shared;
    const auto rest = best ? path_below(lower(best->from), lower(path)) : std::nullopt;
    const bool agrees = rest && join_path(lower(best->to), *rest) == lower(all[index].path);
    if (!agrees && (shared == 1 || (rest && shared < best->shared)))
      all[index] = settle(path, {}, all[index].foreign, all[index].literal_path);
  }
  return all;
}

}  // namespace fixwright
