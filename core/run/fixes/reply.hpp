#pragma once

#include <map>
#include <string>

#include "core/base/strings.hpp"

namespace fixwright {

/// What a fixer says about its call, in the file that `FIXWRIGHT_REPLY` names. All of its texts are printable lines.
///
///     {"summary": "catch only OSError"}
///     {"false_positive": "it must catch everything"}                 This disputes every finding of the call.
///     {"summary": "close the file", "false_positive": {"F-2": "…"}}  This disputes only F-2.
struct FixerReply {
  std::string summary;
  std::map<std::string, std::string> disputes;  ///< The fixer's reasons, by the findings' ids.
  /// Why the file cannot be used, as a phrase such as "is not a JSON object". The other members are then empty.
  std::string problem;
};

/// Reads the reply to a call about the findings with these `ids`. A missing or empty file is an empty reply.
FixerReply read_fixer_reply(const std::string& path, const Strings& ids);

}  // namespace fixwright
