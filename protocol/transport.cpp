#include "protocol/transport.hpp"

// Asio's coroutine header uses std::exchange without including it.
#include <utility>
//
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <fcntl.h>
#include <unistd.h>

#include <vector>

#include "protocol/line_framing.hpp"

namespace fixwright::protocol {
namespace asio = boost::asio;

/// Restores a descriptor's flags on destruction. Asio makes the descriptor non-blocking, which also affects other
/// processes that share it.
class RestoredFlags {
public:
  explicit RestoredFlags(int descriptor) : descriptor_(descriptor), flags_(::fcntl(descriptor, F_GETFL)) {}
  RestoredFlags(const RestoredFlags&) = delete;
  RestoredFlags& operator=(const RestoredFlags&) = delete;
  ~RestoredFlags() { ::fcntl(descriptor_, F_SETFL, flags_); }

private:
  int descriptor_;
  int flags_;
};

namespace {

void rethrow(const std::exception_ptr& error) {
  if (error) std::rethrow_exception(error);
}

}  // namespace

struct Transport::Loop {
  Loop(int in, int out)
      : input_flags(in),
        output_flags(out),
        input(context, ::fcntl(in, F_DUPFD_CLOEXEC, 0)),
        output(context, ::fcntl(out, F_DUPFD_CLOEXEC, 0)) {}

  template <typename Decoder>
  asio::awaitable<void> read() {
    Decoder decoder;
    std::vector<char> block(65536);
    for (boost::system::error_code error; !error;) {
      const auto count =
          co_await input.async_read_some(asio::buffer(block), asio::redirect_error(asio::use_awaitable, error));
      decoder.feed({block.data(), count});
      while (auto frame = decoder.next()) on_frame(std::move(*frame));
    }
    on_end();
  }

  asio::awaitable<void> write() {
    boost::system::error_code error;
    while (!unsent.empty()) {
      const auto bytes = std::exchange(unsent, {});
      co_await asio::async_write(output, asio::buffer(bytes), asio::redirect_error(asio::use_awaitable, error));
    }
    writing = false;
    if (error) on_end();
    if (stopping) context.stop();
  }

  RestoredFlags input_flags;
  RestoredFlags output_flags;
  asio::io_context context;
  asio::posix::stream_descriptor input;
  asio::posix::stream_descriptor output;
  std::function<void(Frame)> on_frame;
  std::function<void()> on_end;
  std::string unsent;
  bool writing = false;
  bool stopping = false;
};

Transport::Transport(int input, int output, Framing framing)
    : framing_(framing), loop_(std::make_unique<Loop>(input, output)) {}

Transport::~Transport() = default;

void Transport::run(std::function<void(Frame)> on_frame, std::function<void()> on_end) {
  loop_->on_frame = std::move(on_frame);
  loop_->on_end = std::move(on_end);
  asio::signal_set signals(loop_->context, SIGINT, SIGTERM, SIGHUP);
  signals.async_wait([this](const boost::system::error_code& error, int /*number*/) {
    if (!error) loop_->on_end();
  });
  const auto until_stopped = asio::make_work_guard(loop_->context);
  if (framing_ == Framing::lines) {
    asio::co_spawn(loop_->context, loop_->read<LineDecoder>(), rethrow);
  } else {
    asio::co_spawn(loop_->context, loop_->read<FrameDecoder>(), rethrow);
  }
  loop_->context.run();
}

void Transport::stop() {
  loop_->stopping = true;
  // A client that has stopped reading must not keep us alive.
  after(std::chrono::milliseconds(loop_->writing ? 1000 : 0), [this] { loop_->context.stop(); });
}

void Transport::send(std::string_view body) {
  loop_->unsent += framing_ == Framing::lines ? std::string(body) + '\n' : framed(body);
  if (loop_->writing) return;
  loop_->writing = true;
  asio::co_spawn(loop_->context, loop_->write(), rethrow);
}

void Transport::after(std::chrono::milliseconds delay, std::function<void()> task) {
  auto timer = std::make_shared<asio::steady_timer>(loop_->context, delay);
  timer->async_wait([timer, task = std::move(task)](const boost::system::error_code& error) {
    if (!error) task();
  });
}

void Transport::post(std::function<void()> task) {
  asio::post(loop_->context, std::move(task));
}

}  // namespace fixwright::protocol
