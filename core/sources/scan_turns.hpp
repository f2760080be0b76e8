#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <stop_token>
#include <string>

namespace fixwright {

/// Keeps two scans of one source from running at once, since they may write the same files. Scans of different sources
/// do not wait for each other. Any thread may use it.
class ScanTurns {
public:
  /// The right to run one source, which lasts as long as this object.
  class Turn {
  public:
    /// Waits until the source is idle, and throws `Error` if it is stopped first. A scan that nobody is waiting for
    /// passes its `give_way`, which is stopped as soon as another scan of the source wants to start.
    Turn(ScanTurns& turns, std::string source, const std::stop_token& stop,
         std::stop_source give_way = std::stop_source(std::nostopstate));
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

  private:
    ScanTurns& turns_;
    std::string source_;
  };

private:
  std::mutex mutex_;
  std::condition_variable_any turn_ended_;
  std::map<std::string, std::stop_source> running_;  ///< The key is the source's name.
};

}  // namespace fixwright
