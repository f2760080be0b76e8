#include "core/identity/titles.hpp"

#include <algorithm>

#include "core/base/characters.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

/// Whether a number that follows `text` is a line number.
bool introduces_line_number(std::string_view text) {
  if (text.size() < 2) return false;
  if (text.ends_with(':')) return text[text.size() - 2] != ' ';
  if (!text.ends_with(' ')) return false;
  const auto word = lower(text.substr(text.find_last_of(" (", text.size() - 2) + 1));
  return word == "line " || word == "lines ";
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_quotation_mark(char c) {
  return c == '\'' || c == '"' || c == '`';
}

/// Returns the length of the name, number or path with which `text` starts.
std::size_t word_size(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size()) {
    const bool has_next = size + 1 < text.size();
    const bool joins_words = has_next && contains("./-@", text.substr(size, 1)) && is_word_byte(text[size + 1]);
    const bool joins_digits =
        has_next && size > 0 && text[size] == ',' && is_digit(text[size - 1]) && is_digit(text[size + 1]);
    if (!is_word_byte(text[size]) && !joins_words && !joins_digits) break;
    ++size;
  }
  return size;
}

/// Whether `word` is an amount, such as "15", "20.8/17" or "130ms". A version such as "1.2.3" is not.
bool is_amount(std::string_view word) {
  const auto number = word.substr(0, word.find_first_not_of("0123456789.,/-"));
  if (std::ranges::none_of(number, is_digit)) return false;
  const auto is_version = [](std::string_view part) { return std::ranges::count(part, '.') > 1; };
  if (std::ranges::any_of(split(number, '/'), is_version)) return false;
  return is_one_of(lower(word.substr(number.size())), {"", "x", "ms", "s", "b", "kb", "kib", "mb", "mib", "gb", "gib"});
}

/// Whether a number after `word` says which thing is meant, and not how many there are.
bool introduces_label(std::string_view word) {
  return is_one_of(lower(word), {"#", "arg", "argument", "element", "entry", "item", "operand", "overload", "parameter",
                                 "position", "advisory", "rule"});
}

/// Returns the position of the quotation mark or bracket that closes the one at `at`, or npos if that opens nothing.
std::size_t closing_mark(std::string_view text, std::size_t at) {
  const bool follows_word = at > 0 && is_word_byte(text[at - 1]);
  if (is_quotation_mark(text[at])) {
    // A mark inside a word is an apostrophe.
    if (follows_word) return std::string_view::npos;
    auto end = text.find(text[at], at + 1);
    while (end < text.size() - 1 && is_word_byte(text[end + 1])) end = text.find(text[at], end + 1);
    return end;
  }
  const auto kind = std::string_view("([{<").find(text[at]);
  if (kind == std::string_view::npos || (text[at] == '<' && !follows_word)) return std::string_view::npos;
  const char closing = std::string_view(")]}>")[kind];
  int depth = 0;
  for (auto end = at; end < text.size(); ++end) {
    if (text[end] == text[at]) ++depth;
    if (text[end] == closing && --depth == 0) return end;
  }
  return std::string_view::npos;
}

/// A word, a quotation or a bracketed text, which can be a member of a list, or else a single sign.
struct TitlePart {
  std::string key;
  bool can_be_member = false;
};

/// Where a piece of a title stands.
struct TitleContext {
  bool is_quoted = false;
  bool holds_arguments = false;  ///< The order of `f(a, b)` or `dict[str, int]` has a meaning.
  int depth = 0;
};

std::string key_of_piece(std::string_view text, TitleContext context);

/// `measure` stands for every amount. A title cannot contain it, since it is a control character.
constexpr std::string_view measure = "\x01";

std::string key_of_word(std::string_view word, std::string_view previous, TitleContext context) {
  if (!context.is_quoted && is_amount(word) && !introduces_label(previous)) return std::string(measure);
  // "1 line" and "2 lines" differ only in their measure.
  if (previous == measure && word.ends_with('s')) word.remove_suffix(1);
  return std::string(word);
}

