#pragma once

#include <functional>

#include "core/base/strings.hpp"
#include "core/model/refusal.hpp"

namespace fixwright {

/// Shows the commands to the user, and returns whether the user allows them to run.
using AskToTrust = std::function<bool(const Strings& commands)>;

/// Proof that the user has allowed the repository's commands to run. Every function that can start such a command takes
/// a `Consent`, and only `ask_consent` can create one.
class Consent {
  Consent() = default;
  friend Result<Consent> ask_consent(const Strings& commands, const AskToTrust& ask);
};

/// Asks the user to allow `commands`, which must be all the commands that the repository supplies. If the list is
/// empty, consent is given without asking.
inline Result<Consent> ask_consent(const Strings& commands, const AskToTrust& ask) {
  if (commands.empty() || ask(commands)) return Consent();
  return Refusal{.code = Code::untrusted,
                 .cause = "this repository's commands were not allowed to run",
                 .fails_without_fix = true};
}

/// Asks for consent on the first call, and returns the same answer on every later call.
using AskConsent = std::function<const Result<Consent>&()>;

}  // namespace fixwright
