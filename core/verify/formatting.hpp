#pragma once

#include "core/config/config.hpp"
#include "core/verify/verdict.hpp"

namespace fixwright {

/// What the formatters made of a fix.
struct Formatted {
  std::map<std::string, Text> texts;  ///< The new text of each file in which the fix's lines were reformatted.
  Strings warnings;
};

/// Runs the formatters on the files of `change`, and keeps only those of their edits that touch the changed lines.
/// `tree_with` returns the snapshot that has a given patch in place of `change`. If a formatter fails with the change
/// but not without it, the fix is refused. If it fails both ways, the result has a warning.
Result<Formatted> format_change(const std::vector<Formatter>& formatters, const Patch& change,
                                const std::function<Snapshot(const Patch&)>& tree_with, Checkout& checkout);

/// Returns whether any formatter covers a file that `change` writes.
bool needs_formatting(const std::vector<Formatter>& formatters, const Patch& change);

}  // namespace fixwright