/// Adds `group`, which is a text with its enclosing marks. Brackets right after a name belong to that name.
void add_group(std::vector<TitlePart>& parts, std::string_view group, bool is_attached, TitleContext context) {
  const auto inside = group.substr(1, group.size() - 2);
  if (is_quotation_mark(group.front())) {
    parts.push_back({key_of_piece(inside, {.is_quoted = true, .depth = context.depth + 1}), true});
    return;
  }
  if (!is_attached) parts.push_back({"", true});
  auto& key = parts.back().key;
  const bool holds_arguments = is_attached && !key.ends_with("Union") && !key.ends_with("Literal");
  key += group.front() + key_of_piece(inside, {context.is_quoted, holds_arguments, context.depth + 1}) + group.back();
}

std::vector<TitlePart> title_parts(std::string_view text, TitleContext context) {
  constexpr int max_depth = 16;
  std::vector<TitlePart> parts;
  for (std::size_t at = 0; at < text.size();) {
    const auto size = word_size(text.substr(at));
    const auto end = context.depth < max_depth ? closing_mark(text, at) : std::string_view::npos;
    if (size > 0) {
      const auto word = text.substr(at, size);
      const auto previous = parts.empty() ? std::string_view() : std::string_view(parts.back().key);
      parts.push_back({key_of_word(word, previous, context), !is_one_of(word, {"and", "or"})});
      at += size;
    } else if (end != std::string_view::npos) {
      const bool is_attached = !parts.empty() && parts.back().can_be_member && text[at - 1] != ' ';
      add_group(parts, text.substr(at, end + 1 - at), is_attached, context);
      at = end + 1;
    } else {
      if (!is_white_space(text[at]) && !is_quotation_mark(text[at])) parts.push_back({std::string(1, text[at])});
      ++at;
    }
  }
  return parts;
}

/// Returns the positions of the members of the list that starts at `first`.
std::vector<std::size_t> list_at(const std::vector<TitlePart>& parts, std::size_t first,
                                 std::initializer_list<std::string_view> separators) {
  std::vector<std::size_t> members{first};
  if (!parts[first].can_be_member) return members;
  for (auto next = first + 1; next < parts.size(); ++next) {
    if (!parts[next].can_be_member && is_one_of(parts[next].key, separators)) continue;
    if (!parts[next].can_be_member || next == members.back() + 1) break;
    members.push_back(next);
  }
  return members;
}

void sort_lists(std::vector<TitlePart>& parts, std::initializer_list<std::string_view> separators) {
  for (std::size_t first = 0; first < parts.size();) {
    const auto members = list_at(parts, first, separators);
    first = members.back() + 1;
    if (members.size() == 1) continue;
    Strings keys;
    for (const auto member : members) keys.push_back(std::move(parts[member].key));
    std::ranges::sort(keys);
    for (std::size_t i = 0; i < members.size(); ++i) parts[members[i]].key = std::move(keys[i]);
  }
}

std::string key_of_piece(std::string_view text, TitleContext context) {
  auto parts = title_parts(text, context);
  sort_lists(parts, {"|", "&"});
  if (!context.holds_arguments) sort_lists(parts, {",", "|", "&", "and", "or"});
  std::string key;
  for (const auto& part : parts) {
    if (!key.empty() && !part.key.empty()) key += ' ';
    key += part.key;
  }
  return key;
}

/// Replaces typographic quotation marks and escaped ones with plain ones.
std::string with_plain_quotation_marks(std::string title) {
  if (is_ascii(title) && !contains(title, "\\")) return title;
  for (const auto* mark : {"\u2018", "\u2019", "\\'"}) title = replace_all(title, mark, "'");
  for (const auto* mark : {"\u201C", "\u201D", "\u00AB", "\u00BB", "\\\""}) title = replace_all(title, mark, "\"");
  return title;
}

bool is_duplicate_code(std::string_view rule) {
  return rule == "duplicate-code" || rule == "R0801";
}

