#include "core/locate/scan_anchors.hpp"

#include "core/git/working_file.hpp"
#include "core/identity/titles.hpp"
#include "core/locate/edit_binding.hpp"
#include "core/locate/path_resolver.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

struct ScannedFile {
  std::string path;
  std::optional<IndexedText> text;  ///< Empty if the path names no file of the checkout.
};

/// A mapping whose target is an absolute path in the work tree must lead to the same place in the checkout.
std::vector<PathMapping> relative_mappings(const Workspace& workspace) {
  auto mappings = workspace.config.path_mappings;
  for (auto& mapping : mappings) {
    if (mapping.to.starts_with('/'))
      mapping.to = path_below(workspace.root, real_path(mapping.to)).value_or(mapping.to);
  }
  return mappings;
}

/// Names a file that the resolver refused, such as one in a shared node_modules. The name leaves out the checkout's
/// directory, because scans from different checkouts are compared.
std::string name_of_unresolved(const std::string& directory, const std::string& written) {
  const auto path = written.starts_with("file:") ? path_of_uri(written) : written;
  return path_below(directory, normal_path(join_path(directory, path))).value_or(path);
}

std::vector<ScannedFile> scanned_files(const Report& report, const Git& checkout, const Workspace& workspace) {
  const CheckoutView tree(checkout);
  PathResolver resolver(tree, relative_mappings(workspace), {.cwd = report.cwd});
  std::vector<ScannedFile> files;
  for (const auto& reported : report.files) {
    // Each path is resolved alone. If its result depended on the report's other paths, a finding could seem to be
    // fixed only because the next scan names fewer files.
    const auto resolved = reported.candidates.empty() ? resolver.resolve_all({reported.path}).front()
                                                      : resolver.resolve_among(reported.path, reported.candidates);
    auto& file = files.emplace_back(ScannedFile{resolved.path});
    if (file.path.empty()) file.path = name_of_unresolved(checkout.directory(), resolver.from_root(reported.path));
    if (resolved.problem) continue;
    if (const auto text = read_working_file(tree.root(), resolved.path)) file.text.emplace(*text);
  }
  return files;
}

/// Returns the `digest_of_edits` of the option, or nothing if its edits do not fit the scanned files.
std::optional<std::string> digest_of_option(const ReportedOption& option, std::vector<ScannedFile>& files) {
  std::map<FileNumber, Replacements> parts;
  for (const auto& edit : option.edits) {
    if (edit.kind == ReportedEdit::Kind::create || edit.kind == ReportedEdit::Kind::remove) continue;
    auto& file = files[edit.file];
    if (!file.text) return std::nullopt;
    bool ambiguous = false;
    auto bound = bind_edit(*file.text, edit, file.path, ambiguous);
    if (!bound) return std::nullopt;
    for (auto& part : *bound) {
      // Insertions at one offset keep the order in which the report gives them.
      part.rank = static_cast<std::int64_t>(parts[edit.file].size());
      parts[edit.file].push_back(std::move(part));
    }
  }
  std::map<std::string, Change> edits;
  for (auto& [number, replacements] : parts) {
    auto change = Change::make(files[number].text.value().text(), std::move(replacements));
    if (!change) return std::nullopt;
    edits[files[number].path] = std::move(*change);
  }
  return digest_of_edits(edits);
}

}  // namespace

FindingAnchors anchors_in(const Report& report, const Git& checkout, const Workspace& workspace) {
  auto files = scanned_files(report, checkout, workspace);
  FindingAnchors anchors;
  for (const auto& finding : report.findings) {
    // A title that mentions the checkout must read as it would in the work tree.
    auto title = replace_all(identifying_title(finding), checkout.directory(), workspace.root);
    auto& anchor = anchors.emplace_back(FindingAnchor{
        .tool = finding.tool, .rule = finding.rule, .title = std::move(title), .severity = finding.severity});
    for (const auto& option : finding.options) {
      auto digest = option.edits.empty() ? std::nullopt : digest_of_option(option, files);
      if (!digest) continue;
      anchor.fixes.push_back(std::move(*digest));
      if (option.safety == Safety::safe) anchor.has_safe_fix = true;
    }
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
