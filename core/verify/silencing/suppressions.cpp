#include "core/verify/silencing/suppressions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "core/base/characters.hpp"
#include "core/config/config.hpp"
#include "core/config/shared_dismissals.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"
#include "core/verify/silencing/code_lines.hpp"
#include "core/verify/silencing/disabled_scripts.hpp"
#include "core/verify/silencing/suppression_table.hpp"

namespace fixwright {
namespace {

using enum SuppressionRow::Kind;
using Counts = std::map<std::string, int>;
constexpr auto npos = std::string_view::npos;

/// Returns the lines spelled as the table's markers are: in lower case, with spaces only between letters or digits.
Strings normalized_lines(const FileText& text) {
  Strings lines;
  if (!text) return lines;
  for (const auto line : split(text->view(), '\n')) {
    auto& normalized = lines.emplace_back();
    bool after_blank = false;
    for (const char c : lower(trim(line))) {
      const bool is_blank = c == ' ' || c == '\t';
      if (after_blank && is_letter_or_digit(c) && is_letter_or_digit(normalized.back())) normalized += ' ';
      if (!is_blank) normalized += c;
      after_blank = is_blank;
    }
  }
  return lines;
}

/// Returns the offset just past the first `marker` from `start` on that is not part of a longer word, or `npos`.
std::size_t find_marker_end(std::string_view marker, std::string_view line, std::size_t start = 0) {
  constexpr std::string_view any_text = "...";
  if (const auto gap = marker.find(any_text); gap != npos) {
    const auto head_end = find_marker_end(marker.substr(0, gap), line, start);
    return head_end == npos ? npos : find_marker_end(marker.substr(gap + any_text.size()), line, head_end);
  }
  for (auto at = line.find(marker, start); at != npos; at = line.find(marker, at + 1)) {
    const auto end = at + marker.size();
    const bool joins_before =
        at > 0 && is_letter_or_digit(marker.front()) && (is_letter_or_digit(line[at - 1]) || line[at - 1] == '_');
    const bool joins_after = end < line.size() && is_letter_or_digit(marker.back()) && is_letter_or_digit(line[end]);
    if (!joins_before && !joins_after) return end;
  }
  return npos;
}

/// Adds `weight` to `counts` for each line that has `marker`. With `by_words`, each word after the marker is counted
/// separately. So `noqa: E1` to `noqa: E1, E2` raises a count, and the reverse change raises none.
void count_marker(const Strings& lines, const std::string& marker, bool by_words, int weight, Counts& counts) {
  for (const auto& line : lines) {
    const auto end = find_marker_end(marker, line);
    if (end == npos) continue;
    auto rest = by_words ? line.substr(end) : std::string();
    std::ranges::replace_if(rest, std::not_fn(is_letter_or_digit), ' ');
    auto words = split(rest, ' ');
    std::erase(words, "");
    if (words.empty()) counts[{}] += weight;
    for (const auto word : words) counts[std::string(word)] += weight;
  }
}

bool has_any_marker(std::string_view line, const Strings& markers) {
  return std::ranges::any_of(markers, [&](const std::string& marker) { return find_marker_end(marker, line) != npos; });
}

/// Returns how many more brackets the line opens than it closes.
std::ptrdiff_t opened_brackets(const std::string& line) {
  return std::ranges::count(line, '{') + std::ranges::count(line, '[') - std::ranges::count(line, '}') -
         std::ranges::count(line, ']');
}

/// Returns the lines of each top-level key that has one of `markers`.
Strings json_sections_of(const Strings& lines, const Strings& markers) {
  Strings kept;
  bool inside = false;
  std::ptrdiff_t depth = 0;
  for (const auto& line : lines) {
    if (depth <= 1) inside = has_any_marker(line.substr(0, line.find(':')), markers);
    if (inside && !line.empty()) kept.push_back(line);
    depth += opened_brackets(line);
  }
  return kept;
}

/// Returns the TOML or INI heading on the line without the comment after it, or an empty text if there is none.
std::string heading_on(const std::string& line) {
  const auto heading = line.substr(0, line.find_first_of("#;"));
  const bool is_list_in_list = contains(heading, ",") || (heading.starts_with("[\"") && !contains(heading, "\"."));
  return heading.starts_with('[') && heading.ends_with(']') && !is_list_in_list ? heading : "";
}

/// Returns the lines under each TOML or INI heading that has one of `markers`. TOML can also name the tool in a key, as
/// in `ruff.lint.ignore = []` under `[tool]`.
Strings toml_sections_of(const Strings& lines, const Strings& markers) {
  Strings kept;
  bool inside = false;
  bool keys_name_tools = true;
  std::ptrdiff_t depth = 0;
  for (const auto& line : lines) {
    if (line.empty() || line.starts_with('#')) continue;
    const auto heading = heading_on(line);
    if (!heading.empty()) {
      inside = has_any_marker(heading, markers);
      keys_name_tools = heading == "[tool]" || heading == "[workspace]";
      depth = 0;
    } else if (keys_name_tools && depth <= 0 && contains(line, "=")) {
      inside = has_any_marker(line.substr(0, line.rfind('=')), markers);
    }
    if (inside) kept.push_back(heading.empty() ? line : heading);
    if (heading.empty()) depth += opened_brackets(line);
  }
  return kept;
}

/// Adds `weight` to `counts` for each declaration of a test. The key is the line up to the end of the test's name.
void count_tests(const Strings& lines, const Strings& markers, int weight, Counts& counts) {
  for (const auto& line : lines) {
    const auto marker = std::ranges::find_if(markers, [&](const std::string& each) { return line.starts_with(each); });
    if (marker != markers.end()) counts[line.substr(0, line.find_first_of("():{", marker->size()))] += weight;
  }
}

/// Comments and imports do not count, since removing unused imports may rightly leave a file empty.
std::ptrdiff_t lines_of_code(const Strings& lines) {
  static const Strings not_code{"", "#*", "//*", "/\\**", "\\**", "import[ {]*", "from*import*", "use *"};
  return std::ranges::count_if(lines, [](const std::string& line) { return !matches_name(not_code, line); });
}

/// Returns whether a change to a file that `row` matches touches a linter's settings.
bool changes_settings(const SuppressionRow& row, const std::string& path, const Strings& before, const Strings& after) {
  if (row.kind != settings_section) return row.kind == settings;
  const auto sections_of = path.ends_with(".json") ? json_sections_of : toml_sections_of;
  return sections_of(before, row.markers) != sections_of(after, row.markers);
}

/// Returns whether every test's lines, apart from the one with its name, are still those of some test.
bool only_renames_tests(const Strings& before, const Strings& after, const Strings& markers) {
  // A test that takes the name of another can replace it.
  Counts old_names;
  Counts new_names;
  count_tests(before, markers, 1, old_names);
  count_tests(after, markers, 1, new_names);
  if (new_names.size() < old_names.size()) return false;

  const auto bodies_in = [&](const Strings& lines) {
    Strings bodies;
    for (const auto& line : lines) {
      if (std::ranges::any_of(markers, [&](const std::string& marker) { return line.starts_with(marker); })) {
        bodies.emplace_back();
      } else if (!bodies.empty() && !line.empty()) {
        bodies.back() += line + '\n';
      }
    }
    std::ranges::sort(bodies);
    return bodies;
  };
  const auto old_bodies = bodies_in(before);
  // A test on one line has no body by which it could be recognised.
  return std::ranges::count(old_bodies, "") == 0 && std::ranges::includes(bodies_in(after), old_bodies);
}

bool is_own_settings_file(const std::string& path) {
  return path == config_files[0] || path == shared_dismissals_file;
}

/// Counts the tests whose first statement is a bare `return`.
int count_tests_that_return(const std::string& path, const FileText& text, const Strings& markers) {
  static const Strings returns{"return", "return;", "return none", "return undefined;", "return ok(());"};
  std::string code;
  for (const auto& line : code_lines(path, text)) code += line.code + '\n';
  int count = 0;
  bool in_declaration = false;
  bool is_first_statement = false;
  for (const auto& line : normalized_lines(Text(std::move(code)))) {
    if (line.empty()) continue;
    if (is_first_statement && std::ranges::count(returns, line) > 0) ++count;
    in_declaration |= std::ranges::any_of(markers, [&](const std::string& each) { return line.starts_with(each); });
    is_first_statement = in_declaration && (line.ends_with(':') || line.ends_with('{'));
    if (is_first_statement) in_declaration = false;
  }
  return count;
}

/// Collects the suppressions of a patch file by file. Deleted tests are reported last, since a test may have moved.
class SuppressionFinder {
public:
  explicit SuppressionFinder(const Strings& finding_files) : finding_files_(finding_files) {}

