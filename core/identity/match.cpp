#include "core/identity/match.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_map>

#include "core/base/digest.hpp"
#include "core/identity/titles.hpp"
#include "core/text/diff.hpp"
#include "core/text/enclosing_function.hpp"
#include "core/text/line_index.hpp"

namespace fixwright {
namespace {

using Indexes = std::vector<std::size_t>;

/// Maps places in one version of a file to the next, by the recorded change if that is exact, and otherwise by a diff.
class TextMapping {
public:
  TextMapping(const Text& before, const Text& after, const FileChange* recorded)
      : is_recorded_(recorded != nullptr && recorded->before == before && recorded->after == after &&
                     std::ranges::none_of(recorded->change.parts(), &Replacement::inferred)),
        change_(is_recorded_ ? recorded->change : diff(before, after, Granularity::words)),
        after_(after) {}

  /// Returns whether no diff had to guess.
  bool is_exact() const { return is_recorded_ || change_.empty(); }
  Range follow(Range range) const { return change_.follow(range); }

  /// A diff shows a moved line as a deletion and an insertion. This returns a key that is equal for the two, or nothing
  /// if the line at `range` stayed where it was. The key of a line without a space in it, or of a line that is not
  /// unique in both texts, includes its neighbours.
  std::optional<std::uint64_t> moved_line(Range range, bool is_before) {
    if (is_exact()) return std::nullopt;
    if (sides_.empty()) {
      sides_.emplace_back(change_);
      sides_.emplace_back(change_.invert(after_));
    }
    const auto& side = sides_[is_before ? 0 : 1];
    const auto number = side.lines.position(range.begin).line;
    const auto line = side.line(number);
    const auto text = side.lines.text().view();
    const auto begin = static_cast<std::size_t>(line.data() - text.data());
    if (line.empty()) return std::nullopt;

    auto digest = Digest().add(line).add(range.begin - begin);
    const auto is_unique = [&](const Side& each) { return each.counts.contains(line) && each.counts.at(line) == 1; };
    const bool is_replaced = side.replaces({begin, begin + line.size()});
    if (contains(line, " ") && std::ranges::all_of(sides_, is_unique)) {
      // When similar lines are reordered, the diff shows each as an edit of another and not as a move.
      const auto& other = sides_[is_before ? 1 : 0];
      const auto successor = other.line(other.lines.position(side.change.follow(range).begin).line);
      if (is_replaced || side.counts.contains(successor)) return digest.value();
    }
    if (!is_replaced) return std::nullopt;
    return digest.add(number > 0 ? side.line(number - 1) : "").add(side.line(number + 1)).value();
  }

private:
  /// One of the two texts, with the change that turns it into the other.
  struct Side {
    explicit Side(Change to_other) : change(std::move(to_other)), lines(change.base(), {Unit::byte}) {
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
  std::vector<Side> sides_;  ///< The text before and the text after. They are indexed on first use.
};

/// Remembers the results of `owner_of`, which reads far up a file for each of a method's many findings.
class FunctionOwners {
public:
  std::string_view of(const FindingAnchor& anchor, const EnclosingFunction& function) {
    const auto [known, is_new] = by_start_.try_emplace(function.rest.data());
    if (is_new) known->second = owner_of(anchor.text.value().view(), function);
    return known->second;
  }

private:
  std::unordered_map<const char*, std::string_view> by_start_;
};

/// Pairs the anchors in one text with the anchors in another, where all have the same words. Each call pairs some of
/// the anchors that earlier calls left over.
class Pairing {
public:
  Pairing(std::span<const FindingAnchor> before, std::span<const FindingAnchor> after, Indexes before_indexes,
          Indexes after_indexes, std::vector<Matches::Pair>& kept, FunctionOwners& owners)
      : before_(before),
        after_(after),
        unpaired_before_(std::move(before_indexes)),
        unpaired_after_(std::move(after_indexes)),
        kept_(kept),
        owners_(owners) {}

  void by_id() {
    const auto id_of = [](const FindingAnchor& anchor, bool) {
      return anchor.id.empty() ? std::nullopt : std::optional(anchor.id);
    };
    by_key(id_of, Counts::may_differ);
  }

  /// Findings about a whole file have no place, so they pair in order. A later one with an id of its own is new.
  void by_order() {
    const auto takes_part = [](const FindingAnchor& anchor, bool is_before) {
      return is_before || anchor.id.empty() ? std::optional(0) : std::nullopt;
    };
    by_key(takes_part, Counts::may_differ);
  }

