#pragma once

#include <functional>
#include <memory>

namespace boost::asio {
class thread_pool;
}

namespace fixwright::lsp {

/// A thread that runs tasks one after another, so that the event loop never waits. Tasks must not throw.
class Worker {
public:
  Worker();
  void add(std::function<void()> task);

private:
  std::shared_ptr<boost::asio::thread_pool> pool_;  ///< Its destructor finishes the running task and drops the rest.
};

}  // namespace fixwright::lsp
