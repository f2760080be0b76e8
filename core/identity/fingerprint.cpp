#include "core/identity/fingerprint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "core/base/digest.hpp"
#include "core/base/unicode.hpp"
#include "core/identity/function_scope.hpp"
#include "core/text/line_index.hpp"

namespace fixwright {
namespace {

constexpr std::size_t max_code_bytes = 200;

/// Returns a line with its white space collapsed. Of a very long line, it returns a piece that starts at `offset`.
std::string code_in(const LineIndex& lines, std::size_t number, std::size_t offset = 0) {
  const auto line = lines.line(number);
  const auto begin = line.size() > max_code_bytes ? std::clamp(offset, line.begin, line.end) : line.begin;
  return std::string(
      trim(one_line(without_bom(lines.text().view({begin, std::min(line.end, begin + max_code_bytes)})))));
}

/// Returns a digest of the two nearest non-blank lines, above (`direction` -1) or below (1).
std::string neighbours_digest(const LineIndex& lines, std::size_t number, int direction) {
  constexpr int max_distance = 8;
  Digest digest;
  digest.add(0);
  for (int distance = 1, taken = 0; distance <= max_distance && taken < 2; ++distance) {
    // Above the first line this wraps around, and so is out of range too.
    const auto other = number + static_cast<std::size_t>(distance * direction);
    const auto code = other < lines.line_count() ? code_in(lines, other) : "";
    if (code.empty()) continue;
    digest.add(code);
    ++taken;
  }
  return digest.hex().substr(0, 6);
}

Fingerprint words_only(const FindingAnchor& anchor) {
  const auto essential_words = printable(anchor.essential_words());
  return {.words = anchor.is_placed_arbitrarily() ? essential_words : printable(anchor.words()),
          .essential_words = essential_words};
}

/// Look-alikes have the same key.
std::string look_alike_key(const Fingerprint& fingerprint) {
  return fingerprint.words + '\n' + fingerprint.code;
}

/// Returns the key for pairing look-alikes by `detail`, or an empty key if `detail` is empty.
std::string key_among_look_alikes(const Fingerprint& fingerprint, const std::string& detail) {
  return detail.empty() ? "" : look_alike_key(fingerprint) + '\n' + detail;
}

/// Groups of fingerprints, as indexes, by some key.
using FingerprintGroups = std::unordered_map<std::string, std::vector<std::size_t>>;

/// Clears each digest that several of `members` have, since it does not tell them apart.
void clear_repeated(Fingerprints& fingerprints, const std::vector<std::size_t>& members,
                    std::string Fingerprint::*field) {
  std::unordered_map<std::string, std::size_t> counts;
  for (const auto index : members) ++counts[fingerprints[index].*field];
  for (const auto index : members) {
    auto& digest = fingerprints[index].*field;
    if (counts[digest] > 1) digest.clear();
  }
}

/// Numbers the look-alikes, which `members` lists in file order, and clears the digests that do not tell them apart.
void distinguish(Fingerprints& fingerprints, const std::vector<std::size_t>& members) {
  clear_repeated(fingerprints, members, &Fingerprint::above);
  clear_repeated(fingerprints, members, &Fingerprint::below);
  for (std::size_t i = 0; i < members.size(); ++i) {
    fingerprints[members[i]].number = i + 1;
    fingerprints[members[i]].count = members.size();
  }
}

/// Pairs fingerprints by one key after another. A stored fingerprint keeps the first partner that it gets.
class FingerprintPairing {
public:
  FingerprintPairing(const Fingerprints& before, std::span<const FindingAnchor> anchors)
      : before_(before), anchors_(anchors), is_paired_(before.size()) {}

  /// Takes the current fingerprints for the next calls. Only stored ones that were counted in the same way can pair.
  void count_in(CountedIn counted_in) {
    if (pairs_.size() < before_.size()) after_ = fingerprints_of(anchors_, counted_in);
  }

  /// Pairs within one scope. `key_of` is told whether the fingerprint is a stored one. It returns an empty key for one
  /// that takes no part.
  void pair_by(const auto& key_of) {
    pair_across_scopes([&](const Fingerprint& each, bool is_stored) {
      const std::string key = key_of(each, is_stored);
      return key.empty() ? key : each.scope + '\n' + key;
    });
  }

