#pragma once

#include "core/host/host.hpp"

namespace fixwright::test {

/// A host that agrees to everything, for tests that call the engine in their own process.
class TrustingHost : public Host {
public:
  bool trusts(const Strings& /*commands*/) override { return true; }
  bool approves(const Approval& /*approval*/) override { return true; }
  bool has_person() const override { return false; }
  void warn(const std::string& /*text*/) override {}
};

}  // namespace fixwright::test
