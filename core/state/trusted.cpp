#include "core/state/trusted.hpp"

#include <fmt/core.h>

#include "core/base/digest.hpp"
#include "core/base/files.hpp"
#include "core/base/paths.hpp"

namespace fixwright {
namespace {

std::string record_of(const std::string& root) {
  return fmt::format("{}/trusted/{}", user_folder("XDG_STATE_HOME", ".local/state"),
                     to_hex(secure_hash(HashKind::sha256, {root})));
}

}  // namespace

bool is_trusted(const std::string& root, const Strings& commands) {
  return read_file(record_of(root)) == join(commands, "\n");
}

void remember_trust(const std::string& root, const Strings& commands) {
  replace_file(record_of(root), join(commands, "\n"));
}

void forget_trust(const std::string& root) {
  if (exists(record_of(root))) replace_file(record_of(root), "");
}

}  // namespace fixwright
