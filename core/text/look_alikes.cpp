#include "core/text/look_alikes.hpp"

#include <algorithm>
#include <cctype>
#include <unordered_map>

#include "core/base/characters.hpp"
#include "core/base/strings.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

/// Rivals are sought among this many changed lines on either side, so that a rewritten file takes linear time.
constexpr std::ptrdiff_t rival_reach = 40;

std::vector<std::size_t> hashed_words(std::string_view line) {
  std::vector<std::size_t> words;
  for (auto at = line.begin(); (at = std::find_if(at, line.end(), is_word_byte)) != line.end();) {
    const auto end = std::find_if_not(at, line.end(), is_word_byte);
    words.push_back(std::hash<std::string_view>{}({at, end}));
    at = end;
  }
  std::ranges::sort(words);
  return words;
}

/// The share of their words that two lines have in common.
double likeness(const std::vector<std::size_t>& one, const std::vector<std::size_t>& other) {
  std::size_t common = 0;
  // By the shorter one, since a minified line may be compared with each of the lines that it was split into.
  const auto& longer = one.size() < other.size() ? other : one;
  auto at = longer.begin();
  for (const auto word : one.size() < other.size() ? one : other) {
    at = std::lower_bound(at, longer.end(), word);
    if (at == longer.end() || *at != word) continue;
    ++common;
    ++at;
  }
  return static_cast<double>(2 * common + 1) / static_cast<double>(one.size() + other.size() + 1);
}

/// For each line, the first line of its paragraph. An empty line stands alone.
std::vector<std::size_t> headings_of(const std::vector<std::string_view>& lines) {
  std::vector<std::size_t> headings;
  headings.reserve(lines.size());
  for (std::size_t line = 0; line < lines.size(); ++line)
    headings.push_back(line == 0 || lines[line - 1].empty() || lines[line].empty() ? line : headings.back());
  return headings;
}

bool adjoin(Match first, Match second) {
  return first.before + 1 == second.before && first.after + 1 == second.after;
}

}  // namespace

LookAlikes::LookAlikes(const std::vector<std::string_view>& before, const std::vector<std::string_view>& after) {
  std::unordered_map<std::string_view, std::size_t> kinds(before.size());
  const auto classify = [&](std::vector<std::string_view> lines, Side& side) {
    for (auto& line : lines) {
      line = trim(line);
      side.kinds.push_back(kinds.try_emplace(line, kinds.size()).first->second);
    }
    side.headings = headings_of(lines);
    return lines;
  };
  const auto old_lines = classify(before, before_);
  const auto new_lines = classify(after, after_);
  for (auto* side : {&before_, &after_}) {
    side->count.resize(kinds.size());
    for (const auto kind : side->kinds) ++side->count[kind];
  }
  matches_ = certain_matches(old_lines, new_lines);
  count_unmatched();
  drop_strays();
  count_unmatched();
  drop_doubtful_twins();
  count_unmatched();

  const auto gather_loose = [&](const std::vector<std::string_view>& lines, Side& side, std::size_t Match::*end) {
    for (std::size_t line = 0, gap = 0; line < lines.size(); ++line) {
      if (gap < matches_.size() && matches_[gap].*end == line) {
        ++gap;
      } else {
        side.loose.push_back({line, gap, hashed_words(lines[line])});
      }
    }
  };
  gather_loose(old_lines, before_, &Match::before);
  gather_loose(new_lines, after_, &Match::after);
}

void LookAlikes::count_unmatched() {
  before_.unmatched = before_.count;
  after_.unmatched = after_.count;
  for (const auto match : matches_) {
    --before_.unmatched[before_.kinds[match.before]];
    --after_.unmatched[after_.kinds[match.after]];
  }
}

/// A line that seems to have left its paragraph for a new one is likelier to be a copy or a coincidence. So is one that
/// seems to have outlived its paragraph in another, which is the same with the texts exchanged.
void LookAlikes::drop_strays() {
  const auto drop = [&](const Side& from, const Side& to, std::size_t Match::*source, std::size_t Match::*target) {
    std::vector<std::size_t> line_of_kind(to.count.size());
    for (std::size_t line = 0; line < to.kinds.size(); ++line) line_of_kind[to.kinds[line]] = line;
    std::erase_if(matches_, [&](Match match) {
      const auto heading = from.kinds[from.headings[match.*source]];
      const auto host = to.headings[match.*target];
      if (!is_landmark(heading) || to.unmatched[to.kinds[host]] == 0) return false;
      const auto home = to.headings[line_of_kind[heading]];
      // A paragraph that was only split in two is too short to hold the line still.
      const auto row = line_of_kind[heading] + match.*source - from.headings[match.*source];
      return home != host && (has_moved(heading) || (row < to.headings.size() && to.headings[row] == home));
    });
  };
  drop(before_, after_, &Match::before, &Match::after);
  drop(after_, before_, &Match::after, &Match::before);
}

