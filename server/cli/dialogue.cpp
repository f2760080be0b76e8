#include "server/cli/dialogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/app/engine.hpp"
#include "core/base/unicode.hpp"
#include "server/cli/hints.hpp"
#include "server/cli/terminal.hpp"
#include "server/cli/text_output.hpp"

namespace fixwright::cli {
namespace {

std::string option_preview(const FindingQuestions& questions, FindingIndex index, const Option& option, Host& host) {
  constexpr std::size_t max_lines = 40;
  const auto& finding = questions.snapshot.catalog()->findings[index];
  if (option.is_prose_only()) {
    const auto* fixer = questions.snapshot.config().fixer_for(finding.rule, finding.files());
    if (fixer == nullptr) return paint(Colour::dim, "It has no edits, so it needs --fixer.") + '\n';
    return paint(Colour::dim, fmt::format("The fixer `{}` makes the edits.", fixer->name)) + '\n';
  }
  const auto outcome = Engine::preview_option(questions, index, option, host);
  if (outcome.refusal)
    return paint(Colour::yellow, "It cannot be applied: " + printable(outcome.refusal->message(render))) + '\n';
  auto lines = split(outcome.diff, '\n');
  // The question already names the file, so drop the diff's header, unless it shows a creation or a deletion.
  const bool has_plain_header = lines.size() > 2 && lines[2].starts_with("@@") && !lines[0].ends_with(" /dev/null") &&
                                !lines[1].ends_with(" /dev/null");
  if (has_plain_header && outcome.files == Strings{finding.place.path}) lines.erase(lines.begin(), lines.begin() + 2);
  if (lines.size() <= max_lines) return painted_diff(join(Strings(lines.begin(), lines.end()), "\n"));
  return painted_diff(join(Strings(lines.begin(), lines.begin() + max_lines), "\n")) +
         paint(Colour::dim, fmt::format("… and {} more lines", lines.size() - max_lines)) + '\n';
}

void show_question(const FindingQuestions& questions, FindingIndex index, const std::string& count, Host& host) {
  const auto& finding = questions.snapshot.catalog()->findings[index];
  auto text = fmt::format("\n{} {}  {}  {}\n{}\n", paint(Colour::dim, count), painted_severity(finding.severity),
                          finding.id, finding.place.where(), paint(Colour::bold, finding.title));
  for (const auto& more :
       {finding.description == finding.title ? "" : finding.description, finding.review_or_empty().suggested_fix}) {
    if (!more.empty()) text += shortened(more, 600) + '\n';
  }
  for (const auto& option : finding.options) {
    const auto caution =
        option.safety == Safety::safe ? "" : paint(Colour::yellow, fmt::format("  (safety: {})", name(option.safety)));
    text += fmt::format("\n{}{}\n", paint(Colour::bold, option.heading()), caution);
    if (!option.description.empty()) text += indented(option.description, "   ");
    text += indented(option_preview(questions, index, option, host), "   ");
  }
  print(text + '\n');
}

class Dialogue {
public:
  Dialogue(const FindingQuestions& questions, Host& host)
      : questions_(questions), host_(host), catalog_(*questions.snapshot.catalog()), open_(questions.findings) {}

  std::vector<Answer> run() {
    if (open_.size() > 1) print("Nothing changes until the last answer or q. Ctrl-C leaves without a change.\n");
    for (std::size_t i = 0; i < open_.size() && !quit_; ++i) {
      if (answered_.contains(open_[i])) continue;
      show_question(questions_, open_[i], fmt::format("[{}/{}]", i + 1, open_.size()), host_);
      while (!quit_ && !answered_.contains(open_[i])) take_answer(open_[i]);
    }
    return std::move(answers_);
  }

private:
  FindingIndexes unanswered_of_same_rule(const Finding& finding) const {
    FindingIndexes same;
    std::ranges::copy_if(open_, std::back_inserter(same), [&](FindingIndex index) {
      const auto& other = catalog_.findings[index];
      return !finding.rule.empty() && other.rule == finding.rule && other.tool == finding.tool &&
             !answered_.contains(index);
    });
    return same;
  }

  void decide(FindingIndex index, const std::string& option) {
    answers_.push_back({catalog_.findings[index].id, option});
    answered_.insert(index);
  }

  /// Reads one answer. Lower-case s, r and q are always commands, even if the finding has an option with that letter.
  void take_answer(FindingIndex index) {
    const auto& finding = catalog_.findings[index];
    const auto same = unanswered_of_same_rule(finding);
    Strings letters;
    for (const auto& option : finding.options) letters.emplace_back(1, option.letter);
    const auto for_rule = same.size() > 1 ? fmt::format(", r for all {} of {}", same.size(), finding.rule) : "";
    const auto answer =
        ask(paint(Colour::cyan,
                  fmt::format("Fix with {}, s to skip{}, q to stop asking: ", join(letters, "/"), for_rule)),
            {})
            .value_or("q");
    const auto* option = answer.size() == 1 ? finding.option(upper(answer)[0]) : nullptr;
    const auto means = [&](std::string_view word) {
      return lower(answer) == word || answer == word.substr(0, 1) ||
             (option == nullptr && lower(answer) == word.substr(0, 1));
    };
    if (means("quit")) {
      quit_ = true;
    } else if (means("skip")) {
      decide(index, "skip");
    } else if (means("rule") && !same.empty()) {
      if (const auto* chosen = ask_for_rule_option(finding, letters)) decide_all(same, *chosen);
    } else if (option != nullptr) {
      decide(index, {option->letter});
    } else {
      print("Type one letter and Enter. After q, the fixes chosen so far are made; Ctrl-C makes none.\n");
    }
  }

  /// Returns null if the user types no valid letter.
  static const Option* ask_for_rule_option(const Finding& finding, const Strings& letters) {
    if (finding.options.size() == 1) return finding.options.data();
    const auto letter =
        upper(ask(fmt::format("Which option for all of them? {}: ", join(letters, "/")), {}).value_or(""));
    return letter.size() == 1 ? finding.option(letter[0]) : nullptr;
  }

  /// A finding whose option is less safe than `shown` is left undecided, and gets its own question.
  void decide_all(const FindingIndexes& findings, const Option& shown) {
    for (const auto index : findings) {
      const auto* option = catalog_.findings[index].option(shown.letter);
      if (option != nullptr && is_at_least(option->safety, shown.safety)) decide(index, {shown.letter});
    }
  }

  const FindingQuestions& questions_;
  Host& host_;
  const Catalog& catalog_;
  const FindingIndexes& open_;
  std::vector<Answer> answers_;
  std::unordered_set<FindingIndex> answered_;
  bool quit_ = false;
};

}  // namespace

std::vector<Answer> run_dialogue(const FindingQuestions& questions, Host& host) {
  return Dialogue(questions, host).run();
}

}  // namespace fixwright::cli
