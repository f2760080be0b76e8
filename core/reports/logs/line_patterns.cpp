#include "core/reports/logs/line_patterns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>

#include "core/base/characters.hpp"
#include "core/base/regex_search.hpp"
#include "core/base/strings.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

using StringList = std::initializer_list<std::string_view>;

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
  // cpplint puts its confidence after the rule.
  static const BytePattern pattern(R"( (?:\[([^\[\] ]+)\](?: \[\d\])?|\(([^() ]+)\))$)");
  const Search found(text, pattern);
  if (const auto rule = found.either({1, 2}); is_rule_name(rule)) {
    into.rule = rule;
    text = trim(found.before);
  }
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
  static const BytePattern host(R"((?i)\.(?:com|org|net|io|dev|local|internal)$)");
  return has_extension(path) && !matches(path, host);
}

/// Whether the text is printed like a finding, but is make's error, a Python runtime warning, or a frame of the stack
/// trace that pytest or Ruby prints.
bool is_runtime_message(std::string_view text, const PrintedLine& place) {
  static const BytePattern runtime(
      R"(^(?:\*\*\* |\w+Warning: |in (?:\S+$|[`'])|[A-Z]\w*(?:Error|Exception)$|Failed$))");
  // pytest prints a failed test's exception like this, but never with a column.
  static const BytePattern exception(R"(^(?:[A-Z]\w*(?:Error|Exception): |assert ))");
  return matches(text, runtime) || (place.column == 0 && place.file.ends_with(".py") && matches(text, exception));
}

std::string_view property(std::string_view properties, std::string_view key, StringList ends) {
  auto at = properties.find(key);
  while (at != std::string_view::npos && at > 0 && !contains(",; ", properties.substr(at - 1, 1)))
    at = properties.find(key, at + 1);
  auto value = at == std::string_view::npos ? std::string_view() : properties.substr(at + key.size());
  for (const auto end : ends) value = value.substr(0, value.find(end));
  return value;
}

}  // namespace

void PrintedLine::set_position(std::string_view line_digits, std::string_view column_digits) {
  take_number(line_digits, "", line);
  take_number(column_digits, "", column);
}

bool is_level(std::string_view word) {
  static const BytePattern level(fmt::format("(?i)^(?:{})$", level_words));
  return matches(word, level);
}

bool is_path(std::string_view text) {
  constexpr std::size_t max_size = 4096;
  if (text.empty() || text.size() > max_size || text.ends_with(' ') || contains(" -#'{", text.substr(0, 1)))
    return false;
  if (text.size() > 2 && is_letter(text[0]) && text[1] == ':' && contains("/\\", text.substr(2, 1)))
    text.remove_prefix(2);
  if (text.find_first_of(":\"`<>|*\t") != std::string_view::npos) return false;
  const auto first = text.substr(0, text.find_first_of("/\\"));
  if (contains_any(first, {" at ", " in ", " from ", ". ", ", ", "] ", " = "})) return false;
  // Text that ends in a bare number is a time or an address.
  const auto last_word = text.substr(text.rfind(' ') + 1);
  return last_word.find_first_not_of("0123456789.-/[T") != std::string_view::npos &&
         (has_extension(text) || !contains(first, " "));
}

bool may_be_same_file(std::string_view left, std::string_view right) {
  const auto one = '/' + normal_path(left);
  const auto other = '/' + normal_path(right);
  return one.ends_with(other) || other.ends_with(one);
}

bool is_dependency_path(std::string_view path) {
  return contains_any(
      path, {"site-packages/", "node_modules/", "/gems/", "/lib/ruby/", "/lib/python", "/share/perl", "/perl5/"});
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
    end = text.rfind('(', end);
    rest = text.substr(std::min(end, text.size()));
    if (!take_number(rest, "(", place.line)) return std::nullopt;
    take_number(rest, ",", place.column);
    while (take_number(rest, ",", unused)) continue;
    if (!take(rest, ")")) return std::nullopt;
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
  // A level that is not set off as a label stays in the message, but still gives the severity.
  static const BytePattern late_level(
      R"(^(?:\(?(ERROR|WARNING|INFO)[ /]|(?i:(?:[a-z]+ )?(error|warning)(?:(?: [^\s:]+){0,2}?(?: ?:| -)| \[[\w/-]+\]) )))");
  if (into.level.empty() && !into.rule_leads) into.level = Search(text, late_level).either({1, 2});
  // ESLint's `unix` format and its imitators write the level into the rule, as in `[Error/no-undef]`.
  static const BytePattern level_in_rule("(?i)^(error|warning)/");
  if (into.level.empty() && contains(into.rule, "/")) into.level = Search(into.rule, level_in_rule)[1];
}

