#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace fixwright {

/// Calls `work` with each index below `count`, on a few threads if `count` is large enough. If a call throws, the
/// exception is rethrown here after all threads have ended.
void for_each_index(std::size_t count, const auto& work) {
  constexpr std::size_t items_per_thread = 16;
  constexpr std::size_t max_threads = 4;
  std::atomic<std::size_t> next = 0;
  const auto take_items = [&] {
    for (auto index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::future<void>> helpers;
  static const std::size_t cores = std::thread::hardware_concurrency();
  const auto threads = std::min({count / items_per_thread, max_threads, cores});
  while (helpers.size() + 1 < threads) helpers.push_back(std::async(std::launch::async, take_items));
  take_items();
  for (auto& helper : helpers) helper.get();
}

}  // namespace fixwright
