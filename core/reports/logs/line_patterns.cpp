#include "core/reports/logs/line_patterns.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>

#include "core/base/characters.hpp"
#include "core/base/strings.hpp"

namespace fixwright {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

using StringList = std::initializer_list<std::string_view>;

bool is_among(std::string_view word, StringList text) {
  return std::ranges::any_of(text, [&](std::string_view each) { return same_name(word, each); });
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Removes `prefix` and the number after it from the front of `text`. Changes nothing unless both are there.
bool take_number(std::string_view& text, std::string_view prefix, std::uint32_t& number) {
  constexpr std::size_t max_digits = 9;
  auto rest = text;
  if (!take(rest, prefix)) return false;
  const auto written = rest.substr(0, rest.find_first_not_of(digits));
  if (written.empty() || written.size() > max_digits) return false;
  number = static_cast<std::uint32_t>(parse_integer(written).value_or(0));
  text = rest.substr(written.size());
  return true;
}

bool is_level(std::string_view word) {
  return is_among(word, {"error", "warning", "warn", "note", "notice", "info", "information", "hint", "help", "style",
                         "remark", "fatal", "critical"});
}

/// Whether the word is a rule code such as F401, TS2322 or MD009/no-trailing-spaces. C99 is not one.
bool is_code(std::string_view word) {
  word = word.substr(0, word.find('/'));
  const auto number = word.find_first_not_of(capitals);
  return number != 0 && number != std::string_view::npos && word.size() >= number + 3 &&
         word.find_first_not_of(digits, number) == std::string_view::npos;
}

bool is_rule_name(std::string_view word) {
  return word.size() > 1 && std::ranges::any_of(word, is_letter) && std::ranges::all_of(word, [](char c) {
           return is_letter(c) || is_digit(c) || contains("-_/.@=,+#", {&c, 1});
         });
}

/// Removes one level, rule or fixable marker from the front of `text`. Returns false if there is none.
bool take_label(std::string_view& text, PrintedLine& into) {
  if (into.level.empty() && take(text, "fatal error:")) {
    into.level = "fatal";
    return true;
  }
  if (take(text, "[*]") || take(text, "[Correctable]")) return true;
  const auto whole = text.substr(0, text.find(' '));
  const bool colon = whole.ends_with(':');
  auto word = whole.substr(0, whole.size() - (colon ? 1 : 0));
  const auto next = trim(text.substr(whole.size()));
  std::string_view inner;
  if (const auto open = word.find('['); open != std::string_view::npos && word.ends_with(']')) {
    inner = word.substr(open + 1, word.size() - open - 2);
    word = word.substr(0, open);
  }
  const bool has_level_syntax = colon || !inner.empty() || is_code(next.substr(0, next.find_first_of(": ")));
  const bool is_letter_level = colon && word.size() == 1 && contains("CRWEF", word);
  const bool names_rule =
      is_code(word) || (colon && is_rule_name(word) && word.find_first_of("-/") != std::string_view::npos);
  if (into.level.empty() && word.empty() && is_level(inner)) {
    into.level = inner;
  } else if (into.level.empty() && ((has_level_syntax && is_level(word)) || is_letter_level)) {
    into.level = word;
    if (!inner.empty()) into.rule = inner;
  } else if (into.rule.empty() && word.empty() && !next.empty() &&
             (is_code(inner) || (!into.level.empty() && is_rule_name(inner) && !next.ends_with(']')))) {
    into.rule = inner;
  } else if (into.rule.empty() && inner.empty() && names_rule) {
    into.rule = word;
  } else {
    return false;
  }
  text = next;
  return true;
}

void take_trailing_rule(std::string_view& text, PrintedLine& into) {
  if (!text.ends_with(']') && !text.ends_with(')')) return;
  const auto open = text.rfind(text.ends_with(']') ? " [" : " (");
  if (open == std::string_view::npos) return;
  const auto rule = text.substr(open + 2, text.size() - open - 3);
  if (!is_rule_name(rule)) return;
  into.rule = rule;
  text = trim(text.substr(0, open));
}

bool has_extension(std::string_view path) {
  const auto dot = path.rfind('.');
  return dot != std::string_view::npos && std::ranges::any_of(path.substr(dot), is_letter) &&
         !contains(path.substr(dot), " ");
}

/// Whether `path:12: message` can be trusted as a finding even though it has no column, level or rule.
bool is_surely_path(std::string_view path) {
  const auto first = path.substr(0, path.find_first_of("/\\"));
  if (contains(first, " ")) return false;
  if (first.size() < path.size() || path.ends_with("file")) return true;
  return has_extension(path) &&
         !is_among(path.substr(path.rfind('.') + 1), {"com", "org", "net", "io", "dev", "local", "internal"});
}

/// Whether the text is an error from make itself or a Python runtime warning, which are printed like findings.
bool is_runtime_message(std::string_view text) {
  const auto first = text.substr(0, text.find(' '));
  return first == "***" || (first.ends_with("Warning:") && first != "Warning:");
}

/// Whether the text is a Python warning about the source code. Before Python 3.12, an invalid escape was a
/// DeprecationWarning.
bool is_syntax_warning(std::string_view text) {
  return text.starts_with("SyntaxWarning: ") || text.starts_with("DeprecationWarning: invalid escape sequence");
}

std::optional<PrintedLine> parse_azure_issue(std::string_view line) {
  const auto end = line.find(']');
  if (end == std::string_view::npos) return std::nullopt;
  PrintedLine found{.message = line.substr(end + 1)};
  for (auto pair : split(line.substr(0, end), ';')) {
    pair = trim(pair);
    if (take(pair, "type=")) {
      found.level = pair;
    } else if (take(pair, "sourcepath=")) {
      found.file = pair;
    } else if (take(pair, "code=")) {
      found.rule = pair;
    } else if (!take_number(pair, "linenumber=", found.line)) {
      take_number(pair, "columnnumber=", found.column);
    }
  }
  return found.file.empty() ? std::nullopt : std::optional(found);
}

std::string_view property(std::string_view properties, std::string_view key) {
  // A value may contain an unescaped comma, so only the next known key ends it.
  constexpr std::array keys{",file=", ",line=", ",col=", ",title=", ",endLine=", ",endColumn="};
  if (!take(properties, key.substr(1))) {
    const auto at = properties.find(key);
    if (at == std::string_view::npos) return {};
    properties.remove_prefix(at + key.size());
  }
  for (const auto* next : keys) properties = properties.substr(0, properties.find(next));
  return properties;
}

}  // namespace

bool starts_with_any(std::string_view text, StringList prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view each) { return text.starts_with(each); });
}

