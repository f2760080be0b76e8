#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "core/exec/consent.hpp"
#include "core/host/diagnosis.hpp"
#include "core/load/loading.hpp"
#include "core/publish/write_lock.hpp"
#include "core/sources/scan_turns.hpp"

namespace fixwright {

struct DoctorRequest {
  const LoadRequest& load;
  bool quick = false;  ///< The programs are only looked for, and no source, check or hook is run.
  const AskConsent& consent;
  ScanTurns& scan_turns;
  std::function<void(Diagnosis)> report;  ///< It gets each diagnosis as soon as that is known.
  ShowActivity show;
  std::stop_token stop;
};

/// Tests the user's setup: git, the commit identity, the reports, each source in the work tree and in a scratch
/// checkout, the commit hooks, and whether each check passes on HEAD and fails on broken code.
void run_doctor(const std::shared_ptr<const Workspace>& workspace, const DoctorRequest& request);

}  // namespace fixwright
