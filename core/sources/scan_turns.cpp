#include "core/sources/scan_turns.hpp"

#include "core/base/error.hpp"

namespace fixwright {

ScanTurns::Turn::Turn(ScanTurns& turns, std::string source, const std::stop_token& stop, std::stop_source give_way)
    : turns_(turns), source_(std::move(source)) {
  std::unique_lock lock(turns_.mutex_);
  const auto is_idle = [&] { return !turns_.running_.contains(source_); };
  if (!is_idle()) turns_.running_.at(source_).request_stop();
  if (!turns_.turn_ended_.wait(lock, stop, is_idle)) fail("the scan was cancelled.");
  turns_.running_.emplace(source_, std::move(give_way));
}

ScanTurns::Turn::~Turn() {
  const std::scoped_lock lock(turns_.mutex_);
  turns_.running_.erase(source_);
  turns_.turn_ended_.notify_all();
}

}  // namespace fixwright
