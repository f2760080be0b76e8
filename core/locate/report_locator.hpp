#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "core/locate/baseline/baselines.hpp"
#include "core/locate/edit_binding.hpp"

namespace fixwright {

/// Resolves the findings of one report: paths to files, and positions to bytes of the text that the report saw.
class ReportLocator {
public:
  ReportLocator(const RepoState& state, const Report& report, PathResolver& paths, const std::string& base);

  /// Uses the findings up, and gives `take` each result with its index. A result has no key yet, and no id unless the
  /// report gave one. `take` may be called on several threads at once.
  void locate_all(const std::vector<ReportedFinding*>& findings, const std::function<void(std::size_t, Finding)>& take);
  /// The resolved path, or else the written one.
  const std::string& path_of(FileNumber file) const;
  void save_baselines() const { baselines_.save(); }

private:
  struct File {
    ResolvedPath resolved;
    std::string written_path;  ///< From the top, if it is relative.
    std::string shown_path;
    std::optional<Baseline> baseline;
    /// The baseline first. Edits that quote their text may also fit the file as it is now.
    std::deque<IndexedText> texts;
    bool has_current_texts = false;
    std::optional<IndexedText> alternative;
    std::optional<Change> to_alternative;
  };
  using Edits = std::vector<const ReportedEdit*>;

  Finding locate(ReportedFinding reported);
  void establish_baselines();
  void add_current_texts(File& file);
  Place place_of(const ReportedPlace& reported);
  Result<Fix> fix_of(const ReportedOption& option, const ReportedFinding& finding);
  Result<FileFix> part_of(const Edits& edits, const ReportedFinding& finding);
  Result<FileFix> edit_of(File& file, const Edits& edits, const ReportedFinding& finding);
  bool alternative_disagrees(File& file, const Edits& edits, const FileFix& fix);
  Result<FileFix> bind_all(IndexedText& text, const std::string& path, const Edits& edits, bool by_line,
                           bool& ambiguous);
  std::int64_t rank_of(const std::string& path, const ReportedEdit& edit, const Replacement& part);

  const RepoState& state_;
  const Report& report_;
  Baselines baselines_;
  std::vector<File> files_;
  std::vector<std::size_t> first_name_;  ///< For each file, the first of the report's names for it.

  /// The order in which different insertions first came up in the report. The ledger stores these numbers.
  std::map<std::tuple<std::string, std::size_t, int, std::string>, std::int64_t> ranks_;
};

}  // namespace fixwright
