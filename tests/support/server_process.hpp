#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/strings.hpp"
#include "core/system/files.hpp"

namespace fixwright::test {

/// A running fixwright whose standard input and output are connected to the test. It is killed with this object.
class ServerProcess {
public:
  /// The process gets the test's environment variables, and those in `environment`.
  explicit ServerProcess(Strings arguments, const std::map<std::string, std::string>& environment = {});
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;
  ~ServerProcess() { kill(); }

  bool is_running() const { return id_ != 0; }
  void write(std::string_view bytes) const;
  /// Returns the next bytes of output, or nothing if none come in time or the output has ended.
  std::optional<std::string> read(int timeout_ms) const;
  void close_input() const;
  /// Waits until the process ends, and returns its wait status.
  int wait();
  void kill();

private:
  int id_ = 0;
  Descriptor socket_;
};

}  // namespace fixwright::test
