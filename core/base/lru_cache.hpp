#pragma once

#include <algorithm>
#include <list>
#include <string>
#include <utility>

namespace fixwright {

/// Keeps the few values that were used most recently. A look-up is a linear search, so the capacity should be small.
template <typename Value>
class LruCache {
public:
  explicit LruCache(std::size_t capacity) : capacity_(capacity) {}

  /// Returns the value stored under `key`, or null. The pointer is valid until that value is evicted.
  const Value* find(const std::string& key) {
    const auto entry = std::ranges::find(entries_, key, &Entry::first);
    if (entry == entries_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, entry);
    return &entry->second;
  }

  /// Stores a value under a key that the cache does not hold, and evicts the least recently used one if it is full.
  const Value& insert(std::string key, Value value) {
    entries_.emplace_front(std::move(key), std::move(value));
    if (entries_.size() > capacity_) entries_.pop_back();
    return entries_.front().second;
  }

private:
  using Entry = std::pair<std::string, Value>;

  std::size_t capacity_;
  std::list<Entry> entries_;  ///< The most recently used entry is first.
};

}  // namespace fixwright
