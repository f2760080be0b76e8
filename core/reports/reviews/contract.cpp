#include "core/reports/reviews/contract.hpp"

#include <algorithm>

#include "core/base/strings.hpp"

namespace fixwright {
namespace {

/// Returns the text of a list item without its bullet and checkbox, or an empty view for any other line.
std::string_view item_text(std::string_view line) {
  if (line.size() < 2 || !contains("-*+", line.substr(0, 1)) || line[1] != ' ') return {};
  line = trim(line.substr(2));
  return line.size() > 3 && line[0] == '[' && line[2] == ']' ? trim(line.substr(3)) : line;
}

std::string id_of(std::string_view item) {
  item.remove_prefix(std::min(item.find_first_not_of("*_"), item.size()));
  if (item.starts_with('`')) return std::string(item.substr(1, item.find('`', 1) - 1));
  if (item.starts_with('<')) item.remove_prefix(1);
  auto id = item.substr(0, std::min(item.find_first_of(" *>"), item.find("—")));
  if (id.ends_with(':')) id.remove_suffix(1);
  return std::string(id);
}

}  // namespace

std::map<std::string, std::string> read_contract(std::string_view markdown) {
  std::map<std::string, std::string> items;
  bool in_section = false;
  std::string* current = nullptr;
  for (const auto line : split(markdown, '\n')) {
    if (line.starts_with("## ")) {
      // Other sections also have checkbox items that may start with inline code, so only these two sections are read.
      in_section = contains(lower(line), "quality gates") || contains(lower(line), "observable criteria");
      current = nullptr;
    } else if (const auto item = item_text(line); in_section && !item.empty()) {
      current = &items[id_of(item)];
      *current = item;
    } else if (current != nullptr && (line.starts_with(' ') || line.starts_with('\t'))) {
      current->append("\n").append(trim(line));
    } else if (!trim(line).empty()) {
      current = nullptr;
    }
  }
  return items;
}

}  // namespace fixwright