  void inspect(const std::string& path, const FileChange& file) {
    const auto before = normalized_lines(file.before);
    const auto after = normalized_lines(file.after);
    const bool has_finding = std::ranges::count(finding_files_, path) > 0;
    const auto first = found_.size();
    if (is_own_settings_file(path)) found_.push_back({"edits fixwright's settings in " + path});
    std::ranges::move(disabled_scripts_in(path, file), std::back_inserter(found_));
    if (has_finding && !file.after) found_.push_back({"deletes " + path});
    if (has_finding && file.after && lines_of_code(after) == 0 && lines_of_code(before) > 1)
      found_.push_back({"leaves no code in " + path});
    for (const auto& row : suppression_table()) {
      if (!row.files.empty() && !matches_path(row.files, path)) continue;
      // A changelog may well mention a suppression. That silences nothing, unless a finding is in prose too.
      if (row.kind == suppression && is_prose_file(path) && std::ranges::none_of(finding_files_, is_prose_file))
        continue;
      if (row.kind == suppression || row.kind == skip) find_added_markers(row, path, before, after);
      if (row.kind == test_selection) find_changed_selection(row, path, before, after);
      if (row.kind == test) track_tests(row, path, before, after, has_finding);
      if (row.kind == test) find_added_return(row, path, file);
      if (row.kind == test_file && !file.after && !has_removed_test(path))
        found_.push_back({"deletes the tests in " + path, true});
      // A finding in a settings file can only be fixed by editing that file.
      if (!has_finding && changes_settings(row, path, before, after))
        found_.push_back({"edits a linter's settings in " + path});
    }
    for (auto i = first; i < found_.size(); ++i) found_[i].path = path;
  }

