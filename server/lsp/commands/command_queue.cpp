#include "server/lsp/commands/command_queue.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "server/allocator.hpp"
#include "server/lsp/hints.hpp"

namespace fixwright::lsp {

using protocol::at_path;
using protocol::ErrorCode;
using protocol::RpcError;

namespace {

/// An error's text starts in lower case, because it is written to follow the program's name.
std::string as_message(const std::string& error) {
  return "fixwright: " + error;
}

}  // namespace

void CommandQueue::execute(const Json& params, const Reply& reply) {
  const auto name = params.at("command").get<std::string>();
  const auto command = command_table().find(name);
  if (command == command_table().end()) throw RpcError(ErrorCode::invalid_params, "unknown command " + name);
  const auto& given = at_path(params, "/arguments/0");
  // An empty list is accepted, because Lua encodes an empty object as one.
  if (!given.empty() && !given.is_object()) throw RpcError(ErrorCode::invalid_params, name + " takes one object");
  Queued queued{&command->second, given.is_object() ? given : Json::object(), at_path(params, "/workDoneToken"),
                reply.cancellation(), reply};
  // Eglot sends no `didChange` while it waits for a response, so an edit could never be confirmed. It is answered at
  // once, and the user gets the result as a message.
  if (client_.is_eglot() && !command->second.activity.empty()) {
    reply(nullptr);
    queued.reply.reset();
  }
  workspaces_.when_loaded([this, queued] { start(queued); });
}

/// Picks the workspace that the argument names. Otherwise it prefers the workspace that has the finding, then that of
/// the latest command, and then any with findings.
std::shared_ptr<const EditorModel> CommandQueue::model_for(const Json& argument) const {
  for (const auto* key : {"/root", "/open"}) {
    const auto& uri = at_path(argument, key);
    if (!uri.is_string()) continue;
    if (auto model = workspaces_.model_containing(real_path(path_of_uri(uri.get<std::string>())))) return model;
  }
  auto models = workspaces_.models();
  if (models.empty()) fail("no workspace folder is open. Open the directory of a git repository.");
  const auto& id = at_path(argument, "/id");
  const auto preference = [&](const std::shared_ptr<const EditorModel>& model) {
    return std::tuple(id.is_string() && model->catalog->find(id.get<std::string>()), model->scope.root == last_root_,
                      !model->catalog->findings.empty());
  };
  return *std::ranges::max_element(models, {}, preference);
}

void CommandQueue::start(const Queued& queued) {
  std::shared_ptr<const EditorModel> model;
  try {
    if (finishing_) fail("the server is shutting down.");
    model = model_for(queued.argument);
    if (const auto& report = at_path(queued.argument, "/open"); report.is_string())
      workspaces_.open_report(model->scope.root, real_path(path_of_uri(report.get<std::string>())));
  } catch (const std::exception& error) {
    if (queued.reply) {
      queued.reply->fail(ErrorCode::invalid_params, error.what());
    } else {
      client_.show(MessageType::error, as_message(error.what()));
    }
    return;
  }
  // An unanswered question from an earlier command would block this command until the user noticed it.
  client_.withdraw_questions();
  last_root_ = model->scope.root;
  auto token = queued.progress_token;
  if (token.is_null()) token = fmt::format("fixwright-{}", ++last_token_number_);
  running_.emplace(token, queued.stop);
  worker_for(queued, model->scope.root).add([this, queued, model, token] {
    client_.transport().post([this, queued, model, token, completion = run(queued, *model, token)] {
      running_.erase(token);
      end(queued, *model, completion);
    });
  });
}

Worker& CommandQueue::worker_for(const Queued& queued, const std::string& root) {
  if (queued.command->lane == Lane::fixes) return worker_;
  auto& lane = side_lanes_[{root, queued.command->lane}];
  std::exchange(lane.latest, queued.stop).request_stop();
  return lane.worker;
}

CommandQueue::Completion CommandQueue::run(const Queued& queued, const EditorModel& model, const Json& token) {
  const auto stop = queued.stop.get_token();
  const auto create_token = [&] {
    return client_.capabilities().work_done_progress &&
           client_.call("window/workDoneProgress/create", {{"token", token}}, 2);
  };
  const bool shows_progress = !queued.command->activity.empty() && (!queued.progress_token.is_null() || create_token());
  const auto report = [&](Json value) {
    if (shows_progress) client_.notify("$/progress", {{"token", token}, {"value", std::move(value)}});
  };
  report({{"kind", "begin"}, {"title", queued.command->activity}, {"cancellable", true}, {"percentage", 0}});
  Completion completion;
  EditorHost host(client_, model.scope, shows_progress ? token : Json(), stop);
  try {
    auto& engine = *model.scope.engine;
    engine.deferred_writes().attach_editor();
    CommandContext context{client_, engine, {.load = model.scope.load_request(), .catalog = model.catalog},
                           model,   host,   queued.argument,
                           stop};
    host.serve(context);
    completion.result = queued.command->run(context);
    completion.unsaved = host.unsaved();
    completion.to_save = host.edited();
    completion.to_save.insert(completion.unsaved.begin(), completion.unsaved.end());
  } catch (const Json::exception& error) {
    completion.error = fmt::format("the command's argument is wrong: {}", error.what());
  } catch (const std::exception& error) {
    completion.error = render_error(error);
    completion.code = ErrorCode::request_failed;
    // A source that prints without end has left hundreds of megabytes behind.
    if (queued.command->lane == Lane::scans) release_unused_memory();
  }
  completion.could_not_ask_consent = host.could_not_ask_consent();
  report({{"kind", "end"}});
  return completion;
}

void CommandQueue::log_outcomes(const Summary& summary) {
  for (const auto& outcome : summary.outcomes) {
    if (outcome.fixed() && outcome.validation == Validation::success)
      client_.log(MessageType::info, outcome.id + " passed its checks.");
    if (const auto log = outcome.fixer_log(); !log.empty())
      client_.log(MessageType::log, fmt::format("The fixer's output for {}: {}", outcome.id, log));
    if (!outcome.failed()) continue;
    const auto& refusal = *outcome.refusal;
    client_.log(MessageType::error,
                fmt::format("{} ({}): {}{}", outcome.id, name(refusal.code), refusal.message(render),
                            refusal.log.empty() ? "" : "\nWhole output: " + refusal.log));
  }
}

void CommandQueue::end(const Queued& queued, const EditorModel& model, Completion completion) {
  const auto& root = model.scope.root;
  for (const auto& path : completion.unsaved) deferred_writes_.add(model.scope, join_path(root, path));
  // The advice goes first, because Helix shows only the start of the last message.
  const std::string advice = completion.could_not_ask_consent ? std::string(trust_advice) + ' ' : "";
  if (!completion.error.empty()) {
    completion.error.insert(0, advice);
    // The user has cancelled or replaced such a scan, and needs no error message about that.
    const bool was_stopped = queued.command->lane != Lane::fixes && queued.stop.stop_requested();
    if (!was_stopped) show_notice({MessageType::error, as_message(completion.error)}, model.scope);
    if (queued.reply) queued.reply->fail(completion.code, completion.error);
    return;
  }
  if (const auto& summary = completion.result.summary) {
    log_outcomes(*summary);
    const bool cancelled_with_no_result =
        queued.stop.stop_requested() && summary->count(&Outcome::skipped) == summary->outcomes.size();
    auto notice = cancelled_with_no_result ? Notice{.message = "Cancelled. Nothing was fixed."}
                                           : notice_for(*summary, model, completion.to_save);
    notice.message.insert(0, advice);
    show_notice(notice, model.scope);
  }
  if (completion.result.pull_request) workspaces_.show_pull_request(root, *completion.result.pull_request);
  if (completion.result.new_since) workspaces_.set_new_since(root, *completion.result.new_since);
  // The response waits for the new diagnostics, so that a client which acts on the response sees current findings.
  workspaces_.refresh(root, completion.result.refresh);
  if (queued.reply)
    workspaces_.when_loaded([reply = *queued.reply, json = std::move(completion.result.json)] { reply.raw(json); });
}

void CommandQueue::show_notice(const Notice& notice, const Scope& scope) {
  const Json undo{{"root", scope.uri_of(scope.root)}, {"ids", notice.undoable}};
  client_.log(notice.type, notice.message);
  if (client_.supports("notice")) {
    Json params{{"type", notice.type}, {"message", notice.message}};
    if (!notice.undoable.empty()) params["undo"] = undo;
    if (!notice.log.empty()) params["log"] = file_uri(notice.log);
    return client_.connection().notify("fixwright/notice", std::move(params));
  }
  if (!client_.capabilities().message_requests)
    return client_.show(notice.type, notice.message + (notice.log.empty() ? "" : " The output is in " + notice.log));
  Strings buttons;
  if (!notice.undoable.empty()) buttons.emplace_back("Undo");
  if (!notice.log.empty()) buttons.emplace_back("Show output");
  auto params = question_params(notice.type, notice.message, buttons);
  if (buttons.empty())
    return client_.connection().notify("window/showMessage", {{"type", notice.type}, {"message", params["message"]}});
  client_.connection().request("window/showMessageRequest", std::move(params),
                               [this, undo, log = notice.log](const std::optional<Json>& answer) {
                                 const auto pressed = answer ? at_path(*answer, "/title") : Json();
                                 if (pressed == "Undo") start({&command_table().at("fixwright.undo"), undo});
                                 if (pressed == "Show output") show_output(log);
                               });
}

void CommandQueue::show_output(const std::string& log) {
  if (client_.capabilities().show_document) {
    client_.connection().request("window/showDocument", {{"uri", file_uri(log)}, {"takeFocus", true}});
  } else {
    client_.show(MessageType::info, "The output is in " + log);
  }
}

void CommandQueue::cancel(const Json& progress_token) {
  if (const auto queued = running_.find(progress_token); queued != running_.end())
    std::stop_source(queued->second).request_stop();
}

void CommandQueue::after_workers(std::function<void()> next) {
  const auto remaining = std::make_shared<std::size_t>(side_lanes_.size() + 1);
  const auto count_down = [remaining, next = std::move(next)] {
    if (--*remaining == 0) next();
  };
  const auto when_idle = [this, count_down] { client_.transport().post(count_down); };
  worker_.add(when_idle);
  for (auto& lane : side_lanes_) lane.second.worker.add(when_idle);
}

void CommandQueue::finish(std::function<void()> done) {
  finishing_ = true;
  for (const auto& queued : std::map(running_)) cancel(queued.first);
  after_workers([this, done = std::move(done)] {
    deferred_writes_.finish();
    after_workers([this, done] { workspaces_.when_loaded(done); });
  });
}

}  // namespace fixwright::lsp
