#include "server/lsp/commands/bulk_questions.hpp"

#include <algorithm>

#include "core/base/unicode.hpp"

namespace fixwright::lsp {
namespace {

std::string counts_question(const BulkQuestion& question, bool may_commit) {
  const auto& safe = question.selected;
  const auto in_place = static_cast<std::size_t>(std::ranges::count(question.snapshot.are_in_place(safe), true));
  const bool commits = may_commit && in_place < safe.size();
  const auto unsafe = question.with_unsafe.size() - safe.size();
  const auto by_fixer = std::ranges::count_if(safe, &Choice::needs_fixer);
  Strings parts{
      fmt::format("{} {}?", commits ? "Apply and commit" : "Apply", counted(safe.size(), "safe fix", "safe fixes"))};
  if (safe.empty()) parts = {"No fix is known to be safe."};
  if (commits && in_place > 0)
    parts.push_back(fmt::format("{} of them, in your uncommitted work, will get no commit.", in_place));
  if (by_fixer > 0)
    parts.push_back(fmt::format("A fixer writes {} of them, and you will see each of those.", by_fixer));
  if (unsafe > 0)
    parts.push_back(fmt::format("{} may change what the code does.", counted(unsafe, "other fix", "other fixes")));
  if (question.remaining > 0) parts.push_back(fmt::format("{} will be left.", counted(question.remaining, "finding")));
  return join(parts, " ");
}

}  // namespace

std::vector<Answer> ask_about_each(CommandContext& context, const FindingQuestions& questions) {
  const auto& open = questions.findings;
  std::vector<Answer> answers;
  std::size_t number = 0;
  for (const auto index : open) {
    ++number;
    const auto count = open.size() > 1 ? fmt::format("({} of {}) ", number, open.size()) : "";
    const auto& finding = questions.snapshot.catalog()->findings[index];
    Strings buttons;
    std::string safety;
    for (const auto& option : finding.options) {
      if (!context.model.is_usable(finding, option)) continue;
      buttons.push_back(shortened(option.heading(), 60));
      if (option.safety != Safety::safe) safety = fmt::format(" (safety: {})", name(option.safety));
    }
    const auto options = buttons.size();
    if (options == 0) continue;
    buttons.emplace_back("Skip");
    if (index != open.back()) buttons.emplace_back("Skip the rest");
    const auto question = fmt::format("{}{} in {}: {}. How should it be fixed{}?", count, label_of(finding),
                                      finding.place.where(), finding.title, safety);
    const auto pressed = context.client.ask(MessageType::info, question, buttons, context.stop);
    if (!pressed || *pressed > options) break;
    answers.push_back({finding.id, *pressed == options ? "skip" : buttons[*pressed]});
  }
  return answers;
}

BulkQuestion::Reply ask_about_all(CommandContext& context, const BulkQuestion& question) {
  Strings buttons;
  if (!question.selected.empty()) buttons.push_back(fmt::format("Apply {} safe", question.selected.size()));
  const auto preview_button = buttons.size();
  buttons.emplace_back("Preview");
  if (question.offers_unsafe) buttons.push_back(fmt::format("Apply all {}", question.with_unsafe.size()));
  const auto text = counts_question(question, context.argument.value("commit", true));
  while (true) {
    const auto pressed = context.client.ask(MessageType::info, text, buttons, context.stop);
    if (!pressed) return BulkQuestion::Reply::cancel;
    if (*pressed < preview_button) return BulkQuestion::Reply::apply_selected;
    if (*pressed > preview_button) return BulkQuestion::Reply::apply_unsafe_too;
    const auto& shown = question.selected.empty() ? question.with_unsafe : question.selected;
    show_patch(context, counted(shown.size(), "fix", "fixes"),
               context.engine.preview(context.request, question.snapshot, shown, context.host, context.stop).preview);
  }
}

}  // namespace fixwright::lsp
