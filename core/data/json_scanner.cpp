#include "core/data/json_scanner.hpp"

#include <algorithm>

#include "core/base/strings.hpp"

namespace fixwright {
namespace {

bool is_opening_bracket(char c) {
  return c == '{' || c == '[';
}

bool is_closing_bracket(char c) {
  return c == '}' || c == ']';
}

/// Returns the offset of the quote that closes the string which opens at `start`, or npos if there is none.
std::size_t closing_quote(std::string_view text, std::size_t start) {
  for (auto at = start + 1; at < text.size(); ++at) {
    if (text[at] == '"') return at;
    if (text[at] == '\\') ++at;
  }
  return std::string_view::npos;
}

/// Returns the size of the token at the start of `text`, or 0 if JSON has no such token. Each character of a number
/// counts as a token.
std::size_t json_token_size(std::string_view text) {
  if (text[0] == ' ') return std::min(text.find_first_not_of(' '), text.size());
  if (text[0] == '"') {
    const auto quote = closing_quote(text, 0);
    return quote == std::string_view::npos ? 0 : quote + 1;
  }
  if (contains("{}[]:,\t0123456789+-.eE", text.substr(0, 1))) return 1;
  for (const std::string_view word : {"true", "false", "null", "NaN", "Infinity"}) {
    if (text.starts_with(word)) return word.size();
  }
  return 0;
}

}  // namespace

bool may_open_json(std::string_view text, JsonComments comments) {
  if (text.empty() || !is_opening_bracket(text[0])) return false;
  const auto next = text.find_first_not_of(" \t\r\n", 1);
  if (next == std::string_view::npos) return true;
  if (text[next] == '/') return comments == JsonComments::allowed;
  return contains(text[0] == '{' ? "\"}" : "{[]\"", text.substr(next, 1));
}

std::size_t end_of_value(std::string_view text, std::size_t start) {
  const bool is_delimited = contains("\"{[", text.substr(start, 1));
  if (!is_delimited) return std::min(text.find_first_of(",]} \t\r\n", start), text.size());
  std::size_t depth = 0;
  for (auto at = start; at < text.size(); ++at) {
    if (text[at] == '"') {
      at = closing_quote(text, at);
      if (at == std::string_view::npos) break;
    } else if (is_opening_bracket(text[at])) {
      ++depth;
    } else if (is_closing_bracket(text[at])) {
      --depth;
    }
    if (depth == 0) return at + 1;
  }
  return std::string_view::npos;
}

JsonLineScanner::State JsonLineScanner::scan(std::string_view& line) {
  while (!line.empty() && !line.starts_with("//")) {
    const char first = line[0];
    const auto size = json_token_size(line);
    if (size == 0) return State::broken;
    line.remove_prefix(size);
    if (is_opening_bracket(first)) {
      ++depth_;
    } else if (is_closing_bracket(first)) {
      --depth_;
      if (depth_ == 0) return State::closed;
    }
  }
  return State::open;
}

}  // namespace fixwright
