#include "server/mcp/running_calls.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/system/files.hpp"
#include "protocol/lsp_types.hpp"
#include "server/mcp/tool_schema.hpp"

namespace fixwright::mcp {
namespace {

using Reply = protocol::Connection::Reply;

void send_answer(const Reply& reply, const Json& answer) {
  const Json block{{"type", "text"}, {"text", answer_text(answer)}};
  reply({{"content", Json::array({block})}, {"isError", answer.contains("error")}});
}

/// Not every client starts a server in the project's directory.
std::string project_directory() {
  for (const auto* variable : {"FIXWRIGHT_ROOT", "CLAUDE_PROJECT_DIR"}) {
    const auto* value = std::getenv(variable);
    if (value != nullptr && *value == '/') return value;
  }
  return current_directory();
}

std::string root_for(const Json& arguments) {
  const auto directory = join_path(project_directory(), arguments.value("root", "."));
  if (file_info(directory, Links::follow).kind != FileKind::directory)
    fail("{} is not a directory. Give the repository root as `root`.", directory);
  return Engine::root_of(directory);
}

std::string activity_of(const Progress& progress) {
  if (progress.total == 0) return one_line(progress.activity);
  return one_line(fmt::format("{}/{} {}", progress.done, progress.total, progress.activity));
}

}  // namespace

void RunningCalls::start(const Json& params, const Reply& reply) {
  const auto name = params.at("name").get<std::string>();
  const auto tool = std::ranges::find(tools(), name, &Tool::name);
  if (tool == tools().end())
    throw protocol::RpcError(protocol::ErrorCode::invalid_params, "there is no tool " + shortened(name, 100));
  Json arguments;
  try {
    if (is_shutting_down_) fail("the server is shutting down.");
    arguments = check_arguments(*tool, params.value("arguments", Json()));
    arguments["root"] = root_for(arguments);
  } catch (const Error& error) {
    return send_answer(reply, {{"error", error.what()}});
  }

  auto work = std::ranges::find_if(work_, [&](const Work& each) {
    return each.is_late && !each.waiter && each.tool == &*tool && each.arguments == arguments;
  });
  if (work == work_.end()) work = launch(*tool, arguments);
  const auto serial = ++last_serial_;
  work->waiter = Waiter{reply, protocol::at_path(params, "/_meta/progressToken"), serial};
  if (work->answer) return deliver(work);
  show_progress(*work, "Running " + name);
  transport_.after(patience_, [this, serial] { stop_waiting(serial); });
}

RunningCalls::WorkHandle RunningCalls::launch(const Tool& tool, const Json& arguments) {
  // An agent that has gone on to other calls has probably edited too, so an uncollected view of the files is outdated.
  std::erase_if(work_, [](const Work& each) { return each.answer && each.tool->is_read_only; });
  const auto root = arguments.at("root").get<std::string>();
  auto& engine = engines_.try_emplace(root, root).first->second;
  const auto work = work_.insert(work_.end(), Work{.tool = &tool, .arguments = arguments});
  work->thread = std::jthread([this, work, &tool, &engine, root, arguments](const std::stop_token& stop) {
    double last_shown = 0;
    AgentHost host(root, [&](const Progress& progress) {
      if (steady_seconds() - last_shown < 0.2) return;
      last_shown = steady_seconds();
      transport_.post([this, work, activity = activity_of(progress)] { show_progress(*work, activity); });
    });
    auto answer = run_tool(tool, {engine, root, arguments, host, stop});
    transport_.post([this, work, finished = std::move(answer)] { finish(work, finished); });
  });
  return work;
}

void RunningCalls::show_progress(Work& work, const std::string& activity) {
  work.activity = shortened(activity, 200);
  if (!work.waiter || work.waiter->progress_token.is_null()) return;
  // The number must rise, which the engine's count does not do from one step of a request to the next.
  connection_.notify(
      "notifications/progress",
      {{"progressToken", work.waiter->progress_token}, {"progress", ++progress_count_}, {"message", work.activity}});
}

void RunningCalls::finish(WorkHandle work, Json answer) {
  if (work->is_late) answer["note"] = "This answers your earlier call, and does not cover edits made since then.";
  work->answer = std::move(answer);
  if (work->waiter || !work->is_late) deliver(work);
  stop_if_idle();
}

void RunningCalls::deliver(WorkHandle work) {
  if (const auto& waiter = work->waiter) send_answer(waiter->reply, work->answer.value());
  work_.erase(work);
}

void RunningCalls::stop_waiting(std::size_t serial) {
  for (auto& work : work_) {
    if (!work.waiter || work.waiter->serial != serial) continue;
    send_answer(
        work.waiter->reply,
        {{"running", true},
         {"activity", work.activity},
         {"next", "The work is still running. Call this tool again with the same arguments to get its answer."}});
    work.waiter.reset();
    work.is_late = true;
  }
}

void RunningCalls::cancel(const Json& request_id) {
  for (auto& work : work_) {
    if (!work.waiter || work.waiter->reply.id() != request_id) continue;
    work.waiter->reply.drop();
    work.waiter.reset();
    work.is_late = false;
    work.thread.request_stop();
  }
}

void RunningCalls::shut_down() {
  is_shutting_down_ = true;
  for (auto& work : work_) work.thread.request_stop();
  stop_if_idle();
}

void RunningCalls::stop_if_idle() {
  if (is_shutting_down_ && std::ranges::all_of(work_, [](const Work& each) { return each.answer.has_value(); }))
    transport_.stop();
}

}  // namespace fixwright::mcp
