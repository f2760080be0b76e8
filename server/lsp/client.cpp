#include "server/lsp/client.hpp"

#include <algorithm>

#include "core/app/engine.hpp"
#include "core/base/clock.hpp"
#include "core/base/unicode.hpp"
#include "core/system/paths.hpp"
#include "core/text/change.hpp"

namespace fixwright::lsp {
namespace {

/// Breaks up Markdown links. Editors turn `[text](target)` in a message into a link, and the target may be a command,
/// which a report must not be able to supply.
std::string without_links(const std::string& message) {
  return replace_all(printable(message), "](", "] (");
}

}  // namespace

Text with_disk_bom(const Text& buffer, const FileText& disk) {
  if (!disk || !disk->view().starts_with(byte_order_mark)) return buffer;
  return Text(std::string(byte_order_mark).append(buffer.view()));
}

protocol::Range to_lsp(const LineIndex& lines, Range range) {
  const auto begin = lines.position(range.begin);
  const auto end = lines.position(range.end);
  return {{begin.line, begin.column}, {end.line, end.column}};
}

Range from_lsp(const LineIndex& lines, const protocol::Range& range) {
  const auto begin = lines.nearest_offset({range.start.line, range.start.character});
  return {begin, std::max(begin, lines.nearest_offset({range.end.line, range.end.character}))};
}

Json question_params(MessageType type, const std::string& message, const Strings& buttons) {
  auto actions = Json::array();
  for (const auto& title : buttons) actions.push_back({{"title", title}});
  return {{"type", type}, {"message", without_links(message)}, {"actions", std::move(actions)}};
}

void Client::initialize(const Json& initialize_params) {
  capabilities_ = protocol::ClientCapabilities::read(protocol::at_path(initialize_params, "/capabilities"));
  trusted_ = protocol::at_path(initialize_params, "/initializationOptions/trusted") == true;
  eglot_ = protocol::at_path(initialize_params, "/clientInfo/name") == "Eglot";
}

Counting Client::counting() const {
  constexpr std::array units{Unit::utf16, Unit::byte, Unit::code_point};
  return {units.at(static_cast<std::size_t>(capabilities_.encoding)), LineBreaks::lf_cr};
}

std::optional<std::string> Client::path_of(const std::string& uri) const {
  if (const auto known = paths_.find(uri); known != paths_.end()) return known->second;
  const auto path = path_of_uri(uri);
  if (!uri.starts_with("file:") || !path.starts_with('/') || path == "//") return std::nullopt;
  return real_path(path);
}

std::optional<std::string> Client::open(const Json& params) {
  const auto& document = params.at("textDocument");
  const auto uri = document.at("uri").get<std::string>();
  auto path = path_of(uri);
  if (!path) return path;
  buffers_[*path] = {uri, document.at("version").get<std::int64_t>(),
                     Text(std::string(without_bom(document.at("text").get<std::string>())))};
  paths_[uri] = *path;
  return path;
}

std::optional<std::string> Client::change(const Json& params) {
  const auto uri = params.at("textDocument").at("uri").get<std::string>();
  auto path = path_of(uri);
  const auto buffer = path ? buffers_.find(*path) : buffers_.end();
  if (buffer == buffers_.end()) return std::nullopt;
  auto text = buffer->second.text;
  // A bulk edit arrives as many changes, from the bottom of the file up. Such changes do not move each other's
  // positions, so they are collected and applied in one pass.
  std::optional<LineIndex> lines;
  Replacements pending;
  protocol::Position previous_start{};
  const auto apply_pending = [&] {
    if (!pending.empty()) text = Change::make(text, std::move(pending)).value().apply();
    pending.clear();
    lines.reset();
  };
  for (const auto& change : params.at("contentChanges")) {
    auto new_text = change.at("text").get<std::string>();
    if (protocol::at_path(change, "/range").is_null()) {
      apply_pending();
      text = Text(std::string(without_bom(new_text)));
      continue;
    }
    const auto place = change["range"].get<protocol::Range>();
    const auto is_above_pending = [&] {
      return place.end.line + 1 < previous_start.line && from_lsp(*lines, place).end < pending.back().range.begin;
    };
    if (!pending.empty() && !is_above_pending()) apply_pending();
    if (!lines) lines.emplace(text, counting());
    pending.push_back({from_lsp(*lines, place), std::move(new_text)});
    previous_start = place.start;
  }
  apply_pending();
  buffer->second = {uri, params.at("textDocument").at("version").get<std::int64_t>(), std::move(text)};
  return path;
}

std::optional<std::string> Client::close(const Json& params) {
  const auto uri = params.at("textDocument").at("uri").get<std::string>();
  auto path = path_of(uri);
  paths_.erase(uri);
  const auto buffer = path ? buffers_.find(*path) : buffers_.end();
  if (buffer == buffers_.end() || buffer->second.uri != uri) return std::nullopt;
  buffers_.erase(buffer);
  return path;
}

void Client::notify(std::string method, Json params) {
  transport_.post(
      [this, method = std::move(method), params = std::move(params)] { connection_.notify(method, params); });
}

void Client::show(MessageType type, const std::string& message) {
  notify("window/showMessage", {{"type", type}, {"message", without_links(message)}});
}

void Client::log(MessageType type, const std::string& message) {
  notify("window/logMessage", {{"type", type}, {"message", printable(message)}});
}

std::optional<Buffer> Client::buffer(const std::string& path) {
  const auto promise = std::make_shared<std::promise<std::optional<Buffer>>>();
  transport_.post([this, promise, path] {
    promise->set_value(buffers_.contains(path) ? std::optional(buffers_.at(path)) : std::nullopt);
  });
  return promise->get_future().get();
}

Strings Client::open_files() {
  const auto promise = std::make_shared<std::promise<Strings>>();
  auto paths = promise->get_future();
  transport_.post([this, promise] {
    Strings open;
    for (const auto& entry : buffers_) open.push_back(entry.first);
    promise->set_value(std::move(open));
  });
  return paths.get();
}

std::optional<Json> Client::call(const std::string& method, Json params, double seconds, const std::stop_token& stop) {
  const auto promise = std::make_shared<std::promise<std::optional<Json>>>();
  auto answer = promise->get_future();
  const auto id = std::make_shared<std::int64_t>();
  transport_.post([this, promise, id, method, params = std::move(params)] {
    *id = connection_.request(method, params,
                              [promise](std::optional<Json> result) { promise->set_value(std::move(result)); });
  });
  const double started = steady_seconds();
  while (answer.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    if (stop.stop_requested() || (seconds > 0 && steady_seconds() - started > seconds)) break;
  }
  if (!stop.stop_requested() && answer.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    return answer.get();
  transport_.post([this, id] { connection_.withdraw(*id); });
  return std::nullopt;
}

void Client::withdraw_questions() {
  const std::scoped_lock lock(questions_mutex_);
  questions_.request_stop();
  questions_ = std::stop_source();
}

bool Client::allows(const std::string& root, const Strings& commands, bool user_requested,
                    const std::stop_token& stop) {
  if (trusted_ || Engine::is_trusted(root, commands)) return true;
  // Only one consent question is open at a time, so that a scan and a command do not both ask.
  std::unique_lock lock(consent_mutex_, std::try_to_lock);
  if (!lock && user_requested) lock.lock();
  if (!lock) return false;
  const bool asked_before = !asked_.emplace(root, commands).second;
  if (asked_before && !user_requested) return false;
  // The user may have consented while this thread waited for the lock.
  if (Engine::is_trusted(root, commands)) return true;
  const auto question =
      fmt::format("Allow fixwright to run these commands from {}?\n{}", name_of(root), join(commands, "\n"));
  const auto withdrawn = [&] {
    const std::scoped_lock asking(questions_mutex_);
    return questions_.get_token();
  }();
  is_asking_for_consent_ = true;
  const auto pressed = ask(MessageType::warning, question, {"Allow", "Don't allow"}, std::string(trust_advice), stop);
  is_asking_for_consent_ = false;
  if (pressed != 0) {
    // A question that the server withdrew was not refused, so it may be asked again.
    if (withdrawn.stop_requested()) asked_.erase({root, commands});
    return false;
  }
  Engine::trust(root, commands);
  return true;
}

std::optional<std::size_t> Client::ask(MessageType type, const std::string& question, const Strings& buttons,
                                       const std::stop_token& stop) {
  return ask(type, question, buttons, "Use fixwright in a terminal instead.", stop);
}

std::optional<std::size_t> Client::ask(MessageType type, const std::string& question, const Strings& buttons,
                                       const std::string& fallback_advice, const std::stop_token& stop) {
  std::stop_source ended;
  const auto end = [&] { ended.request_stop(); };
  const std::stop_callback when_cancelled(stop, end);
  std::unique_lock lock(questions_mutex_);
  const std::stop_callback when_withdrawn(questions_.get_token(), end);
  lock.unlock();
  const auto answer = call("window/showMessageRequest", question_params(type, question, buttons), 0, ended.get_token());
  // Some clients can ask without declaring it, so only the attempt shows whether this client can. The advice comes
  // first, because a status line shows only the start of a message.
  if (!answer && !ended.stop_requested()) {
    show(MessageType::warning, fmt::format("{} This editor cannot show a question, so this one counts as declined: {}",
                                           fallback_advice, question));
  }
  if (!answer) return std::nullopt;
  for (std::size_t i = 0; i < buttons.size(); ++i) {
    if (protocol::at_path(*answer, "/title") == buttons[i]) return i;
  }
  return std::nullopt;
}

}  // namespace fixwright::lsp
