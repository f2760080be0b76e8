#include "server/cli/interrupts.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#ifdef FIXWRIGHT_CHECKS_LEAKS
#include <sanitizer/lsan_interface.h>
#endif

namespace fixwright::cli {
namespace {

constexpr int signal_status = 128;

struct InterruptState {
  std::atomic<int> scopes = 0;
  std::atomic<int> received = 0;
  std::stop_source source;
};

/// The state is never destroyed, because the signal thread outlives `main`.
InterruptState& interrupt_state() {
  static auto& instance = *new InterruptState;
  return instance;
}

}  // namespace

Interruptible::Interruptible() {
  ++interrupt_state().scopes;
}
Interruptible::~Interruptible() {
  --interrupt_state().scopes;
}
std::stop_token Interruptible::token() {
  return interrupt_state().source.get_token();
}

void watch_for_interrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction current {};
    ::sigaction(number, nullptr, &current);
    const bool is_under_nohup = number == SIGHUP && current.sa_handler == SIG_IGN;
    if (!is_under_nohup) sigaddset(&signals, number);
  }
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals] {
    for (int number = 0; ::sigwait(&signals, &number) == 0;) {
      interrupt_state().received = number;
      interrupt_state().source.request_stop();
      if (interrupt_state().scopes == 0) ::_exit(signal_status + number);
    }
  }).detach();
}

void exit_program(int status) {
#ifdef FIXWRIGHT_CHECKS_LEAKS
  __lsan_do_leak_check();
#endif
  ::_exit(interrupt_state().received == 0 ? status : signal_status + interrupt_state().received);
}

}  // namespace fixwright::cli
