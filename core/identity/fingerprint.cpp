#include "core/identity/fingerprint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/base/digest.hpp"
#include "core/base/unicode.hpp"
#include "core/text/line_index.hpp"

namespace fixwright {
namespace {

constexpr std::size_t max_code_bytes = 200;

/// Of a very long line, only the part from `offset` on.
std::string code_in(const LineIndex& lines, std::size_t number, std::size_t offset = 0) {
  const auto line = lines.line(number);
  const auto begin = line.size() > max_code_bytes ? std::clamp(offset, line.begin, line.end) : line.begin;
  return std::string(
      trim(one_line(without_bom(lines.text().view({begin, std::min(line.end, begin + max_code_bytes)})))));
}

/// Of the two nearest lines in one direction that are not blank.
std::string neighbours_digest(const LineIndex& lines, std::size_t number, int direction) {
  constexpr int max_distance = 8;
  Digest digest;
  digest.add(0);
  for (int distance = 1, taken = 0; distance <= max_distance && taken < 2; ++distance) {
    const auto other = number + static_cast<std::size_t>(distance * direction);
    const auto code = other < lines.line_count() ? code_in(lines, other) : "";
    if (code.empty()) continue;
    digest.add(code);
    ++taken;
  }
  return digest.hex().substr(0, 6);
}

std::string kind_of(const Fingerprint& fingerprint) {
  return fingerprint.words + '\n' + fingerprint.code;
}

}  // namespace

std::string Fingerprint::spot() const {
  return fmt::format("{}/{} {} {}", number, count, above.empty() ? "-" : above, below.empty() ? "-" : below);
}

Fingerprint Fingerprint::of(const FindingAnchor& anchor, std::string_view code, std::string_view spot) {
  auto parts = split_copies(replace_all(trim(spot), "/", " "), ' ');
  parts.resize(4);
  const auto whole = [](const std::string& part) { return static_cast<std::size_t>(parse_integer(part).value_or(1)); };
  return {printable(anchor.words()), std::string(trim(one_line(code))), whole(parts[0]),
          whole(parts[1]),           parts[2] == "-" ? "" : parts[2],   parts[3] == "-" ? "" : parts[3]};
}

std::string Fingerprint::hash() const {
  return Digest().add(words).add(code).add(number).hex();
}

Fingerprints fingerprints_of(std::span<const FindingAnchor> anchors) {
  Fingerprints fingerprints;
  std::unordered_map<std::string_view, LineIndex> indexes;
  std::unordered_map<std::string, std::vector<std::size_t>> look_alikes;
  for (const auto& anchor : anchors) {
    auto& fingerprint = fingerprints.emplace_back(Fingerprint{printable(anchor.words())});
    if (anchor.text) {
      const auto& lines = indexes.try_emplace(anchor.text->id(), *anchor.text, Counting{Unit::byte}).first->second;
      const auto number = lines.position(anchor.range.begin).line;
      fingerprint.code = code_in(lines, number, anchor.range.begin);
      fingerprint.above = neighbours_digest(lines, number, -1);
      fingerprint.below = neighbours_digest(lines, number, 1);
    }
    look_alikes[kind_of(fingerprint)].push_back(fingerprints.size() - 1);
  }
  for (auto& [kind, members] : look_alikes) {
    std::ranges::stable_sort(members, {}, [&](std::size_t index) { return anchors[index].range; });
    for (const auto side : {&Fingerprint::above, &Fingerprint::below}) {
      std::unordered_map<std::string, std::size_t> counts;
      for (const auto index : members) ++counts[fingerprints[index].*side];
      for (const auto index : members) {
        if (counts[fingerprints[index].*side] > 1) (fingerprints[index].*side).clear();
      }
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
      fingerprints[members[i]].number = i + 1;
      fingerprints[members[i]].count = members.size();
    }
  }
  return fingerprints;
}

std::vector<Matches::Pair> match(const Fingerprints& old, const Fingerprints& now) {
  std::vector<Matches::Pair> pairs;
  std::vector<bool> old_taken(old.size());

  const auto pair_by = [&](const auto& key_of) {
    std::unordered_map<std::string, std::size_t> by_key;
    for (std::size_t i = 0; i < now.size(); ++i) {
      if (const auto key = key_of(now[i]); !key.empty()) by_key.emplace(kind_of(now[i]) + '\n' + key, i);
    }
    for (std::size_t i = 0; i < old.size(); ++i) {
      const auto found = old_taken[i] ? by_key.end() : by_key.find(kind_of(old[i]) + '\n' + key_of(old[i]));
      if (found == by_key.end()) continue;
      // Two branches may each have dismissed one finding, so it may have two partners.
      pairs.push_back({i, found->second});
      old_taken[i] = true;
    }
  };
  pair_by([](const Fingerprint& each) { return each.above; });
  pair_by([](const Fingerprint& each) { return each.below; });
  pair_by([](const Fingerprint& each) { return fmt::format("{}/{}", each.number, each.count); });
  return pairs;
}

}  // namespace fixwright
