#include "core/reports/reviews/contract.hpp"

#include "core/base/regex_search.hpp"
#include "core/base/strings.hpp"

namespace fixwright {

std::map<std::string, std::string> read_contract(std::string_view markdown) {
  static const BytePattern bullet(R"(^[-*+] \s*(?:\[.\]\s*)?(\S.*))");
  static const BytePattern id(R"(^[*_]*(?:`([^`]*)|<?(.*?):?(?:[ *>]|—|$)))");
  std::map<std::string, std::string> items;
  bool in_section = false;
  std::string* current = nullptr;
  for (const auto line : split(markdown, '\n')) {
    if (line.starts_with("## ")) {
      // Other sections also have checkbox items that may start with inline code, so only these two sections are read.
      in_section = contains(lower(line), "quality gates") || contains(lower(line), "observable criteria");
      current = nullptr;
    } else if (const auto item = trim(Search(line, bullet)[1]); in_section && !item.empty()) {
      current = &items[std::string(Search(item, id).either({1, 2}))];
      *current = item;
    } else if (current != nullptr && starts_with_any(line, {" ", "\t"})) {
      current->append("\n").append(trim(line));
    } else if (!trim(line).empty()) {
      current = nullptr;
    }
  }
  return items;
}

}  // namespace fixwright
