#pragma once

#include <vector>

#include "core/model/outcome.hpp"
#include "core/plan/selection.hpp"

namespace fixwright {

/// One chosen fix on its way through a run.
struct Job {
  const Choice* choice = nullptr;
  const Finding* finding = nullptr;
  /// The option's edits, or what a fixer, the user or an undo has made. Null until there is one.
  const Fix* fix = nullptr;
  const Fix* rewritten = nullptr;  ///< What was committed, if a hook changed it.
  const Fix* approved = nullptr;   ///< The last fix that the user has agreed to.
  const Fixer* fixer = nullptr;

  /// Another finding with one and the same fix.
  struct Twin {
    FindingIndex finding;
    char letter;
    bool selected;
  };
  std::vector<Twin> twins;

  Outcome outcome;
  bool landed = false;

  const Fix& committed_fix() const { return rewritten != nullptr ? *rewritten : *fix; }
  bool is_settled() const { return landed || outcome.refusal; }
  /// A fixer needs to hear at once what fails, and a person should be asked only about what has passed.
  bool needs_all_checks_at_once() const { return fixer != nullptr || choice->is_manual(); }
  /// Its edits come from the report.
  bool is_ready_made() const { return choice->option != nullptr && fixer == nullptr; }
};

using Jobs = std::vector<Job*>;

}  // namespace fixwright
