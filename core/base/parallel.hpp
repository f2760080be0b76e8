#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace fixwright {

/// Calls `work` with each index below `count`, on at most `wanted_threads` threads. If a call throws, the exception is
/// rethrown here after all threads have ended.
void for_each_index_on(std::size_t wanted_threads, std::size_t count, const auto& work) {
  constexpr std::size_t max_threads = 4;
  std::atomic<std::size_t> next = 0;
  const auto take_items = [&] {
    for (auto index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::future<void>> helpers;
  static const std::size_t cores = std::thread::hardware_concurrency();
  const auto threads = std::min({wanted_threads, count, max_threads, cores});
  while (helpers.size() + 1 < threads) helpers.push_back(std::async(std::launch::async, take_items));
  take_items();
  for (auto& helper : helpers) helper.get();
}

/// Like `for_each_index_on`, with as many threads as are worth starting if each call takes about as long as reading a
/// file.
void for_each_index(std::size_t count, const auto& work) {
  constexpr std::size_t items_per_thread = 16;
  for_each_index_on(count / items_per_thread, count, work);
}

}  // namespace fixwright
