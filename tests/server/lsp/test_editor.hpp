#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <map>
#include <string>

#include "protocol/framing.hpp"
#include "tests/support/server_process.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {

using Json = nlohmann::json;

/// A plain LSP client that runs the real server. It keeps buffers and applies edits, but never saves. It handles the
/// server's messages only while it waits for something.
///
///     TestEditor editor(repo);
///     editor.open("a.c");
///     editor.wait_for_diagnostics("a.c", 1);
///     editor.run("apply", {{"id", "A-1"}});  // Edits `editor.buffers["a.c"]` and commits.
class TestEditor {
public:
  /// `initialize` is merged into the default parameters.
  explicit TestEditor(const TestRepo& repo, const Json& initialize = Json::object());
  TestEditor(const TestEditor&) = delete;
  TestEditor& operator=(const TestEditor&) = delete;

  std::map<std::string, std::string> buffers;
  std::map<std::string, Json> diagnostics;
  std::vector<Json> received;  ///< Every request and notification from the server.
  /// Decides whether a file's edit is really made. The editor answers "applied" either way, as Neovim does.
  std::function<bool(const std::string& path)> applies_edit = [](const std::string&) { return true; };
  /// Returns the button to press for a question. An empty string closes the question.
  std::function<std::string(const std::string&)> choose_button = [](const std::string&) { return ""; };
  /// Answers `fixwright/inspect`, which the server sends only if `initialize` declares it.
  std::function<Json(const std::string& path)> inspect;

  std::string uri(const std::string& path) const;
  void send_bytes(std::string_view bytes) const;
  void notify(const std::string& method, const Json& params) const;
  /// Sends a request without waiting, and returns its id.
  int send_request(const std::string& method, const Json& params);
  /// Waits for the response to a request, and returns all of it.
  Json reply(int id);
  /// Sends a request and returns its result. An error fails the test.
  Json request(const std::string& method, const Json& params);
  /// Runs the command `fixwright.<command>` and returns its result.
  Json execute(const std::string& command, const Json& argument = Json::object());
  /// Runs a command that applies fixes, and parses its summary.
  Run run(const std::string& command, const Json& argument = Json::object());
  void wait_until(const std::string& what, const std::function<bool()>& condition);
  /// Returns the parameters of every message with this method so far, as one string.
  std::string received_text(const std::string& method) const;

  void open(const std::string& path);
  void open(const std::string& path, const std::string& text);
  /// Inserts `text` at the start of a line, which counts from 0.
  void type(const std::string& path, std::size_t line, const std::string& text);
  void close(const std::string& path);
  /// Waits until the file has exactly `count` diagnostics, and returns them.
  const Json& wait_for_diagnostics(const std::string& path, std::size_t count);
  Json actions(const std::string& path, const Json& range, const Json& context = Json::object());

  /// Shuts the server down properly, and returns its wait status.
  int quit();
  void kill() { server_.kill(); }

private:
  void handle_pending_messages();
  void handle(const Json& message);
  void apply_edit(const Json& edit);

  std::string root_;
  ServerProcess server_{Strings{"lsp", "--stdio"}};
  protocol::FrameDecoder decoder_;
  std::map<int, Json> replies_;
  int last_id_ = 0;
  int version_ = 0;
};

}  // namespace fixwright::test