bool is_path(std::string_view text) {
  constexpr std::size_t max_size = 4096;
  if (text.empty() || text.size() > max_size || text.ends_with(' ') || contains(" -#'{", text.substr(0, 1)))
    return false;
  if (text.size() > 2 && is_letter(text[0]) && text[1] == ':' && contains("/\\", text.substr(2, 1)))
    text.remove_prefix(2);
  if (text.find_first_of(":\"`<>|*\t") != std::string_view::npos) return false;
  const auto first = text.substr(0, text.find_first_of("/\\"));
  const auto is_in_first = [&](std::string_view part) { return contains(first, part); };
  if (std::ranges::any_of(StringList{" at ", " in ", " from ", ". ", ", ", "] ", " = "}, is_in_first)) return false;
  // Text that ends in a bare number is a time or an address.
  const auto last_word = text.substr(text.rfind(' ') + 1);
  return last_word.find_first_not_of("0123456789.-/[T") != std::string_view::npos &&
         (has_extension(text) || !contains(first, " "));
}

bool is_dependency_path(std::string_view path) {
  return std::ranges::any_of(
      StringList{"site-packages/", "node_modules/", "/gems/", "/lib/ruby/", "/lib/python", "/share/perl", "/perl5/"},
      [&](std::string_view directory) { return contains(path, directory); });
}

