#pragma once

#include <list>
#include <map>
#include <set>

#include "core/verify/verdict.hpp"

namespace fixwright {

/// Scans trees with the sources, each tree once.
class Rescans {
public:
  using Scan = std::function<Verdict(const Source& source, const Strings& files, const Snapshot& tree)>;
  /// The text of a file in the tree at hand.
  using Read = std::function<FileText(const std::string& path)>;

  Rescans(const Config& config, Scan scan) : config_(config), scan_(std::move(scan)) {}

  /// The findings of the tree, by the user's severities. A source with `{files}` gives only those of `files`.
  Result<FindingAnchors> of(const Source& source, const Strings& files, const Snapshot& tree, const Read& read);
  /// The same, but a source with `{files}` is believed of a file for as long as its text is the same. If it has to
  /// run, it is also given those of `upcoming` that it has not seen.
  Result<FindingAnchors> recalled(const Source& source, const Strings& files, const Strings& upcoming,
                                  const Snapshot& tree, const Read& read);

private:
  struct Memory {
    std::list<std::pair<std::string, Result<FindingAnchors>>> trees;     ///< The latest first.
    std::map<std::string, std::map<std::string, FindingAnchors>> files;  ///< By path and the id of its text.
    /// Files of which it has said two things in one text, since another file had changed. They are not recalled.
    std::set<std::string> context_dependent;
  };

  const Config& config_;
  Scan scan_;
  std::map<const Source*, Memory> memories_;
};

}  // namespace fixwright
