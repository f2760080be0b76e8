#pragma once

#include <cstdint>
#include <stop_token>
#include <string>

#include "core/base/error.hpp"
#include "core/data/node.hpp"

namespace fixwright {

/// A failure of `gh`, or a request that the forge rejected.
class GhError : public Error {
public:
  enum class Kind : std::uint8_t {
    not_found,
    refused,  ///< The forge refused this request, and others may still work.
    general,  ///< Further requests would fail too.
  };
  GhError(Kind kind, const std::string& cause) : Error(cause), kind_(kind) {}

  Kind kind() const { return kind_; }

private:
  Kind kind_;
};

/// Runs the user's own `gh` in `directory`, and returns the JSON object that it prints. `host` is only for messages.
Document run_gh(Strings arguments, const std::string& directory, const std::string& host, const std::stop_token& stop);

}  // namespace fixwright
