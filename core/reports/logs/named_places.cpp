#include "core/reports/logs/named_places.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/characters.hpp"
#include "core/base/regex_search.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

/// Matches `line 3`, `Line: 3, Col: 5` and `lineNumber="3"`. The groups are the line and the column.
constexpr const char* worded_line =
    R"((?i:\b(?:lines?|ln|row)(?:[ _-]?(?:number|num|no\.?))?["']?[ :=#(]{0,4}["']?(\d{1,9})(?:-\d+)?)"
    R"((?:(?:[.:]|\W{1,3}(?:at )?(?:col(?:umn)?|char(?:acter)?s?|pos(?:ition)?)\W{0,3})(\d{1,9}))?[-\d]*\b["')\]]?))";

/// Matches a bullet, a dash or a box-drawing character.
constexpr const char* ornament = R"(•|–|—|\xE2[\x94\x95].)";

/// A dot or a dash directly before a word stays, since `.only` and `--fix` may start a message.
std::string_view without_leading_separators(std::string_view text) {
  static const BytePattern start(fmt::format(R"(^(?:[\s:;,|)\]>=]|[.-]+(?:[\s:>]|$)|"[,;]"|\[[ x]\] |{})+)", ornament));
  return text.substr(Search(text, start)[0].size());
}

/// Removes the punctuation around a message. If a place follows it, the words that only lead up to that go too.
std::string_view without_separators(std::string_view text, bool is_before_place) {
  static const BytePattern end(fmt::format(R"((?:[\s:|]|{}|\bFIXABLE\b)+$)", ornament));
  static const BytePattern lead_in(
      fmt::format(R"((?i)(?:[\s:;,|(\[<=-]|{}|\b(?:in|at|on|of|near|file|location)\b)*(?:["'`]|‘)?$)", ornament));
  text = without_leading_separators(text);
  text = Search(text, is_before_place ? lead_in : end).before;
  const bool is_quoted = text.starts_with('"') && text.find('"', 1) == text.size() - 1;
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

/// Removes a level from the front of `text`, with the code that may stand before or after it.
void take_level(std::string_view& text, NamedPlace& into) {
  static const BytePattern word(fmt::format(
      R"(^(?:[^\w\s]{{0,4}} ?|\d+[.:] |\[.*\] ?\[?(?:[A-Z]+ )?|(?:[\w.-]+:|[A-Z]\w+(?: [A-Z]\w+)?|[a-z]+) +[\[(]?)??(?i:(?:severity\W+)?({}))\b([\])!"]?))"
      R"((?: ?[#(\[]([\w:./-]*\w)[\])]?| ([A-Za-z]*-?\d[\w.-]*))?(\s*[:;|\t]|-|\s+-\s|\s\s|\s*•|\s*$)?)",
      level_words));
  static const BytePattern letter(
      R"(^(?:\w+[: ] ?)??(?:([\d-]+) )?(?:([ewiEW]):|[(\[<*]([EWIFS])[)\]>,]|([EWFIS])\d{3}:) ?)");
  static const BytePattern symbol(R"(^(?:(×|✖|✗|✘|❌)|!|⚠(?:️)?) +)");
  static const BytePattern plain_level("^(?:(?i:error|warning|fatal)|[A-Z]+$)");
  if (const Search named(text, word); named) {
    // A level is a label if punctuation or a code follows it. `Error in a.c` and `WARNING a.c` need neither.
    const bool is_marked =
        named[0].size() > static_cast<std::size_t>(named[1].end() - text.begin()) || named.after.empty();
    if (!is_marked &&
        !(matches(named[1], plain_level) && (is_upper(named[1][0]) || text.starts_with(named[1]) || is_digit(text[0]))))
      return;
    into.level = named[1];
    into.rule = named.either({3, 4});
    text = named.after;
  } else if (const Search short_form(text, letter);
             short_form && (short_form[4].empty() || !text.starts_with(short_form[4]))) {
    into.level = short_form.either({2, 3, 4});
    into.rule = short_form[1];
    text = short_form.after;
  } else if (const Search sign(text, symbol); sign) {
    into.level = sign[1].empty() ? "warning" : "error";
    text = sign.after;
  }
}

