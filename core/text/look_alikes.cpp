#include "core/text/look_alikes.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/base/characters.hpp"
#include "core/base/strings.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

/// `is_edit` looks for a better partner among this many unmatched lines on either side, so that a rewritten file takes
/// linear time.
constexpr std::ptrdiff_t search_distance = 40;

std::vector<std::size_t> hashed_words(std::string_view line) {
  std::vector<std::size_t> words;
  auto at = std::ranges::find_if(line, is_word_byte);
  while (at != line.end()) {
    const auto end = std::find_if_not(at, line.end(), is_word_byte);
    words.push_back(std::hash<std::string_view>{}({at, end}));
    at = std::find_if(end, line.end(), is_word_byte);
  }
  std::ranges::sort(words);
  return words;
}

/// Returns the fraction of their words that two lines have in common.
double similarity(const std::vector<std::size_t>& one, const std::vector<std::size_t>& other) {
  std::size_t common = 0;
  // Iterate over the shorter line, since a minified line may be compared with each of the lines that it was split into.
  const auto& shorter = one.size() < other.size() ? one : other;
  const auto& longer = one.size() < other.size() ? other : one;
  auto at = longer.begin();
  for (const auto word : shorter) {
    at = std::lower_bound(at, longer.end(), word);
    if (at == longer.end() || *at != word) continue;
    ++common;
    ++at;
  }
  return static_cast<double>(2 * common + 1) / static_cast<double>(one.size() + other.size() + 1);
}

/// Returns, for each line, the index of the first line of its paragraph. An empty line is a paragraph of its own.
std::vector<std::size_t> paragraph_starts_of(const std::vector<std::string_view>& lines) {
  std::vector<std::size_t> paragraph_starts;
  paragraph_starts.reserve(lines.size());
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const bool starts_paragraph = line == 0 || lines[line - 1].empty() || lines[line].empty();
    paragraph_starts.push_back(starts_paragraph ? line : paragraph_starts.back());
  }
  return paragraph_starts;
}

}  // namespace

LookAlikes::LookAlikes(const std::vector<std::string_view>& before, const std::vector<std::string_view>& after)
    : functions_(before, after) {
  std::unordered_map<std::string_view, std::size_t> contents(before.size());
  const auto classify = [&](std::vector<std::string_view> lines, Side& side) {
    for (auto& line : lines) {
      line = trim(line);
      side.contents.push_back(contents.try_emplace(line, contents.size()).first->second);
    }
    side.paragraph_starts = paragraph_starts_of(lines);
    return lines;
  };
  const auto old_lines = classify(before, before_);
  const auto new_lines = classify(after, after_);
  for (auto* side : {&before_, &after_}) {
    side->count.resize(contents.size());
    for (const auto content : side->contents) ++side->count[content];
  }
  matches_ = certain_matches(old_lines, new_lines);
  functions_.drop_crossing(matches_);
  count_unmatched();
  drop_matches_across_paragraphs();
  count_unmatched();
  drop_ambiguous_repeats();
  count_unmatched();

  collect_unmatched_lines(old_lines, before_, &Match::before);
  collect_unmatched_lines(new_lines, after_, &Match::after);
}

void LookAlikes::collect_unmatched_lines(const std::vector<std::string_view>& lines, Side& side,
                                         std::size_t Match::*index) {
  for (std::size_t line = 0, gap = 0; line < lines.size(); ++line) {
    if (gap < matches_.size() && matches_[gap].*index == line) {
      ++gap;
    } else {
      side.unmatched_lines.push_back({line, gap, hashed_words(lines[line])});
    }
  }
}

void LookAlikes::count_unmatched() {
  before_.unmatched_count = before_.count;
  after_.unmatched_count = after_.count;
  for (const auto match : matches_) {
    --before_.unmatched_count[before_.contents[match.before]];
    --after_.unmatched_count[after_.contents[match.after]];
  }
}

/// Drops a match whose line seems to have left its paragraph for a new one, since such a line is more likely a copy or
/// a coincidence. The same test with the texts exchanged drops a line that seems to live on in another paragraph after
/// its own was deleted.
void LookAlikes::drop_matches_across_paragraphs() {
  const auto drop = [&](const Side& from, const Side& to, std::size_t Match::*source, std::size_t Match::*target) {
    std::vector<std::size_t> line_of_content(to.count.size());
    for (std::size_t line = 0; line < to.contents.size(); ++line) line_of_content[to.contents[line]] = line;
    std::erase_if(matches_, [&](Match match) {
      const auto first_content = from.contents[from.paragraph_starts[match.*source]];
      const auto target_paragraph = to.paragraph_starts[match.*target];
      if (!is_unique(first_content) || to.unmatched_count[to.contents[target_paragraph]] == 0) return false;
      const auto original_paragraph = to.paragraph_starts[line_of_content[first_content]];
      // If the paragraph was merely split in two, its first half is too short to reach the line's old row, and the
      // match stays.
      const auto row = line_of_content[first_content] + match.*source - from.paragraph_starts[match.*source];
      return original_paragraph != target_paragraph &&
             (has_moved(first_content) ||
              (row < to.paragraph_starts.size() && to.paragraph_starts[row] == original_paragraph));
    });
  };
  drop(before_, after_, &Match::before, &Match::after);
  drop(after_, before_, &Match::after, &Match::before);
}

