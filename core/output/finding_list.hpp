#pragma once

#include <deque>
#include <string>

#include "core/data/json_writer.hpp"
#include "core/status/statuses.hpp"

namespace fixwright {

/// A list of findings with their current statuses and lines.
struct FindingList {
  struct Row {
    const Finding& finding;
    std::uint32_t index;
    std::uint32_t phase;
    std::uint32_t line;  ///< The line in the working file, or 0 if the finding has none.
    Status status;

    /// Returns whether the finding is neither fixed nor dismissed. A stale finding counts, since only its fix is known
    /// to be out of date.
    bool is_pending() const { return status == Status::open || status == Status::stale; }
  };

  const Catalog& catalog;
  std::deque<Row> rows;  ///< Its small blocks fit into the memory that reading the reports has freed.
};

FindingList list_findings(const RepoState& state, const Catalog& catalog, const Statuses& statuses,
                          const FindingIndexes& findings);

/// Writes the members of one finding. `diffs` has the diff of each option, or is empty.
void write_row(JsonWriter& out, const FindingList::Row& row, HintRenderer render_hint, const Strings& diffs);

/// With a writer that streams its text, this returns only the last part.
std::string to_json(const FindingList& list, HintRenderer render_hint, JsonWriter out = JsonWriter());

}  // namespace fixwright
