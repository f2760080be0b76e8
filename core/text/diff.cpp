#include "core/text/diff.hpp"

#include <algorithm>
#include <cctype>

#include "core/base/strings.hpp"
#include "core/base/unicode.hpp"
#include "core/text/matching.hpp"

namespace fixwright {
namespace {

using Pieces = std::vector<std::string_view>;

Pieces words_of(std::string_view text) {
  const auto in_word = [](unsigned char c) { return c >= 0x80 || c == '_' || std::isalnum(c) != 0; };
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  Pieces words;
  while (!text.empty()) {
    std::size_t size = text.starts_with("\r\n") ? 2 : 1;
    while (size < text.size() &&
           ((in_word(text[0]) && in_word(text[size])) || (is_blank(text[0]) && is_blank(text[size]))))
      ++size;
    words.push_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  return words;
}

/// A bracket or a word that turns up again in a rewritten line is a coincidence, not the same code.
std::vector<Match> in_surviving_lines(const Pieces& words, const std::vector<Match>& matches) {
  std::vector<Match> kept;
  auto match = matches.begin();
  for (std::size_t word = 0; word < words.size();) {
    const auto first = match;
    std::size_t total = 0;
    std::size_t matched = 0;
    for (bool in_line = true; in_line && word < words.size(); ++word) {
      const auto weight = trim(words[word]).size();
      total += weight;
      if (match != matches.end() && match->before == word) {
        matched += weight;
        ++match;
      }
      in_line = !words[word].ends_with('\n');
    }
    if (2 * matched >= total) kept.insert(kept.end(), first, match);
  }
  return kept;
}

/// Calls `visit` with the two sides of each stretch between matches.
void for_each_gap(std::string_view before, std::string_view after, const Pieces& old_pieces, const Pieces& new_pieces,
                  const std::vector<Match>& matches, auto visit) {
  const char* old_at = before.data();
  const char* new_at = after.data();
  const auto gap_until = [&](const char* old_end, const char* new_end) {
    if (old_at != old_end || new_at != new_end)
      visit(std::string_view(old_at, old_end), std::string_view(new_at, new_end));
  };
  for (const auto match : matches) {
    const auto old_piece = old_pieces[match.before];
    const auto new_piece = new_pieces[match.after];
    gap_until(old_piece.data(), new_piece.data());
    old_at = old_piece.data() + old_piece.size();
    new_at = new_piece.data() + new_piece.size();
  }
  gap_until(before.data() + before.size(), after.data() + after.size());
}

}  // namespace

Pieces lines_of(std::string_view text) {
  Pieces lines;
  while (!text.empty()) {
    const auto size = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.push_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  return lines;
}

Change diff(const Text& before, const Text& after, Grain grain) {
  if (before == after) return Change(before);
  Replacements parts;
  const auto record = [&](std::string_view old_text, std::string_view new_text) {
    const auto begin = static_cast<std::size_t>(old_text.data() - before.view().data());
    parts.push_back({{begin, begin + old_text.size()}, std::string(new_text), 0, true});
  };
  const auto refine = [&](std::string_view old_text, std::string_view new_text) {
    if (grain == Grain::lines || old_text.empty() || new_text.empty()) return record(old_text, new_text);
    const auto old_words = words_of(old_text);
    const auto new_words = words_of(new_text);
    for_each_gap(old_text, new_text, old_words, new_words,
                 in_surviving_lines(old_words, certain_matches(old_words, new_words)), record);
  };
  // A BOM belongs to the file, and not to whichever line comes first.
  const bool keeps_bom = before.view().starts_with(byte_order_mark) && after.view().starts_with(byte_order_mark);
  const auto old_body = before.view().substr(keeps_bom ? byte_order_mark.size() : 0);
  const auto new_body = after.view().substr(keeps_bom ? byte_order_mark.size() : 0);
  const auto old_lines = lines_of(old_body);
  const auto new_lines = lines_of(new_body);
  for_each_gap(old_body, new_body, old_lines, new_lines, certain_matches(old_lines, new_lines), refine);
  return Change::make(before, std::move(parts)).value();
}

}  // namespace fixwright
