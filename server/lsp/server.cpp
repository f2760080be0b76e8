#include "server/lsp/server.hpp"

#include <unistd.h>

#include <csignal>

#include "server/lsp/branch_comparisons.hpp"
#include "server/lsp/commands/command_queue.hpp"
#include "server/lsp/findings/code_actions.hpp"
#include "server/lsp/findings/diagnostics.hpp"
#include "server/lsp/findings/history.hpp"
#include "server/lsp/findings/hover.hpp"
#include "server/lsp/hints.hpp"
#include "server/lsp/watched_sources.hpp"

namespace fixwright::lsp {
namespace {

using protocol::at_path;
using protocol::ErrorCode;
using protocol::RpcError;
using Reply = protocol::Connection::Reply;
using namespace std::chrono_literals;

/// Returns the paths in a list of LSP workspace folders. Folders that are not `file:` URIs are left out.
Strings folders_in(const Json& list) {
  Strings folders;
  for (const auto& folder : list) {
    const auto uri = folder.at("uri").get<std::string>();
    if (uri.starts_with("file:")) folders.push_back(normal_path(path_of_uri(uri)));
  }
  return folders;
}

Json capabilities_for(const Client& client) {
  constexpr int incremental = 2;
  Strings commands;
  for (const auto& entry : command_table()) commands.push_back(entry.first);
  return {
      {"positionEncoding", name(client.capabilities().encoding)},
      {"textDocumentSync", {{"openClose", true}, {"change", incremental}, {"save", {{"includeText", false}}}}},
      {"hoverProvider", true},
      {"codeActionProvider",
       client.capabilities().code_action_literals ? Json{{"codeActionKinds", Json::array({"quickfix"})}} : Json(true)},
      {"executeCommandProvider", {{"commands", commands}, {"workDoneProgress", true}}},
      {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}},
      {"experimental",
       {{"fixwright",
         {{"findings", true},
          {"history", true},
          {"inspect", true},
          {"save", true},
          {"showDiff", true},
          {"notice", true}}}}}};
}

/// Handles LSP's lifecycle, and routes each method to the object that handles it.
class Server {
public:
  int serve() {
    bind_lifecycle();
    bind_documents();
    bind_features();
    transport_.run([this](const protocol::Frame& frame) { client_.connection().receive(frame); }, [this] { exit(); });
    return stage_ == Stage::shut_down ? 0 : 1;
  }

private:
  enum class Stage : std::uint8_t { waiting, running, shut_down };

  /// Throws if the lifecycle does not allow `method` at this stage.
  void require_allowed_now(const std::string& method) const {
    if (method == "exit") return;
    if (stage_ == Stage::waiting && method != "initialize")
      throw RpcError(ErrorCode::server_not_initialized, "the server is not initialized");
    if (stage_ == Stage::running && method == "initialize")
      throw RpcError(ErrorCode::invalid_request, "the server is already initialized");
    if (stage_ == Stage::shut_down && method != "textDocument/didClose")
      throw RpcError(ErrorCode::invalid_request, "the server has shut down");
  }

  void initialize(const Json& params, const Reply& reply) {
    auto folders = folders_in(at_path(params, "/workspaceFolders"));
    if (const auto& uri = at_path(params, "/rootUri"); folders.empty() && uri.is_string())
      folders = folders_in(Json::array({{{"uri", uri}}}));
    if (const auto& path = at_path(params, "/rootPath"); folders.empty() && path.is_string())
      folders = {path.get<std::string>()};
    if (folders.empty()) folders = {current_directory()};
    Strings reports;
    for (const auto& report : at_path(params, "/initializationOptions/reports"))
      reports.push_back(report.get<std::string>());

    client_.initialize(params);
    stage_ = Stage::running;
    reply({{"capabilities", capabilities_for(client_)},
           {"serverInfo", {{"name", "fixwright"}, {"version", FIXWRIGHT_VERSION}}}});
    workspaces_.start(folders, std::move(reports), at_path(params, "/initializationOptions/newSince"));
    sources_.start();
  }

  void exit() {
    if (exiting_) return;
    exiting_ = true;
    sources_.stop();
    comparisons_.stop();
    client_.connection().abandon_requests();
    commands_.finish([this] { transport_.stop(); });
  }

