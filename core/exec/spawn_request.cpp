#include "core/exec/spawn_request.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "core/system/platform.hpp"

namespace fixwright {
namespace {

/// The words of an order, each ended by a NUL. The variables follow the arguments.
enum Word : std::uint8_t { session_word, group_word, directory_word, program_word, count_word, first_argument };

/// The file with the words, and the command's three streams.
using Numbers = std::array<int, 4>;

/// One byte, which descriptors travel with.
struct Envelope {
  Envelope() {
    header.msg_iov = &part;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = CMSG_SPACE(sizeof(Numbers));
  }

  char byte = '\0';
  iovec part{&byte, 1};
  alignas(cmsghdr) std::array<char, 64> control{};
  msghdr header{};
};

}  // namespace

void send_request(const Descriptor& line, const Launch& command, bool end_group) {
  std::string words;
  const auto add = [&](const Strings& some) {
    // A program sees no more of a word than this.
    for (const auto& word : some) words.append(word, 0, word.find('\0')).append(1, '\0');
  };
  add({command.own_session ? "apart" : "foreground", end_group ? "end" : "keep", command.directory, command.program,
       std::to_string(command.arguments.size())});
  add(command.arguments);
  add(command.variables);
  const auto file = file_holding(words);

  const Numbers numbers{file.get(), command.in, command.out, command.err};
  Envelope envelope;
  auto* const rights = CMSG_FIRSTHDR(&envelope.header);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(sizeof numbers);
  std::memcpy(CMSG_DATA(rights), numbers.data(), sizeof numbers);
  ::sendmsg(line.get(), &envelope.header, MSG_NOSIGNAL);
}

std::optional<SpawnRequest> receive_request(int line) {
  Numbers numbers{};
  Envelope envelope;
  auto* const rights = ::recvmsg(line, &envelope.header, 0) == 1 ? CMSG_FIRSTHDR(&envelope.header) : nullptr;
  if (rights == nullptr || rights->cmsg_len != CMSG_LEN(sizeof numbers)) return std::nullopt;
  std::memcpy(numbers.data(), CMSG_DATA(rights), sizeof numbers);

  const auto words = split_copies(read_all(numbers[0], "an order"), '\0');
  const auto variables = words.begin() + first_argument + parse_integer(words.at(count_word)).value();
  SpawnRequest order{.command = {.program = words[program_word],
                                 .arguments = {words.begin() + first_argument, variables},
                                 .variables = {variables, words.end()},
                                 .directory = words[directory_word],
                                 .in = numbers[1],
                                 .out = numbers[2],
                                 .err = numbers[3],
                                 .own_session = words[session_word] == "apart"},
                     .end_group = words[group_word] == "end"};
  for (const int number : numbers) order.streams.emplace_back(number);
  return order;
}

}  // namespace fixwright
