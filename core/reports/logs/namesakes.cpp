#include "core/reports/logs/namesakes.hpp"

#include "core/base/regex_search.hpp"
#include "core/base/unicode.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

bool Namesakes::has_line(const std::string& path, std::uint32_t line, std::string_view code) {
  const auto [lines, is_new] = lines_by_path_.try_emplace(path);
  if (is_new) lines->second = split_copies(builder_.read_beside(path).value_or(""), '\n');
  return line > 0 && line <= lines->second.size() && one_line(without_bom(lines->second[line - 1])) == code;
}

void Namesakes::compare(const ReportedPlace& place, std::string_view excerpt) {
  static const BytePattern line_number(R"(^ *\d+ \|)");
  if (paths_by_name_.empty()) {
    for (const auto& path : builder_.repository().paths()) paths_by_name_.emplace(name_of(path), path);
  }
  auto& file = builder_.report().files[place.file];
  const auto [first, last] = paths_by_name_.equal_range(name_of(file.path));
  if (first == last || std::next(first) == last || !file.candidates.empty()) return;
  const auto path = normal_path(file.path);
  const auto code = one_line(excerpt.substr(Search(excerpt, line_number)[0].size()));
  if (code.empty() || has_line(path, place.region.line, code)) return;
  // If there is no such file at the top, the path is later resolved by its end.
  if (lines_by_path_[path].empty()) return;
  for (auto other = first; other != last; ++other) {
    if (other->second.ends_with('/' + path) && has_line(other->second, place.region.line, code))
      file.candidates = {path, other->second};
  }
}

}  // namespace fixwright
