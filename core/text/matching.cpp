#include "core/text/matching.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <span>
#include <unordered_map>

namespace fixwright {
namespace {

/// The search keeps a table that grows with the square of the distance.
constexpr int max_distance = 1500;

struct Item {
  int symbol;
  std::size_t position;
};
using Items = std::span<const Item>;

/// Myers' diff algorithm. It records how far each diagonal reaches at each edit distance, so that paths can be traced
/// back.
class EditGraph {
public:
  EditGraph(Items before, Items after) : before_(before), after_(after) {}

  /// Returns false if the edit distance is greater than `max_distance`.
  bool solve() {
    const int width = static_cast<int>(before_.size());
    const int height = static_cast<int>(after_.size());
    for (int distance = 0; distance <= max_distance; ++distance) {
      std::vector<int> row;
      for (int diagonal = -distance; diagonal <= distance; diagonal += 2) {
        int x = distance == 0 ? 0 : std::max(reach(distance - 1, diagonal - 1) + 1, reach(distance - 1, diagonal + 1));
        x = std::min({x, width, height + diagonal});
        while (x >= std::max(diagonal, 0) && x < width && x - diagonal < height && equal(x, x - diagonal)) ++x;
        row.push_back(x < std::max(diagonal, 0) ? unreachable : x);
      }
      rows_.push_back(std::move(row));
      if (reach(distance, width - height) >= width) return true;
    }
    return false;
  }

  /// Returns the matches on the shortest path that lies furthest to one side of the graph. Every other shortest path
  /// runs between the two outermost paths, so a match that both of them have is on all paths.
  std::vector<Match> outermost_path(bool deletions_last) const {
    std::vector<Match> path;
    int x = static_cast<int>(before_.size());
    int y = static_cast<int>(after_.size());
    for (int distance = static_cast<int>(rows_.size()) - 1; x > 0 && y > 0;) {
      const bool can_delete = reach(distance - 1, x - 1 - y) >= x - 1;
      const bool can_insert = reach(distance - 1, x - y + 1) >= x;
      const bool preferred = deletions_last ? can_delete : can_insert;
      if (!preferred && equal(x - 1, y - 1)) {
        --x;
        --y;
        path.push_back({item(before_, x).position, item(after_, y).position});
        continue;
      }
      const bool is_deletion = deletions_last ? can_delete : !can_insert;
      if (is_deletion) {
        --x;
      } else {
        --y;
      }
      --distance;
    }
    std::ranges::reverse(path);
    return path;
  }

private:
  static constexpr int unreachable = -2;
  static const Item& item(Items items, int index) { return items[static_cast<std::size_t>(index)]; }
  bool equal(int x, int y) const { return item(before_, x).symbol == item(after_, y).symbol; }

  int reach(int distance, int diagonal) const {
    if (distance < 0 || std::abs(diagonal) > distance || (distance + diagonal) % 2 != 0) return unreachable;
    return rows_[static_cast<std::size_t>(distance)][static_cast<std::size_t>((diagonal + distance) / 2)];
  }

  Items before_;
  Items after_;
  std::vector<std::vector<int>> rows_;
};

/// Appends the certain matches to `matches`. Returns false, and appends none, if the lists differ too much for one
/// search.
bool match_exactly(Items before, Items after, std::vector<Match>& matches) {
  if (before.empty() || after.empty()) return true;
  EditGraph graph(before, after);
  if (!graph.solve()) return false;
  std::ranges::set_intersection(graph.outermost_path(true), graph.outermost_path(false), std::back_inserter(matches),
                                [](Match left, Match right) {
                                  return std::pair(left.before, left.after) < std::pair(right.before, right.after);
                                });
  return true;
}

struct Occurrences {
  std::size_t before = 0;
  std::size_t after = 0;
};

/// Returns the longest increasing subsequence of the items that occur once on each side, as indexes into the two lists.
/// This is the first step of a patience diff.
std::vector<Match> match_unique_items(Items before, Items after, const std::vector<Occurrences>& counts) {
  std::vector<std::size_t> index_after(counts.size());
  for (std::size_t i = 0; i < after.size(); ++i) index_after[static_cast<std::size_t>(after[i].symbol)] = i;
  struct Link {
    Match match;
    std::optional<std::size_t> previous;
  };
  std::vector<Link> links;
  std::vector<std::size_t> tails;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const auto symbol = static_cast<std::size_t>(before[i].symbol);
    if (counts[symbol].before != 1 || counts[symbol].after != 1) continue;
    const auto tail =
        std::ranges::lower_bound(tails, index_after[symbol], {}, [&](auto link) { return links[link].match.after; });
    links.push_back({{i, index_after[symbol]}, tail == tails.begin() ? std::nullopt : std::optional(*std::prev(tail))});
    if (tail == tails.end()) {
      tails.push_back(links.size() - 1);
    } else {
      *tail = links.size() - 1;
    }
  }
  std::vector<Match> matches;
  if (tails.empty()) return matches;
  for (std::optional link = tails.back(); link; link = links[*link].previous) matches.push_back(links[*link].match);
  std::ranges::reverse(matches);
  return matches;
}

}  // namespace

std::vector<Match> certain_matches(const std::vector<std::string_view>& before,
                                   const std::vector<std::string_view>& after) {
  std::unordered_map<std::string_view, int> symbols(before.size());
  std::vector<Occurrences> counts;
  const auto to_items = [&](const std::vector<std::string_view>& pieces, std::size_t Occurrences::*side) {
    std::vector<Item> items;
    items.reserve(pieces.size());
    for (const auto piece : pieces) {
      const auto symbol = symbols.try_emplace(piece, static_cast<int>(symbols.size())).first->second;
      counts.resize(symbols.size());
      counts[static_cast<std::size_t>(symbol)].*side += 1;
      items.push_back({symbol, items.size()});
    }
    return items;
  };
  auto old_items = to_items(before, &Occurrences::before);
  auto new_items = to_items(after, &Occurrences::after);
  // An item that only one side has can never match. Leaving such items out makes most edit distances tiny.
  const auto is_on_one_side_only = [&](Item item) {
    const auto count = counts[static_cast<std::size_t>(item.symbol)];
    return count.before == 0 || count.after == 0;
  };
  std::erase_if(old_items, is_on_one_side_only);
  std::erase_if(new_items, is_on_one_side_only);

  std::vector<Match> matches;
  if (match_exactly(old_items, new_items, matches)) return matches;

  // The lists differ too much for one search, so split them at unique items. A piece that still differs too much stays
  // unmatched.
  auto cuts = match_unique_items(old_items, new_items, counts);
  cuts.push_back({old_items.size(), new_items.size()});
  Match from{0, 0};
  for (const auto cut : cuts) {
    match_exactly(Items(old_items).subspan(from.before, cut.before - from.before),
                  Items(new_items).subspan(from.after, cut.after - from.after), matches);
    if (cut.before < old_items.size())
      matches.push_back({old_items[cut.before].position, new_items[cut.after].position});
    from = {cut.before + 1, cut.after + 1};
  }
  return matches;
}

}  // namespace fixwright
