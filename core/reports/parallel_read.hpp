#pragma once

#include <string>
#include <string_view>

#include "core/reports/report.hpp"

namespace fixwright {

/// Reads a linter's long JSON list in pieces on several threads, and joins the results. Without this, applying ruff's
/// fixes takes longer than `ruff --fix` does.
///
/// Returns false, with `report` unchanged, if the text is no such list or causes any warning. The caller then reads it
/// whole, which gives the right messages. On success `bytes` is freed, so that the findings can reuse its memory.
bool read_in_parallel(std::string& bytes, const std::string& root, Report& report);

}  // namespace fixwright
