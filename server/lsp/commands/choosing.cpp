#include "server/lsp/commands/choosing.hpp"

#include <algorithm>

#include "core/base/unicode.hpp"

namespace fixwright::lsp {
namespace {

void take_unsafe_too(Selector& selector) {
  selector.reopen_unsafe();
  selector.take_all({Safety::unknown, Safety::unsafe}, false);
}

std::string counts_question(const Selection& safe, std::size_t unsafe, bool commits) {
  const auto is_left = [](const auto& skip) {
    return skip.second.code != Code::already_fixed && skip.second.code != Code::dismissed;
  };
  const auto others = static_cast<std::size_t>(std::ranges::count_if(safe.skipped, is_left)) - unsafe;
  const auto render =
      std::ranges::count_if(safe.choices, [](const Choice& each) { return each.option->is_prose_only(); });
  Strings parts{fmt::format("{} {}?", commits ? "Apply and commit" : "Apply",
                            counted(safe.choices.size(), "safe fix", "safe fixes"))};
  if (safe.choices.empty()) parts = {"No fix is known to be safe."};
  if (render > 0) parts.push_back(fmt::format("A fixer writes {} of them, and you will see each of those.", render));
  if (unsafe > 0)
    parts.push_back(fmt::format("{} may change what the code does.", counted(unsafe, "other fix", "other fixes")));
  if (others > 0) parts.push_back(fmt::format("{} will be left.", counted(others, "finding")));
  return join(parts, " ");
}

}  // namespace

void ask_about_rest(CommandContext& context, const Questions& questions) {
  auto& selector = questions.selector;
  selector.reopen_unsafe();
  const auto open = selector.askable();
  std::size_t number = 0;
  for (const auto index : open) {
    const auto count = open.size() > 1 ? fmt::format("({} of {}) ", ++number, open.size()) : "";
    const auto& finding = questions.view.catalog()->findings[index];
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
    if (!pressed || *pressed > options) return;
    selector.answer({finding.id, *pressed == options ? "skip" : buttons[*pressed]});
  }
}

bool confirm(CommandContext& context, const Questions& questions, bool by_policy) {
  const auto safe = Selector(questions.selector).finish();
  auto wider = questions.selector;
  take_unsafe_too(wider);
  const auto all = std::move(wider).finish();
  const auto unsafe = all.choices.size() - safe.choices.size();
  // The policy, and not a button, says how far a run by policy may go.
  const bool offers_all = unsafe > 0 && !by_policy;
  if (safe.choices.empty() && !offers_all) return true;
  questions.require_committable();

  Strings buttons;
  if (!safe.choices.empty()) buttons.push_back(fmt::format("Apply {} safe", safe.choices.size()));
  const auto preview = buttons.size();
  buttons.emplace_back("Preview");
  if (offers_all) buttons.push_back(fmt::format("Apply all {}", all.choices.size()));
  const auto question = counts_question(safe, unsafe, context.argument.value("commit", true));
  auto pressed = context.client.ask(MessageType::info, question, buttons, context.stop);
  for (; pressed == preview; pressed = context.client.ask(MessageType::info, question, buttons, context.stop)) {
    const auto& shown = (safe.choices.empty() ? all : safe).choices;
    show_patch(context, counted(shown.size(), "fix", "fixes"),
               context.engine.preview(context.request, questions.view, shown, context.host, context.stop).preview);
  }
  if (pressed > preview) take_unsafe_too(questions.selector);
  return pressed.has_value();
}

}  // namespace fixwright::lsp