/// For each kind, whether it stands next to a moved landmark in both texts, and so may have moved along with it.
std::vector<bool> LookAlikes::travellers() const {
  const auto escorts = [&](const Side& side) {
    std::vector<bool> found(side.count.size());
    const auto sweep = [&](auto begin, const auto& end) {
      for (bool moved = false; begin != end; ++begin) {
        if (is_landmark(*begin)) moved = has_moved(*begin);
        if (moved) found[*begin] = true;
      }
    };
    sweep(side.kinds.begin(), side.kinds.end());
    sweep(side.kinds.rbegin(), side.kinds.rend());
    return found;
  };
  auto both = escorts(before_);
  const auto later = escorts(after_);
  for (std::size_t kind = 0; kind < both.size(); ++kind) both[kind] = both[kind] && later[kind];
  return both;
}

/// A landmark is a line that each text has once. Any other line is known only by the landmarks around it.
void LookAlikes::drop_doubtful_twins() {
  const auto travelled = travellers();
  const auto any_moved = [&](const Side& side, std::size_t above, std::size_t below) {
    return std::ranges::any_of(std::span(side.kinds).subspan(above + 1, below - above - 1),
                               [&](std::size_t kind) { return has_moved(kind); });
  };
  // The texts' ends serve as landmarks too. The first lies one before line 0.
  std::vector<Match> all{{SIZE_MAX, SIZE_MAX}};
  all.insert(all.end(), matches_.begin(), matches_.end());
  all.push_back({before_.kinds.size(), after_.kinds.size()});
  matches_.clear();
  for (std::size_t top = 0, bottom = 1; bottom < all.size(); ++bottom) {
    const bool last = bottom + 1 == all.size();
    if (!last && !is_landmark(before_.kinds[all[bottom].before])) continue;
    auto tied_above = top;
    while (tied_above < bottom && adjoin(all[tied_above], all[tied_above + 1])) ++tied_above;
    auto tied_below = bottom;
    while (tied_below > top && adjoin(all[tied_below - 1], all[tied_below])) --tied_below;
    const bool reordered =
        any_moved(before_, all[top].before, all[bottom].before) || any_moved(after_, all[top].after, all[bottom].after);
    for (auto at = top + 1; at < bottom; ++at) {
      const auto kind = before_.kinds[all[at].before];
      const bool twin_astray = before_.unmatched[kind] + after_.unmatched[kind] > 0;
      const bool adrift = at > tied_above && at < tied_below;
      if (!(reordered && travelled[kind]) && !(adrift && twin_astray)) matches_.push_back(all[at]);
    }
    if (!last) matches_.push_back(all[bottom]);
    top = bottom;
  }
}

/// Whether the gap has as many lines as it had, and the pair is the same one of them in both texts.
bool LookAlikes::keeps_its_row(Match pair, std::size_t gap) const {
  const auto above = gap == 0 ? Match{SIZE_MAX, SIZE_MAX} : matches_[gap - 1];
  const auto below = gap == matches_.size() ? Match{before_.kinds.size(), after_.kinds.size()} : matches_[gap];
  return pair.before - above.before == pair.after - above.after &&
         below.before - pair.before == below.after - pair.after;
}

bool LookAlikes::is_edit(Match pair, std::span<const Match> parts) const {
  if (after_.unmatched[before_.kinds[pair.before]] > 0 || before_.count[after_.kinds[pair.after]] > 0) return false;
  const auto old_line = std::ranges::lower_bound(before_.loose, pair.before, {}, &Loose::line);
  const auto new_line = std::ranges::lower_bound(after_.loose, pair.after, {}, &Loose::line);
  const auto own = likeness(old_line->words, new_line->words);
  // One renaming changes many look-alikes in the same way, so a line that stays in its row wins a tie.
  const bool wins_ties = keeps_its_row(pair, old_line->gap);
  const auto has_rival = [&](const Side& side, auto line, const Loose& partner, std::size_t Match::*end) {
    const auto first = line - std::min(rival_reach, line - side.loose.begin());
    const auto last = line + std::min(rival_reach, side.loose.end() - line);
    return std::any_of(first, last, [&](const Loose& rival) {
      const auto theirs = likeness(rival.words, partner.words);
      return (wins_ties ? theirs > own : theirs >= own) && rival.line != line->line &&
             !std::ranges::binary_search(parts, rival.line, {}, end);
    });
  };
  return !has_rival(before_, old_line, *new_line, &Match::before) &&
         !has_rival(after_, new_line, *old_line, &Match::after);
}

}  // namespace fixwright
