#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/reports/report_builder.hpp"

namespace fixwright {

/// Notices a tool that ran in another directory although the log does not say so, as under `make -s`. The sign is an
/// excerpt for `util.c` that is a line of `lib/util.c`, and not of the top-level `util.c`.
class Namesakes {
public:
  explicit Namesakes(ReportBuilder& builder) : builder_(builder) {}

  /// Leaves the place's file unresolved if only another file with the same end of its path has `excerpt` in that line.
  void compare(const ReportedPlace& place, std::string_view excerpt);

private:
  bool has_line(const std::string& path, std::uint32_t line, std::string_view code);

  ReportBuilder& builder_;
  std::multimap<std::string, std::string, std::less<>> paths_by_name_;
  std::map<std::string, Strings> lines_by_path_;
};

}  // namespace fixwright
