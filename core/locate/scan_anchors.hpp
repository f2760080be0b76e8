#pragma once

#include <string>

#include "core/git/git.hpp"
#include "core/identity/match.hpp"
#include "core/reports/report.hpp"

namespace fixwright {

/// The findings of a report that a tool has just made in `cwd` of a checkout, in the files as they are there.
/// Their paths are from its top.
FindingAnchors anchors_in(const Report& report, const Git& checkout, const std::string& cwd = {});

}  // namespace fixwright