  void pair_across_scopes(const auto& key_of) {
    if (pairs_.size() == before_.size()) return;
    // A key that several current fingerprints have identifies none of them.
    std::unordered_map<std::string, std::optional<std::size_t>> by_key;
    for (std::size_t i = 0; i < after_.size(); ++i) {
      auto key = key_of(after_[i], false);
      if (key.empty()) continue;
      const auto [entry, is_new] = by_key.try_emplace(std::move(key), i);
      if (!is_new) entry->second.reset();
    }
    for (std::size_t i = 0; i < before_.size(); ++i) {
      if (is_paired_[i]) continue;
      const auto found = by_key.find(key_of(before_[i], true));
      if (found == by_key.end()) continue;
      const auto partner = found->second;
      if (!partner || marks_other_text(before_[i], after_[*partner]) || may_be_copy(before_[i], *partner)) continue;
      pairs_.push_back({i, *partner});
      is_paired_[i] = true;
    }
  }

  const std::vector<Matches::Pair>& pairs() const { return pairs_; }

private:
  static bool marks_other_text(const Fingerprint& one, const Fingerprint& other) {
    return !one.marked.empty() && !other.marked.empty() && one.marked != other.marked;
  }

  /// Whether the current finding may be a copy of the stored one, which a dismissal must not hide.
  bool may_be_copy(const Fingerprint& stored, std::size_t current) const {
    const auto& found = after_[current];
    // A copy below the original has the same lines above it, and may have taken over those below.
    const bool has_more_before_it = found.count > stored.count && found.number > stored.number;
    if (has_more_before_it && !stored.above.empty() && found.above.empty()) return true;
    // A function that has grown very long is no longer recognised, so its code seems to be in none.
    if (found.scope == stored.scope || found.scope == file_scope) return false;
    return has_function(anchors_[current].text.value().view(), stored.scope);
  }

