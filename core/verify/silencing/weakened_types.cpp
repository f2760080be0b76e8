#include "core/verify/silencing/weakened_types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/base/characters.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"
#include "core/verify/silencing/code_lines.hpp"

namespace fixwright {
namespace {

/// Splits `code` into words and single other characters, and drops white space.
Strings tokens_of(std::string_view code) {
  Strings tokens;
  bool in_word = false;
  for (const char c : code) {
    if (in_word && is_word_byte(c)) {
      tokens.back() += c;
    } else if (!is_white_space(c)) {
      tokens.emplace_back(1, c);
    }
    in_word = is_word_byte(c);
  }
  return tokens;
}

bool names_type_checker(std::string_view text) {
  static const Strings checkers{"mypy", "dmypy",  "pyright", "basedpyright", "pyrefly",
                                "pyre", "pytype", "ty",      "tsc",          "tsgo"};
  return std::ranges::any_of(tokens_of(lower(text)), [](const auto& word) { return matches_name(checkers, word); });
}

/// The tokens of a file's code apart from its imports. Each line ends with the token "\n".
class Tokens {
public:
  Tokens(const std::string& path, const FileText& text) {
    for (const auto& line : code_lines(path, text)) {
      if (line.code.empty() || is_import_line(line.code)) continue;
      if (line.indent == 0) unindented_.push_back(tokens_.size());
      std::ranges::move(tokens_of(line.without_strings), std::back_inserter(tokens_));
      tokens_.emplace_back("\n");
    }
  }

  std::size_t size() const { return tokens_.size(); }
  /// A position outside the file, such as the one before the first token, counts as the end of a line.
  std::string_view operator[](std::size_t at) const { return at < size() ? std::string_view(tokens_[at]) : "\n"; }
  bool is_name(std::size_t at) const { return is_word_byte((*this)[at][0]); }
  bool is_one_of(std::size_t at, std::initializer_list<std::string_view> words) const {
    return std::ranges::find(words, (*this)[at]) != words.end();
  }
  bool starts_unindented_line(std::size_t at) const { return std::ranges::binary_search(unindented_, at); }

  /// Returns the position after the token at `at`, or after the matching bracket if that token opens one.
  std::size_t after(std::size_t at) const {
    int depth = 0;
    do {
      if (is_one_of(at, {"(", "[", "{"})) ++depth;
      if (is_one_of(at, {")", "]", "}"})) --depth;
      ++at;
    } while (depth > 0 && at < size());
    return at;
  }

private:
  Strings tokens_;
  std::vector<std::size_t> unindented_;
};

/// Returns the spelling of the way around the type checker that is at this position, or nothing.
std::string type_escape_at(const Tokens& tokens, std::size_t at, bool is_python) {
  if (is_python) {
    if (tokens[at] == "Any") return "Any";
    const bool is_method =
        tokens[at - 1] == "." && !tokens.is_one_of(at - 2, {"typing", "typing_extensions", "t", "tp"});
    return tokens[at] == "cast" && tokens[at + 1] == "(" && !is_method ? "cast(" : "";
  }
  if (tokens[at - 1] == "as" && tokens.is_one_of(at, {"any", "unknown", "never"}))
    return fmt::format("as {}", tokens[at]);
  const bool is_type =
      tokens.is_one_of(at - 1, {":", "<", ",", "|", "=", ">"}) && !tokens.is_one_of(at + 1, {"(", ":"});
  return tokens[at] == "any" && is_type ? "any" : "";
}

/// Counts, for each variable, parameter and function result of a file, its declarations with and without a type.
class Annotations {
public:
  Annotations(const Tokens& tokens, bool is_python) : tokens_(tokens), is_python_(is_python) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens.starts_unindented_line(at)) function_.clear();
      if (tokens[at] == "(") read_function(at);
      if (tokens.is_name(at)) read_variable(at);
    }
  }

  /// Returns a name that has a type in `before`, and is declared without one here.
  std::optional<std::string> lost_since(const Annotations& before) const {
    for (const auto& [key, now] : counts_) {
      const auto old = before.counts_.find(key);
      if (old != before.counts_.end() && old->second.typed > 0 && now.typed == 0 && now.untyped > old->second.untyped)
        return key.second.empty() ? key.first : key.second;
    }
    return std::nullopt;
  }

