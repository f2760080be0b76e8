#include "core/identity/match.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>
#include <unordered_map>

#include "core/base/digest.hpp"
#include "core/text/diff.hpp"
#include "core/text/line_index.hpp"

namespace fixwright {
namespace {

using Indexes = std::vector<std::size_t>;

/// Without the numbers in "line 3", "lines 3-5" and "a.c:3:1", since lines move.
std::string without_line_numbers(std::string_view title) {
  std::string words;
  for (std::size_t at = 0; at < title.size(); ++at) {
    const auto follows_word = [&] {
      const auto word = lower(words.substr(words.find_last_of(" (", words.size() - 2) + 1));
      return word == "line " || word == "lines ";
    };
    const bool names_line = std::isdigit(static_cast<unsigned char>(title[at])) != 0 && words.size() > 1 &&
                            (words.ends_with(':') ? title[at - 2] != ' ' : words.ends_with(' ') && follows_word());
    if (names_line) at = title.find_first_not_of("0123456789:-", at);
    if (at >= title.size()) break;
    words += title[at];
  }
  return words;
}

/// How one text became another.
class TextMapping {
public:
  TextMapping(const Text& before, const Text& after, const FileChange* recorded)
      : is_recorded_(recorded != nullptr && recorded->before == before && recorded->after == after &&
                     std::ranges::none_of(recorded->change.parts(), &Replacement::inferred)),
        change_(is_recorded_ ? recorded->change : diff(before, after, Granularity::words)),
        after_(after) {}

  Range follow(Range range) const { return change_.follow(range); }

  /// What identifies the line at `range`, if it has left that spot in the other text: it may have moved.
  /// A line that says little, or that has a twin, is known only together with its neighbours.
  std::optional<std::uint64_t> moved_line(Range range, bool in_old) {
    if (is_recorded_ || change_.empty()) return std::nullopt;
    if (sides_.empty()) {
      sides_.emplace_back(change_);
      sides_.emplace_back(change_.invert(after_));
    }
    const auto& side = sides_[in_old ? 0 : 1];
    const auto number = side.lines.position(range.begin).line;
    const auto line = side.line(number);
    const auto text = side.lines.text().view();
    const auto begin = static_cast<std::size_t>(line.data() - text.data());
    if (line.empty()) return std::nullopt;

    auto digest = Digest().add(line).add(range.begin - begin);
    const auto is_alone = [&](const Side& each) { return each.counts.contains(line) && each.counts.at(line) == 1; };
    const bool has_left = side.replaces({begin, begin + line.size()});
    if (contains(line, " ") && std::ranges::all_of(sides_, is_alone)) {
      // Lines that are sorted anew look like edits of one another.
      const auto& other = sides_[in_old ? 1 : 0];
      const auto successor = other.line(other.lines.position(side.change.follow(range).begin).line);
      if (has_left || side.counts.contains(successor)) return digest.value();
    }
    if (!has_left) return std::nullopt;
    return digest.add(number > 0 ? side.line(number - 1) : "").add(side.line(number + 1)).value();
  }

private:
  struct Side {
    explicit Side(Change away) : change(std::move(away)), lines(change.base(), {Unit::byte}) {
      for (std::size_t i = 0; i < lines.line_count(); ++i) ++counts[line(i)];
    }

    std::string_view line(std::size_t number) const {
      return number < lines.line_count() ? trim(lines.text().view(lines.line(number))) : "";
    }
    bool replaces(Range range) const {
      const auto part =
          std::ranges::partition_point(change.parts(), [&](const auto& each) { return each.range.end < range.end; });
      return part != change.parts().end() && part->range.begin <= range.begin;
    }

    Change change;
    LineIndex lines;
    std::unordered_map<std::string_view, std::size_t> counts;
  };

  bool is_recorded_;
  Change change_;
  Text after_;
  std::vector<Side> sides_;
};

/// Pairs the marks of one text with those of another. All of them say the same.
class Pairing {
public:
  Pairing(std::span<const FindingAnchor> old, std::span<const FindingAnchor> now, Indexes olds, Indexes nows,
          std::vector<Matches::Pair>& kept)
      : old_(old), now_(now), olds_(std::move(olds)), nows_(std::move(nows)), kept_(kept) {}

  /// Those with equal keys, in order. If `exactly`, only where there are as many on each side.
  void by_key(const auto& key_of, bool exactly) {
    std::map<typename decltype(key_of(old_[0], true))::value_type, std::array<Indexes, 2>> groups;
    for (const auto index : olds_) {
      if (const auto key = key_of(old_[index], true)) groups[*key][0].push_back(index);
    }
    for (const auto index : groups.empty() ? Indexes() : nows_) {
      if (const auto key = key_of(now_[index], false)) groups[*key][1].push_back(index);
    }
    std::set<std::size_t> old_taken;
    std::set<std::size_t> now_taken;
    for (const auto& [key, sides] : groups) {
      if (exactly && sides[0].size() != sides[1].size()) continue;
      for (std::size_t i = 0; i < std::min(sides[0].size(), sides[1].size()); ++i) {
        kept_.push_back({sides[0][i], sides[1][i]});
        old_taken.insert(sides[0][i]);
        now_taken.insert(sides[1][i]);
      }
    }
    std::erase_if(olds_, [&](std::size_t index) { return old_taken.contains(index); });
    std::erase_if(nows_, [&](std::size_t index) { return now_taken.contains(index); });
  }

