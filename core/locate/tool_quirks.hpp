#pragma once

#include <functional>
#include <vector>

#include "core/locate/catalog.hpp"
#include "core/model/finding.hpp"
#include "core/model/outcome.hpp"

namespace fixwright {

/// Gives a `problem` to each option whose edits are known to break code when taken literally, because the tool's
/// own fixer does more than its report says.
void refuse_unsafe_edits(std::vector<Finding>& findings);

/// clang-tidy and gcc put an `#include` only into the first fix of a file that needs it. Warns where a run has made
/// only later ones, and the file, as `read` gives it, lacks the line.
void warn_of_missing_includes(const Catalog& catalog, const Summary& summary,
                              const std::function<FileText(const std::string&)>& read, const Warn& warn);

}  // namespace fixwright
