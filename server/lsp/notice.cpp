#include "server/lsp/notice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/unicode.hpp"

namespace fixwright::lsp {
namespace {

/// Without a command's output, which is one click away.
std::string why(const Outcome& outcome) {
  const auto& refusal = outcome.refusal.value();
  const auto output = refusal.log.empty() ? std::string::npos : refusal.reason.find(":\n");
  return shortened(one_line(refusal.reason.substr(0, output)), 300) + (output == std::string::npos ? "" : ".");
}

std::string what_landed(const Summary& summary) {
  const auto& first = *std::ranges::find_if(summary.outcomes, &Outcome::fixed);
  const auto count = summary.count(&Outcome::fixed);
  const auto* verb = first.is_undo() ? "Undid" : "Fixed";
  if (count == 1) return fmt::format("{} {} in commit {:.7}.", verb, first.id, first.commit);
  return fmt::format("{} {} in {}.", verb, counted(count, "finding"), counted(summary.commits.size(), "commit"));
}

}  // namespace

Notice notice_for(const Summary& summary, const std::set<std::string>& unsaved) {
  Notice notice;
  Strings parts;
  if (summary.count(&Outcome::fixed) > 0) parts.push_back(what_landed(summary));
  for (const auto& outcome : summary.outcomes) {
    if (!outcome.fixed()) continue;
    if (!outcome.is_undo()) notice.undoable.push_back(outcome.id);
    if (!outcome.warnings.empty() && parts.size() == 1) parts.push_back(fmt::format("Note: {}.", outcome.warnings[0]));
  }
  if (!unsaved.empty())
    parts.push_back(fmt::format("Save {} to have it on disk too.",
                                unsaved.size() == 1 ? *unsaved.begin() : counted(unsaved.size(), "file")));

  const auto failed = std::ranges::find_if(summary.outcomes, &Outcome::failed);
  const auto skipped = std::ranges::find_if(summary.outcomes, &Outcome::skipped);
  if (failed != summary.outcomes.end()) {
    const auto others = summary.count(&Outcome::failed) - 1;
    const auto code = failed->refusal.value().code;
    if (code != Code::cancelled)
      notice.type =
          parts.empty() && code != Code::edit_declined ? protocol::MessageType::error : protocol::MessageType::warning;
    notice.log = failed->refusal.value().log;
    parts.push_back(fmt::format("{}{} not {}: {}", failed->id,
                                others > 0 ? fmt::format(" and {} more were", others) : " was",
                                failed->is_undo() ? "undone" : "fixed", why(*failed)));
  } else if (skipped != summary.outcomes.end() && parts.empty()) {
    parts.push_back(fmt::format("Nothing was fixed. {}: {}", skipped->id, why(*skipped)));
  }
  notice.message = parts.empty() ? "There is nothing to fix." : join(parts, " ");
  return notice;
}

}  // namespace fixwright::lsp
