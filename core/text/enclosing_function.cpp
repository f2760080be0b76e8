#include "core/text/enclosing_function.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>
#include <vector>

#include "core/base/characters.hpp"
#include "core/base/strings.hpp"

namespace fixwright {
namespace {

/// No more of a function is read than this, so that a huge file with many findings takes linear time.
constexpr std::size_t max_function_bytes = 16384;

bool is_function_keyword(std::string_view word) {
  return word == "def" || word == "function" || word == "fn" || word == "func" || word == "fun" || word == "sub";
}

bool is_statement_keyword(std::string_view word) {
  static const std::unordered_set<std::string_view> keywords{
      "and",    "assert",       "await", "break",  "case",    "catch", "class",   "continue", "defer",
      "do",     "elif",         "else",  "except", "finally", "for",   "foreach", "go",       "if",
      "in",     "lock",         "match", "new",    "not",     "or",    "pass",    "raise",    "return",
      "switch", "synchronized", "throw", "try",    "using",   "when",  "while",   "with",     "yield"};
  return keywords.contains(word);
}

/// Words that most functions have say nothing about whether two functions are the same.
bool is_common_word(std::string_view word) {
  static const std::unordered_set<std::string_view> words{
      "None", "as",  "async",   "const",  "export", "false",  "False", "int",  "is",   "let", "nil",
      "null", "pub", "private", "public", "self",   "static", "this",  "true", "True", "var", "void"};
  return words.contains(word) || is_statement_keyword(word) || is_function_keyword(word);
}

/// Returns the name of the function that `line` begins, or nothing. `brace_follows` says that the line's block opens
/// on a later line.
std::string_view function_begun_by(std::string_view line, bool brace_follows) {
  // A method in Go names its receiver first.
  const bool has_receiver = line.starts_with("func (") && contains(line, ") ");
  if (has_receiver) line.remove_prefix(line.find(") ") + 2);
  const auto head = line.substr(0, line.find_first_of("(=\"'"));
  const auto words = code_words(head);
  if (words.empty() || is_statement_keyword(words.front())) return {};
  if (has_receiver) return words.front();
  const auto keyword = std::ranges::find_if(words, is_function_keyword);
  if (keyword != words.end() && keyword + 1 != words.end()) return keyword[1] == "self" ? words.back() : keyword[1];

  const bool opens_block = brace_follows || line.ends_with('{');
  const auto tail = line.substr(head.size());
  if (!opens_block || is_function_keyword(words.back())) return {};
  if (tail.starts_with('=') && (contains(tail, "=>") || contains(tail, "function"))) {
    const auto before_type = code_words(head.substr(0, head.find(':')));
    return before_type.empty() ? "" : before_type.back();
  }
  // A call that is given a callback leaves its parenthesis open, and is no definition.
  const bool is_call = line.ends_with('{') && std::ranges::count(line, '(') != std::ranges::count(line, ')');
  return tail.starts_with('(') && !is_call && !contains(head, ".") && words.back() != "async" ? words.back() : "";
}

/// Returns the trimmed line without a comment at its end, which would hide the brace that opens a function.
std::string_view code_of(std::string_view line) {
  const auto code = trim(line);
  return trim(code.substr(0, std::min(code.find(" //"), code.find(" /*"))));
}

std::size_t indentation_of(std::string_view line) {
  const auto* const code = std::ranges::find_if(line, [](char c) { return c != ' ' && c != '\t'; });
  return static_cast<std::size_t>(code - line.begin());
}

/// Whether the line ends a signature that began on an earlier line with the same indentation.
bool continues_signature(std::string_view code) {
  return code.starts_with(')') || code.starts_with('{') || code.starts_with("})");
}

std::set<std::string_view> names_used_by(const EnclosingFunction& function) {
  const auto lines = split(function.rest.substr(0, max_function_bytes), '\n');
  std::set<std::string_view> names;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto code = trim(lines[i]);
    if (is_blank_or_comment(code)) continue;
    if (i > 0 && indentation_of(lines[i]) <= indentation_of(lines[0]) && !continues_signature(code)) break;
    for (const auto word : code_words(code)) {
      if (word != function.name && !is_common_word(word)) names.insert(word);
    }
  }
  return names;
}

}  // namespace

