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

struct State {
  std::atomic<int> scopes = 0;
  std::atomic<int> received = 0;
  std::stop_source source;
};

/// Never destroyed, since the watching thread outlives `main`.
State& state() {
  static auto& instance = *new State;
  return instance;
}

}  // namespace

Interruptible::Interruptible() {
  ++state().scopes;
}
Interruptible::~Interruptible() {
  --state().scopes;
}
std::stop_token Interruptible::token() {
  return state().source.get_token();
}

void watch_for_interrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction current {};
    ::sigaction(number, nullptr, &current);
    if (number != SIGHUP || current.sa_handler != SIG_IGN) sigaddset(&signals, number);  // Respect nohup.
  }
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals] {
    for (int number = 0; ::sigwait(&signals, &number) == 0;) {
      state().received = number;
      state().source.request_stop();
      if (state().scopes == 0) ::_exit(signal_status + number);
    }
  }).detach();
}

void leave(int status) {
#ifdef FIXWRIGHT_CHECKS_LEAKS
  __lsan_do_leak_check();
#endif
  ::_exit(state().received == 0 ? status : signal_status + state().received);
}

}  // namespace fixwright::cli
