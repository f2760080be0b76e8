#pragma once

#include <future>

#include "core/run/stack/base_tree.hpp"
#include "core/run/stack/candidate.hpp"

namespace fixwright {

/// Returns the ledger's entries for a candidate that is about to be published on `base`, and stores the baseline texts
/// that those entries refer to.
/// Many records are written on another thread, so `candidate` and `base` must stay unchanged while the result lives.
std::future<LedgerAddition> ledger_records_of(const Candidate& candidate, const BaseTree& base,
                                              const std::string& run_name);

}  // namespace fixwright