std::vector<std::string_view> code_words(std::string_view code) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const auto begin = at;
    while (at < code.size() && is_word_byte(code[at])) ++at;
    if (at > begin) words.push_back(code.substr(begin, at - begin));
  }
  return words;
}

bool is_blank_or_comment(std::string_view code) {
  return code.empty() || code.starts_with('#') || code.starts_with("//") || code.starts_with("/*") ||
         code.starts_with('*');
}

EnclosingFunction enclosing_function(std::string_view text, std::size_t offset) {
  const auto own_line = line_around(text, offset);
  const auto own_end = static_cast<std::size_t>(own_line.data() - text.data()) + own_line.size();
  const auto start = own_end - std::min(own_end, max_function_bytes);
  auto above = text.substr(start, own_end - start);

  // Only a line that is indented less than all lines between it and the finding can enclose the finding.
  auto limit = std::string_view::npos;
  bool brace_follows = false;
  while (limit > 0) {
    const auto line_break = above.rfind('\n');
    if (line_break == std::string_view::npos && start > 0) break;
    const auto begin = line_break + 1;
    const auto line = above.substr(begin);
    if (indentation_of(line) < limit && !is_blank_or_comment(trim(line))) {
      const auto code = code_of(line);
      if (continues_signature(code)) {
        brace_follows = brace_follows || code.ends_with('{');
        limit = indentation_of(line) + 1;
      } else {
        const auto name = function_begun_by(code, brace_follows);
        if (!name.empty()) return {name, text.substr(start + begin)};
        brace_follows = false;
        limit = indentation_of(line);
      }
    }
    if (begin == 0) break;
    above = above.substr(0, line_break);
  }
  return {};
}

std::string_view owner_of(std::string_view text, const EnclosingFunction& function) {
  const auto indentation = indentation_of(function.rest);
  if (function.name.empty() || indentation == 0) return {};
  const auto end = text.size() - function.rest.size();
  auto above = text.substr(end - std::min(end, max_function_bytes), std::min(end, max_function_bytes));
  const bool is_whole = above.size() == end;
  while (!above.empty()) {
    const auto line_break = above.rfind('\n');
    if (line_break == std::string_view::npos && !is_whole) break;
    const auto line = above.substr(line_break + 1);
    if (const auto code = trim(line); indentation_of(line) < indentation && !is_blank_or_comment(code)) {
      // A label such as `public:` has one word, and is no owner.
      const auto start = trim(code.substr(0, code.find_first_of("(:{")));
      if (contains(start, " ")) return start;
    }
    above = above.substr(0, line_break == std::string_view::npos ? 0 : line_break);
  }
  return {};
}

bool looks_renamed(const EnclosingFunction& before, const EnclosingFunction& after) {
  const auto old_names = names_used_by(before);
  const auto new_names = names_used_by(after);
  const auto shared = std::ranges::count_if(old_names, [&](std::string_view name) { return new_names.contains(name); });
  // More than half of the names, counted in both functions, must be shared.
  return old_names == new_names || 4 * static_cast<std::size_t>(shared) > old_names.size() + new_names.size();
}

std::string_view line_around(std::string_view text, std::size_t offset) {
  constexpr std::size_t reach = 400;
  offset = std::min(offset, text.size());
  const auto start = offset - std::min(offset, reach);
  const auto begin = start + text.substr(start, offset - start).rfind('\n') + 1;
  const auto nearby = text.substr(begin, offset - begin + reach);
  return nearby.substr(0, nearby.find('\n'));
}

}  // namespace fixwright