  /// A file that moves to a name under which tools do not read it is as good as deleted.
  void inspect_move(const std::string& old_path, const std::string& path, const FileText& old_text) {
    const auto before = normalized_lines(old_text);
    const bool gains_suffix = name_of(path).starts_with(fmt::format("{}.", name_of(old_path)));
    bool hides_tests = gains_suffix && is_test_file(old_path);
    bool hides_settings = is_own_settings_file(old_path);
    for (const auto& row : suppression_table()) {
      if (!matches_path(row.files, old_path) || matches_path(row.files, path)) continue;
      Counts tests;
      if (row.kind == test) count_tests(before, row.markers, 1, tests);
      hides_tests |= !tests.empty();
      hides_settings |= changes_settings(row, old_path, before, {});
    }
    if (hides_tests)
      found_.push_back({fmt::format("moves {} to {}, where test runners do not look", old_path, path), true, old_path});
    if (hides_settings)
      found_.push_back({fmt::format("moves the settings in {} to {}", old_path, path), false, old_path});
  }

  std::vector<Suppression> finish() {
    Strings paths;
    for (const auto& [row, name, path] : removed_tests_) {
      // A test that has moved to another file of the same row is not deleted.
      if (test_count_changes_[row][name] < 0 && std::ranges::count(paths, path) == 0) paths.push_back(path);
    }
    for (const auto& path : paths) found_.push_back({"deletes a test in " + path, true, path});
    return std::move(found_);
  }

private:
  struct RemovedTest {
    const SuppressionRow* row;
    std::string name;
    std::string path;
  };

