#pragma once

#include <chrono>
#include <list>
#include <map>
#include <thread>

#include "server/mcp/tools.hpp"

namespace fixwright::mcp {

/// Runs each tool call on a thread of its own, so that the event loop can go on reading. Only the loop's thread may use
/// this object.
///
/// Some clients give up on a call after a minute. So a call that takes longer than `patience` is answered with
/// `running`, and its work goes on. The same call, made again, waits for that work or collects its answer.
class RunningCalls {
public:
  RunningCalls(protocol::Transport& transport, protocol::Connection& connection, std::chrono::seconds patience)
      : transport_(transport), connection_(connection), patience_(patience) {}

  /// Handles `tools/call`.
  void start(const Json& params, const protocol::Connection::Reply& reply);
  /// Stops the work that a request waits for, and leaves the request unanswered. Finished commits stay.
  void cancel(const Json& request_id);
  /// Stops all work, and ends the event loop once every thread has finished.
  void shut_down();

private:
  struct Waiter {
    protocol::Connection::Reply reply;
    Json progress_token;
    std::size_t serial;  ///< It tells requests apart even if the client uses an id again.
  };
  struct Work {
    const Tool* tool;
    Json arguments;
    std::optional<Waiter> waiter;
    std::optional<Json> answer;
    std::string activity;
    bool is_late = false;  ///< A request for this work has been answered with `running`.
    std::jthread thread;
  };
  using WorkHandle = std::list<Work>::iterator;

  WorkHandle launch(const Tool& tool, const Json& arguments);
  void show_progress(Work& work, const std::string& activity);
  void finish(WorkHandle work, Json answer);
  void deliver(WorkHandle work);
  void stop_waiting(std::size_t serial);
  void stop_if_idle();

  protocol::Transport& transport_;
  protocol::Connection& connection_;
  std::chrono::seconds patience_;
  std::map<std::string, Engine> engines_;  ///< There is one for each root.
  std::list<Work> work_;
  std::size_t last_serial_ = 0;
  std::size_t progress_count_ = 0;
  bool is_shutting_down_ = false;
};

}  // namespace fixwright::mcp
