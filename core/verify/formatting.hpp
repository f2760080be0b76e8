#pragma once

#include "core/config/config.hpp"
#include "core/verify/verdict.hpp"

namespace fixwright {

struct Formatted {
  std::map<std::string, Text> texts;  ///< Of the files that the formatters have changed at the fix.
  Strings warnings;
};

/// Runs the formatters on the files of `change`, and keeps only what touches its lines. `tree_with` gives the tree
/// with a patch on top of what `change` starts from. Refuses if a formatter fails only with the change.
Result<Formatted> format_change(const std::vector<Formatter>& formatters, const Patch& change,
                                const std::function<Snapshot(const Patch&)>& tree_with, Checkout& checkout);

bool needs_formatting(const std::vector<Formatter>& formatters, const Patch& change);

}  // namespace fixwright
