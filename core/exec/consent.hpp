#pragma once

#include <functional>

#include "core/base/strings.hpp"
#include "core/model/refusal.hpp"

namespace fixwright {

/// Shows the commands to the user, and tells whether they may run.
using AskToTrust = std::function<bool(const Strings& commands)>;

/// The user's leave to run a repository's commands. Whatever can start one takes this, and only asking makes one.
class Consent {
  Consent() = default;
  friend Result<Consent> ask_consent(const Strings& commands, const AskToTrust& ask);
};

/// `commands` are all that the repository supplies. Where there are none, there is nothing to ask.
inline Result<Consent> ask_consent(const Strings& commands, const AskToTrust& ask) {
  if (commands.empty() || ask(commands)) return Consent();
  return Refusal{.code = Code::untrusted,
                 .cause = "this repository's commands were not allowed to run",
                 .fails_without_fix = true};
}

/// Asks at the first call, and gives that answer from then on.
using AskConsent = std::function<const Result<Consent>&()>;

}  // namespace fixwright
