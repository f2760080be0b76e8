#include "server/lsp/commands/editor_host.hpp"

#include <fmt/core.h>

#include "core/base/clock.hpp"
#include "core/base/unicode.hpp"
#include "core/system/paths.hpp"
#include "server/lsp/commands/bulk_questions.hpp"

namespace fixwright::lsp {

Strings EditorHost::open_files() {
  Strings paths;
  for (const auto& path : client_.open_files()) {
    // An editor also opens git's own files, such as the message of a commit.
    const auto below = path_below(scope_.root, path);
    if (below && !contains('/' + *below, "/.git/")) paths.push_back(*below);
  }
  return paths;
}

std::optional<Refusal> EditorHost::deliver(const Patch& patch) {
  auto refusal = buffers_.deliver(patch);
  if (refusal) return refusal;
  for (const auto& file : patch) edited_.insert(file.first);
  return std::nullopt;
}

Strings EditorHost::take_back(const Patch& patch) {
  for (const auto& file : patch) edited_.erase(file.first);
  return buffers_.take_back(patch);
}

Strings EditorHost::published(const Strings& paths, bool committed) {
  Strings saved;
  for (const auto& path : paths) {
    if (buffers_.save(path, committed)) {
      saved.push_back(path);
      edited_.erase(path);
    } else {
      unsaved_.insert(path);
    }
  }
  return saved;
}

bool EditorHost::show_diff(const std::string& title, const Patch& patch) {
  constexpr double showing_seconds = 10;
  const auto diff = unified_diff(patch);
  if (client_.supports("showDiff")) {
    const auto text_or_null = [](const FileText& text) { return text ? Json(without_bom(text->view())) : Json(); };
    auto files = Json::array();
    for (const auto& [path, file] : patch) {
      files.push_back({{"uri", scope_.uri_of(join_path(scope_.root, path))},
                       {"before", text_or_null(file.before)},
                       {"after", text_or_null(file.after)}});
    }
    return client_
        .call("fixwright/showDiff", {{"title", title}, {"diff", diff}, {"files", std::move(files)}}, showing_seconds,
              stop_)
        .has_value();
  }
  const auto file = client_.capabilities().show_document ? scope_.engine->save_preview(diff) : "";
  if (file.empty()) return false;
  const auto answer = client_.call("window/showDocument", {{"uri", file_uri(file)}}, showing_seconds, stop_);
  return answer && protocol::at_path(*answer, "/success") == true;
}

bool EditorHost::approves(const Approval& approval) {
  const auto& finding = approval.finding;
  const auto& patch = approval.patch;
  // A notification shows only the start of its text, so the warning goes first.
  auto question = approval.suppressions.empty()
                      ? ""
                      : fmt::format("Careful: this change {}. ", join(approval.suppressions, ", and "));
  const bool commits = approval.destination == Destination::commit;
  question += fmt::format("{} this change as the fix for {}{} ({}){}? {}", commits ? "Commit" : "Apply",
                          label_of(finding), finding.place.resolved ? " in " + one_line(finding.place.path) : "",
                          finding.title, approval.others > 0 ? fmt::format(" and {} more", approval.others) : "",
                          approval.proof == Proof::rescan ? "A rescan proves it." : "No rescan proves it.");
  if (!show_diff(label_of(finding) + (commits ? " (to be committed)" : " (no commit)"), patch))
    question += '\n' + shortened(unified_diff(patch), 4000);
  const auto buttons = commits ? Strings{"Commit", "Don't commit"} : Strings{"Apply", "Don't apply"};
  const auto pressed = client_.ask(MessageType::info, question, buttons, stop_);
  left_unanswered_ = !pressed;
  return pressed == 0;
}

std::vector<Answer> EditorHost::choose(const FindingQuestions& questions) {
  return ask_about_each(*command_, questions);
}

BulkQuestion::Reply EditorHost::confirm(const BulkQuestion& question) {
  return ask_about_all(*command_, question);
}

void EditorHost::config_written(const Strings& notes) {
  client_.show(MessageType::info,
               fmt::format("Wrote {}. Read it and commit it. It has: {}.", config_files[0], join(notes, "; ")));
}

void EditorHost::show(const Progress& progress) {
  if (progress_.is_null() || (progress.activity.empty() && steady_seconds() - last_progress_time_ < 0.2)) return;
  last_progress_time_ = steady_seconds();
  Json value{{"kind", "report"}, {"message", progress.activity}};
  if (progress.total > 0) {
    value["message"] = trim(fmt::format("{}/{} {}", progress.done, progress.total, progress.activity));
    value["percentage"] = 100 * progress.done / progress.total;
  }
  client_.notify("$/progress", {{"token", progress_}, {"value", std::move(value)}});
}

}  // namespace fixwright::lsp
