#include "protocol/connection.hpp"

namespace fixwright::protocol {
namespace {

constexpr int max_nesting = 200;

std::string dumped(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// nlohmann/json copies and compares values by recursion, so the depth is checked before a value is built. This scan
/// cannot use core/data, because protocol/ does not depend on core/.
bool is_too_deep(std::string_view body) {
  int depth = 0;
  for (std::size_t i = 0; i < body.size() && depth <= max_nesting; ++i) {
    if (body[i] == '"') {
      for (++i; i < body.size() && body[i] != '"'; ++i) {
        if (body[i] == '\\') ++i;
      }
    } else if (body[i] == '[' || body[i] == '{') {
      ++depth;
    } else if (body[i] == ']' || body[i] == '}') {
      --depth;
    }
  }
  return depth > max_nesting;
}

/// Replaces each lone surrogate with U+FFFD, which has the same length in UTF-16. An editor's buffer can hold a lone
/// surrogate, and JSON can escape one, but the parser refuses it.
std::string without_lone_surrogates(std::string body) {
  const auto is_surrogate = [&](std::size_t at, std::string_view digits) {
    return at + 6 <= body.size() && body.compare(at, 2, "\\u") == 0 && (body[at + 2] | 0x20) == 'd' &&
           digits.find(static_cast<char>(body[at + 3] | 0x20)) != std::string_view::npos;
  };
  for (auto at = body.find('\\'); at != std::string::npos; at = body.find('\\', at + 2)) {
    if (is_surrogate(at, "89ab") && is_surrogate(at + 6, "cdef")) {
      at += 6;
    } else if (is_surrogate(at, "89abcdef")) {
      body.replace(at + 2, 4, "fffd");
    }
  }
  return body;
}

}  // namespace

void Connection::Reply::send(std::string_view member, std::string_view value) const {
  if (connection_->unanswered_.erase(id_) == 0) return;
  connection_->transport_.send(
      (R"({"jsonrpc":"2.0","id":)" + dumped(id_) + ",\"").append(member).append("\":").append(value).append("}"));
}

void Connection::Reply::operator()(const Json& result) const {
  send("result", dumped(result));
}

void Connection::Reply::raw(std::string_view result) const {
  send("result", result);
}

void Connection::Reply::fail(ErrorCode code, const std::string& message) const {
  send("error", dumped({{"code", code}, {"message", message}}));
}

void Connection::send(const Json& message) {
  transport_.send(dumped(message));
}

void Connection::reject(const Json& id, ErrorCode code, const std::string& message) {
  send({{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

void Connection::notify(const std::string& method, Json params) {
  send({{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}});
}

void Connection::notify_raw(const std::string& method, std::string_view params) {
  transport_.send((R"({"jsonrpc":"2.0","method":)" + dumped(method) + R"(,"params":)").append(params).append("}"));
}

std::int64_t Connection::request(const std::string& method, Json params, ResponseHandler handler) {
  const auto id = ++last_id_;
  if (abandoned_) {
    if (handler) handler(std::nullopt);
    return id;
  }
  send({{"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", std::move(params)}});
  if (handler) waiting_[id] = std::move(handler);
  return id;
}

void Connection::withdraw(std::int64_t id) {
  if (waiting_.erase(id) > 0) notify("$/cancelRequest", {{"id", id}});
}

void Connection::abandon_requests() {
  abandoned_ = true;
  const auto pending = std::exchange(waiting_, {});
  for (const auto& [id, handler] : pending) handler(std::nullopt);
}

void Connection::handle_request(const Json& id, const std::string& method, const Json& params) {
  const Reply reply(*this, id);
  if (!unanswered_.try_emplace(id, reply.cancellation()).second)
    return reject(nullptr, ErrorCode::invalid_request, "a request with this id is still open");
  try {
    if (filter_) filter_(method);
    const auto handler = requests_.find(method);
    if (handler == requests_.end()) throw RpcError(ErrorCode::method_not_found, "unknown method " + method);
    handler->second(params, reply);
  } catch (const RpcError& error) {
    reply.fail(error.code(), error.what());
  } catch (const Json::exception& error) {
    reply.fail(ErrorCode::invalid_params, method + ": " + error.what());
  } catch (const std::exception& error) {
    reply.fail(ErrorCode::internal_error, error.what());
  }
}

void Connection::handle_notification(const std::string& method, const Json& params) {
  try {
    if (method == "$/cancelRequest") {
      if (const auto open = unanswered_.find(params.at("id")); open != unanswered_.end())
        std::stop_source(open->second).request_stop();
    } else if (const auto handler = notifications_.find(method); handler != notifications_.end()) {
      if (filter_) filter_(method);
      handler->second(params);
    }
  } catch (const std::exception& error) {
    // A notification has no answer, so the log is the only place for its error.
    notify("window/logMessage", {{"type", 1}, {"message", method + ": " + error.what()}});
  }
}

void Connection::handle_response(const Json& message) {
  const auto waiting = waiting_.extract(message.at("id"));
  if (waiting.empty()) return;
  std::optional<Json> result;
  if (!message.contains("error")) result.emplace(message.value("result", Json()));
  waiting.mapped()(std::move(result));
}

void Connection::receive(const Frame& frame) {
  if (!frame.fault.empty()) return reject(nullptr, ErrorCode::parse_error, frame.fault);
  if (is_too_deep(frame.body))
    return reject(nullptr, ErrorCode::parse_error, "the message is nested deeper than the limit of 200 levels");
  auto message = Json::parse(frame.body, nullptr, false);
  if (message.is_discarded()) message = Json::parse(without_lone_surrogates(frame.body), nullptr, false);
  if (message.is_discarded()) return reject(nullptr, ErrorCode::parse_error, "the message is not valid JSON");
  if (!message.is_object()) return reject(nullptr, ErrorCode::invalid_request, "the message is not an object");

  const bool has_id = message.contains("id");
  const bool valid_id = has_id && (message["id"].is_string() || message["id"].is_number());
  if (has_id && !message.contains("method") && (message.contains("result") || message.contains("error")))
    return handle_response(message);
  if (!message["method"].is_string() || (has_id && !valid_id)) {
    return reject(valid_id ? message["id"] : Json(), ErrorCode::invalid_request,
                  "the message has no method, or an id that is neither a number nor a string");
  }
  const auto method = message["method"].get<std::string>();
  if (has_id) {
    handle_request(message["id"], method, message["params"]);
  } else {
    handle_notification(method, message["params"]);
  }
}

}  // namespace fixwright::protocol
