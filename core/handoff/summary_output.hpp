#pragma once

#include <string>

#include "core/locate/catalog.hpp"
#include "core/model/outcome.hpp"

namespace fixwright {

/// `{execution_summary}`, with a `signal` beside it if one is given.
std::string summary_json(const Summary& summary, const std::string& signal = {});

/// The text of a pull request.
std::string summary_markdown(const Summary& summary);

/// `{question_batches}` about findings, which are in order of severity.
std::string questions_json(const Catalog& catalog, const FindingIndexes& findings);

/// Outcomes that ended for the same reason, in the order in which the reasons first came up.
std::vector<std::vector<const Outcome*>> by_reason(const Summary& summary, bool (Outcome::*kind)() const);

/// Text that Markdown shows as it is.
std::string markdown_escaped(std::string_view text);

}  // namespace fixwright