/// Takes the level, the rule and the message from the pieces of text around a place. The message is the longest piece,
/// unless a colon introduces one that ends the line or is followed by "at line 3".
void read_pieces(std::initializer_list<std::string_view> pieces, NamedPlace& into) {
  static const BytePattern code(R"(\b[A-Z]{1,8}-?\d{3,5}\b|^[\w@-]+/[\w/-]+$)");
  bool has_introduced = false;
  for (const auto& whole : pieces) {
    NamedPlace piece;
    auto text = without_leading_separators(whole);
    take_level(text, piece);
    const bool is_last = &whole == pieces.end() - 1;
    parse_message(without_separators(text, !is_last), piece);
    piece.message = without_leading_separators(piece.message);
    const bool is_word = !contains(piece.message, " ") && is_ascii(piece.message);
    if (is_word && piece.rule.empty() && (matches(piece.message, code) || (is_last && !into.message.empty())))
      std::swap(piece.rule, piece.message);
    if (into.level.empty()) into.level = piece.level;
    if (into.rule.empty()) into.rule = piece.rule;
    into.rule_leads |= piece.rule_leads || matches(piece.rule, code);
    if ((is_word && (!is_last || piece.message.ends_with(')'))) ||
        (is_ascii(piece.message) && std::ranges::none_of(piece.message, is_letter)))
      continue;
    const bool is_introduced = whole.starts_with(':') && (is_last || whole.ends_with(" at "));
    if (is_introduced || (!has_introduced && piece.message.size() > into.message.size())) into.message = piece.message;
    has_introduced |= is_introduced;
  }
}

