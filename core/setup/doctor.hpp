#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "core/exec/consent.hpp"
#include "core/load/loading.hpp"
#include "core/publish/write_lock.hpp"

namespace fixwright {

/// One line of the output of `doctor`.
struct Diagnosis {
  enum class Verdict : std::uint8_t { ok, note, problem };
  Verdict verdict;
  std::string subject;  ///< What was tested, such as "git" or "check tests".
  std::string text;
  Hint next;
};

/// Tests the user's setup: git, the commit identity, the reports, whether the configured programs are installed, and
/// whether each check passes on HEAD and fails on broken code. Passes each diagnosis to `report` as soon as it is
/// known.
void examine(const WriteLock& lock, const AskConsent& consent, const LoadRequest& request,
             const std::function<void(Diagnosis)>& report, const ShowActivity& show, const std::stop_token& stop);

}  // namespace fixwright