  bool has_removed_test(const std::string& path) const {
    return std::ranges::any_of(removed_tests_, [&](const RemovedTest& removed) { return removed.path == path; });
  }

  void find_added_return(const SuppressionRow& row, const std::string& path, const FileChange& file) {
    // A second row with the same markers says in which of the language's files a runner looks for tests.
    const auto leaves_out = [&](const SuppressionRow& other) {
      return other.kind == test && other.markers == row.markers && !matches_path(other.files, path);
    };
    if (std::ranges::any_of(suppression_table(), leaves_out)) return;
    const auto count = count_tests_that_return(path, file.after, row.markers);
    if (count == 0 || count <= count_tests_that_return(path, file.before, row.markers)) return;
    auto what = "skips a test (`return`) in " + path;
    if (std::ranges::count(found_, what, &Suppression::what) == 0) found_.push_back({std::move(what), true});
  }

  void find_added_markers(const SuppressionRow& row, const std::string& path, const Strings& before,
                          const Strings& after) {
    for (const auto& marker : row.markers) {
      Counts counts;
      count_marker(before, marker, row.kind == suppression, -1, counts);
      count_marker(after, marker, row.kind == suppression, 1, counts);
      if (std::ranges::none_of(counts, [](const auto& count) { return count.second > 0; })) continue;
      found_.push_back({fmt::format("{} (`{}`) in {}", row.kind == skip ? "skips a test" : "adds a suppression comment",
                                    marker, path),
                        row.kind == skip});
      return;
    }
  }

  void find_changed_selection(const SuppressionRow& row, const std::string& path, const Strings& before,
                              const Strings& after) {
    const auto is_new_selection = [&](const std::string& line) {
      return !line.starts_with('#') && has_any_marker(line, row.markers) && std::ranges::count(before, line) == 0;
    };
    if (std::ranges::any_of(after, is_new_selection)) found_.push_back({"changes which tests run in " + path, true});
  }

  void track_tests(const SuppressionRow& row, const std::string& path, const Strings& before, const Strings& after,
                   bool has_finding) {
    Counts changes;
    count_tests(before, row.markers, -1, changes);
    count_tests(after, row.markers, 1, changes);
    int growth = 0;
    for (const auto& count : changes) growth += count.second;
    // Renaming a test is allowed in a finding's own file, since the finding may be about the name.
    if (has_finding && growth == 0) return;
    // The tests of a new file are counted, since they may have come from another.
    if (!before.empty() && only_renames_tests(before, after, row.markers)) return;
    for (const auto& [name, count] : changes) {
      test_count_changes_[&row][name] += count;
      if (count < 0) removed_tests_.push_back({&row, name, path});
    }
  }

  const Strings& finding_files_;
  std::vector<Suppression> found_;
  std::map<const SuppressionRow*, Counts> test_count_changes_;
  std::vector<RemovedTest> removed_tests_;
};

}  // namespace

std::vector<Suppression> suppressions_in(const Patch& patch, const Strings& finding_files,
                                         const std::map<std::string, std::string>& old_paths) {
  SuppressionFinder finder(finding_files);
  for (const auto& [path, file] : patch) finder.inspect(path, file);
  for (const auto& [path, old_path] : old_paths) finder.inspect_move(old_path, path, patch.at(path).before);
  return finder.finish();
}

bool is_test_file(const std::string& path) {
  return std::ranges::any_of(suppression_table(), [&](const SuppressionRow& row) {
    return row.kind == test_file && matches_path(row.files, path);
  });
}

}  // namespace fixwright