/// Returns the path that ends with `known`, as the line spells it.
std::string_view written_path(std::string_view line, std::string_view known) {
  static const BytePattern plain(R"((?:file:/*/|\b[A-Za-z]:)?[\w.@$~+%/\\\x80-\xff-]*[/\\]$)");
  static const BytePattern spaced(R"((?:\b[A-Za-z]:[/\\]|\B/)[^:"'|<>\t]*[^ ][/\\]$)");
  static const BytePattern rooted(R"(^(?:[./\\]|\w+:))");
  const auto before = line.substr(0, static_cast<std::size_t>(known.data() - line.data()));
  const Search directory(before, plain);
  const bool may_go_on = directory && !matches(directory[0], rooted);
  const auto start = std::min(directory.before.size(), may_go_on ? Search(before, spaced).before.size() : line.size());
  return line.substr(start, before.size() + known.size() - start);
}

NamedPlace place_around(std::string_view line, std::string_view path) {
  static const BytePattern adjacent(R"(^["'`\]]?( ?[:(\[,;|#@]{1,2} ?["L(]?|\s+(?:\| *)?)(\d{1,9})(?:-\d+)?)"
                                    R"((?:(?:[:,./|;\t]|, | col |",")(\d{1,9}))?(?:[-:,.]\d+)*\b(["')\]]?))");
  static const BytePattern measure(R"(^(?:\.\d| ?%|\s*$| (?:[a-z]|[kKMG]i?B\b)|\s+\d))");
  static const BytePattern distant(
      fmt::format(R"({}|(?:^|[ (\[])(\d{{1,9}}):(\d{{1,9}})[:)\]]?(?: |$)|[^\d ]:(\d{{1,9}}): |)"
                  R"re((?:^|[,;\t])"?(\d{{1,9}})"?(?:[,;\t]|$))re",
                  worded_line));
  static const BytePattern separator_before(
      fmt::format(R"((?i)(?:^|[:;,|\]\[()>\t-]|{}|\s\s)\s?(?:(?:in|at|on|file) )?["'`]?$)", ornament));
  static const BytePattern separator_after(fmt::format(R"(^(?:$|\s?(?:[:;|\t\[#-]|{})|\s\s|,\S))", ornament));
  static const BytePattern level_field(R"re((?i)[,;|\t] *"?(error|warning)"? *(?:[,;|\t]|$))re");
  NamedPlace place{{.file = path}};
  auto before = line.substr(0, static_cast<std::size_t>(path.data() - line.data()));
  auto after = line.substr(before.size() + path.size());
  std::string_view between;
  // After a space or a bracket, a number may also be a size, a time or a count, as in `a.c (3 errors)`.
  const Search number(after, adjacent);
  const bool is_loose = number[1].size() > 1 || number[1].find_first_of(" ([") != std::string_view::npos;
  const bool is_adjacent =
      number && !(is_loose && number[3].empty() && number[4].empty() && matches(number.after, measure));
  const Search later(after, distant);
  if (is_adjacent) {
    place.set_position(number[2], number[3]);
    after = number.after;
  } else if (const auto found = later ? later : Search(before, distant); found) {
    place.set_position(found.either({1, 3, 5, 6}), found.either({2, 4}));
    between = later ? found.before.substr(std::min(found.before.find_first_not_of("\"'`"), found.before.size()))
                    : found.after;
    before = later ? before : found.before;
    after = later ? found.after : after;
  }
  const bool starts_line = before.empty() && is_adjacent && !trim(number[1]).empty();
  const bool is_field = starts_line || number[4] == "]" || matches(after, separator_after) || contains(between, ": ");
  place.is_set_apart = is_field && (matches(before, separator_before) || (place.column > 0 && after.starts_with(": ")));
  place.gap = between.size();
  read_pieces({before, between, after}, place);
  if (place.level.empty()) place.level = Search(line, level_field)[1];
  return place;
}

}  // namespace

NamedPlace find_named_place(std::string_view line, FileIndex& files) {
  // These limits keep the time for a line constant, however long it is.
  constexpr std::size_t max_searched = 4096;
  std::size_t tries_left = 8;
  line = trim(line).substr(0, max_searched);
  NamedPlace best;
  for (std::size_t start = 0, end = 0; start < line.size() && tries_left > 0; start = end + 1) {
    for (end = start; end < line.size() && is_name_byte(line[end]);) ++end;
    auto word = line.substr(start, end - start);
    word = word.substr(0, word.find_last_not_of(".-") + 1);
    // A script may be called `test` or `build`, so a word needs more to it to count as a file.
    const bool looks_like_file = contains(word, ".") || word.ends_with("file") ||
                                 line.substr(0, start).ends_with('/') ||
                                 (end + 1 < line.size() && line[end] == ':' && is_digit(line[end + 1]));
    if (!looks_like_file || std::ranges::none_of(word, is_letter) || line.substr(end).starts_with('/')) continue;
    const auto known = files.known_end(line.substr(0, start + word.size()));
    if (known.empty()) continue;
    --tries_left;
    const auto path = written_path(line, known);
    if (is_dependency_path(path) || (path.starts_with("//") && contains(line, ":" + std::string(path)))) continue;
    const auto place = place_around(line, path);
    if (place.line > 0 && place.gap == 0) return place;
    if (best.file.empty() || (place.line > 0 && (best.line == 0 || place.gap < best.gap))) best = place;
  }
  return best;
}

NamedPlace parse_row(std::string_view line, std::string_view heading) {
  static const BytePattern position(
      R"(^(?:(?:\d+ +)?[\[(]|([A-Z]): *|([A-Z]+\d{3}) )?(\d{1,9})(?:(?:[:,]| \| P:) *(\d{1,9})(?:-[\d:]+)?[\])]?(?:[: \t]|$)|[\])]:))");
  static const BytePattern worded(worded_line);
  static const BytePattern number(R"(^:?(\d{1,9})(?:(: |\s\s|\t)|\s*\|( *[A-Za-z]+ *\|)))");
  static const BytePattern count("^ (?:error|warning)s?(?:,|$)");
  static const BytePattern sentence("^ [a-z]");
  static const BytePattern last_rule(R"(\S(  +\(?([@\w][\w@/.-]+)\)?)$)");
  NamedPlace row;
  line = trim(line);
  std::string_view before;
  if (const Search pair(line, position); pair) {
    row.set_position(pair[3], pair[4]);
    row.rule = pair[2];
    if (pair[1] != "L") row.level = pair[1];
    row.is_set_apart = true;
    line = pair.after;
  } else if (const Search words(line, worded); words) {
    row.set_position(words[1], words[2]);
    // Prose may mention a line, but it does not end with a column.
    row.is_set_apart = (std::ranges::none_of(words.before, is_letter) && !matches(words.after, sentence)) ||
                       (!words[2].empty() && contains(words[0], "col") && words.after.empty());
    before = words.before;
    line = words.after;
    if (matches(line, count)) return {};
  } else if (const Search bare(line, number); bare) {
    // Excerpts of source code are numbered too, so a bare number needs a level, or a heading that calls it a line.
    row.set_position(bare[1], {});
    row.is_set_apart = trim(heading).starts_with("Line ");
    line = line.substr(line.find(bare[1]) + bare[1].size());
  }
  if (row.line == 0) return row;
  // ESLint and its imitators put the rule last, after two spaces.
  const Search rule(line, last_rule);
  if (rule && contains(trim(rule.before), " ")) line.remove_suffix(rule[1].size());
  read_pieces({before, line}, row);
  if (rule && line.size() == rule.before.size() + 1) row.rule = rule[2];
  return row.is_set_apart || row.is_labelled() || !before.empty() ? row : NamedPlace();
}

NamedPlace parse_lone_message(std::string_view line) {
  static const BytePattern code(R"(\[([A-Z]+\d{3,5})\b)");
  NamedPlace found{{.rule = Search(line, code)[1]}};
  found.rule_leads = !found.rule.empty();
  read_pieces({line.substr(std::min(line.find_first_not_of(" \t^~"), line.size()))}, found);
  return found;
}

}  // namespace fixwright
