#pragma once

#include <functional>

#include "core/app/engine.hpp"

namespace fixwright::mcp {

/// The host of one tool call. It asks nobody, so it runs only the commands that the user has allowed before.
class AgentHost : public Host {
public:
  AgentHost(std::string root, std::function<void(const Progress&)> on_progress)
      : root_(std::move(root)), on_progress_(std::move(on_progress)) {}

  bool trusts(const Strings& commands) override {
    const bool is_trusted = Engine::is_trusted(root_, commands);
    lacked_consent_ = lacked_consent_ || !is_trusted;
    return is_trusted;
  }
  /// The agent has written the change itself. As no person sees it, the engine still refuses any suppression.
  bool approves(const Approval& /*approval*/) override { return true; }
  bool has_person() const override { return false; }
  void warn(const std::string& text) override { warnings_.push_back(text); }
  void show(const Progress& progress) override { on_progress_(progress); }

  bool lacked_consent() const { return lacked_consent_; }
  const Strings& warnings() const { return warnings_; }

private:
  std::string root_;
  std::function<void(const Progress&)> on_progress_;
  Strings warnings_;
  bool lacked_consent_ = false;
};

}  // namespace fixwright::mcp
