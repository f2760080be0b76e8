#include "core/text/abridged_diff.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fixwright {
namespace {

/// With the middle of each long line left out.
std::string without_long_stretches(std::string_view text) {
  constexpr std::size_t long_line = 500;
  constexpr std::size_t margin = 60;
  std::string kept;
  while (!text.empty()) {
    const auto line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    if (line.size() < long_line) {
      kept += line;
      continue;
    }
    const auto character_at = [&](std::size_t at) {
      const auto last = at + 3;
      while (at < last && (static_cast<unsigned char>(line[at]) & 0xC0U) == 0x80U) ++at;
      return at;
    };
    const auto begin = character_at(margin);
    const auto end = character_at(line.size() - margin);
    kept += fmt::format("{}[… {} bytes …]{}", line.substr(0, begin), end - begin, line.substr(end));
  }
  return kept;
}

void abridge(FileChange& file) {
  const auto& base = file.change.base();
  std::string before;
  std::string after;
  std::size_t done = 0;
  const auto keep_up_to = [&](std::size_t end) {
    const auto kept = without_long_stretches(base.view({done, end}));
    before += kept;
    after += kept;
  };
  for (const auto& part : file.change.parts()) {
    // A part may be a whole line, of which little has changed.
    auto [begin, end] = part.range;
    std::string_view text = part.text;
    for (; begin < end && text.starts_with(base.view()[begin]); ++begin) text.remove_prefix(1);
    for (; begin < end && text.ends_with(base.view()[end - 1]); --end) text.remove_suffix(1);
    keep_up_to(begin);
    before += base.view({begin, end});
    after += text;
    done = end;
  }
  keep_up_to(base.size());
  file.before = Text(std::move(before));
  file.after = Text(std::move(after));
}

}  // namespace

std::string abridged_diff(const Patch& patch) {
  auto shown = patch;
  for (auto& [path, file] : shown) {
    if (file.before && file.after) abridge(file);
  }
  return unified_diff(shown);
}

}  // namespace fixwright
