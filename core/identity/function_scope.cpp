#include "core/identity/function_scope.hpp"

#include <algorithm>

#include "core/base/characters.hpp"
#include "core/base/digest.hpp"
#include "core/base/strings.hpp"
#include "core/base/unicode.hpp"
#include "core/text/enclosing_function.hpp"

namespace fixwright {
namespace {

constexpr std::size_t stored_digits = 6;

bool is_indented_more(std::string_view line, const EnclosingFunction& function) {
  const auto indentation = line.find_first_not_of(" \t\r");
  return indentation != std::string_view::npos && indentation > function.rest.find_first_not_of(" \t");
}

/// A comment or a blank line between two functions belongs to neither.
EnclosingFunction function_at(std::string_view text, std::size_t offset) {
  const auto function = enclosing_function(text, offset);
  const auto line = line_around(text, offset);
  return is_blank_or_comment(trim(line)) && !is_indented_more(line, function) ? EnclosingFunction() : function;
}

}  // namespace

std::string scope_at(std::string_view text, std::size_t offset) {
  const auto function = function_at(text, offset);
  if (function.name.empty()) return std::string(file_scope);
  auto scope = printable(function.name);
  if (const auto owner = owner_of(text, function); !owner.empty())
    scope += ':' + Digest().add(owner).hex().substr(0, stored_digits);
  return scope;
}

bool has_function(std::string_view text, std::string_view scope) {
  const auto name = scope.substr(0, scope.find(':'));
  if (name.empty() || scope == file_scope) return false;
  for (auto at = text.find(name); at != std::string_view::npos; at = text.find(name, at + name.size())) {
    const auto end = at + name.size();
    const bool splits_word = (at > 0 && is_word_byte(text[at - 1])) || (end < text.size() && is_word_byte(text[end]));
    if (!splits_word && scope_at(text, at) == scope) return true;
  }
  return false;
}

std::string surroundings_at(std::string_view text, std::size_t offset) {
  constexpr std::size_t reach = 1024;
  constexpr int lines_on_each_side = 2;
  offset = std::min(offset, text.size());
  const auto function = function_at(text, offset);
  const bool is_in_function = !function.name.empty();
  Digest digest;
  // The first of `lines` is the rest of the finding's own line.
  const auto add_side = [&](const auto& lines, bool stops_at_end_of_body) {
    int taken = 0;
    for (std::size_t i = 1; i < lines.size() && taken < lines_on_each_side; ++i) {
      if (trim(lines[i]).empty()) continue;
      if (stops_at_end_of_body && !is_indented_more(lines[i], function)) break;
      for (const auto word : code_words(without_bom(lines[i]))) {
        if (word != function.name) digest.add(word);
      }
      digest.add("\n");
      ++taken;
    }
    digest.add(taken);
  };
  auto start = offset - std::min(offset, reach);
  if (is_in_function) start = std::clamp(text.size() - function.rest.size(), start, offset);
  auto above = split(text.substr(start, offset - start), '\n');
  std::ranges::reverse(above);
  add_side(above, false);
  add_side(split(text.substr(offset, reach), '\n'), is_in_function);
  return digest.hex().substr(0, stored_digits);
}

}  // namespace fixwright
