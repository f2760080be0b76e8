#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "core/exec/consent.hpp"
#include "core/host/diagnosis.hpp"
#include "core/load/loading.hpp"
#include "core/publish/write_lock.hpp"

namespace fixwright {

/// Tests the user's setup: git, the commit identity, the reports, whether the configured programs are installed, and
/// whether each check passes on HEAD and fails on broken code. Passes each diagnosis to `report` as soon as it is
/// known.
void run_doctor(const WriteLock& lock, const AskConsent& consent, const LoadRequest& request,
                const std::function<void(Diagnosis)>& report, const ShowActivity& show, const std::stop_token& stop);

}  // namespace fixwright
