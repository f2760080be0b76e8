#include "core/locate/scan_anchors.hpp"

#include "core/config/command_directory.hpp"
#include "core/git/working_file.hpp"
#include "core/locate/edit_binding.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

namespace {

/// A tool in a container has the directory under another name.
std::optional<std::string> path_in(const std::string& directory, const std::string& cwd, const std::string& written) {
  const auto is_file = [&](const std::string& path) { return read_working_file(directory, path).has_value(); };
  const auto meant = written.starts_with('/') ? written : meant_from(cwd, written, is_file);
  if (auto inside = path_below(directory, normal_path(join_path(directory, meant)))) return inside;
  for (auto slash = written.find('/'); written.starts_with('/') && slash != std::string::npos;
       slash = written.find('/', slash + 1)) {
    auto rest =
        path_below(directory, normal_path(join_path(directory, meant_from(cwd, written.substr(slash + 1), is_file))));
    if (rest && is_file(*rest)) return rest;
  }
  return std::nullopt;
}

/// The one tracked file that ends in `written`, as a tool names it that has gone into some directory first.
std::optional<std::string> only_file_ending_in(const Strings& tracked, const std::string& cwd,
                                               const std::string& written) {
  const auto suffix = '/' + normal_path(replace_all(written, "\\", "/"));
  std::optional<std::string> found;
  for (const auto& path : tracked) {
    if (!is_within(cwd, path) || (!path.ends_with(suffix) && path != suffix.substr(1))) continue;
    if (found) return std::nullopt;
    found = path;
  }
  return found;
}

}  // namespace

FindingAnchors anchors_in(const Report& report, const Git& checkout, const std::string& cwd) {
  const auto& directory = checkout.directory();
  std::optional<Strings> tracked;
  struct File {
    std::string path;
    std::optional<IndexedText> text;
  };
  std::vector<File> files;
  for (const auto& reported : report.files) {
    const auto written = reported.path.starts_with("file:") ? path_of_uri(reported.path) : reported.path;
    auto inside = path_in(directory, cwd, written);
    if (!written.starts_with('/') && !(inside && read_working_file(directory, *inside))) {
      if (!tracked) tracked = nul_separated(checkout.output({"ls-files", "-z"}));
      if (auto only = only_file_ending_in(*tracked, cwd, written)) inside = std::move(only);
    }
    auto& file = files.emplace_back(File{inside.value_or(written)});
    if (const auto text = inside ? read_working_file(directory, *inside) : std::nullopt) file.text.emplace(*text);
  }

  FindingAnchors anchors;
  for (const auto& finding : report.findings) {
    auto& anchor = anchors.emplace_back(FindingAnchor{
        .tool = finding.tool, .rule = finding.rule, .title = finding.title, .severity = finding.severity});
    if (finding.places.empty()) continue;
    const auto& place = finding.places[0];
    auto& file = files[place.file];
    anchor.path = file.path;
    if (!file.text || place.region.kind == Region::Kind::none) continue;
    anchor.text = file.text->text();
    anchor.range = locate_place(*file.text, place);
  }
  return anchors;
}

}  // namespace fixwright
