#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/reports/report.hpp"

// The fixes that tools print among their lines.
namespace fixwright {

struct FixIt {
  std::string file;
  Region region;
  std::string text;
};

/// A compiler's `"F":{L:C-L:C}:"text"`. Empty if it is damaged.
std::optional<FixIt> parse_fix_it(std::string_view line, Counting counting);

/// codespell's `teh ==> the`. It leaves several corrections to a person, and one that comes with a reason.
void offer_corrections(std::string_view message, ReportedFinding& finding);

}  // namespace fixwright
