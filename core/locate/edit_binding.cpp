#include "core/locate/edit_binding.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/characters.hpp"
#include "core/base/unicode.hpp"
#include "core/text/diff.hpp"

namespace fixwright {
namespace {

constexpr auto npos = std::string_view::npos;

/// Snippets are compared in this form, because tools trim and re-indent them.
std::string without_white_space(std::string_view text) {
  std::string result(without_bom(text));
  std::erase_if(result, [](char c) { return is_white_space(c); });
  return result;
}

/// An edit's old and new text, written with one kind of line ending.
struct Quotation {
  std::string old;
  std::string text;
};

/// Returns the forms in which to search for a quoted edit, likeliest first. A newline in the edit means the file's own
/// line ending, and some files have both kinds.
std::vector<Quotation> line_ending_variants(IndexedText& text, const ReportedEdit& edit) {
  Quotation usual{with_lf(edit.old), with_lf(edit.text)};
  if (!contains(edit.old, "\n") && !contains(edit.text, "\n")) return {usual};
  Quotation other{with_crlf(edit.old), with_crlf(edit.text)};
  if (text.crlf()) std::swap(usual, other);
  if (edit.verbatim) return {{edit.old, edit.text}, usual, other};
  if (!contains(edit.old, "\n")) return {usual};
  return {usual, other, {edit.old, edit.text}};
}

/// Returns the first two offsets in `within` at which `old` starts. Two are enough to show that it is ambiguous.
std::vector<std::size_t> occurrences(IndexedText& indexed, std::string_view old, Range within, bool whole_lines) {
  const auto text = indexed.text().view();
  const auto searched = text.substr(0, within.end + old.size() - 1);
  const auto next_from = [&](std::size_t from) {
    return searched.size() == text.size() ? indexed.find(old, from) : searched.find(old, from);
  };
  const auto first = text.size() - without_bom(text).size();
  std::vector<std::size_t> found;
  for (auto at = next_from(within.begin); at != npos && found.size() < 2; at = next_from(at + 1)) {
    const bool on_lines =
        (at == 0 || at == first || text[at - 1] == '\n') && (old.ends_with('\n') || at + old.size() == text.size());
    const bool splits_crlf = old.starts_with('\n') && at > 0 && text[at - 1] == '\r';
    if ((!whole_lines || on_lines) && !splits_crlf) found.push_back(at);
  }
  return found;
}

/// Searches for `old` on the edit's line first, and then in the whole text.
std::vector<std::size_t> find_quotation(IndexedText& text, const ReportedEdit& edit, std::string_view old) {
  const bool whole_lines = edit.kind == ReportedEdit::Kind::hunk;
  const auto bytes = text.text().view();
  if (edit.region.line > 0 && edit.region.line <= text.lines().line_count()) {
    auto on_line = occurrences(text, old, text.lines().line_with_end(edit.region.line - 1), whole_lines);
    if (!on_line.empty()) return on_line;
  }
  return occurrences(text, old, {0, bytes.size()}, whole_lines);
}

Replacements replacements_at(std::size_t at, const Quotation& quotation, bool only_changed_lines) {
  if (!only_changed_lines) return {{{at, at + quotation.old.size()}, quotation.text}};
  auto parts = diff(Text(quotation.old), Text(quotation.text), Granularity::lines).parts();
  for (auto& part : parts) part = {{at + part.range.begin, at + part.range.end}, std::move(part.text)};
  return parts;
}

/// Returns how many lines a hunk has moved down from the line in its header, or nothing unless it occurs exactly once.
std::optional<std::int64_t> shift_of(IndexedText& text, const AnchorHunk& landmark) {
  const ReportedEdit hunk{.kind = ReportedEdit::Kind::hunk, .region = {.line = landmark.line}, .old = landmark.old};
  for (const auto& quotation : line_ending_variants(text, hunk)) {
    const auto found = find_quotation(text, hunk, quotation.old);
    if (found.size() == 1) return static_cast<std::int64_t>(text.lines().position(found[0]).line + 1) - landmark.line;
  }
  return std::nullopt;
}

/// Moves the edit's region as far as the hunks around it have moved. Returns nothing if those hunks are not found, or
/// have moved by different amounts.
std::optional<Region> moved_region(IndexedText& text, const ReportedEdit& edit) {
  if (edit.anchor_hunks.empty()) return edit.region;
  const auto shift = shift_of(text, edit.anchor_hunks.front());
  if (!shift || shift != shift_of(text, edit.anchor_hunks.back()) || edit.region.line + *shift < 1) return std::nullopt;
  auto region = edit.region;
  region.line = region.end_line = static_cast<std::uint32_t>(region.line + *shift);
  return region;
}

/// `new_lines` replaces the whole lines that `range` is on. Returns the part of it that replaces just `range`, or
/// nothing if it does not repeat the rest of those lines.
std::optional<std::string> text_for_range(const LineIndex& lines, Range range, std::string_view new_lines) {
  const auto without_trailing_blanks = [](std::string_view text) {
    return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  };
  const auto bytes = lines.text().view();
  const auto begin = lines.line(lines.position(range.begin).line).begin;
  const auto end = std::max(range.end, lines.line(lines.position(range.end).line).end);
  const auto before = without_bom(bytes.substr(begin, range.begin - begin));
  const auto after = without_trailing_blanks(bytes.substr(range.end, end - range.end));
  new_lines = without_trailing_blanks(without_bom(new_lines));
  if (after.empty() && new_lines == without_trailing_blanks(before)) return "";
  if (new_lines.size() < before.size() + after.size() || !new_lines.starts_with(before) || !new_lines.ends_with(after))
    return std::nullopt;
  return std::string(new_lines.substr(before.size(), new_lines.size() - before.size() - after.size()));
}

Result<Replacements> bind_position(IndexedText& text, const ReportedEdit& edit, const std::string& path) {
  const auto region = moved_region(text, edit);
  if (!region) {
    return Refusal{Code::stale, fmt::format("the patch inserts lines with no context, and its other hunks do not show "
                                            "where in {}. Make the patch again, with context",
                                            path)};
  }
  const auto& lines = text.lines(region->counting);
  const auto range = region->exactly(lines);
  if (!range) return unknown_baseline(path + " does not have the line or column that the fix refers to");
  auto inserted = edit.whole_lines ? text_for_range(lines, *range, edit.text) : edit.text;
  if (!inserted) return unknown_baseline(path + " does not contain the lines that the fix rewrites");
  if (edit.own_line_ends) inserted = text.crlf() ? with_crlf(*inserted) : with_lf(*inserted);
  return Replacements{{*range, std::move(*inserted)}};
}

/// Beyond ASCII, every character outside the blocks of punctuation and symbols counts as a letter.
bool is_word_character(char32_t c) {
  if (c < 0x80) return is_word_byte(static_cast<char>(c));
  return c >= 0xC0 && (c < 0x2000 || c > 0x303F) && (c < 0xFE00 || c > 0xFF20) && (c < 0x1F000 || c > 0x1FFFF);
}

/// A quoted edit with `whole_lines` replaces `old` throughout its line, wherever that is a whole word.
Result<Replacements> bind_word(IndexedText& text, const ReportedEdit& edit, const std::string& path, bool& ambiguous) {
  // The same word may be correct elsewhere in the file, so the edit must name its line.
  ambiguous = edit.region.line == 0;
  Replacements parts;
  if (!ambiguous && edit.region.line <= text.lines().line_count()) {
    const auto range = text.lines().line(edit.region.line - 1);
    const auto line = text.text().view(range);
    bool after_word = false;
    for (std::size_t at = 0; at < line.size();) {
      const auto end = at + edit.old.size();
      if (!after_word && line.substr(at).starts_with(edit.old) &&
          (end == line.size() || !is_word_character(first_code_point(line.substr(end)).value)))
        parts.push_back({{range.begin + at, range.begin + end}, edit.text});
      const auto next = first_code_point(line.substr(at));
      after_word = is_word_character(next.value);
      at += next.bytes;
    }
  }
  if (!parts.empty()) return parts;
  return unknown_baseline(fmt::format("`{}` is not on that line of {}", shortened(one_line(edit.old), 60), path));
}

}  // namespace

const LineIndex& IndexedText::lines(Counting counting) {
  return indexes_.try_emplace(counting, text_, counting).first->second;
}

bool IndexedText::crlf() {
  if (!crlf_) crlf_ = uses_crlf(text_.view());
  return *crlf_;
}

bool IndexedText::repeats(std::string_view quotation) {
  if (!search_without_white_space_) {
    without_white_space_ = Text(without_white_space(text_.view()));
    search_without_white_space_.emplace(without_white_space_.view());
  }
  auto& all = search_without_white_space_.value();
  const auto quoted = without_white_space(quotation);
  const auto first = all.find(quoted);
  return first != npos && all.find(quoted, first + 1) != npos;
}

Refusal unknown_baseline(std::string cause) {
  return {Code::stale, std::move(cause), {Hint::Kind::rescan_or_name_base}};
}

SnippetMatch compare_snippet(IndexedText& text, const Region& region, std::string_view snippet) {
  if (snippet.empty() || region.kind == Region::Kind::none) return SnippetMatch::none;
  const auto quoted = without_white_space(snippet);
  if (quoted.empty()) return SnippetMatch::none;
  const auto& lines = text.lines(region.counting);
  const auto range = region.exactly(lines);
  if (!range) return SnippetMatch::contradicts;
  const auto exact = without_white_space(text.text().view(*range));
  if (exact == quoted) return SnippetMatch::confirms;
  const auto last = lines.position(range->end);
  const auto first_line = lines.position(range->begin).line;
  const auto lines_through = [&](std::size_t last_line) {
    return without_white_space(text.text().view({lines.line(first_line).begin, lines.line(last_line).end}));
  };
  const auto whole = lines_through(last.line);
  if (whole == quoted || (last.column == 0 && last.line > first_line && lines_through(last.line - 1) == quoted))
    return SnippetMatch::confirms;
  // A snippet with more or less context than its region proves nothing either way.
  const bool has_more_context = !whole.empty() && contains(quoted, whole);
  const bool has_less_context = contains(whole, quoted) && (contains(quoted, exact) || contains(exact, quoted));
  return has_more_context || has_less_context ? SnippetMatch::none : SnippetMatch::contradicts;
}

Result<Replacements> bind_edit(IndexedText& text, const ReportedEdit& edit, const std::string& path, bool& ambiguous) {
  if (edit.kind == ReportedEdit::Kind::positional) return bind_position(text, edit, path);
  if (edit.kind == ReportedEdit::Kind::quoted && edit.whole_lines) return bind_word(text, edit, path, ambiguous);
  const auto shown = [&] { return shortened(one_line(edit.old), 60); };
  for (const auto& quotation : line_ending_variants(text, edit)) {
    const auto found = find_quotation(text, edit, quotation.old);
    if (found.size() == 1) return replacements_at(found[0], quotation, edit.kind == ReportedEdit::Kind::hunk);
    if (found.empty()) continue;
    ambiguous = true;
    return Refusal{Code::stale,
                   fmt::format("`{}` occurs more than once in {}. Give the edit more context, or the right `line`",
                               shown(), path)};
  }
  return Refusal{Code::stale,
                 fmt::format("`{}` is not in {}. The file may have changed since the review", shown(), path)};
}

std::optional<Replacement> already_added(IndexedText& text, const ReportedEdit& edit) {
  if (edit.kind == ReportedEdit::Kind::positional || edit.text.size() <= edit.old.size()) return std::nullopt;
  const auto bytes = text.text().view();
  for (const auto& quotation : line_ending_variants(text, edit)) {
    const auto inner = quotation.text.find(quotation.old);
    if (inner == npos) continue;
    const auto found = find_quotation(text, edit, quotation.old);
    if (found.size() != 1 || found[0] < inner || !bytes.substr(found[0] - inner).starts_with(quotation.text)) continue;
    return Replacement{{found[0] - inner, found[0] - inner + quotation.text.size()}, quotation.old};
  }
  return std::nullopt;
}

Range locate_place(IndexedText& text, const ReportedPlace& place) {
  const auto bytes = text.text().view();
  const auto quoted = trim(place.snippet);
  const bool is_position_unreliable =
      !quoted.empty() && (place.region.kind == Region::Kind::none ||
                          compare_snippet(text, place.region, quoted) == SnippetMatch::contradicts);
  if (is_position_unreliable) {
    const auto found = occurrences(text, quoted, {0, bytes.size()}, false);
    if (found.size() == 1) return {found[0], found[0] + quoted.size()};
  }
  auto range = place.region.nearest(text.lines(place.region.counting));
  if (place.region.kind == Region::Kind::lines && place.region.column == 0) {
    range.begin = std::min(bytes.find_first_not_of(" \t", range.begin), range.end);
  }
  return range;
}

}  // namespace fixwright
