#pragma once

#include <cstdint>
#include <string>

#include "core/base/error.hpp"
#include "core/reports/report.hpp"

namespace fixwright {

inline constexpr std::uint64_t max_report_size = std::uint64_t{2} << 30U;

/// The file is sound, but it is no report.
class ForeignFile : public Error {
public:
  using Error::Error;
};

/// Tells the format by the content, and reads it. Throws with the report's name and the cause.
/// `info` gives the name, path and time; `root` is the top of the work tree.
Report read_report(std::string bytes, ReportInfo info, const std::string& root, const Warn& warn);

}  // namespace fixwright