std::optional<PrintedLine> take_place(std::string_view& text) {
  PrintedLine place;
  const bool has_drive = text.size() > 2 && text[1] == ':' && contains("/\\", text.substr(2, 1));
  auto end = text.find(':', has_drive ? 2 : 0);
  if (end == std::string_view::npos) return std::nullopt;
  auto rest = text.substr(end);
  std::uint32_t unused = 0;
  if (take_number(rest, ":", place.line)) {
    take_number(rest, ":", place.column);
    while (take_number(rest, ":", unused) || take_number(rest, "-", unused) || take_number(rest, ".", unused)) continue;
  } else {
    const bool maven = rest.starts_with(":[");
    if (!maven) end = text.rfind('(', end);
    if (end == std::string_view::npos) return std::nullopt;
    rest = text.substr(end);
    if (!take_number(rest, maven ? ":[" : "(", place.line)) return std::nullopt;
    take_number(rest, ",", place.column);
    while (take_number(rest, ",", unused)) continue;
    if (!take(rest, maven ? "]" : ")")) return std::nullopt;
  }
  place.file = text.substr(0, end);
  if (!is_path(place.file)) return std::nullopt;
  text = rest;
  return place;
}

void parse_message(std::string_view text, PrintedLine& into) {
  text = trim(text);
  while (take_label(text, into)) text = trim(text);
  into.rule_leads = !into.rule.empty();
  if (!into.rule_leads) take_trailing_rule(text, into);
  into.message = text;
}

std::optional<PrintedLine> parse_located_line(std::string_view line) {
  const bool tabbed = line.starts_with('\t');
  const bool indented = tabbed || line.starts_with(' ');
  line = trim(line);
  std::string_view level;
  if (const auto close = line.find("] ");
      line.starts_with('[') && close != std::string_view::npos && is_level(line.substr(1, close - 1))) {
    level = line.substr(1, close - 1);
    line.remove_prefix(close + 2);
  }
  take(line, "vet: ");
  auto found = take_place(line);
  if (!found) return std::nullopt;
  const bool has_colon = take(line, ":");
  const bool has_separator = has_colon || take(line, " - ") || take(line, " : ");
  // gcc indents the steps that led to a template's error.
  const bool is_context = line.starts_with("   ");
  const bool spaced = line.starts_with(' ');
  if (const auto text = trim(line); is_syntax_warning(text) && !is_dependency_path(found->file)) {
    found->level = "warning";
    found->rule = text.substr(0, text.find(':'));
    found->message = text.substr(found->rule.size() + 2);
    return found;
  }
  parse_message(line, *found);
  if (found->level.empty()) found->level = level;
  if (found->message.empty()) found->message = found->rule;
  if (found->message.empty() || is_context || is_runtime_message(trim(line))) return std::nullopt;
  const bool labelled = !found->level.empty() || found->rule_leads;
  // An indented line may be a finding's related location: Go puts a tab before those, and tsc puts a dash after them.
  if (indented && (found->column == 0 || (found->level.empty() && (tabbed || !has_colon)))) return std::nullopt;
  if (!has_separator && !(spaced && labelled)) return std::nullopt;
  const bool has_evidence = labelled || (found->column > 0 && has_extension(found->file)) || contains(line, " ==> ");
  return has_evidence || is_surely_path(found->file) ? found : std::nullopt;
}

std::optional<PrintedLine> parse_table_row(std::string_view line) {
  PrintedLine row;
  if (!line.starts_with(' ')) return std::nullopt;
  line = trim(line);
  if (!take_number(line, "", row.line) || !take_number(line, ":", row.column) || !take(line, " ")) return std::nullopt;
  line = trim(line);
  const auto level = line.substr(0, line.find(' '));
  if (is_code(level)) {
    parse_message(line, row);
    return row;
  }
  row.level = level;
  if (level == "✖") row.level = "error";
  if (level == "⚠") row.level = "warning";
  if (!is_level(row.level)) return std::nullopt;
  row.message = trim(line.substr(level.size()));
  if (const auto gap = row.message.rfind("  "); gap != std::string_view::npos) {
    auto rule = row.message.substr(gap + 2);
    if (rule.ends_with(')') && take(rule, "(")) rule.remove_suffix(1);
    if (!is_rule_name(rule)) return row;
    row.rule = rule;
    row.message = trim(row.message.substr(0, gap));
  }
  return row;
}

