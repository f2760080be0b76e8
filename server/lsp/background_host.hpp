#pragma once

#include <stop_token>
#include <string>

#include "core/host/host.hpp"
#include "server/lsp/client.hpp"

namespace fixwright::lsp {

/// The host for background scans. The user did not request them, so it asks for consent at most once.
class BackgroundHost : public Host {
public:
  BackgroundHost(Client& client, std::string root, std::stop_token stop)
      : client_(client), root_(std::move(root)), stop_(std::move(stop)) {}

  bool trusts(const Strings& commands) override { return client_.allows(root_, commands, false, stop_); }
  bool approves(const Approval& /*approval*/) override { return false; }
  bool has_person() const override { return false; }
  void warn(const std::string& text) override { client_.log(MessageType::warning, text); }
  void show(const Progress& progress) override { client_.log(MessageType::log, progress.activity); }

private:
  Client& client_;
  std::string root_;
  std::stop_token stop_;
};

}  // namespace fixwright::lsp
