#include "core/verify/named_files.hpp"

#include <algorithm>

#include "core/base/characters.hpp"
#include "core/base/unicode.hpp"
#include "core/reports/report_builder.hpp"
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

bool prints_path(std::string_view output, std::string_view path) {
  for (auto at = output.find(path); at != output.npos; at = output.find(path, at + 1)) {
    if (can_follow_path(output.substr(at + path.size())) && can_precede_path(output.substr(0, at))) return true;
  }
  return false;
}

}  // namespace

NamedFiles::NamedFiles(const Refusal& refusal, const std::vector<Check>& checks) {
  if (refusal.code != Code::check_failed && refusal.code != Code::new_findings) return;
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
    return relative && !relative->empty() && prints_path(output_, *relative);
  });
}

bool NamedFiles::has_any(const Strings& paths) {
  return std::ranges::any_of(paths, [&](const std::string& path) {
    const auto [cached, inserted] = cache_.try_emplace(path);
    if (inserted) cached->second = is_named(path);
    return cached->second;
  });
}

}  // namespace fixwright
