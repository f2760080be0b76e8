#pragma once

#include <stop_token>

namespace fixwright::cli {

/// While it lives, Ctrl-C, SIGTERM and SIGHUP ask the work to stop, so that it can end its children and keep what is
/// finished. At other times they end the program at once.
class Interruptible {
public:
  Interruptible();
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();

  static std::stop_token token();
};

/// Call once, before any other thread starts.
void watch_for_interrupts();

/// Ends the program with `status`, or with the shell's status for a signal that has come. It runs no destructor:
/// taking a large catalog apart piece by piece would only keep the user waiting.
[[noreturn]] void leave(int status);

}  // namespace fixwright::cli