std::optional<PrintedLine> parse_perl_line(std::string_view line) {
  const auto head = line.substr(0, std::min(line.find(", near \""), line.find(", <")));
  const auto number = head.rfind(" line ");
  const auto at = head.substr(0, number).rfind(" at ");
  if (number == std::string_view::npos || at == std::string_view::npos || at == 0 || line.starts_with('\t'))
    return std::nullopt;
  PrintedLine found{.file = line.substr(at + 4, number - at - 4), .message = line.substr(0, at)};
  auto rest = line.substr(number);
  if (!take_number(rest, " line ", found.line) || (rest != "." && !rest.starts_with(", "))) return std::nullopt;
  if (!is_path(found.file) || is_dependency_path(found.file)) return std::nullopt;
  // Perl prints no level, but most of its errors go on to say where in the line they are.
  found.level = rest == "." && !line.starts_with("Global symbol") ? "warning" : "error";
  return found;
}

std::optional<PrintedLine> parse_frame_header(std::string_view line) {
  constexpr std::size_t max_size = 4096;
  if (line.size() > max_size) return std::nullopt;
  if (line.ends_with("━━")) {
    auto found = take_place(line);
    if (!found || !take(line, " ")) return std::nullopt;
    found->rule = line.substr(0, line.find(' '));
    return is_rule_name(found->rule) ? found : std::nullopt;
  }
  if (!take(line, "In ") || !line.ends_with(':')) return std::nullopt;
  PrintedLine found{.file = line.substr(0, line.rfind(" line "))};
  line.remove_prefix(found.file.size());
  return take_number(line, " line ", found.line) && line == ":" ? std::optional(found) : std::nullopt;
}

std::optional<PrintedLine> parse_framed_message(std::string_view line, PrintedLine header) {
  const auto indent = line.find_first_not_of(' ');
  line = trim(line);
  if (!header.rule.empty()) {
    const auto symbol = line.substr(0, line.find(' '));
    header.level = "info";
    if (is_among(symbol, {"×", "✖"})) header.level = "error";
    if (is_among(symbol, {"!", "⚠"})) header.level = "warning";
    header.message = trim(line.substr(symbol.size()));
    return header;
  }
  const auto rule = line.find_first_not_of("^- ");
  const auto open = line.find(" (", rule);
  const auto close = line.find("): ", open);
  if (!line.starts_with('^') || close == std::string_view::npos) return std::nullopt;
  header.column = static_cast<std::uint32_t>(indent + 1);
  header.rule = line.substr(rule, open - rule);
  header.level = line.substr(open + 2, close - open - 2);
  header.message = line.substr(close + 3);
  return is_code(header.rule) ? std::optional(header) : std::nullopt;
}

std::optional<PrintedLine> parse_ci_annotation(std::string_view line) {
  if (take(line, "##vso[task.logissue ")) return parse_azure_issue(line);
  if (!take(line, "::")) return std::nullopt;
  PrintedLine found;
  found.level = line.substr(0, line.find(' '));
  const auto end = line.find("::");
  if (!is_level(found.level) || end == std::string_view::npos) return std::nullopt;
  const auto properties = trim(line.substr(found.level.size(), end - found.level.size()));
  found.file = property(properties, ",file=");
  found.rule = property(properties, ",title=");
  auto number = property(properties, ",line=");
  take_number(number, "", found.line);
  number = property(properties, ",col=");
  take_number(number, "", found.column);
  found.message = line.substr(end + 2);
  return found.file.empty() ? std::nullopt : std::optional(found);
}

}  // namespace fixwright
