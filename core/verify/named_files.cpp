#include "core/verify/named_files.hpp"

#include <algorithm>
#include <cctype>

#include "core/base/unicode.hpp"
#include "core/reports/report_builder.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

bool continues_a_name(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '-';
}

/// Whether `before` ends where a path starts, or in the way to the top: an absolute one, `./` or `../`.
bool leads_to_a_path(std::string_view before) {
  auto start = before.size();
  while (start > 0 && (continues_a_name(before[start - 1]) || contains("./@+~", before.substr(start - 1, 1)))) --start;
  const auto way = before.substr(start);
  return way.empty() || (way.ends_with('/') && (way.starts_with('/') || way.find_first_not_of("./") == way.npos));
}

bool ends_a_path(std::string_view after) {
  // A full stop may end the sentence.
  if (after.starts_with('.')) after.remove_prefix(1);
  return after.empty() || (!continues_a_name(after[0]) && after[0] != '/');
}

bool prints_path(std::string_view output, std::string_view path) {
  for (auto at = output.find(path); at != output.npos; at = output.find(path, at + 1)) {
    if (ends_a_path(output.substr(at + path.size())) && leads_to_a_path(output.substr(0, at))) return true;
  }
  return false;
}

}  // namespace

NamedFiles::NamedFiles(const Refusal& refusal, const std::vector<Check>& checks) {
  if (refusal.code != Code::check_failed) return;
  auto output = refusal.output;
  for (const auto& check : checks) {
    output = replace_all(output, "$ " + check.command + '\n', "");
    if (!check.cwd.empty()) directories_.push_back(check.cwd);
  }
  output_ = without_colours(output);
}

bool NamedFiles::has(const std::string& path) const {
  return std::ranges::any_of(directories_, [&](const std::string& directory) {
    const auto below = directory.empty() ? std::optional(path) : path_below(directory, path);
    return below && !below->empty() && prints_path(output_, *below);
  });
}

bool NamedFiles::has_any(const Strings& paths) {
  return std::ranges::any_of(paths, [&](const std::string& path) {
    const auto [known, fresh] = known_.try_emplace(path);
    if (fresh) known->second = has(path);
    return known->second;
  });
}

}  // namespace fixwright