  /// Findings on equal lines in functions of the same name pair first, because a diff may mix up two similar functions
  /// or lose a line among many changes. Only in the end may a finding pair with one in a function that was renamed.
  void by_place(TextMapping& mapping) {
    is_by_place_ = true;
    const auto line_in_function = [&](const FindingAnchor& anchor, bool) {
      const auto line = trim(line_around(anchor.text.value().view(), anchor.range.begin));
      const auto function = function_of(anchor);
      const auto owner = owners_.of(anchor, function);
      return function.name.empty() ? std::nullopt : std::optional(std::array{owner, function.name, line});
    };
    if (!mapping.is_exact()) by_key(line_in_function, Counts::must_agree);
    by_followed_range(mapping);
    if (!has_met_other_function_) return;
    by_key(line_in_function, Counts::must_agree);
    accepts_renamed_functions_ = true;
    by_followed_range(mapping);
  }

private:
  static EnclosingFunction function_of(const FindingAnchor& anchor) {
    return enclosing_function(anchor.text.value().view(), anchor.range.begin);
  }

  /// A diff keeps the lines that a new function happens to share with a deleted one. Their findings are not the same.
  bool are_in_same_function(const FindingAnchor& earlier, const FindingAnchor& later) {
    if (earlier.text.value().id() == later.text.value().id()) return true;
    const auto old_function = function_of(earlier);
    const auto new_function = function_of(later);
    if (old_function.name.empty() || new_function.name.empty()) return true;
    // Two classes may each have a method of one name.
    const auto old_owner = owners_.of(earlier, old_function);
    const auto new_owner = owners_.of(later, new_function);
    const bool has_same_owner = old_owner.empty() || new_owner.empty() || old_owner == new_owner;
    if (old_function.name == new_function.name && has_same_owner) return true;
    has_met_other_function_ = true;
    return accepts_renamed_functions_ && looks_renamed(old_function, new_function);
  }

  /// Pairs by the exact range, then by the rewritten range, and last by moved lines.
  void by_followed_range(TextMapping& mapping) {
    const auto current_range = [&](const FindingAnchor& anchor, bool is_before) -> std::optional<Range> {
      if (!is_before) return anchor.range;
      const auto range = mapping.follow(anchor.range);
      // A deleted range collapses to the start of the next line, and must not pair with a finding there.
      if (range.empty() && !anchor.range.empty()) return std::nullopt;
      return range;
    };
    by_key(current_range, Counts::may_differ);

    // If the code of a finding was rewritten, its range covers all the new text, and a later finding may overlap that.
    std::set<Range> rewritten;
    for (const auto index : unpaired_before_) {
      if (const auto range = current_range(before_[index], true)) rewritten.insert(*range);
    }
    const auto rewritten_range = [&](const FindingAnchor& anchor, bool is_before) -> std::optional<Range> {
      if (is_before) return current_range(anchor, true);
      const auto next = rewritten.lower_bound({std::max(anchor.range.end, anchor.range.begin + 1), 0});
      if (next == rewritten.begin()) return std::nullopt;
      const auto near = *std::prev(next);
      return near.end > anchor.range.begin || near.begin == anchor.range.begin ? std::optional(near) : std::nullopt;
    };
    by_key(rewritten_range, Counts::must_agree);

    const auto moved_line = [&](const FindingAnchor& anchor, bool is_before) {
      return mapping.moved_line(anchor.range, is_before);
    };
    by_key(moved_line, Counts::must_agree);
  }

  /// Whether a key pairs anchors even if one side has more of them with that key.
  enum class Counts : std::uint8_t { may_differ, must_agree };

  /// Pairs the anchors with equal keys, in order. `key_of` returns nothing for an anchor that takes no part.
  void by_key(const auto& key_of, Counts counts) {
    std::map<typename decltype(key_of(before_[0], true))::value_type, std::array<Indexes, 2>> groups;
    for (const auto index : unpaired_before_) {
      if (const auto key = key_of(before_[index], true)) groups[*key][0].push_back(index);
    }
    if (groups.empty()) return;
    for (const auto index : unpaired_after_) {
      if (const auto key = key_of(after_[index], false)) groups[*key][1].push_back(index);
    }
    std::set<std::size_t> paired_before;
    std::set<std::size_t> paired_after;
    for (const auto& [key, sides] : groups) {
      if (counts == Counts::must_agree && sides[0].size() != sides[1].size()) continue;
      for (std::size_t i = 0; i < std::min(sides[0].size(), sides[1].size()); ++i) {
        if (is_by_place_ && !are_in_same_function(before_[sides[0][i]], after_[sides[1][i]])) continue;
        kept_.push_back({sides[0][i], sides[1][i]});
        paired_before.insert(sides[0][i]);
        paired_after.insert(sides[1][i]);
      }
    }
    std::erase_if(unpaired_before_, [&](std::size_t index) { return paired_before.contains(index); });
    std::erase_if(unpaired_after_, [&](std::size_t index) { return paired_after.contains(index); });
  }

