#include "tests/server/lsp/test_editor.hpp"

#include "core/base/unicode.hpp"
#include "core/text/line_index.hpp"

namespace fixwright::test {

TestEditor::TestEditor(const TestRepo& repo, const Json& initialize) : root_(repo.root) {
  auto params = Json::parse(R"({"initializationOptions": {"trusted": true}, "capabilities": {
      "window": {"workDoneProgress": true, "showMessage": {}},
      "workspace": {"applyEdit": true, "workspaceEdit": {"documentChanges": true}},
      "textDocument": {"codeAction": {"codeActionLiteralSupport": {}}, "publishDiagnostics":
          {"relatedInformation": true, "codeDescriptionSupport": true, "dataSupport": true}}}})");
  params["rootUri"] = file_uri(root_);
  params.merge_patch(initialize);
  request("initialize", params);
  notify("initialized", Json::object());
}

int TestEditor::quit() {
  request("shutdown", nullptr);
  notify("exit", nullptr);
  return server_.wait();
}

std::string TestEditor::uri(const std::string& path) const {
  return file_uri(join_path(root_, path));
}

void TestEditor::send_bytes(std::string_view bytes) const {
  server_.write(protocol::framed(bytes));
}

void TestEditor::notify(const std::string& method, const Json& params) const {
  send_bytes(Json{{"jsonrpc", "2.0"}, {"method", method}, {"params", params}}.dump());
}

int TestEditor::send_request(const std::string& method, const Json& params) {
  send_bytes(Json{{"jsonrpc", "2.0"}, {"id", ++last_id_}, {"method", method}, {"params", params}}.dump());
  return last_id_;
}

Json TestEditor::reply(int id) {
  wait_until("a reply", [&] { return replies_.contains(id); });
  return replies_[id];
}

Json TestEditor::request(const std::string& method, const Json& params) {
  const auto response = reply(send_request(method, params));
  INFO(response.dump());
  REQUIRE(response.contains("result"));
  return response["result"];
}

Json TestEditor::execute(const std::string& command, const Json& argument) {
  return request("workspace/executeCommand",
                 {{"command", "fixwright." + command}, {"arguments", Json::array({argument})}});
}

Run TestEditor::run(const std::string& command, const Json& argument) {
  return Run({Document::parse(execute(command, argument).dump()).value(), {}});
}

void TestEditor::wait_until(const std::string& what, const std::function<bool()>& condition) {
  wait_for(what, [&] {
    handle_pending_messages();
    return condition();
  });
}

std::string TestEditor::received_text(const std::string& method) const {
  std::string all;
  for (const auto& message : received) {
    if (message["method"] == method) all += message["params"].dump();
  }
  return all;
}

void TestEditor::handle_pending_messages() {
  while (const auto bytes = server_.read(0)) {
    decoder_.feed(*bytes);
    while (const auto frame = decoder_.next()) handle(Json::parse(frame->body));
  }
}

void TestEditor::handle(const Json& message) {
  if (!message.contains("method")) {
    replies_[message["id"].is_number() ? message["id"].get<int>() : 0] = message;
    return;
  }
  received.push_back(message);
  const auto& params = message["params"];
  Json result;
  if (message["method"] == "textDocument/publishDiagnostics") {
    const auto path = path_of_uri(params["uri"].get<std::string>());
    diagnostics[path_below(root_, path).value_or(path)] = params["diagnostics"];
  } else if (message["method"] == "workspace/applyEdit") {
    apply_edit(params["edit"]);
    result = {{"applied", true}};
  } else if (message["method"] == "fixwright/inspect") {
    result = inspect(path_below(root_, path_of_uri(params["uri"].get<std::string>())).value());
  } else if (message["method"] == "window/showMessageRequest") {
    const auto button = choose_button(params["message"].get<std::string>());
    if (!button.empty()) result = {{"title", button}};
  }
  if (message.contains("id")) send_bytes(Json{{"jsonrpc", "2.0"}, {"id", message["id"]}, {"result", result}}.dump());
}

void TestEditor::apply_edit(const Json& edit) {
  auto changes = edit.value("documentChanges", Json::array());
  for (const auto& change : changes) REQUIRE(change["textDocument"]["version"].is_number());
  const auto plain = edit.value("changes", Json::object());
  for (const auto& file : plain.items()) {
    changes.push_back({{"textDocument", {{"uri", file.key()}}}, {"edits", file.value()}});
  }
  for (const auto& change : changes) {
    const auto path = path_below(root_, path_of_uri(change["textDocument"]["uri"].get<std::string>())).value();
    if (!applies_edit(path)) continue;
    auto& text = buffers.at(path);
    const LineIndex lines(Text(text), {Unit::utf16, LineBreaks::lf_cr});
    const auto offset = [&](const Json& position) {
      return lines.offset(Position{position["line"], position["character"]}).value();
    };
    for (auto each = change["edits"].rbegin(); each != change["edits"].rend(); ++each) {
      const auto begin = offset((*each)["range"]["start"]);
      text.replace(begin, offset((*each)["range"]["end"]) - begin, (*each)["newText"].get<std::string>());
    }
    notify("textDocument/didChange",
           {{"textDocument", {{"uri", uri(path)}, {"version", ++version_}}}, {"contentChanges", {{{"text", text}}}}});
  }
}

void TestEditor::open(const std::string& path) {
  open(path, std::string(without_bom(read_file(join_path(root_, path)).value())));
}

void TestEditor::open(const std::string& path, const std::string& text) {
  buffers[path] = text;
  notify("textDocument/didOpen", {{"textDocument", {{"uri", uri(path)}, {"version", ++version_}, {"text", text}}}});
}

void TestEditor::type(const std::string& path, std::size_t line, const std::string& text) {
  auto& buffer = buffers.at(path);
  buffer.insert(LineIndex(Text(buffer), {}).line(line).begin, text);
  const Json at{{"line", line}, {"character", 0}};
  notify("textDocument/didChange", {{"textDocument", {{"uri", uri(path)}, {"version", ++version_}}},
                                    {"contentChanges", {{{"range", {{"start", at}, {"end", at}}}, {"text", text}}}}});
}

void TestEditor::close(const std::string& path) {
  buffers.erase(path);
  notify("textDocument/didClose", {{"textDocument", {{"uri", uri(path)}}}});
}

const Json& TestEditor::wait_for_diagnostics(const std::string& path, std::size_t count) {
  wait_until(std::to_string(count) + " diagnostics in " + path,
             [&] { return diagnostics.contains(path) && diagnostics[path].size() == count; });
  return diagnostics[path];
}

Json TestEditor::actions(const std::string& path, const Json& range, const Json& context) {
  return request("textDocument/codeAction",
                 {{"textDocument", {{"uri", uri(path)}}}, {"range", range}, {"context", context}});
}

}  // namespace fixwright::test
