#include "core/identity/signature.hpp"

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

std::string kind_of(const Signature& signature) {
  return signature.words + '\n' + signature.code;
}

}  // namespace

std::string Signature::spot() const {
  return fmt::format("{}/{} {} {}", number, count, above.empty() ? "-" : above, below.empty() ? "-" : below);
}

Signature Signature::of(const Mark& mark, std::string_view code, std::string_view spot) {
  auto parts = split_copies(replace_all(trim(spot), "/", " "), ' ');
  parts.resize(4);
  const auto whole = [](const std::string& part) { return static_cast<std::size_t>(parse_integer(part).value_or(1)); };
  return {printable(mark.words()), std::string(trim(one_line(code))), whole(parts[0]),
          whole(parts[1]),         parts[2] == "-" ? "" : parts[2],   parts[3] == "-" ? "" : parts[3]};
}

std::string Signature::hash() const {
  return Digest().add(words).add(code).add(number).hex();
}

Signatures signatures_of(std::span<const Mark> marks) {
  Signatures signatures;
  std::unordered_map<std::string_view, LineIndex> indexes;
  std::unordered_map<std::string, std::vector<std::size_t>> look_alikes;
  for (const auto& mark : marks) {
    auto& signature = signatures.emplace_back(Signature{printable(mark.words())});
    if (mark.text) {
      const auto& lines = indexes.try_emplace(mark.text->id(), *mark.text, Counting{Unit::byte}).first->second;
      const auto number = lines.position(mark.range.begin).line;
      signature.code = code_in(lines, number, mark.range.begin);
      signature.above = neighbours_digest(lines, number, -1);
      signature.below = neighbours_digest(lines, number, 1);
    }
    look_alikes[kind_of(signature)].push_back(signatures.size() - 1);
  }
  for (auto& [kind, members] : look_alikes) {
    std::ranges::stable_sort(members, {}, [&](std::size_t index) { return marks[index].range; });
    for (const auto side : {&Signature::above, &Signature::below}) {
      std::unordered_map<std::string, std::size_t> counts;
      for (const auto index : members) ++counts[signatures[index].*side];
      for (const auto index : members) {
        if (counts[signatures[index].*side] > 1) (signatures[index].*side).clear();
      }
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
      signatures[members[i]].number = i + 1;
      signatures[members[i]].count = members.size();
    }
  }
  return signatures;
}

std::vector<Matches::Pair> match(const Signatures& old, const Signatures& now) {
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
  pair_by([](const Signature& each) { return each.above; });
  pair_by([](const Signature& each) { return each.below; });
  pair_by([](const Signature& each) { return fmt::format("{}/{}", each.number, each.count); });
  return pairs;
}

}  // namespace fixwright
