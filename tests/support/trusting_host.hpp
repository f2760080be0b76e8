#pragma once

#include "core/host/host.hpp"

namespace fixwright::test {

/// For the engine in this process, with nobody to ask.
class TrustingHost : public Host {
public:
  bool trusts(const Strings& /*commands*/) override { return true; }
  bool approves(const Approval& /*approval*/) override { return true; }
  bool has_person() const override { return false; }
  void warn(const std::string& /*text*/) override {}
};

}  // namespace fixwright::test
