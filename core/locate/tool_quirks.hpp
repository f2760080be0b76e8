#pragma once

#include <functional>
#include <vector>

#include "core/locate/catalog.hpp"
#include "core/model/finding.hpp"
#include "core/model/outcome.hpp"

namespace fixwright {

/// Sets the `problem` of each option whose edits are known to break code when applied literally, and clears its fix.
/// For example, a tool's own fixer may do more than its report says.
void refuse_unsafe_edits(Findings& findings);

/// clang-tidy and gcc put an `#include` only into the first fix of a file that needs it. This warns if a run has
/// applied only later fixes, and the file lacks that `#include`. `read` returns a file's current text.
void warn_of_missing_includes(const Catalog& catalog, const Summary& summary,
                              const std::function<FileText(const std::string&)>& read, const Warn& warn);

}  // namespace fixwright
