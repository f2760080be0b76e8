#include "core/locate/scan_marks.hpp"

#include "core/base/paths.hpp"
#include "core/git/working_file.hpp"
#include "core/locate/edit_binding.hpp"

namespace fixwright {

Marks marks_in(const Report& report, const std::string& folder) {
  struct File {
    std::string path;
    std::optional<IndexedText> text;
  };
  std::vector<File> files;
  for (const auto& reported : report.files) {
    const auto written = reported.path.starts_with("file:") ? path_of_uri(reported.path) : reported.path;
    const auto inside = path_below(folder, normal_path(join_path(folder, written)));
    auto& file = files.emplace_back(File{inside.value_or(written)});
    if (const auto text = inside ? read_working_file(folder, *inside) : std::nullopt) file.text.emplace(*text);
  }

  Marks marks;
  for (const auto& finding : report.findings) {
    auto& mark = marks.emplace_back(
        Mark{.tool = finding.tool, .rule = finding.rule, .title = finding.title, .severity = finding.severity});
    if (finding.places.empty()) continue;
    const auto& place = finding.places[0];
    auto& file = files[place.file];
    mark.path = file.path;
    if (!file.text || place.region.kind == Region::Kind::none) continue;
    mark.text = file.text->text();
    mark.range = locate_place(*file.text, place);
  }
  return marks;
}

}  // namespace fixwright
