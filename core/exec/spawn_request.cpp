#include "core/exec/spawn_request.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "core/system/platform.hpp"

namespace fixwright {
namespace {

/// The fields of a request, each ended by a NUL. The environment variables follow the arguments.
enum Field : std::uint8_t { session_field, group_field, directory_field, program_field, count_field, first_argument };

/// The file that holds the fields, and then the command's three standard streams.
using Descriptors = std::array<int, 4>;

/// A message of one byte, since descriptors can only be sent along with some data.
struct SocketMessage {
  SocketMessage() {
    header.msg_iov = &part;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = CMSG_SPACE(sizeof(Descriptors));
  }

  char byte = '\0';
  iovec part{&byte, 1};
  alignas(cmsghdr) std::array<char, 64> control{};
  msghdr header{};
};

}  // namespace

void send_request(const Descriptor& socket, const Launch& command, bool end_group) {
  std::string fields;
  const auto add = [&](const Strings& some) {
    // A program would see an argument only up to its first NUL anyway.
    for (const auto& field : some) fields.append(field, 0, field.find('\0')).append(1, '\0');
  };
  add({command.own_session ? "apart" : "foreground", end_group ? "end" : "keep", command.directory, command.program,
       std::to_string(command.arguments.size())});
  add(command.arguments);
  add(command.variables);
  const auto file = file_holding(fields);

  const Descriptors descriptors{file.get(), command.in, command.out, command.err};
  SocketMessage message;
  auto* const rights = CMSG_FIRSTHDR(&message.header);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(sizeof descriptors);
  std::memcpy(CMSG_DATA(rights), descriptors.data(), sizeof descriptors);
  ::sendmsg(socket.get(), &message.header, MSG_NOSIGNAL);
}

std::optional<SpawnRequest> receive_request(int socket) {
  Descriptors descriptors{};
  SocketMessage message;
  auto* const rights = ::recvmsg(socket, &message.header, 0) == 1 ? CMSG_FIRSTHDR(&message.header) : nullptr;
  if (rights == nullptr || rights->cmsg_len != CMSG_LEN(sizeof descriptors)) return std::nullopt;
  std::memcpy(descriptors.data(), CMSG_DATA(rights), sizeof descriptors);

  const auto fields = split_copies(read_all(descriptors[0], "a request"), '\0');
  const auto variables = fields.begin() + first_argument + parse_integer(fields.at(count_field)).value();
  SpawnRequest request{.command = {.program = fields[program_field],
                                   .arguments = {fields.begin() + first_argument, variables},
                                   .variables = {variables, fields.end()},
                                   .directory = fields[directory_field],
                                   .in = descriptors[1],
                                   .out = descriptors[2],
                                   .err = descriptors[3],
                                   .own_session = fields[session_field] == "apart"},
                       .end_group = fields[group_field] == "end"};
  for (const int number : descriptors) request.streams.emplace_back(number);
  return request;
}

}  // namespace fixwright
