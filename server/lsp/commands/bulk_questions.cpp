#include "server/lsp/commands/bulk_questions.hpp"

#include <algorithm>

#include "core/base/unicode.hpp"

namespace fixwright::lsp {
namespace {

std::vector<Choice> with_own_edits(std::vector<Choice> choices) {
  std::erase_if(choices, [](const Choice& choice) { return choice.needs_fixer(); });
  return choices;
}

/// Every finding that the command is about is in exactly one of the counts.
std::string counts_question(const BulkQuestion& question, bool may_commit) {
  const auto& selected = question.selected;
  const auto safe = with_own_edits(selected).size();
  const auto by_fixer = selected.size() - safe;
  const auto unsafe = std::max(question.with_unsafe.size(), selected.size()) - selected.size();
  const auto in_place = static_cast<std::size_t>(std::ranges::count(question.snapshot.are_in_place(selected), true));
  const bool commits = may_commit && in_place < selected.size();
  const auto safe_fixes =
      fmt::format("{} {}", commits ? "Apply and commit" : "Apply", counted(safe, "safe fix", "safe fixes"));
  const auto for_fixer = fmt::format("{} to a fixer, in {} plus any retries? You will see each of its changes first.",
                                     counted(by_fixer, "finding"), counted(question.fixer_calls, "call"));
  Strings parts;
  if (selected.empty()) {
    parts.push_back(unsafe == 0
                        ? "None of these findings has a fix to apply."
                        : fmt::format("Apply {} that may change what the code does?", counted(unsafe, "fix", "fixes")));
  } else if (by_fixer == 0) {
    parts.push_back(safe_fixes + '?');
  } else {
    parts.push_back(safe == 0 ? "Give " + for_fixer : safe_fixes + ", and give " + for_fixer);
  }
  if (commits && in_place > 0)
    parts.push_back(fmt::format("{} of them, in your uncommitted work, will get no commit.", in_place));
  if (unsafe > 0 && !selected.empty())
    parts.push_back(fmt::format("{} may change what the code does.", counted(unsafe, "other fix", "other fixes")));
  if (question.remaining > 0)
    parts.push_back(fmt::format("{} will stay open.", counted(question.remaining, "finding")));
  if (question.settled > 0)
    parts.push_back(
        fmt::format("{} fixed or dismissed already.", counted(question.settled, "finding is", "findings are")));
  return join(parts, " ");
}

/// A button of the bulk question. It either answers the question, or previews some fixes and asks again.
struct BulkButton {
  std::string title;
  std::optional<BulkQuestion::Reply> reply;
  std::vector<Choice> previewed;
};

/// Each way to apply has its own preview, so that a preview shows exactly the edits that would land.
std::vector<BulkButton> bulk_buttons(const BulkQuestion& question) {
  using enum BulkQuestion::Reply;
  const auto safe = with_own_edits(question.selected);
  const auto by_fixer = question.selected.size() - safe.size();
  std::vector<BulkButton> buttons;
  if (by_fixer > 0) {
    buttons.push_back(
        {safe.empty() ? "Run the fixer" : fmt::format("Apply {} safe and run the fixer", safe.size()), apply_selected});
  } else if (!safe.empty()) {
    buttons.push_back({fmt::format("Apply {} safe", safe.size()), apply_selected});
  }
  const bool has_two_previews = !safe.empty() && question.offers_unsafe;
  if (!safe.empty())
    buttons.push_back({has_two_previews ? fmt::format("Preview {} safe", safe.size()) : "Preview", {}, safe});
  if (question.offers_unsafe) {
    const auto all = question.with_unsafe.size();
    buttons.push_back(
        {has_two_previews ? fmt::format("Preview all {}", all) : "Preview", {}, with_own_edits(question.with_unsafe)});
    buttons.push_back({fmt::format("Apply all {}", all), apply_unsafe_too});
  }
  return buttons;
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
  const auto buttons = bulk_buttons(question);
  Strings titles;
  for (const auto& button : buttons) titles.push_back(button.title);
  const auto text = counts_question(question, context.argument.value("commit", true));
  while (true) {
    const auto pressed = context.client.ask(MessageType::info, text, titles, context.stop);
    if (!pressed) return BulkQuestion::Reply::cancel;
    const auto& button = buttons[*pressed];
    if (button.reply) return *button.reply;
    const auto result =
        context.engine.preview(context.request, question.snapshot, button.previewed, context.host, context.stop);
    show_patch(context, preview_title(result.summary), result.preview);
  }
}

bool ask_to_undo(CommandContext& context, const Summary& planned) {
  constexpr std::size_t max_named = 3;
  const auto& outcomes = planned.outcomes;
  Strings named;
  for (const auto& outcome : std::span(outcomes).first(std::min(outcomes.size(), max_named)))
    named.push_back(fmt::format("{} ({})", outcome.id, shortened(one_line(outcome.title), 60)));
  const auto more = outcomes.size() - named.size();
  const auto question = fmt::format("Undo {}? {}{}.", counted(outcomes.size(), "fix", "fixes"), join(named, ", "),
                                    more > 0 ? fmt::format(" and {} more", more) : "");
  const std::string which = outcomes.size() == 1 ? "the fix" : "the fixes";
  return context.client.ask(MessageType::info, question, {"Undo " + which, "Keep " + which}, context.stop) == 0;
}

}  // namespace fixwright::lsp
