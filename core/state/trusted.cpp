#include "core/state/trusted.hpp"

#include <fmt/core.h>

#include "core/base/digest.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

std::string record_of(const std::string& root) {
  return fmt::format("{}/trusted/{}", user_directory("XDG_STATE_HOME", ".local/state"),
                     to_hex(secure_hash(HashKind::sha256, {root})));
}

/// As fixwright 0.1 recorded them, with 8 digits of each hash.
Strings with_short_hashes(Strings commands) {
  constexpr std::size_t hash_size = std::string_view(" (content 0123456789abcdef)").size();
  for (auto& line : commands) {
    if (line.size() > hash_size && line.rfind(" (content ") == line.size() - hash_size) line.erase(line.size() - 9, 8);
  }
  return commands;
}

}  // namespace

bool is_trusted(const std::string& root, const Strings& commands) {
  const auto record = read_file(record_of(root));
  if (record == join(commands, "\n")) return true;
  if (record != join(with_short_hashes(commands), "\n")) return false;
  remember_trust(root, commands);
  return true;
}

void remember_trust(const std::string& root, const Strings& commands) {
  replace_file(record_of(root), join(commands, "\n"));
}

void forget_trust(const std::string& root) {
  if (exists(record_of(root))) replace_file(record_of(root), "");
}

}  // namespace fixwright
