#pragma once

#include <stop_token>

namespace fixwright::cli {

/// While such an object lives, Ctrl-C, SIGTERM and SIGHUP only request a stop, so that the engine can end its child
/// processes and keep the finished fixes. At other times these signals end the program at once.
class Interruptible {
public:
  Interruptible();
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();

  static std::stop_token token();
};

/// Starts the thread that waits for these signals. Call it once, before any other thread starts.
void watch_for_interrupts();

/// Ends the program with `status`, or with 128 plus the signal's number if a signal was received. No destructor runs,
/// because freeing a large catalog would only keep the user waiting.
[[noreturn]] void exit_program(int status);

}  // namespace fixwright::cli
