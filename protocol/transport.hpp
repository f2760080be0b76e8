#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "protocol/framing.hpp"

namespace fixwright::protocol {

/// How messages are told apart: by a Content-Length header as in LSP, or by line ends as in MCP.
enum class Framing : std::uint8_t { headers, lines };

/// An event loop over two descriptors that carry framed messages. All callbacks run on the thread that calls `run`.
class Transport {
public:
  Transport(int input, int output, Framing framing = Framing::headers);
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  ~Transport();

  /// Runs the loop until `stop`. `on_end` is called when the input ends, a write fails, or a termination signal
  /// arrives.
  void run(std::function<void(Frame)> on_frame, std::function<void()> on_end);
  /// Ends the loop when all pending output has been written, or after one second at most.
  void stop();

  void send(std::string_view body);
  void after(std::chrono::milliseconds delay, std::function<void()> task);
  /// Runs `task` on the loop's thread. This is the only member that other threads may call.
  void post(std::function<void()> task);

private:
  struct Loop;
  Framing framing_;
  std::unique_ptr<Loop> loop_;
};

}  // namespace fixwright::protocol