std::optional<PrintedLine> parse_located_line(std::string_view line) {
  const bool tabbed = line.starts_with('\t');
  const bool indented = tabbed || line.starts_with(' ');
  line = trim(line);
  take(line, "vet: ");
  auto found = take_place(line);
  if (!found) return std::nullopt;
  const bool has_colon = take(line, ":");
  const bool has_separator = has_colon || take(line, " - ") || take(line, " : ");
  // gcc indents the steps that led to a template's error.
  const bool is_context = line.starts_with("   ");
  const bool spaced = line.starts_with(' ');
  // Before Python 3.12, an invalid escape was a DeprecationWarning.
  if (const auto text = trim(line);
      starts_with_any(text, {"SyntaxWarning: ", "DeprecationWarning: invalid escape sequence"}) &&
      !is_dependency_path(found->file)) {
    found->level = "warning";
    found->rule = text.substr(0, text.find(':'));
    found->message = text.substr(found->rule.size() + 2);
    return found;
  }
  parse_message(line, *found);
  if (found->message.empty()) found->message = found->rule;
  if (found->message.empty() || is_context || is_runtime_message(trim(line), *found)) return std::nullopt;
  const bool labelled = !found->level.empty() || found->rule_leads;
  // An indented line may be a finding's related location: Go puts a tab before those, and tsc puts a dash after them.
  if (indented && (found->column == 0 || (found->level.empty() && (tabbed || !has_colon)))) return std::nullopt;
  if (!has_separator && !(spaced && labelled)) return std::nullopt;
  const bool has_evidence = labelled || (found->column > 0 && has_extension(found->file)) || contains(line, " ==> ");
  return has_evidence || is_surely_path(found->file) ? found : std::nullopt;
}

std::optional<PrintedLine> parse_perl_line(std::string_view line) {
  static const BytePattern pattern(R"(^([^\t].*?) at ((?:[^ ]| [^a]| a[^t])+?) line (\d{1,9})(\.$|, ))");
  const Search match(line, pattern);
  PrintedLine found{.file = match[2], .message = match[1]};
  if (!is_path(found.file) || is_dependency_path(found.file)) return std::nullopt;
  found.set_position(match[3], {});
  // Perl prints no level, but most of its errors go on to say where in the line they are.
  found.level = match[4] == "." && !line.starts_with("Global symbol") ? "warning" : "error";
  return found;
}

std::optional<PrintedLine> parse_ci_annotation(std::string_view line) {
  static const BytePattern github(R"(^::(error|warning|notice) +(.*?)::)");
  static const BytePattern azure(R"(^##vso\[task.logissue ([^\]]*)\])");
  if (const Search issue(line, azure); issue) {
    const auto value = [&](const char* key) { return property(issue[1], key, {";"}); };
    PrintedLine found{
        .file = value("sourcepath="), .level = value("type="), .rule = value("code="), .message = issue.after};
    found.set_position(value("linenumber="), value("columnnumber="));
    return found.file.empty() ? std::nullopt : std::optional(found);
  }
  const Search command(line, github);
  if (!command) return std::nullopt;
  // A value may contain an unescaped comma, so only the next known key ends it.
  const auto value = [&](const char* key) {
    return property(command[2], key, {",file=", ",line=", ",col=", ",title=", ",endLine=", ",endColumn="});
  };
  PrintedLine found{.file = value("file="), .level = command[1], .rule = value("title="), .message = command.after};
  found.set_position(value("line="), value("col="));
  return found.file.empty() ? std::nullopt : std::optional(found);
}

}  // namespace fixwright
