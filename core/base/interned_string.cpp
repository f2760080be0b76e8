#include "core/base/interned_string.hpp"

#include <xxhash.h>

#include <array>
#include <mutex>
#include <unordered_set>

namespace fixwright {
namespace {

const std::string& stored_copy(std::string_view text) {
  struct Pool {
    std::mutex mutex;
    std::unordered_set<std::string> texts;
  };
  // The pool is never destroyed, since other threads may still be running when the program exits.
  static auto& pool = *new Pool;
  const std::scoped_lock lock(pool.mutex);
  return *pool.texts.emplace(text).first;
}

}  // namespace

InternedString::InternedString(std::string_view text) {
  if (text.empty()) return;
  // A report repeats a few strings very often, so each thread remembers recent ones and need not take the lock.
  thread_local std::array<const std::string*, 256> recent{};
  auto& slot = recent.at(XXH3_64bits(text.data(), text.size()) % recent.size());
  if (slot == nullptr || *slot != text) slot = &stored_copy(text);
  text_ = slot;
}

}  // namespace fixwright
