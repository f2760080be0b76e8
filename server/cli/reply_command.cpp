#include "server/cli/reply_command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/data/json_writer.hpp"
#include "server/cli/interrupts.hpp"
#include "server/cli/terminal.hpp"
#include "server/cli/terminal_host.hpp"
#include "server/cli/text_output.hpp"

namespace fixwright::cli {
namespace {

std::string reply_line(const ThreadReply& reply, const std::string& stopped_by) {
  using enum ThreadReply::Status;
  const auto line = [&](Colour colour, std::string_view word, std::string_view remark) {
    return fmt::format("{}{}  {}\n", paint(colour, fmt::format("{:<15}", word)), reply.id, remark);
  };
  const auto fixed = fmt::format("fixed in {:.7}", reply.commit);
  switch (reply.status) {
    case due: return line(Colour::cyan, reply.answered ? "Would resolve" : "Would answer", fixed);
    case resolved: return line(Colour::green, "Resolved", fixed);
    case not_pushed: return line(Colour::yellow, "Not pushed", fixed + "; push it, and run this again");
    case undone: return line(Colour::dim, "Skipped", "its fix was reverted");
    case postponed: return line(Colour::yellow, "Postponed", fixed);
    case failed: break;
  }
  return line(Colour::red, "Failed",
              (reply.answered ? "answered, but not resolved: " : "") +
                  (reply.reason == stopped_by ? "the run stopped here" : reply.reason));
}

std::string replies_text(const Replies& replies) {
  std::string text;
  for (const auto& reply : replies.threads) text += reply_line(reply, replies.stopped_by);
  if (replies.unfixed > 0) {
    text += counted(replies.unfixed, "unresolved thread has", "unresolved threads have");
    text += " no fix made by fixwright.\n";
  }
  return text.empty() ? "No thread is unresolved.\n" : text;
}

std::string replies_json(const Replies& replies, const Arguments& arguments) {
  constexpr std::array statuses{"due", "resolved", "not-pushed", "undone", "failed", "postponed"};
  JsonWriter out;
  out.open('{').field("pull_request", arguments.request.load.pull_request).field("dry_run", arguments.dry_run);
  out.key("threads").objects(replies.threads, [&](const ThreadReply& reply) {
    out.field("id", reply.id).field("status", statuses.at(static_cast<std::size_t>(reply.status)));
    out.field("commit", reply.commit).field("answered", reply.answered).field("url", reply.url);
    out.field_or_null("reason", reply.reason);
  });
  return out.field("unfixed", replies.unfixed).field_or_null("stopped_by", replies.stopped_by).close('}').finish();
}

}  // namespace

int reply(Engine& engine, const Arguments& arguments) {
  TerminalHost host;
  const auto replies = engine.reply(arguments.request, arguments.dry_run, host, Interruptible::token());
  if (arguments.format == "text") {
    print(replies_text(replies));
  } else {
    print_data(replies_json(replies, arguments), arguments.format);
  }
  const bool any_failed = std::ranges::count(replies.threads, ThreadReply::Status::failed, &ThreadReply::status) > 0;
  if (!replies.stopped_by.empty()) print_error(replies.stopped_by + " Run this again to do the rest.");
  return any_failed || !replies.stopped_by.empty() ? exit_failed_fixes : exit_ok;
}

}  // namespace fixwright::cli