private:
  struct Declarations {
    int typed = 0;
    int untyped = 0;
  };

  void add(std::string_view name, bool has_type) {
    auto& count = counts_[{function_, std::string(name)}];
    ++(has_type ? count.typed : count.untyped);
  }

  void read_variable(std::size_t at) {
    const bool is_attribute = tokens_[at - 1] == "." && tokens_[at - 2] == "self" && tokens_[at - 3] == "\n";
    const bool starts_declaration = is_attribute || tokens_.is_one_of(at - 1, {"\n", "const", "let", "var", "private",
                                                                               "public", "protected", "readonly"});
    if (starts_declaration && tokens_.is_one_of(at + 1, {":", "=", ";"})) add(tokens_[at], tokens_[at + 1] == ":");
  }

  bool is_typed_parameter(std::size_t at) const {
    if (tokens_[at + 1] == ":" || (tokens_[at + 1] == "?" && tokens_[at + 2] == ":")) return true;
    // TypeScript gives a parameter the type of its default value.
    const bool is_literal = tokens_.is_one_of(at + 2, {"\"", "'", "true", "false"}) || is_digit(tokens_[at + 2][0]);
    return !is_python_ && tokens_[at + 1] == "=" && is_literal;
  }

  /// Reads the signature whose parameters start at `open`, if that parenthesis is part of one.
  void read_function(std::size_t open) {
    if (is_python_ && tokens_[open - 2] != "def") return;
    const auto end = tokens_.after(open);
    const bool is_arrow = tokens_[end] == "=" && tokens_[end + 1] == ">";
    if (!is_python_ && !is_arrow && !tokens_.is_one_of(end, {":", "{"})) return;
    auto name = open - 1;
    while (tokens_.is_one_of(name, {"=", "async", "function", "("})) --name;
    if (tokens_.is_one_of(name, {"if", "for", "while", "switch", "catch"})) return;
    function_ = tokens_[name];
    add("", tokens_[end] == (is_python_ ? "-" : ":"));
    bool starts_parameter = true;
    for (auto at = open + 1; at + 1 < end; at = tokens_.after(at)) {
      if (tokens_.is_one_of(at, {"\n", "*", "."})) continue;
      if (starts_parameter && tokens_.is_name(at)) add(tokens_[at], is_typed_parameter(at));
      starts_parameter = tokens_[at] == ",";
    }
  }

  const Tokens& tokens_;
  bool is_python_;
  std::string function_;
  /// The key is the function and a name in it. The function's result has an empty name.
  std::map<std::pair<std::string, std::string>, Declarations> counts_;
};

std::map<std::string, int> count_type_escapes(const Tokens& tokens, bool is_python) {
  std::map<std::string, int> counts;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (const auto escape = type_escape_at(tokens, at, is_python); !escape.empty()) ++counts[escape];
  }
  return counts;
}

}  // namespace

bool is_from_type_checker(const FindingInfo& finding, std::string_view command) {
  return names_type_checker(finding.tool) || names_type_checker(command) || matches_name({"TS[0-9]*"}, finding.rule);
}

std::vector<Suppression> weakened_types_in(const Patch& patch, const Strings& finding_files) {
  std::vector<Suppression> found;
  // The counts are summed over all files, since code that only moves adds nothing.
  std::map<std::string, int> growth;
  std::map<std::string, std::string> added_in;
  for (const auto& [path, file] : patch) {
    const bool is_python = is_python_file(path);
    if (!is_python && !is_script_file(path)) continue;
    if (is_test_file(path) && std::ranges::count(finding_files, path) == 0) continue;
    if (!file.before && matches_name({"*.pyi", "*.d.ts", "*.d.[cm]ts"}, name_of(path)))
      found.push_back({"adds the stub file " + path});

    const Tokens before(path, file.before);
    const Tokens after(path, file.after);
    auto old_counts = count_type_escapes(before, is_python);
    for (const auto& [escape, count] : old_counts) growth[escape] -= count;
    for (const auto& [escape, count] : count_type_escapes(after, is_python)) {
      growth[escape] += count;
      if (count > old_counts[escape]) added_in.try_emplace(escape, path);
    }
    if (const auto name = Annotations(after, is_python).lost_since(Annotations(before, is_python)))
      found.push_back({fmt::format("removes the annotation of `{}` in {}", *name, path)});
  }
  for (const auto& [escape, path] : added_in) {
    if (growth[escape] > 0) found.push_back({fmt::format("adds `{}` in {}", escape, path)});
  }
  return found;
}

}  // namespace fixwright
