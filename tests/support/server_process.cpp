#include "tests/support/server_process.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <utility>
#include <vector>

#include "tests/support/catch.hpp"

namespace fixwright::test {

ServerProcess::ServerProcess(Strings arguments, const std::map<std::string, std::string>& environment) {
  arguments.insert(arguments.begin(), "fixwright");
  std::vector<char*> pointers;
  for (auto& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  std::array<int, 2> ends{};
  REQUIRE(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
  const int id = ::fork();
  if (id == 0) {
    ::dup2(ends[1], STDIN_FILENO);
    ::dup2(ends[1], STDOUT_FILENO);
    for (const auto& [name, value] : environment) ::setenv(name.c_str(), value.c_str(), 1);
    ::execv(FIXWRIGHT_BINARY, pointers.data());
    ::_exit(127);
  }
  ::close(ends[1]);
  socket_ = Descriptor(ends[0]);
  REQUIRE(id > 0);
  id_ = id;
}

void ServerProcess::write(std::string_view bytes) const {
  write_all(socket_.get(), bytes, "the server");
}

std::optional<std::string> ServerProcess::read(int timeout_ms) const {
  pollfd readable{socket_.get(), POLLIN, 0};
  if (::poll(&readable, 1, timeout_ms) <= 0) return std::nullopt;
  std::array<char, 65536> block{};
  const auto count = ::read(socket_.get(), block.data(), block.size());
  if (count <= 0) return std::nullopt;
  return std::string(block.data(), static_cast<std::size_t>(count));
}

void ServerProcess::close_input() const {
  ::shutdown(socket_.get(), SHUT_WR);
}

int ServerProcess::wait() {
  int status = 0;
  if (is_running()) ::waitpid(std::exchange(id_, 0), &status, 0);
  return status;
}

void ServerProcess::kill() {
  if (is_running()) ::kill(id_, SIGKILL);
  wait();
}

}  // namespace fixwright::test
