#pragma once

#include "core/host/host.hpp"
#include "core/workspace/trust.hpp"

namespace fixwright {

/// Tells the host that it is busy, for as long as this lives.
class Busy {
public:
  explicit Busy(Host& host) : host_(host) { host_.set_busy(true); }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy() { host_.set_busy(false); }

private:
  Host& host_;
};

inline AskConsent consent_from(Host& host, const Workspace& workspace) {
  return consent_at_first_need(workspace, [&host](const Strings& commands) { return host.trusts(commands); });
}

inline ShowActivity activity_to(Host& host) {
  return [&host](const std::string& activity) { host.show({.activity = activity}); };
}

}  // namespace fixwright
