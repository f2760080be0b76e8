#pragma once

#include <cstdint>
#include <string>

#include "core/base/error.hpp"
#include "core/git/work_tree_files.hpp"
#include "core/reports/report.hpp"

namespace fixwright {

inline constexpr std::uint64_t max_report_size = std::uint64_t{2} << 30U;

/// The file is empty or holds valid data, but it is not a report in any format that we know.
class ForeignFile : public Error {
public:
  using Error::Error;
};

using ListFiles = std::function<Strings(const std::string& root)>;

/// Detects the format from the content, and reads the report. `info` supplies its name, path and time, and `root` is
/// the repository root. Throws an error that names the report and the cause.
Report read_report(std::string bytes, ReportInfo info, const std::string& root, const Warn& warn,
                   const ListFiles& list_files = work_tree_files_at);

/// Returns the digest that `read_report` gives the report, without reading it.
std::string report_digest(const ReportInfo& info, std::string_view bytes);

}  // namespace fixwright
