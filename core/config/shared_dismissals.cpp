#include "core/config/shared_dismissals.hpp"

#include <algorithm>
#include <set>

#include "core/base/error.hpp"
#include "core/config/toml_file.hpp"
#include "core/data/saved_text.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"
#include "core/text/text.hpp"

namespace fixwright {
namespace {

constexpr std::string_view default_heading =
    "# Findings that need no fix, written by fixwright. In a merge conflict, keep the lines of both sides.";

void refuse_conflict_markers(std::string_view text) {
  const auto lines = split(text, '\n');
  const auto marker = std::ranges::find_if(lines, [](std::string_view line) { return line.starts_with("<<<<<<<"); });
  if (marker == lines.end()) return;
  fail("{}:{}: it has a merge conflict. Keep the entries of both sides, and remove the markers.",
       shared_dismissals_file, marker - lines.begin() + 1);
}

/// Returns the offset of the line's first `#` outside a string, or npos.
std::size_t comment_start(std::string_view line) {
  char quote = '\0';
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (quote == '\0') {
      if (c == '#') return at;
      if (c == '"' || c == '\'') quote = c;
    } else if (c == quote) {
      quote = '\0';
    } else if (quote == '"' && c == '\\') {
      ++at;
    }
  }
  return std::string_view::npos;
}

SharedDismissal read_dismissal(const Setting& table) {
  table.allow_only({"file", "rule", "tool", "title", "code", "spot", "reason"});
  if (!table["tool"] && !table["title"])
    table["title"].reject("is missing. Remove the entry, and dismiss the finding again.");
  return {table["file"].text(), table["rule"].text(), table["tool"].text(),  table["title"].text(),
          table["code"].text(), table["spot"].text(), table["reason"].text()};
}

std::string line_for(const SharedDismissal& entry) {
  Strings pairs;
  for (const auto& [key, value] : {std::pair{"file", &entry.file},
                                   {"rule", &entry.rule},
                                   {"code", &entry.code},
                                   {"reason", &entry.reason},
                                   {"tool", &entry.tool},
                                   {"title", &entry.title},
                                   {"spot", &entry.spot}}) {
    if (!value->empty()) pairs.push_back(fmt::format("{} = {}", key, toml_string(*value)));
  }
  return fmt::format("  {{ {} }},\n", join(pairs, ", "));
}

}  // namespace

SharedDismissals::SharedDismissals(const std::string& root) : path_(join_path(root, shared_dismissals_file)) {
  if (const auto bytes = read_file(path_, 64 * max_config_size)) {
    read(*bytes);
  } else {
    heading_.emplace_back(default_heading);
  }
}

SharedDismissals SharedDismissals::parse(const std::string& bytes) {
  SharedDismissals dismissals;
  dismissals.read(bytes);
  return dismissals;
}

void SharedDismissals::read(const std::string& bytes) {
  const auto text = decoded(bytes);
  refuse_conflict_markers(text);
  crlf_ = uses_crlf(text);
  std::vector<int> lines;
  read_toml(bytes, std::string(shared_dismissals_file), [&](const Setting& file) {
    file.allow_only({"dismissed"});
    for (const auto& table : file["dismissed"].items()) {
      entries.push_back(read_dismissal(table));
      lines.push_back(table.line());
    }
  });
  read_comments(text, lines);
}

void SharedDismissals::read_comments(std::string_view text, const std::vector<int>& entry_lines) {
  int number = 0;
  bool is_heading = true;
  for (const auto whole : split(text, '\n')) {
    ++number;
    const auto line = trim(whole);
    const auto start = comment_start(line);
    is_heading = is_heading && (line.empty() || start == 0);
    if (start == std::string_view::npos) continue;
    const auto next = std::ranges::lower_bound(entry_lines, number);
    if (is_heading || next == entry_lines.end()) {
      heading_.emplace_back(line.substr(start));
    } else {
      entries[static_cast<std::size_t>(next - entry_lines.begin())].comments.emplace_back(line.substr(start));
    }
  }
}

void SharedDismissals::save() const {
  if (entries.empty() && heading_ == Strings{std::string(default_heading)}) return remove_path(path_);
  std::set<std::pair<std::string, Strings>> sorted;
  for (const auto& entry : entries) sorted.emplace(line_for(entry), entry.comments);
  std::string text;
  for (const auto& comment : heading_) text += comment + '\n';
  text += "dismissed = [\n";
  for (const auto& [line, comments] : sorted) {
    for (const auto& comment : comments) text += "  " + comment + '\n';
    text += line;
  }
  text += "]\n";
  replace_file(path_, crlf_ ? with_crlf(text) : text);
}

}  // namespace fixwright
