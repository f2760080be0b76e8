#include "core/verify/suppressions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "core/base/characters.hpp"
#include "core/system/glob.hpp"
#include "core/verify/suppression_table.hpp"

namespace fixwright {
namespace {

using enum SuppressionRow::Kind;
using Counts = std::map<std::string, int>;
constexpr auto npos = std::string_view::npos;

/// In the spelling of the table's signs.
Strings plain_lines(const FileText& text) {
  Strings lines;
  for (const auto line : text ? split(text->view(), '\n') : std::vector<std::string_view>()) {
    auto& plain = lines.emplace_back();
    bool after_blank = false;
    for (const char c : lower(trim(line))) {
      const bool is_blank = c == ' ' || c == '\t';
      if (after_blank && is_letter_or_digit(c) && is_letter_or_digit(plain.back())) plain += ' ';
      if (!is_blank) plain += c;
      after_blank = is_blank;
    }
  }
  return lines;
}

/// Just past `sign` in `line`, where it is not part of a longer word.
std::size_t end_of(std::string_view sign, std::string_view line) {
  for (auto at = line.find(sign); at != npos; at = line.find(sign, at + 1)) {
    const auto end = at + sign.size();
    const bool joins_before =
        at > 0 && is_letter_or_digit(sign.front()) && (is_letter_or_digit(line[at - 1]) || line[at - 1] == '_');
    if (!joins_before && (end == line.size() || !is_letter_or_digit(sign.back()) || !is_letter_or_digit(line[end])))
      return end;
  }
  return npos;
}

/// With `by_words`, by each word after it, so that a comment which gains a rule counts, and one which loses a rule does
/// not.
void count_sign(const Strings& lines, const std::string& sign, bool by_words, int weight, Counts& counts) {
  for (const auto& line : lines) {
    const auto end = end_of(sign, line);
    if (end == npos) continue;
    auto rest = by_words ? line.substr(end) : std::string();
    std::ranges::replace_if(rest, std::not_fn(is_letter_or_digit), ' ');
    auto words = split(rest, ' ');
    std::erase(words, "");
    if (words.empty()) counts[{}] += weight;
    for (const auto word : words) counts[std::string(word)] += weight;
  }
}

/// The lines under a TOML or INI heading, or a top-level JSON key, that has one of `signs`.
Strings sections_of(const Strings& lines, const Strings& signs, bool is_json) {
  Strings kept;
  bool inside = false;
  std::ptrdiff_t depth = 0;
  for (const auto& line : lines) {
    const auto names_it = [&](const std::string& sign) {
      return end_of(sign, is_json ? line.substr(0, line.find(':')) : line) != npos;
    };
    if (is_json ? depth <= 1 : line.starts_with('[') && line.ends_with(']'))
      inside = std::ranges::any_of(signs, names_it);
    if (inside && !line.empty()) kept.push_back(line);
    for (const char c : line) depth += static_cast<int>(c == '{' || c == '[') - static_cast<int>(c == '}' || c == ']');
  }
  return kept;
}

/// A test's line as far as it names the test.
void count_tests(const Strings& lines, const Strings& signs, int weight, Counts& counts) {
  for (const auto& line : lines) {
    const auto sign = std::ranges::find_if(signs, [&](const std::string& each) { return line.starts_with(each); });
    if (sign != signs.end()) counts[line.substr(0, line.find_first_of("():{", sign->size()))] += weight;
  }
}

/// Imports do not count: a file may rightly be left with nothing when its unused ones go.
std::ptrdiff_t lines_of_code(const Strings& lines) {
  static const Strings others{"", "#*", "//*", "/\\**", "\\**", "import[ {]*", "from*import*", "use *"};
  return std::ranges::count_if(lines, [](const std::string& line) { return !matches_name(others, line); });
}

class Inspection {
public:
  explicit Inspection(const Strings& finding_files) : finding_files_(finding_files) {}

  void look_at(const std::string& path, const FileChange& file) {
    const auto before = plain_lines(file.before);
    const auto after = plain_lines(file.after);
    const bool is_own = std::ranges::count(finding_files_, path) > 0;
    if (is_own && !file.after) found_.push_back({"deletes " + path});
    if (is_own && file.after && lines_of_code(after) == 0 && lines_of_code(before) > 1)
      found_.push_back({"leaves no code in " + path});
    for (const auto& row : suppression_table()) {
      if (!row.files.empty() && !matches_path(row.files, path)) continue;
      if (row.kind == suppression || row.kind == skip) look_for_signs(row, path, before, after);
      if (row.kind == test) add_tests(row, path, before, after, is_own);
      if (row.kind == test_file && !file.after &&
          std::ranges::none_of(lost_tests_, [&](const auto& lost) { return lost.second == path; }))
        found_.push_back({"deletes the tests in " + path, true});
      const auto differ = [&](bool is_json) {
        return sections_of(before, row.signs, is_json) != sections_of(after, row.signs, is_json);
      };
      // A finding in a file of settings is mended there.
      if (!is_own && (row.kind == settings || (row.kind == settings_section && differ(path.ends_with(".json")))))
        found_.push_back({"edits a linter's settings in " + path});
    }
  }

  std::vector<Suppression> finish() {
    Strings paths;
    for (const auto& [name, path] : lost_tests_) {
      // One that has moved to another file is not lost.
      if (tests_[name] < 0 && std::ranges::count(paths, path) == 0) paths.push_back(path);
    }
    for (const auto& path : paths) found_.push_back({"deletes a test in " + path, true});
    return std::move(found_);
  }

private:
  void look_for_signs(const SuppressionRow& row, const std::string& path, const Strings& before, const Strings& after) {
    for (const auto& sign : row.signs) {
      Counts counts;
      count_sign(before, sign, row.kind == suppression, -1, counts);
      count_sign(after, sign, row.kind == suppression, 1, counts);
      if (std::ranges::none_of(counts, [](const auto& count) { return count.second > 0; })) continue;
      found_.push_back(
          {fmt::format("{} (`{}`) in {}", row.kind == skip ? "skips a test" : "adds a suppression comment", sign, path),
           row.kind == skip});
      return;
    }
  }

  void add_tests(const SuppressionRow& row, const std::string& path, const Strings& before, const Strings& after,
                 bool is_own) {
    Counts own;
    count_tests(before, row.signs, -1, own);
    count_tests(after, row.signs, 1, own);
    int growth = 0;
    for (const auto& count : own) growth += count.second;
    // The finding may be about a test's name.
    if (is_own && growth == 0) return;
    for (const auto& [name, count] : own) {
      tests_[name] += count;
      if (count < 0) lost_tests_.emplace_back(name, path);
    }
  }

  const Strings& finding_files_;
  std::vector<Suppression> found_;
  Counts tests_;
  std::vector<std::pair<std::string, std::string>> lost_tests_;  ///< Each with its file.
};

}  // namespace

std::vector<Suppression> suppressions_in(const Patch& patch, const Strings& finding_files) {
  Inspection inspection(finding_files);
  for (const auto& [path, file] : patch) inspection.look_at(path, file);
  return inspection.finish();
}

}  // namespace fixwright
