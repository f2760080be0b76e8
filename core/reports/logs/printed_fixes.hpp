#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/reports/report.hpp"

// Reads the fixes that tools print as text.
namespace fixwright {

struct FixIt {
  std::string file;
  Region region;
  std::string text;
};

/// Parses what follows `fix-it:` in a compiler's output: `"FILE":{LINE:COLUMN-LINE:COLUMN}:"text"`. Returns nothing if
/// it is malformed.
std::optional<FixIt> parse_fix_it(std::string_view line, Counting counting);

/// If the message is codespell's `teh ==> the`, attributes the finding to codespell and adds an option for each
/// correction. The options are manual if there are several, or if the correction comes with a reason.
void add_codespell_fixes(std::string_view message, ReportedFinding& finding);

}  // namespace fixwright
