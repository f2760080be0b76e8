#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/reports/report_builder.hpp"

namespace fixwright {

/// Reads the files and regions of one SARIF run.
class SarifPlaces {
public:
  SarifPlaces(Node run, std::string_view tool, ReportBuilder& builder);

  /// Returns nothing if the location names no file.
  std::optional<ReportedPlace> place(Node location);
  /// Adds one `artifactChange` to the option.
  void add_edits(Node change, ReportedOption& option);

private:
  std::optional<FileNumber> file(Node artifact_location);
  std::string path(Node artifact_location) const;
  /// Records what the run says about the file's version: its revision, hashes and contents.
  void note_evidence(Node artifact, FileNumber file);
  Region region(Node region) const;

  ReportBuilder& builder_;
  std::unordered_map<std::string, Node> bases_;
  Node default_encoding_;
  std::vector<Node> artifacts_;
  std::unordered_map<std::string, Node> artifacts_by_path_;
  std::string revision_;
  Counting counting_;
  bool repeats_lines_;  ///< The tool's replacements repeat the whole lines around the region.
  std::unordered_map<std::string, FileNumber> files_;  ///< The key is the URI, a NUL and the `uriBaseId`.
  std::string key_;  ///< This buffer for keys of `files_` is reused to avoid an allocation for each result.
};

}  // namespace fixwright
