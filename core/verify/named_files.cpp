#include "core/verify/named_files.hpp"

#include <algorithm>

#include "core/base/characters.hpp"
#include "core/base/unicode.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

bool continues_a_name(char c) {
  return is_letter_or_digit(c) || c == '_' || c == '-';
}

/// Returns whether a relative path can start right after `before`. That is so if `before` ends in no path at all, or in
/// a prefix that may lead to the repository root: an absolute directory, `./` or `../`.
bool can_precede_path(std::string_view before) {
  auto start = before.size();
  while (start > 0 && (continues_a_name(before[start - 1]) || contains("./@+~", before.substr(start - 1, 1)))) --start;
  const auto prefix = before.substr(start);
  return prefix.empty() ||
         (prefix.ends_with('/') && (prefix.starts_with('/') || prefix.find_first_not_of("./") == prefix.npos));
}

bool can_follow_path(std::string_view after) {
  // A full stop may end the sentence.
  if (after.starts_with('.')) after.remove_prefix(1);
  return after.empty() || (!continues_a_name(after[0]) && after[0] != '/');
}

/// Returns the text after the first place at which `output` prints the path.
std::optional<std::string_view> after_path(std::string_view output, std::string_view path) {
  for (auto at = output.find(path); at != output.npos; at = output.find(path, at + 1)) {
    const auto rest = output.substr(at + path.size());
    if (can_follow_path(rest) && can_precede_path(output.substr(0, at))) return rest;
  }
  return std::nullopt;
}

/// Returns the number with which `text` starts, or 0.
std::size_t leading_number(std::string_view text) {
  return static_cast<std::size_t>(parse_integer(text.substr(0, text.find_first_not_of("0123456789"))).value_or(0));
}

/// Returns the line number in the text after a path, as in `:12`, `(12,3)` or `", line 12`, or 0 if there is none.
std::size_t line_after_path(std::string_view rest) {
  for (const std::string_view separator : {":", "(", " line ", "\", line ", ": line "}) {
    const auto line = rest.starts_with(separator) ? leading_number(rest.substr(separator.size())) : 0;
    if (line > 0) return line;
  }
  return 0;
}

}  // namespace

NamedFiles::NamedFiles(const Refusal& refusal, const std::vector<Check>& checks) {
  if (refusal.code != Code::check_failed && refusal.code != Code::new_findings && refusal.code != Code::hook_failed)
    return;
  auto output = refusal.output.empty() ? refusal.excerpt : refusal.output;
  for (const auto& check : checks) {
    // Our own echo of the command may hold file names too.
    output = replace_all(output, "$ " + check.command + '\n', "");
    if (!check.cwd.empty()) directories_.push_back(check.cwd);
  }
  output_ = without_colours(output);
}

bool NamedFiles::is_named(const std::string& path) const {
  return std::ranges::any_of(directories_, [&](const std::string& directory) {
    const auto relative = directory.empty() ? std::optional(path) : path_below(directory, path);
    return relative && !relative->empty() && after_path(output_, *relative);
  });
}

std::set<std::size_t> NamedFiles::lines_in(const std::string& path) const {
  std::set<std::size_t> errors;
  std::set<std::size_t> warnings;
  // ESLint and others print the path alone, and below it an indented row for each finding.
  bool is_below_path = false;
  for (const auto row : split(output_, '\n')) {
    std::size_t line = 0;
    is_below_path = is_below_path && row.starts_with(' ');
    if (is_below_path) line = leading_number(trim(row));
    for (const auto& directory : directories_) {
      const auto relative = directory.empty() ? path : path_below(directory, path).value_or("");
      const auto rest = relative.empty() ? std::nullopt : after_path(row, relative);
      if (!rest) continue;
      line = line_after_path(*rest);
      is_below_path = trim(*rest).empty();
    }
    if (line == 0) continue;
    const bool is_warning = contains(row, " warning ") || contains(row, " warning:") || contains(row, " note:");
    (is_warning ? warnings : errors).insert(line);
  }
  return errors.empty() ? warnings : errors;
}

bool NamedFiles::has_any(const Strings& paths) {
  return std::ranges::any_of(paths, [&](const std::string& path) {
    const auto [cached, inserted] = cache_.try_emplace(path);
    if (inserted) cached->second = is_named(path);
    return cached->second;
  });
}

}  // namespace fixwright
