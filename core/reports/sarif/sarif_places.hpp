#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/reports/report_builder.hpp"

namespace fixwright {

/// Throws if it is not Base64.
std::string from_base64(std::string_view text);

/// Reads the files and regions of one SARIF run.
class SarifPlaces {
public:
  SarifPlaces(Node run, std::string_view tool, ReportBuilder& builder);

  /// Empty for a location in no file.
  std::optional<ReportedPlace> place(Node location);
  /// Adds one `artifactChange` to the option.
  void add_edits(Node change, ReportedOption& option);

private:
  std::optional<FileNumber> file(Node artifact_location);
  std::string path(Node artifact_location) const;
  void note_evidence(Node artifact, FileNumber file);
  Region region(Node region) const;

  ReportBuilder& builder_;
  std::unordered_map<std::string, Node> bases_;
  Node default_encoding_;
  std::vector<Node> artifacts_;
  std::unordered_map<std::string, Node> artifacts_by_path_;
  std::string revision_;
  Counting counting_;
  bool repeats_lines_;
  std::unordered_map<std::string, FileNumber> files_;
  std::string key_;
};

}  // namespace fixwright
