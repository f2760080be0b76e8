#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <stop_token>
#include <string>

#include "protocol/transport.hpp"

namespace fixwright::protocol {

using Json = nlohmann::json;

enum class ErrorCode : std::int32_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  server_not_initialized = -32002,
  request_failed = -32803,
};

/// A handler throws this to answer with an error. An exception from reading the parameters means `invalid_params`.
class RpcError : public std::runtime_error {
public:
  RpcError(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ErrorCode code() const { return code_; }

private:
  ErrorCode code_;
};

/// Sends and receives JSON-RPC 2.0 messages. Only the transport's thread may use a connection.
class Connection {
public:
  /// Answers one request, now or later. Only the first answer counts.
  class Reply {
  public:
    void operator()(const Json& result) const;
    /// Answers with a result that is already JSON text.
    void raw(std::string_view result) const;
    void fail(ErrorCode code, const std::string& message) const;
    /// Ends the request with no answer, which is what MCP expects after a cancellation.
    void drop() const { connection_->unanswered_.erase(id_); }
    const Json& id() const { return id_; }
    /// Returns the stop source that `$/cancelRequest` triggers. A cancelled request must still be answered.
    std::stop_source cancellation() const { return cancellation_; }

  private:
    friend class Connection;
    Reply(Connection& connection, Json id) : connection_(&connection), id_(std::move(id)) {}
    void send(std::string_view member, std::string_view value) const;

    Connection* connection_;
    Json id_;
    std::stop_source cancellation_;
  };

  using RequestHandler = std::function<void(const Json& params, const Reply& reply)>;
  using NotificationHandler = std::function<void(const Json& params)>;
  /// Receives the result, or nothing if the other side answered with an error or has disconnected.
  using ResponseHandler = std::function<void(std::optional<Json>)>;

  explicit Connection(Transport& transport) : transport_(transport) {}

  void on_request(const std::string& method, RequestHandler handler) { requests_[method] = std::move(handler); }
  void on_notification(const std::string& method, NotificationHandler handler) {
    notifications_[method] = std::move(handler);
  }
  /// Sets a function that is called before each handler. It may throw `RpcError` to reject the message.
  void on_any(std::function<void(const std::string& method)> filter) { filter_ = std::move(filter); }

  void receive(const Frame& frame);
  void notify(const std::string& method, Json params);
  /// Sends a notification whose parameters are already JSON text.
  void notify_raw(const std::string& method, std::string_view params);
  /// Sends a request, and returns its id.
  std::int64_t request(const std::string& method, Json params, ResponseHandler handler = {});
  /// Cancels a request that we sent. If the answer still arrives, it is ignored.
  void withdraw(std::int64_t id);
  /// Call this when the other side will no longer answer. The handlers of all pending and future requests then receive
  /// nothing.
  void abandon_requests();

private:
  void send(const Json& message);
  void handle_request(const Json& id, const std::string& method, const Json& params);
  void handle_notification(const std::string& method, const Json& params);
  void handle_response(const Json& message);
  void reject(const Json& id, ErrorCode code, const std::string& message);

  Transport& transport_;
  std::map<std::string, RequestHandler> requests_;
  std::map<std::string, NotificationHandler> notifications_;
  std::function<void(const std::string&)> filter_;
  std::map<Json, std::stop_source> unanswered_;
  std::map<Json, ResponseHandler> waiting_;
  std::int64_t last_id_ = 0;
  bool abandoned_ = false;
};

}  // namespace fixwright::protocol
