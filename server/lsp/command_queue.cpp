#include "server/lsp/command_queue.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "server/lsp/wording.hpp"

namespace fixwright::lsp {

using protocol::at_path;
using protocol::ErrorCode;
using protocol::RpcError;

void CommandQueue::execute(const Json& params, const Reply& reply) {
  const auto name = params.at("command").get<std::string>();
  const auto command = command_table().find(name);
  if (command == command_table().end()) throw RpcError(ErrorCode::invalid_params, "unknown command " + name);
  const auto& given = at_path(params, "/arguments/0");
  // Lua cannot tell an empty object from an empty list.
  if (!given.empty() && !given.is_object()) throw RpcError(ErrorCode::invalid_params, name + " takes one object");
  Task task{&command->second, given.is_object() ? given : Json::object(), at_path(params, "/workDoneToken"),
            reply.cancellation(), reply};
  // The user is told the result in any case.
  if (client_.is_eglot() && !command->second.activity.empty()) {
    reply(nullptr);
    task.reply.reset();
  }
  workspaces_.when_loaded([this, task] { start(task); });
}

std::shared_ptr<const Display> CommandQueue::display_for(const Json& argument) const {
  for (const auto* key : {"/root", "/open"}) {
    const auto& uri = at_path(argument, key);
    if (auto display =
            uri.is_string() ? workspaces_.display_holding(real_path(path_of_uri(uri.get<std::string>()))) : nullptr)
      return display;
  }
  auto displays = workspaces_.displays();
  if (displays.empty()) fail("no folder is open.");
  const auto& id = at_path(argument, "/id");
  const auto fit = [&](const std::shared_ptr<const Display>& display) {
    return std::tuple(id.is_string() && display->catalog->find(id.get<std::string>()),
                      display->scope.root == last_root_, !display->catalog->findings.empty());
  };
  return *std::ranges::max_element(displays, {}, fit);
}

void CommandQueue::start(const Task& task) {
  std::shared_ptr<const Display> display;
  try {
    if (finishing_) fail("the server is shutting down.");
    display = display_for(task.argument);
    if (const auto& report = at_path(task.argument, "/open"); report.is_string())
      workspaces_.open_report(display->scope.root, real_path(path_of_uri(report.get<std::string>())));
  } catch (const std::exception& error) {
    return task.reply ? task.reply->fail(ErrorCode::invalid_params, error.what())
                      : client_.show(MessageType::error, error.what());
  }
  // An open question would hold this command up for as long as it is overlooked.
  client_.withdraw_questions();
  last_root_ = display->scope.root;
  const auto token =
      task.progress_token.is_null() ? Json(fmt::format("fixwright-{}", ++started_)) : task.progress_token;
  running_.emplace(token, task.stop);
  worker_.add([this, task, display, token] {
    client_.transport().post([this, task, display, token, ending = run(task, *display, token)] {
      running_.erase(token);
      end(task, *display, ending);
    });
  });
}

CommandQueue::Ending CommandQueue::run(const Task& task, const Display& display, const Json& token) {
  const auto stop = task.stop.get_token();
  const auto create = [&] {
    return client_.can().work_done_progress && client_.call("window/workDoneProgress/create", {{"token", token}}, 2);
  };
  const bool shows_progress = !task.command->activity.empty() && (!task.progress_token.is_null() || create());
  const auto report = [&](Json value) {
    if (shows_progress) client_.notify("$/progress", {{"token", token}, {"value", std::move(value)}});
  };
  report({{"kind", "begin"}, {"title", task.command->activity}, {"cancellable", true}, {"percentage", 0}});
  Ending ending;
  EditorHost host(client_, display.scope, shows_progress ? token : Json(), stop);
  try {
    auto& engine = *display.scope.engine;
    engine.attach_editor();
    const auto warn = [this](const std::string& warning) {
      client_.show(MessageType::warning, "fixwright: " + warning);
    };
    CommandContext context{
        client_, engine, {.load = display.scope.load_request(), .warn = warn, .catalog = display.catalog},
        display, host,   task.argument,
        stop};
    ending.result = task.command->run(context);
    ending.unsaved = host.unsaved();
  } catch (const Json::exception& error) {
    ending.error = fmt::format("the command's argument is wrong: {}", error.what());
  } catch (const std::exception& error) {
    ending.error = worded_error(error);
    ending.code = ErrorCode::request_failed;
  }
  ending.lacked_consent = host.lacked_consent();
  report({{"kind", "end"}});
  return ending;
}

void CommandQueue::end(const Task& task, const Display& display, Ending ending) {
  const auto& root = display.scope.root;
  for (const auto& path : ending.unsaved) owed_.add(display.scope, join_path(root, path));
  // Helix shows only the start of the last message.
  const std::string advice = ending.lacked_consent ? std::string(trust_advice) + ' ' : "";
  if (!ending.error.empty()) {
    ending.error.insert(0, advice);
    tell({MessageType::error, ending.error}, display.scope);
    if (task.reply) task.reply->fail(ending.code, ending.error);
    return;
  }
  if (const auto& summary = ending.result.summary) {
    for (const auto& outcome : summary->outcomes) {
      if (outcome.fixed() && outcome.validation == Validation::success)
        client_.log(MessageType::info, outcome.id + " passed its checks.");
      if (!outcome.failed()) continue;
      const auto& refusal = *outcome.refusal;
      client_.log(MessageType::error, fmt::format("{} ({}): {}{}", outcome.id, name(refusal.code), refusal.told(worded),
                                                  refusal.log.empty() ? "" : "\nWhole output: " + refusal.log));
    }
    const bool came_to_nothing =
        task.stop.stop_requested() && summary->count(&Outcome::skipped) == summary->outcomes.size();
    auto notice = came_to_nothing ? Notice{.message = "Cancelled. Nothing was fixed."}
                                  : notice_for(*summary, *display.catalog, ending.unsaved);
    notice.message.insert(0, advice);
    tell(notice, display.scope);
  }
  if (ending.result.pull_request) workspaces_.show_pull_request(root, *ending.result.pull_request);
  // The answer waits for the new diagnostics, so that a client which acts on it sees the result.
  workspaces_.refresh(root, ending.result.refresh);
  if (task.reply)
    workspaces_.when_loaded([reply = *task.reply, json = std::move(ending.result.json)] { reply.raw(json); });
}

void CommandQueue::tell(const Notice& notice, const Scope& scope) {
  const Json undo{{"root", scope.uri_of(scope.root)}, {"ids", notice.undoable}};
  client_.log(notice.type, notice.message);
  if (client_.supports("notice")) {
    Json params{{"type", notice.type}, {"message", notice.message}};
    if (!notice.undoable.empty()) params["undo"] = undo;
    if (!notice.log.empty()) params["log"] = file_uri(notice.log);
    return client_.connection().notify("fixwright/notice", std::move(params));
  }
  if (!client_.can().message_requests)
    return client_.show(notice.type, notice.message + (notice.log.empty() ? "" : " The output is in " + notice.log));
  Strings buttons;
  if (!notice.undoable.empty()) buttons.emplace_back("Undo");
  if (!notice.log.empty()) buttons.emplace_back("Show output");
  auto params = question_of(notice.type, notice.message, buttons);
  if (buttons.empty())
    return client_.connection().notify("window/showMessage", {{"type", notice.type}, {"message", params["message"]}});
  client_.connection().request(
      "window/showMessageRequest", std::move(params),
      [this, undo, log = notice.log](const std::optional<Json>& answer) {
        const auto pressed = answer ? at_path(*answer, "/title") : Json();
        if (pressed == "Undo") start({&command_table().at("fixwright.undo"), undo});
        if (pressed != "Show output") return;
        client_.can().show_document
            ? void(client_.connection().request("window/showDocument", {{"uri", file_uri(log)}, {"takeFocus", true}}))
            : client_.show(MessageType::info, "The output is in " + log);
      });
}

void CommandQueue::cancel(const Json& progress_token) {
  if (const auto task = running_.find(progress_token); task != running_.end())
    std::stop_source(task->second).request_stop();
}

void CommandQueue::finish(std::function<void()> done) {
  finishing_ = true;
  for (const auto& task : std::map(running_)) cancel(task.first);
  const auto after_worker = [this](std::function<void()> next) {
    worker_.add([this, next = std::move(next)] { client_.transport().post(next); });
  };
  after_worker([this, after_worker, done = std::move(done)] {
    owed_.finish();
    after_worker([this, done] { workspaces_.when_loaded(done); });
  });
}

}  // namespace fixwright::lsp
