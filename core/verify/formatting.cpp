#include "core/verify/formatting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/exec/file_batches.hpp"
#include "core/git/working_file.hpp"
#include "core/text/diff.hpp"
#include "core/text/matching.hpp"

namespace fixwright {
namespace {

using Texts = std::map<std::string, Text>;
using Lines = std::vector<std::string_view>;

Range range_of(const Text& text, const Lines& lines, std::size_t first, std::size_t end) {
  const auto start = [&](std::size_t line) {
    return line < lines.size() ? static_cast<std::size_t>(lines[line].data() - text.view().data()) : text.size();
  };
  return {start(first), start(end)};
}

bool differ_in_layout_only(std::string_view one, std::string_view other) {
  const auto letters = [](std::string_view line) {
    std::string kept(line);
    std::erase_if(kept, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
    return kept;
  };
  return letters(one) == letters(other);
}

/// The formatter's edits, as runs of whole lines. If `finely`, a run is cut wherever both sides have said the same.
Replacements hunks_between(const Text& before, const Text& after, bool finely) {
  const auto old_lines = lines_of(before.view());
  const auto new_lines = lines_of(after.view());
  Replacements hunks;
  Match from{0, 0};
  const auto cut_at = [&](Match to) {
    const auto range = range_of(before, old_lines, from.before, to.before);
    const auto text = after.view(range_of(after, new_lines, from.after, to.after));
    if (before.view(range) != text) hunks.push_back({range, std::string(text), std::ssize(hunks)});
    from = to;
  };
  auto matches = certain_matches(old_lines, new_lines);
  matches.push_back({old_lines.size(), new_lines.size()});
  for (const auto match : matches) {
    auto end = match;
    const auto can_pair = [&](std::size_t old_line, std::size_t new_line) {
      return finely && from.before < end.before && from.after < end.after &&
             differ_in_layout_only(old_lines[old_line], new_lines[new_line]);
    };
    while (can_pair(from.before, from.after)) cut_at({from.before + 1, from.after + 1});
    while (can_pair(end.before - 1, end.after - 1)) end = {end.before - 1, end.after - 1};
    cut_at(end);
    while (from.before < match.before) cut_at({from.before + 1, from.after + 1});
    from = {match.before + 1, match.after + 1};
  }
  return hunks;
}

/// `file.after` with those of the formatter's edits that touch the change. Blank lines that come or go beside it count.
Text with_touching(const FileChange& file, const Text& formatted, bool finely) {
  const auto& text = file.after.value();
  std::vector<Range> changed;
  const auto& parts = file.change.parts();
  changed.reserve(parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i)
    changed.push_back({file.change.result_offset(i), file.change.result_offset(i) + parts[i].text.size()});
  auto hunks = hunks_between(text, formatted, finely);
  std::erase_if(hunks, [&](const Replacement& hunk) {
    const bool is_spacing = trim(text.view(hunk.range)).empty() && trim(hunk.text).empty();
    auto next = static_cast<std::size_t>(
        std::ranges::partition_point(changed, [&](Range each) { return each.end < hunk.range.begin; }) -
        changed.begin());
    for (; next < changed.size() && changed[next].begin <= hunk.range.end; ++next) {
      const bool only_borders =
          changed[next].begin == hunk.range.end ||
          (changed[next].end == hunk.range.begin &&
           (!changed[next].empty() || file.change.base().view(parts[next].range).ends_with('\n')));
      if (is_spacing || !only_borders || hunk.range.end == text.size()) return false;
    }
    return true;
  });
  return Change::make(text, std::move(hunks)).value().apply();
}

Strings files_for(const Formatter& formatter, const Patch& patch) {
  Strings files;
  for (const auto& [path, file] : patch) {
    if (file.after && formatter.covers(path)) files.push_back(path);
  }
  return files;
}

Result<Texts> run_formatters(const std::vector<Formatter>& formatters, const Patch& patch, const Snapshot& tree,
                             Checkout& checkout) {
  tree.check_out(checkout);
  Texts texts;
  for (const auto& formatter : formatters) {
    const auto files = files_for(formatter, patch);
    if (files.empty()) continue;
    const auto exit =
        execute_in_batches(formatter, files, [&](const Strings& batch) { return checkout.shell(formatter, batch); });
    if (exit.how == Exit::How::cancelled) return Refusal{Code::cancelled, "cancelled"};
    if (!exit.ok())
      return Refusal{Code::check_failed,
                     fmt::format("the formatter `{}` {}", formatter.name, exit.describe()),
                     {},
                     exit.tail(),
                     fmt::format("$ {}\n{}", formatter.command, exit.out)};
    for (const auto& path : files)
      texts[path] = read_working_file(checkout.directory(), path).value_or(*patch.at(path).after);
  }
  return texts;
}

}  // namespace

bool needs_formatting(const std::vector<Formatter>& formatters, const Patch& change) {
  return std::ranges::any_of(formatters, [&](const Formatter& each) { return !files_for(each, change).empty(); });
}

Result<Formatted> format_change(const std::vector<Formatter>& formatters, const Patch& change,
                                const std::function<Snapshot(const Patch&)>& tree_with, Checkout& checkout) {
  const auto format = [&](const Patch& patch) { return run_formatters(formatters, patch, tree_with(patch), checkout); };
  const auto whole = format(change);
  if (!whole) {
    Patch unchanged;
    for (const auto& [path, file] : change) unchanged[path].after = file.before;
    if (whole.refusal().code == Code::cancelled || format(unchanged)) return whole.refusal();
    return Formatted{.warnings = {fmt::format("not formatted: {}, also without the fix", whole.refusal().cause)}};
  }

  // Half of what a formatter did may not be sound code. It is, if formatting it gives the same as before.
  Formatted formatted;
  auto pending = *whole;
  for (const bool finely : {true, false}) {
    auto partial = change;
    std::erase_if(pending, [&](const auto& entry) {
      const auto& [path, text] = entry;
      const auto& kept = partial[path].after = with_touching(change.at(path), text, finely);
      if (kept == text && kept != change.at(path).after) formatted.texts[path] = text;
      return kept == text || kept == change.at(path).after;
    });
    const auto again = pending.empty() ? Texts() : format(partial);
    std::erase_if(pending, [&](const auto& entry) {
      const bool is_sound = again && again->at(entry.first) == entry.second;
      if (is_sound) formatted.texts[entry.first] = *partial.at(entry.first).after;
      return is_sound;
    });
  }
  for (const auto& entry : pending)
    formatted.warnings.push_back(
        fmt::format("not formatted: in {} the fix's lines cannot be formatted apart from the rest", entry.first));
  return formatted;
}

}  // namespace fixwright
