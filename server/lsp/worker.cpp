#include "server/lsp/worker.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

namespace fixwright::lsp {

Worker::Worker() : pool_(std::make_shared<boost::asio::thread_pool>(1)) {}

void Worker::add(std::function<void()> task) {
  boost::asio::post(*pool_, std::move(task));
}

}  // namespace fixwright::lsp