  void bind_lifecycle() {
    auto& connection = client_.connection();
    connection.on_any([this](const std::string& method) { require_allowed_now(method); });
    connection.on_request("initialize", [this](const Json& params, const Reply& reply) { initialize(params, reply); });
    connection.on_request("shutdown", [this](const Json&, const Reply& reply) {
      stage_ = Stage::shut_down;
      sources_.stop();
      comparisons_.stop();
      commands_.finish([reply] { reply(nullptr); });
    });
    connection.on_notification("exit", [this](const Json&) { exit(); });
    connection.on_notification("workspace/didChangeWorkspaceFolders", [this](const Json& params) {
      workspaces_.change_folders(folders_in(params.at("event").at("added")),
                                 folders_in(params.at("event").at("removed")));
    });
    workspaces_.on_new_model = [this](const EditorModel& model) {
      commands_.deferred_writes().drop_obsolete(model);
      comparisons_.update();
    };
    workspaces_.on_inherited_writes = [this](const Scope& scope, const Strings& paths) {
      commands_.deferred_writes().take_over(scope, paths);
    };
  }

  void buffer_changed(const std::optional<std::string>& path, std::chrono::milliseconds delay) {
    if (!path) return;
    workspaces_.publish_after(*path, delay);
    commands_.deferred_writes().changed(*path);
  }

  void bind_documents() {
    auto& connection = client_.connection();
    connection.on_notification("textDocument/didOpen",
                               [this](const Json& params) { buffer_changed(client_.open(params), 0ms); });
    connection.on_notification("textDocument/didChange",
                               [this](const Json& params) { buffer_changed(client_.change(params), 75ms); });
    connection.on_notification("textDocument/didSave", [this](const Json& params) {
      const auto path = client_.path_of(params.at("textDocument").at("uri").get<std::string>());
      if (!path) return;
      commands_.deferred_writes().saved(*path);
      sources_.saved(*path);
    });
    connection.on_notification("textDocument/didClose", [this](const Json& params) {
      const auto path = client_.close(params);
      if (!path) return;
      commands_.deferred_writes().closed(*path);
      workspaces_.publish_after(*path, 0ms);
    });
  }

  void bind_features() {
    auto& connection = client_.connection();
    connection.on_request("textDocument/codeAction", [this](const Json& params, const Reply& reply) {
      reply(code_actions(client_, workspaces_, params));
    });
    connection.on_request("textDocument/hover", [this](const Json& params, const Reply& reply) {
      reply(hover(client_, workspaces_, params));
    });
    connection.on_request("workspace/executeCommand",
                          [this](const Json& params, const Reply& reply) { commands_.execute(params, reply); });
    connection.on_notification("window/workDoneProgress/cancel",
                               [this](const Json& params) { commands_.cancel(params.at("token")); });
    connection.on_request("fixwright/findings", [this](const Json&, const Reply& reply) {
      workspaces_.when_loaded([this, reply] { list_findings(reply); });
    });
    connection.on_request("fixwright/history", [this](const Json& params, const Reply& reply) {
      workspaces_.when_loaded([this, reply, root = at_path(params, "/root")] { list_history(root, reply); });
    });
  }

  /// Runs on a worker, and answers with the JSON text that `make_result` returns.
  void answer_with(const Reply& reply, const std::function<std::string()>& make_result) {
    try {
      transport_.post([reply, json = make_result()] { reply.raw(json); });
    } catch (const std::exception& error) {
      transport_.post([reply, message = render_error(error)] { reply.fail(ErrorCode::request_failed, message); });
    }
  }

  void list_findings(const Reply& reply) {
    workspaces_.in_background([this, reply, models = workspaces_.models()] {
      answer_with(reply, [&] { return findings_json(models, client_.counting()); });
    });
  }

  /// Lists the fixes of the workspace that holds the URI `root`, or without one those of all workspaces.
  void list_history(const Json& root, const Reply& reply) {
    const auto named =
        root.is_string() ? workspaces_.model_containing(real_path(path_of_uri(root.get<std::string>()))) : nullptr;
    std::vector<Scope> scopes;
    for (const auto& model : workspaces_.models()) {
      if (!named || named == model) scopes.push_back(model->scope);
    }
    history_reader_.add([this, reply, scopes] { answer_with(reply, [&] { return history_json(scopes); }); });
  }

  protocol::Transport transport_{STDIN_FILENO, STDOUT_FILENO};
  Client client_{transport_};
  Workspaces workspaces_{client_};
  CommandQueue commands_{client_, workspaces_};
  WatchedSources sources_{client_, workspaces_};
  BranchComparisons comparisons_{client_, workspaces_};
  Worker history_reader_;  ///< Reading a long history must not hold up loading or a fix.
  Stage stage_ = Stage::waiting;
  bool exiting_ = false;
};

}  // namespace

int serve() {
  return Server().serve();
}

}  // namespace fixwright::lsp