/// Returns, for each content, whether such a line may have moved along with a unique line. That is so if, in both
/// texts, the nearest unique line above or below such a line has moved.
std::vector<bool> LookAlikes::contents_near_moved_unique_lines() const {
  const auto near_moved_unique_lines = [&](const Side& side) {
    std::vector<bool> found(side.count.size());
    const auto sweep = [&](auto begin, const auto& end) {
      for (bool moved = false; begin != end; ++begin) {
        if (is_unique(*begin)) moved = has_moved(*begin);
        if (moved) found[*begin] = true;
      }
    };
    sweep(side.contents.begin(), side.contents.end());
    sweep(side.contents.rbegin(), side.contents.rend());
    return found;
  };
  auto both = near_moved_unique_lines(before_);
  const auto later = near_moved_unique_lines(after_);
  for (std::size_t content = 0; content < both.size(); ++content) both[content] = both[content] && later[content];
  return both;
}

/// Drops doubtful matches of repeated lines, which can be identified only by the unique lines around them. Between
/// each two matched unique lines, a match is dropped if the line may have moved with another unique line, or if an
/// equal line is unmatched and no unbroken run of matches connects the line to either of the two.
void LookAlikes::drop_ambiguous_repeats() {
  const auto may_have_moved = contents_near_moved_unique_lines();
  const auto any_moved = [&](const Side& side, std::size_t above, std::size_t below) {
    return std::ranges::any_of(std::span(side.contents).subspan(above + 1, below - above - 1),
                               [&](std::size_t content) { return has_moved(content); });
  };
  // The start and the end of the texts count as unique lines too. The start is at SIZE_MAX, which wraps to 0 when 1
  // is added.
  std::vector<Match> all{{SIZE_MAX, SIZE_MAX}};
  all.insert(all.end(), matches_.begin(), matches_.end());
  all.push_back({before_.contents.size(), after_.contents.size()});
  matches_.clear();
  for (std::size_t upper_unique = 0, lower_unique = 1; lower_unique < all.size(); ++lower_unique) {
    const bool last = lower_unique + 1 == all.size();
    if (!last && !is_unique(before_.contents[all[lower_unique].before])) continue;
    auto end_of_upper_run = upper_unique;
    while (end_of_upper_run < lower_unique && are_adjacent(all[end_of_upper_run], all[end_of_upper_run + 1]))
      ++end_of_upper_run;
    auto start_of_lower_run = lower_unique;
    while (start_of_lower_run > upper_unique && are_adjacent(all[start_of_lower_run - 1], all[start_of_lower_run]))
      --start_of_lower_run;
    const bool reordered = any_moved(before_, all[upper_unique].before, all[lower_unique].before) ||
                           any_moved(after_, all[upper_unique].after, all[lower_unique].after);
    for (auto at = upper_unique + 1; at < lower_unique; ++at) {
      const auto content = before_.contents[all[at].before];
      const bool has_unmatched_copy = before_.unmatched_count[content] + after_.unmatched_count[content] > 0;
      const bool is_detached = at > end_of_upper_run && at < start_of_lower_run;
      const bool is_ambiguous = (reordered && may_have_moved[content]) || (is_detached && has_unmatched_copy);
      if (!is_ambiguous) matches_.push_back(all[at]);
    }
    if (!last) matches_.push_back(all[lower_unique]);
    upper_unique = lower_unique;
  }
}

/// Returns whether the gap has the same number of lines in both texts, and both lines of `pair` are at the same row in
/// it.
bool LookAlikes::keeps_its_row(Match pair, std::size_t gap) const {
  const auto above = gap == 0 ? Match{SIZE_MAX, SIZE_MAX} : matches_[gap - 1];
  const auto below = gap == matches_.size() ? Match{before_.contents.size(), after_.contents.size()} : matches_[gap];
  return pair.before - above.before == pair.after - above.after &&
         below.before - pair.before == below.after - pair.after;
}

bool LookAlikes::is_edit(Match pair, std::span<const Match> related) const {
  if (after_.unmatched_count[before_.contents[pair.before]] > 0 || before_.count[after_.contents[pair.after]] > 0)
    return false;
  const auto old_line = std::ranges::lower_bound(before_.unmatched_lines, pair.before, {}, &UnmatchedLine::line);
  const auto new_line = std::ranges::lower_bound(after_.unmatched_lines, pair.after, {}, &UnmatchedLine::line);
  const auto own = similarity(old_line->words, new_line->words);
  // Renaming an identifier changes many similar lines in the same way, so a line that stays in its row wins a tie.
  const bool wins_ties = keeps_its_row(pair, old_line->gap);
  const auto has_better_partner = [&](const Side& side, auto line, const UnmatchedLine& partner,
                                      std::size_t Match::*end) {
    const auto first = line - std::min(search_distance, line - side.unmatched_lines.begin());
    const auto last = line + std::min(search_distance, side.unmatched_lines.end() - line);
    return std::any_of(first, last, [&](const UnmatchedLine& other) {
      const auto theirs = similarity(other.words, partner.words);
      const bool is_better = wins_ties ? theirs > own : theirs >= own;
      return is_better && other.line != line->line && !std::ranges::binary_search(related, other.line, {}, end);
    });
  };
  return !has_better_partner(before_, old_line, *new_line, &Match::before) &&
         !has_better_partner(after_, new_line, *old_line, &Match::after) && functions_.are_in_one_function(pair);
}

}  // namespace fixwright
