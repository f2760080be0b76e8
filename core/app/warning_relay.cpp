#include "core/app/warning_relay.hpp"

#include <utility>

namespace fixwright {

WarningRelay::Connection::Connection(std::shared_ptr<WarningRelay> relay, Host& host)
    : relay_(std::move(relay)), host_(host) {
  const std::scoped_lock lock(relay_->mutex_);
  for (const auto& text : relay_->stored_) host_.warn(text);
  relay_->stored_.clear();
  relay_->connections_.push_back(this);
}

WarningRelay::Connection::~Connection() {
  const std::scoped_lock lock(relay_->mutex_);
  std::erase(relay_->connections_, this);
}

void WarningRelay::warn(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  if (connections_.empty()) {
    stored_.push_back(text);
  } else {
    connections_.back()->host_.warn(text);
  }
}

Strings WarningRelay::take_stored() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(stored_, {});
}

Warn warn_through(std::shared_ptr<WarningRelay> relay) {
  return [relay = std::move(relay)](const std::string& text) { relay->warn(text); };
}

}  // namespace fixwright
