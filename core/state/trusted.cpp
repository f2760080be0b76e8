#include "core/state/trusted.hpp"

#include <fmt/core.h>

#include "core/base/digest.hpp"
#include "core/state/migrations.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

std::string trust_file(const std::string& root) {
  return fmt::format("{}/trusted/{}", user_directory("XDG_STATE_HOME", ".local/state"),
                     to_hex(secure_hash(HashKind::sha256, {root})));
}

}  // namespace

bool is_trusted(const std::string& root, const Strings& commands) {
  const auto record = read_file(trust_file(root));
  if (record == join(commands, "\n")) return true;
  if (record != join(with_short_hashes(commands), "\n")) return false;
  remember_trust(root, commands);  // This converts the record to long hashes.
  return true;
}

void remember_trust(const std::string& root, const Strings& commands) {
  replace_file(trust_file(root), join(commands, "\n"));
}

void forget_trust(const std::string& root) {
  if (exists(trust_file(root))) replace_file(trust_file(root), "");
}

}  // namespace fixwright
