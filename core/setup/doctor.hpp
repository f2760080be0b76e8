#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "core/exec/consent.hpp"
#include "core/load/loading.hpp"
#include "core/publish/write_lock.hpp"

namespace fixwright {

struct Diagnosis {
  enum class Verdict : std::uint8_t { ok, note, problem };
  Verdict verdict;
  std::string subject;
  std::string text;
  Hint next;
};

/// Tries the set-up: git, identity, reports, and that each check passes on HEAD and fails on broken code.
void examine(const WriteLock& lock, const AskConsent& consent, const LoadRequest& request,
             const std::function<void(Diagnosis)>& tell, const ShowActivity& show, const std::stop_token& stop);

}  // namespace fixwright
