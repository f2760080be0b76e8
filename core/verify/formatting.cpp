#include "core/verify/formatting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/characters.hpp"
#include "core/exec/file_batches.hpp"
#include "core/git/working_file.hpp"
#include "core/text/diff.hpp"
#include "core/text/matching.hpp"

namespace fixwright {
namespace {

using Texts = std::map<std::string, Text>;
using Lines = std::vector<std::string_view>;

/// Returns the bytes of the lines from `first` up to, but not including, `end`.
Range range_of(const Text& text, const Lines& lines, std::size_t first, std::size_t end) {
  const auto start = [&](std::size_t line) {
    return line < lines.size() ? static_cast<std::size_t>(lines[line].data() - text.view().data()) : text.size();
  };
  return {start(first), start(end)};
}

bool differ_in_layout_only(std::string_view one, std::string_view other) {
  const auto letters_and_digits = [](std::string_view line) {
    std::string kept(line);
    std::erase_if(kept, [](char c) { return !is_word_byte(c) || c == '_'; });
    return kept;
  };
  return letters_and_digits(one) == letters_and_digits(other);
}

/// Returns the formatter's edits as hunks of whole lines. With `split_lines`, each line at the start or the end of a
/// hunk that differs only in layout becomes a hunk of its own.
Replacements hunks_between(const Text& before, const Text& after, bool split_lines) {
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
      return split_lines && from.before < end.before && from.after < end.after &&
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

/// Returns `file.after` with those of the formatter's edits that touch the fix. An edit that only borders on the fix is
/// kept if it changes nothing but blank lines, or reaches the end of the file.
Text apply_adjacent_formatting(const FileChange& file, const Text& formatted, bool split_lines) {
  const auto& text = file.after.value();
  std::vector<Range> changed;
  const auto& parts = file.change.parts();
  changed.reserve(parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i)
    changed.push_back({file.change.result_offset(i), file.change.result_offset(i) + parts[i].text.size()});
  auto hunks = hunks_between(text, formatted, split_lines);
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
    if (!exit.ok()) {
      return Refusal{Code::check_failed,
                     fmt::format("the formatter `{}` {}", formatter.name, exit.describe()),
                     {},
                     exit.tail(),
                     fmt::format("$ {}\n{}", formatter.command, exit.out)};
    }
    for (const auto& path : files)
      texts[path] = read_working_file(checkout.directory(), path).value_or(*patch.at(path).after);
  }
  return texts;
}

using RunFormatters = std::function<Result<Texts>(const Patch&)>;

/// Tries to format only the fix's lines in each `pending` file, which maps a path to its fully formatted text. A file
/// for which that works is removed from `pending`, and is added to `results` if its text changes.
void format_changed_lines(const Patch& change, bool split_lines, const RunFormatters& format, Texts& pending,
                          Texts& results) {
  auto partial = change;
  for (auto file = pending.begin(); file != pending.end();) {
    const auto& [path, fully_formatted] = *file;
    const auto text = apply_adjacent_formatting(change.at(path), fully_formatted, split_lines);
    partial[path].after = text;
    const bool keeps_all = text == fully_formatted;
    const bool keeps_none = text == change.at(path).after;
    if (keeps_all && !keeps_none) results[path] = text;
    file = keeps_all || keeps_none ? pending.erase(file) : std::next(file);
  }
  if (pending.empty()) return;

  // Applying only some of a formatter's edits can break the code. We trust a partly formatted text if formatting it
  // gives the same result as formatting the original did.
  const auto reformatted = format(partial);
  if (!reformatted) return;
  for (const auto& [path, text] : *reformatted) {
    const auto file = pending.find(path);
    if (file == pending.end() || file->second != text) continue;
    results[path] = *partial.at(path).after;
    pending.erase(file);
  }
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
    return Formatted{.warnings = {fmt::format("not formatted: {}, even without the fix", whole.refusal().cause)}};
  }

  Formatted formatted;
  auto pending = *whole;
  // Single lines change the least around the fix, and whole hunks are the fallback.
  for (const bool split_lines : {true, false})
    format_changed_lines(change, split_lines, format, pending, formatted.texts);
  for (const auto& entry : pending) {
    formatted.warnings.push_back(fmt::format(
        "not formatted: in {} the formatter would also change lines that the fix does not touch", entry.first));
  }
  return formatted;
}

}  // namespace fixwright