  std::span<const FindingAnchor> before_;
  std::span<const FindingAnchor> after_;
  Indexes unpaired_before_;
  Indexes unpaired_after_;
  std::vector<Matches::Pair>& kept_;
  FunctionOwners& owners_;
  bool is_by_place_ = false;
  bool has_met_other_function_ = false;
  bool accepts_renamed_functions_ = false;
};

/// Anchors by the id of their text. The id is empty for anchors that have no range in a text.
using AnchorsByText = std::map<std::string, Indexes>;

using WordsOf = std::string (FindingAnchor::*)() const;

std::unordered_map<std::string, AnchorsByText> group_by_words(std::span<const FindingAnchor> anchors,
                                                              const Indexes& indexes, WordsOf words_of) {
  std::unordered_map<std::string, AnchorsByText> groups;
  for (const auto index : indexes) {
    const auto& anchor = anchors[index];
    const bool has_range = anchor.text && anchor.range.end <= anchor.text->size() && !anchor.is_placed_arbitrarily();
    groups[(anchor.*words_of)()][has_range ? anchor.text->id() : ""].push_back(index);
  }
  return groups;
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
  return {.tool = finding.tool,
          .rule = finding.rule,
          .title = identifying_title(finding),
          .path = place.path,
          .text = place.resolved && place.line > 0 ? FileText(place.text) : std::nullopt,
          .range = place.range,
          .id = finding.has_own_id || !place.resolved ? finding.id : "",
          .severity = finding.severity};
}

std::string FindingAnchor::words() const {
  return join({tool, rule, path, without_line_numbers(title)}, "\n");
}

std::string FindingAnchor::essential_words() const {
  return join({tool, rule, is_placed_arbitrarily() ? "" : path, title_key(title)}, "\n");
}

bool FindingAnchor::is_placed_arbitrarily() const {
  return has_arbitrary_place(rule, title);
}

std::string digest_of_edits(const std::map<std::string, Change>& edits) {
  Digest digest;
  for (const auto& [path, change] : edits) {
    for (const auto& part : change.parts()) digest.add(path).add(part.range.begin).add(part.range.end).add(part.text);
  }
  return digest.hex();
}

FindingAnchors anchors_of(const Findings& findings) {
  FindingAnchors anchors;
  anchors.reserve(findings.size());
  for (const auto& finding : findings) anchors.push_back(FindingAnchor::of(finding));
  return anchors;
}

Matches match(std::span<const FindingAnchor> before, std::span<const FindingAnchor> after, const Patch& recorded) {
  Matches matches;
  // Many groups of anchors share a pair of texts, and its diff is computed once.
  std::map<std::tuple<std::string_view, std::string, std::string>, TextMapping> mappings;
  FunctionOwners owners;
  const auto pair_up = [&](const AnchorsByText::value_type& earlier, const AnchorsByText::value_type& later) {
    const auto& [earlier_text, earlier_indexes] = earlier;
    const auto& [later_text, later_indexes] = later;
    Pairing pairing(before, after, earlier_indexes, later_indexes, matches.kept, owners);
    pairing.by_id();
    if (later_text.empty()) {
      pairing.by_order();
    } else if (!earlier_text.empty()) {
      const auto& from = before[earlier_indexes[0]];
      const auto& to = after[later_indexes[0]];
      const auto known = recorded.find(from.path);
      const auto* change = known == recorded.end() ? nullptr : &known->second;
      const auto mapping = mappings.try_emplace({from.path, earlier_text, later_text}, *from.text, *to.text, change);
      pairing.by_place(mapping.first->second);
    }
  };
  const auto note_unpaired = [&] {
    matches.removed = unpaired(before.size(), matches.kept, &Matches::Pair::before);
    matches.added = unpaired(after.size(), matches.kept, &Matches::Pair::after);
  };
  note_unpaired();
  // Equal titles pair first, since two findings at one place may differ only in a number.
  for (const auto words_of : {&FindingAnchor::words, &FindingAnchor::essential_words}) {
    if (matches.removed.empty() || matches.added.empty()) break;
    const auto later_groups = group_by_words(after, matches.added, words_of);
    for (const auto& [words, earlier_texts] : group_by_words(before, matches.removed, words_of)) {
      const auto later_texts = later_groups.find(words);
      if (later_texts == later_groups.end()) continue;
      for (const auto& earlier : earlier_texts) {
        for (const auto& later : later_texts->second) pair_up(earlier, later);
      }
    }
    note_unpaired();
  }
  std::ranges::sort(matches.kept, {}, [](Matches::Pair pair) { return std::pair(pair.before, pair.after); });
  return matches;
}

}  // namespace fixwright
