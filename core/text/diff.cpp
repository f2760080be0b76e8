#include "core/text/diff.hpp"

#include <algorithm>

#include "core/base/characters.hpp"
#include "core/base/strings.hpp"
#include "core/base/unicode.hpp"
#include "core/text/look_alikes.hpp"
#include "core/text/matching.hpp"

namespace fixwright {
namespace {

using Pieces = std::vector<std::string_view>;

/// Splits the text into identifiers, runs of blanks, line ends and single other characters.
Pieces words_of(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  Pieces words;
  while (!text.empty()) {
    std::size_t size = text.starts_with("\r\n") ? 2 : 1;
    while (size < text.size() &&
           ((is_word_byte(text[0]) && is_word_byte(text[size])) || (is_blank(text[0]) && is_blank(text[size]))))
      ++size;
    words.push_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  return words;
}

/// Returns the matches in those old lines of which at least half matched. A bracket or a word that reappears in a
/// rewritten line is a coincidence, and not the same code.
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

/// Calls `visit` with the old and the new text of each gap between matches.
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

/// Returns the index of the line in which `piece` begins.
std::size_t line_of(const Pieces& lines, std::string_view piece) {
  const auto next = std::ranges::upper_bound(lines, piece.data(), {}, [](auto line) { return line.data(); });
  return static_cast<std::size_t>(next - lines.begin()) - 1;
}

/// Compares two texts by lines and then, if asked, by words, and collects the replacements between them.
class Comparison {
public:
  Comparison(const Text& before, const Text& after, Granularity granularity)
      : before_(before), granularity_(granularity) {
    // A BOM belongs to the file, and not to whichever line comes first.
    const bool keeps_bom = before.view().starts_with(byte_order_mark) && after.view().starts_with(byte_order_mark);
    old_body_ = before.view().substr(keeps_bom ? byte_order_mark.size() : 0);
    new_body_ = after.view().substr(keeps_bom ? byte_order_mark.size() : 0);
    old_lines_ = lines_of(old_body_);
    new_lines_ = lines_of(new_body_);
  }

  Change shortest() && {
    for_each_gap(old_body_, new_body_, old_lines_, new_lines_, certain_matches(old_lines_, new_lines_),
                 [&](auto old_text, auto new_text) { refine(old_text, new_text, nullptr); });
    return Change::make(before_, std::move(parts_)).value();
  }

  Change cautious() && {
    const LookAlikes look_alikes(old_lines_, new_lines_);
    const auto& matches = look_alikes.matches();
    auto next = matches.begin();
    const auto record_white_space_changes_until = [&](const char* end) {
      for (; next != matches.end() && old_lines_[next->before].data() < end; ++next) {
        const auto old_line = old_lines_[next->before];
        if (old_line != new_lines_[next->after]) refine(old_line, new_lines_[next->after], nullptr);
      }
    };
    for_each_gap(old_body_, new_body_, old_lines_, new_lines_, matches, [&](auto old_text, auto new_text) {
      record_white_space_changes_until(old_text.data());
      refine(old_text, new_text, &look_alikes);
    });
    record_white_space_changes_until(old_body_.data() + old_body_.size());
    // An unmatched gap stays a part even if both sides are equal, since the new text may be a copy from elsewhere.
    return Change::from_sorted_unchecked(before_, std::move(parts_));
  }

private:
  /// Records a replacement. Replacements that touch are merged, since the boundary between them is a guess.
  void record(std::string_view old_text, std::string_view new_text) {
    const auto begin = static_cast<std::size_t>(old_text.data() - before_.view().data());
    if (parts_.empty() || parts_.back().range.end != begin) parts_.push_back({{begin, begin}, {}, 0, true});
    parts_.back().range.end += old_text.size();
    parts_.back().text += new_text;
  }

  /// Records the replacements within one gap between matched lines. `look_alikes` is null except in a cautious diff.
  void refine(std::string_view old_text, std::string_view new_text, const LookAlikes* look_alikes) {
    if (granularity_ == Granularity::lines || old_text.empty() || new_text.empty()) return record(old_text, new_text);
    const auto old_words = words_of(old_text);
    const auto new_words = words_of(new_text);
    auto matches = in_surviving_lines(old_words, certain_matches(old_words, new_words));
    if (look_alikes != nullptr) matches = in_edited_lines(old_words, new_words, matches, *look_alikes);
    for_each_gap(old_text, new_text, old_words, new_words, matches,
                 [&](auto old_part, auto new_part) { record(old_part, new_part); });
  }

  /// Returns the word matches that are between a line and its edited version, and drops those between lines that are
  /// merely similar.
  std::vector<Match> in_edited_lines(const Pieces& old_words, const Pieces& new_words,
                                     const std::vector<Match>& matches, const LookAlikes& look_alikes) const {
    std::vector<Match> pairs;
    std::vector<std::size_t> pair_of;
    for (const auto match : matches) {
      const Match pair{line_of(old_lines_, old_words[match.before]), line_of(new_lines_, new_words[match.after])};
      if (pairs.empty() || pairs.back().before != pair.before || pairs.back().after != pair.after)
        pairs.push_back(pair);
      pair_of.push_back(pairs.size() - 1);
    }
    std::vector<bool> edited;
    for (const auto pair : pairs) {
      const auto split = std::ranges::equal_range(pairs, pair.before, {}, &Match::before);
      const auto join = std::ranges::equal_range(pairs, pair.after, {}, &Match::after);
      edited.push_back(
          look_alikes.is_edit(pair, {std::min(split.begin(), join.begin()), std::max(split.end(), join.end())}));
    }
    std::vector<Match> kept;
    for (std::size_t i = 0; i < matches.size(); ++i) {
      if (edited[pair_of[i]]) kept.push_back(matches[i]);
    }
    return in_surviving_lines(old_words, kept);
  }

  Text before_;
  Granularity granularity_;
  std::string_view old_body_;
  std::string_view new_body_;
  Pieces old_lines_;
  Pieces new_lines_;
  Replacements parts_;
};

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

Change diff(const Text& before, const Text& after, Granularity granularity) {
  return before == after ? Change(before) : Comparison(before, after, granularity).shortest();
}

Change cautious_diff(const Text& before, const Text& after, Granularity granularity) {
  return before == after ? Change(before) : Comparison(before, after, granularity).cautious();
}

}  // namespace fixwright
