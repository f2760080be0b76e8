#include "core/pull_requests/review_comment.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "core/reports/markdown/markdown_blocks.hpp"
#include "core/text/text.hpp"

namespace fixwright {
namespace {

/// What the labels at the start of a bot's comment say. Each `take_` function removes one style of label from the text.
struct BotLabels {
  std::optional<Severity> severity;
  bool title_is_bold = false;

  /// Keeps the highest severity that any label names. "Info" counts as low, since a plan leaves info findings out.
  void note(std::string_view word) {
    const auto named = same_name(word, "trivial") ? Severity::low : parse_severity(word);
    if (!named) return;
    if (!severity) severity = Severity::low;
    if (is_more_severe(*named, *severity)) severity = named;
  }
};

/// CodeRabbit: `_⚠️ Potential issue_ | _🟠 Major_`. Without the emoji, such text is only a person's emphasis.
void take_emoji_labels(std::string& text, BotLabels& bot) {
  static const RE2 line(R"(^((?:_[^\x00-\x7f]+ [^_\n]+_[ |]*)+)(?:\n|$))");
  static const RE2 label(R"(_[^\x00-\x7f]+ ([A-Za-z]+)[^_]*_)");
  std::string labels;
  if (!RE2::PartialMatch(text, line, &labels)) return;
  text.erase(0, labels.size());
  re2::StringPiece rest(labels);
  for (std::string word; RE2::FindAndConsume(&rest, label, &word);) bot.note(word);
  bot.title_is_bold = true;
}

/// Gemini Code Assist: `![security-high](…) ![high](…)`.
void take_image_labels(std::string& text, BotLabels& bot) {
  static const RE2 image(R"(!\[(?:security(?:-(\w+))?|(critical|high|medium|low))\]\([^)\s]*\)\s*)");
  re2::StringPiece rest(text);
  for (std::string security, level; RE2::Consume(&rest, image, &security, &level);) bot.note(security + level);
  text.erase(0, text.size() - rest.size());
}

/// Removes Codex's badge, the line below Cursor Bugbot's heading, and a leading "nit:". The text around them stays.
void take_inline_labels(std::string& text, BotLabels& bot) {
  static const std::array<RE2, 3> forms{
      RE2(R"(^(\*\*)(?:<sub>)*!\[(P[0-3]) Badge\]\([^)\s]*\)(?:</sub>)* *)"),
      RE2(R"(^(#+ [^\n]+\n)\s*\*\*(Critical|High|Medium|Low) Severity\*\* *(?:\n|$))"),
      RE2(R"((?i)^()\[?(nitpick|nit)(?:\]:?|:) *)")};
  for (const auto& form : forms) {
    std::string word;
    if (!RE2::PartialMatch(text, form, nullptr, &word)) continue;
    bot.note(word);
    RE2::Replace(&text, form, "\\1");
  }
}

std::string first_sentence_of(std::string_view line) {
  static const RE2 abbreviation(R"((?i)(?:\b(?:e\.g|i\.e|cf|etc|vs)|\.)\.$)");
  constexpr std::size_t looked_back = 6;
  bool in_code = false;
  for (std::size_t end = 1; end < line.size(); ++end) {
    if (line[end - 1] == '`') in_code = !in_code;
    if (in_code || line[end] != ' ' || !contains(".?!", line.substr(end - 1, 1))) continue;
    const auto start = end - std::min(end, looked_back);
    if (!RE2::PartialMatch(std::string(line.substr(start, end - start)), abbreviation))
      return std::string(line.substr(0, end));
  }
  return std::string(line);
}

/// Returns the first heading or sentence that is neither quoted nor inside `<details>`. With `is_bold`, a later heading
/// or bold paragraph takes precedence.
std::string title_among(const std::vector<MarkdownBlock>& blocks, bool is_bold) {
  static const RE2 folding("<(/?)details");
  std::string first;
  int depth = 0;
  for (const auto& block : blocks) {
    const auto source = trim(block.source);
    re2::StringPiece rest(source.data(), source.starts_with('<') ? source.size() : 0);
    for (std::string slash; RE2::FindAndConsume(&rest, folding, &slash);)
      depth = std::max(depth + (slash.empty() ? 1 : -1), 0);
    if (depth > 0 || source.starts_with('>') || block.lines.empty()) continue;
    const auto line = trim(block.lines[0]);
    const bool is_heading = block.kind == MarkdownBlock::Kind::heading;
    if (is_heading && (is_bold || first.empty())) return std::string(line);
    if (is_bold && source.starts_with("**")) return first_sentence_of(line);
    if (first.empty()) first = first_sentence_of(line);
  }
  return first;
}

/// A suggestion inside a block quote does not count, since quoting someone's suggestion does not endorse it.
bool is_suggestion(const MarkdownBlock::Fence& fence, const std::vector<std::string_view>& lines) {
  const auto opening = fence.line <= lines.size() ? lines[fence.line - 1] : std::string_view();
  return fence.language == "suggestion" && !contains(opening.substr(0, opening.find_first_of("`~")), ">");
}

std::string_view after_html_comment(std::string_view source) {
  if (!source.starts_with("<!--")) return source;
  const auto end = source.find("-->");
  if (end == std::string_view::npos) return "";
  return source.substr(std::min(source.find_first_not_of(" \n", end + 3), source.size()));
}

}  // namespace

ReviewComment read_review_comment(std::string_view body) {
  // In Markdown a lone CR ends a line too.
  auto text = replace_all(with_lf(body), "\r", "\n");
  text.erase(0, text.find_first_not_of('\n'));
  BotLabels bot;
  for (const auto take : {take_emoji_labels, take_image_labels, take_inline_labels}) take(text, bot);

  const auto blocks = markdown_blocks(text);
  const auto lines = split(text, '\n');
  ReviewComment comment{title_among(blocks, bot.title_is_bold), bot.severity.value_or(Severity::medium)};
  for (const auto& block : blocks) {
    const auto before = comment.suggestions.size();
    for (const auto& fence : block.fences) {
      if (is_suggestion(fence, lines)) comment.suggestions.push_back({fence.text, fence.closed});
    }
    const auto shown = after_html_comment(block.source);
    comment.text += shown;
    if (!block.lines.empty() || comment.suggestions.size() == before) comment.prose += shown;
  }
  return comment;
}

}  // namespace fixwright