  void by_spot(TextMapping& mapping) {
    const auto spot = [&](const FindingAnchor& anchor, bool is_old) {
      const auto range = is_old ? mapping.follow(anchor.range) : anchor.range;
      // What was deleted has no spot, though it is followed to where the next line begins.
      return is_old && range.empty() && !anchor.range.empty() ? std::nullopt : std::optional(range);
    };
    by_key(spot, false);

    // Where the code at a finding was rewritten, its spot is all of the new text there.
    std::set<Range> stretches;
    for (const auto index : olds_) {
      if (const auto range = spot(old_[index], true)) stretches.insert(*range);
    }
    const auto stretch = [&](const FindingAnchor& anchor, bool is_old) -> std::optional<Range> {
      if (is_old) return spot(anchor, true);
      const auto next = stretches.lower_bound({std::max(anchor.range.end, anchor.range.begin + 1), 0});
      if (next == stretches.begin()) return std::nullopt;
      const auto near = *std::prev(next);
      return near.end > anchor.range.begin || near.begin == anchor.range.begin ? std::optional(near) : std::nullopt;
    };
    by_key(stretch, true);
    by_key([&](const FindingAnchor& anchor, bool is_old) { return mapping.moved_line(anchor.range, is_old); }, true);
  }

private:
  std::span<const FindingAnchor> old_;
  std::span<const FindingAnchor> now_;
  Indexes olds_;
  Indexes nows_;
  std::vector<Matches::Pair>& kept_;
};

/// By what the marks say, and then by the id of their text.
using Sorted = std::unordered_map<std::string, std::map<std::string, Indexes>>;

Sorted sort_marks(std::span<const FindingAnchor> anchors) {
  Sorted sorted;
  for (std::size_t i = 0; i < anchors.size(); ++i) {
    const auto& anchor = anchors[i];
    const bool has_spot = anchor.text && anchor.range.end <= anchor.text->size();
    sorted[anchor.words()][has_spot ? anchor.text->id() : ""].push_back(i);
  }
  return sorted;
}

Indexes unpaired(std::size_t count, const std::vector<Matches::Pair>& pairs, std::size_t Matches::Pair::*side) {
  std::vector<bool> paired(count);
  for (const auto& pair : pairs) paired[pair.*side] = true;
  Indexes left;
  for (std::size_t i = 0; i < count; ++i) {
    if (!paired[i]) left.push_back(i);
  }
  return left;
}

}  // namespace

FindingAnchor FindingAnchor::of(const Finding& finding) {
  const auto& place = finding.place;
  return {finding.tool,
          finding.rule,
          finding.title,
          place.path,
          place.resolved && place.line > 0 ? FileText(place.text) : std::nullopt,
          place.range,
          finding.has_own_id || !place.resolved ? finding.id : "",
          finding.severity};
}

std::string FindingAnchor::words() const {
  return join({tool, rule, path, without_line_numbers(title)}, "\n");
}

FindingAnchors anchors_of(std::span<const Finding> findings) {
  FindingAnchors anchors;
  anchors.reserve(findings.size());
  for (const auto& finding : findings) anchors.push_back(FindingAnchor::of(finding));
  return anchors;
}

Matches match(std::span<const FindingAnchor> old, std::span<const FindingAnchor> now, const Patch& recorded) {
  Matches matches;
  std::map<std::tuple<std::string_view, std::string, std::string>, TextMapping> mappings;
  const auto pair_up = [&](const auto& olds, const auto& nows) {
    Pairing pairing(old, now, olds.second, nows.second, matches.kept);
    pairing.by_key(
        [](const FindingAnchor& anchor, bool) { return anchor.id.empty() ? std::nullopt : std::optional(anchor.id); },
        false);
    const auto& first = old[olds.second[0]];
    const auto& next = now[nows.second[0]];
    if (nows.first.empty()) {
      // Findings about a whole file have only their order.
      pairing.by_key([](const FindingAnchor& anchor,
                        bool is_old) { return is_old || anchor.id.empty() ? std::optional(0) : std::nullopt; },
                     false);
    } else if (!olds.first.empty()) {
      const auto known = recorded.find(first.path);
      const auto* change = known == recorded.end() ? nullptr : &known->second;
      pairing.by_spot(
          mappings.try_emplace({first.path, olds.first, nows.first}, *first.text, *next.text, change).first->second);
    }
  };
  const auto new_ones = sort_marks(now);
  for (const auto& [words, old_texts] : sort_marks(old)) {
    const auto same = new_ones.find(words);
    if (same == new_ones.end()) continue;
    for (const auto& olds : old_texts) {
      for (const auto& nows : same->second) pair_up(olds, nows);
    }
  }
  std::ranges::sort(matches.kept, {}, [](Matches::Pair pair) { return std::pair(pair.old, pair.now); });
  matches.gone = unpaired(old.size(), matches.kept, &Matches::Pair::old);
  matches.fresh = unpaired(now.size(), matches.kept, &Matches::Pair::now);
  return matches;
}

}  // namespace fixwright