/// `identifying_title` puts this between the title of a `duplicate-code` finding and its modules.
constexpr std::string_view before_modules = " among ";

/// Returns the parts of a Python file's dotted name, or none for another file.
Strings module_parts(std::string_view path) {
  if (!path.ends_with(".py")) return {};
  auto parts = split_copies(path.substr(0, path.rfind('.')), '/');
  if (!parts.empty() && parts.back() == "__init__") parts.pop_back();
  return parts;
}

/// Looks a word up. An absolute path is looked up without its leading directories, since `names` has relative paths.
std::string renamed_word(std::string_view word, const TitleRenamer::Names& names) {
  for (std::size_t start = 0;;) {
    if (const auto found = names.find(std::string(word.substr(start))); found != names.end())
      return std::string(word.substr(0, start)) + found->second;
    const auto slash = word.find('/', start);
    if (!word.starts_with('/') || slash == std::string_view::npos) return std::string(word);
    start = slash + 1;
  }
}

}  // namespace

std::string without_line_numbers(std::string_view title) {
  std::string words;
  for (std::size_t at = 0; at < title.size(); ++at) {
    if (is_digit(title[at]) && introduces_line_number(words)) at = title.find_first_not_of("0123456789:-", at);
    if (at >= title.size()) break;
    words += title[at];
  }
  return words;
}

std::string title_key(std::string_view title) {
  // The search for closing marks takes quadratic time at worst, and a report may hold a title of any size.
  constexpr std::size_t max_size = 4096;
  auto text = without_line_numbers(title);
  if (text.size() > max_size) return text;
  // A cycle of imports can be printed from any of its members.
  if (text.starts_with("Cyclic import")) text = replace_all(text, " -> ", ", ");
  return key_of_piece(with_plain_quotation_marks(std::move(text)), {});
}

bool has_arbitrary_place(std::string_view rule, std::string_view title) {
  return rule == "cyclic-import" || rule == "R0401" || (is_duplicate_code(rule) && contains(title, before_modules));
}

std::string identifying_title(const FindingInfo& finding) {
  constexpr std::string_view ellipsis = "\u2026";
  if (finding.title.ends_with(ellipsis)) {
    auto first_line = one_line(std::string_view(finding.description).substr(0, finding.description.find('\n')));
    if (first_line.starts_with(finding.title.substr(0, finding.title.size() - ellipsis.size()))) return first_line;
  }
  if (!is_duplicate_code(finding.rule)) return finding.title;
  // pylint names each module on a line such as "==shop.cart:[1:13]", and then quotes the code.
  Strings modules;
  for (const auto line : split(finding.description, '\n')) {
    const auto text = trim(line);
    if (text.starts_with("==")) {
      modules.emplace_back(text.substr(2, text.find(':') - 2));
    } else if (!modules.empty()) {
      break;
    }
  }
  return modules.empty() ? finding.title : finding.title + std::string(before_modules) + join(modules, ", ");
}

std::string without_root(std::string_view title, const std::string& root) {
  return replace_all(title, root + '/', "");
}

TitleRenamer::TitleRenamer(const Names& renames) : paths_(renames) {
  for (const auto& [old_path, new_path] : renames) {
    auto old_parts = module_parts(old_path);
    auto new_parts = module_parts(new_path);
    while (!old_parts.empty() && !new_parts.empty()) {
      modules_.emplace(join(old_parts, "."), join(new_parts, "."));
      if (old_parts.front() != new_parts.front()) break;
      old_parts.erase(old_parts.begin());
      new_parts.erase(new_parts.begin());
    }
  }
}

std::string TitleRenamer::renamed(std::string_view rule, std::string_view title) const {
  const auto& names = has_arbitrary_place(rule, title) ? modules_ : paths_;
  std::string result;
  for (std::size_t at = 0; at < title.size();) {
    const auto size = std::max<std::size_t>(word_size(title.substr(at)), 1);
    result += renamed_word(title.substr(at, size), names);
    at += size;
  }
  return result;
}

}  // namespace fixwright
