#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <map>
#include <string>

#include "protocol/framing.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {

using Json = nlohmann::json;

/// A plain LSP client around the real server: it keeps buffers and applies edits, and never saves.
/// It handles the server's messages only while it waits for something.
class TestEditor {
public:
  /// `initialize` is merged into the default parameters.
  explicit TestEditor(const TestRepo& repo, const Json& initialize = Json::object());
  TestEditor(const TestEditor&) = delete;
  TestEditor& operator=(const TestEditor&) = delete;
  ~TestEditor();

  std::map<std::string, std::string> buffers;
  std::map<std::string, Json> diagnostics;
  std::vector<Json> received;  ///< Every request and notification from the server.
  /// Whether to really make the edit of a file. The answer is "applied" either way, as Neovim's is.
  std::function<bool(const std::string& path)> applies = [](const std::string&) { return true; };
  /// The button to press, given the question.
  std::function<std::string(const std::string&)> presses = [](const std::string&) { return ""; };

  std::string uri(const std::string& path) const;
  void send_bytes(std::string_view bytes) const;
  void notify(const std::string& method, const Json& params) const;
  int ask(const std::string& method, const Json& params);
  /// The whole response.
  Json reply(int id);
  /// The result; an error fails the test.
  Json request(const std::string& method, const Json& params);
  Json execute(const std::string& command, const Json& argument = Json::object());
  Run run(const std::string& command, const Json& argument = Json::object());
  void wait_until(const std::string& what, const std::function<bool()>& condition);
  /// All that the server has said with this method.
  std::string said(const std::string& method) const;

  void open(const std::string& path);
  void open(const std::string& path, const std::string& text);
  void type(const std::string& path, std::size_t line, const std::string& text);
  void close(const std::string& path);
  const Json& shown(const std::string& path, std::size_t count);
  Json actions(const std::string& path, const Json& range, const Json& context = Json::object());

  int quit();
  void kill();

private:
  void pump();
  void handle(const Json& message);
  void apply_edit(const Json& edit);

  std::string root_;
  int server_ = 0;
  Descriptor socket_;
  protocol::FrameDecoder decoder_;
  std::map<int, Json> replies_;
  int last_id_ = 0;
  int version_ = 0;
};

}  // namespace fixwright::test