  const Fingerprints& before_;
  std::span<const FindingAnchor> anchors_;
  Fingerprints after_;
  std::vector<bool> is_paired_;
  std::vector<Matches::Pair> pairs_;
};

/// Applies the rules 1 to 6 of `match`.
void pair_within_scopes(FingerprintPairing& pairing) {
  pairing.pair_by([](const Fingerprint& each, bool) { return key_among_look_alikes(each, each.above); });
  pairing.pair_by([](const Fingerprint& each, bool) { return key_among_look_alikes(each, each.below); });
  pairing.pair_by([](const Fingerprint& each, bool) {
    return key_among_look_alikes(each, fmt::format("{}/{}", each.number, each.count));
  });
  pairing.pair_by([](const Fingerprint& each, bool is_stored) {
    return is_stored && each.count > 1 ? "" : key_among_look_alikes(each, each.marked);
  });
  const auto pair_by_marked_text = [&](std::string Fingerprint::*words) {
    pairing.pair_by([&](const Fingerprint& each, bool) {
      const bool is_complete = !each.marked.empty() && !each.above.empty() && !each.below.empty();
      return is_complete ? join({each.*words, each.marked, each.above, each.below}, "\n") : "";
    });
  };
  pair_by_marked_text(&Fingerprint::words);

  for (const auto side : {&Fingerprint::above, &Fingerprint::below}) {
    pairing.pair_by([&](const Fingerprint& each, bool) {
      return (each.*side).empty() ? "" : join({each.essential_words, each.code, each.*side}, "\n");
    });
  }
  pair_by_marked_text(&Fingerprint::essential_words);
  pairing.pair_by([](const Fingerprint& each, bool) {
    const bool has_line = !each.code.empty() || !each.above.empty() || !each.below.empty();
    return has_line || each.words.empty() ? ""
                                          : fmt::format("{}\n{}/{}", each.essential_words, each.number, each.count);
  });
}

}  // namespace

std::string Fingerprint::occurrence() const {
  const auto or_dash = [](const std::string& digest) { return digest.empty() ? "-" : digest; };
  const auto position = fmt::format("{}/{} {} {}", number, count, or_dash(above), or_dash(below));
  return scope.empty() ? position : fmt::format("{} {} {}", position, scope, or_dash(surroundings));
}

Fingerprint Fingerprint::of(const FindingAnchor& anchor, std::string_view code, std::string_view occurrence,
                            std::string_view marked) {
  auto parts = split_copies(replace_all(trim(occurrence), "/", " "), ' ');
  parts.resize(6);
  const auto number_in = [](const std::string& part) {
    return static_cast<std::size_t>(parse_integer(part).value_or(1));
  };
  const auto digest_in = [](const std::string& part) { return part == "-" ? "" : part; };
  if (anchor.is_placed_arbitrarily()) {
    auto fingerprint = words_only(anchor);
    fingerprint.number = number_in(parts[0]);
    fingerprint.count = number_in(parts[1]);
    return fingerprint;
  }
  return {.words = printable(anchor.words()),
          .code = std::string(trim(one_line(code))),
          .number = number_in(parts[0]),
          .count = number_in(parts[1]),
          .above = digest_in(parts[2]),
          .below = digest_in(parts[3]),
          .marked = std::string(marked),
          .essential_words = printable(anchor.essential_words()),
          .scope = parts[4],
          .surroundings = digest_in(parts[5])};
}

std::string Fingerprint::hash() const {
  return Digest().add(words).add(code).add(number).hex();
}

bool Fingerprint::shares_neighbours_with(const Fingerprint& other) const {
  return (!above.empty() && above == other.above) || (!below.empty() && below == other.below);
}

Fingerprints fingerprints_of(std::span<const FindingAnchor> anchors, CountedIn counted_in) {
  Fingerprints fingerprints;
  std::unordered_map<std::string_view, LineIndex> indexes;
  FingerprintGroups look_alikes;
  FingerprintGroups in_any_scope;
  for (const auto& anchor : anchors) {
    auto& fingerprint = fingerprints.emplace_back(words_only(anchor));
    if (anchor.text && !anchor.is_placed_arbitrarily()) {
      const auto& lines = indexes.try_emplace(anchor.text->id(), *anchor.text, Counting{Unit::byte}).first->second;
      const auto number = lines.position(anchor.range.begin).line;
      fingerprint.code = code_in(lines, number, anchor.range.begin);
      fingerprint.above = neighbours_digest(lines, number, -1);
      fingerprint.below = neighbours_digest(lines, number, 1);
      if (anchor.range.end <= anchor.text->size())
        fingerprint.marked = Digest().add(anchor.text->view(anchor.range)).hex();
      if (counted_in == CountedIn::function) {
        fingerprint.scope = scope_at(anchor.text->view(), anchor.range.begin);
        fingerprint.surroundings = surroundings_at(anchor.text->view(), anchor.range.begin);
        in_any_scope[fingerprint.essential_words + '\n' + fingerprint.code].push_back(fingerprints.size() - 1);
      }
    }
    look_alikes[fingerprint.scope + '\n' + look_alike_key(fingerprint)].push_back(fingerprints.size() - 1);
  }
  for (const auto& [key, members] : in_any_scope) clear_repeated(fingerprints, members, &Fingerprint::surroundings);
  for (auto& [key, members] : look_alikes) {
    std::ranges::stable_sort(members, {}, [&](std::size_t index) { return anchors[index].range; });
    distinguish(fingerprints, members);
  }
  return fingerprints;
}

std::vector<Matches::Pair> match(const Fingerprints& before, std::span<const FindingAnchor> after) {
  FingerprintPairing pairing(before, after);
  pairing.count_in(CountedIn::function);
  pair_within_scopes(pairing);
  pairing.pair_across_scopes([](const Fingerprint& each, bool) {
    return each.surroundings.empty() ? "" : join({each.essential_words, each.code, each.surroundings}, "\n");
  });
  // An unindented line, as in a long string, hides the function from the code below it.
  pairing.pair_across_scopes([](const Fingerprint& each, bool is_stored) {
    const bool takes_part = !each.above.empty() && (is_stored ? !each.scope.empty() : each.scope == file_scope);
    return takes_part ? join({each.essential_words, each.code, each.above}, "\n") : "";
  });
  if (std::ranges::any_of(before, [](const Fingerprint& each) { return each.scope.empty(); })) {
    pairing.count_in(CountedIn::file);
    pair_within_scopes(pairing);
  }
  return pairing.pairs();
}

}  // namespace fixwright
