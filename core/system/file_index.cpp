#include "core/system/file_index.hpp"

#include <algorithm>

#include "core/base/characters.hpp"

namespace fixwright {
namespace {

bool is_slash(char c) {
  return c == '/' || c == '\\';
}

/// Calls `visit(start, hash)` for each end of the text that starts a word, from the shortest, until it returns false.
template <typename Visit>
void for_each_ending(std::string_view text, const Visit& visit) {
  constexpr std::size_t max_size = 4096;
  constexpr std::uint64_t multiplier = 0x100000001B3;
  std::uint64_t hash = 0;
  for (auto start = text.size(); start > 0 && text.size() - start < max_size;) {
    char c = text[--start];
    if (is_slash(c) && start > 0 && is_slash(text[start - 1])) continue;
    if (is_slash(c)) c = '/';
    if (is_upper(c)) c = static_cast<char>(c - 'A' + 'a');
    hash = (hash ^ static_cast<unsigned char>(c)) * multiplier;
    if (c != '/' && (start == 0 || !is_name_byte(text[start - 1])) && !visit(start, hash)) return;
  }
}

/// Whether the text ends in a non-ASCII letter. Typographic quotation marks and bullets start with the byte E2.
bool ends_in_foreign_letter(std::string_view text) {
  if (text.empty() || static_cast<unsigned char>(text.back()) < 0x80) return false;
  return text.size() < 3 || text[text.size() - 3] != '\xE2';
}

}  // namespace

bool is_name_byte(char c) {
  return is_letter_or_digit(c) || c == '_' || c == '-' || c == '.';
}

const Strings& FileIndex::paths() {
  if (paths_) return *paths_;
  auto listed = list_();
  for (const auto& path : listed) {
    for_each_ending(path, [&](std::size_t start, std::uint64_t hash) {
      auto& ending = endings_[hash];
      if (start == 0) ending = Ending::whole_path;
      if (start > 0 && path[start - 1] == '/') ending = std::max(ending, Ending::segments);
      return true;
    });
  }
  return paths_.emplace(std::move(listed));
}

std::string_view FileIndex::known_end(std::string_view text) {
  std::string_view longest;
  if (text.empty() || paths().empty()) return longest;
  for_each_ending(text, [&](std::size_t start, std::uint64_t hash) {
    const auto found = endings_.find(hash);
    if (found == endings_.end()) return false;
    const auto before = text.substr(0, start);
    const auto end = text.substr(start);
    if (found->second == Ending::words || ends_in_foreign_letter(before)) return true;
    const bool has_directory = !before.empty() && is_slash(before.back()) && !before.ends_with("./");
    if (found->second == Ending::whole_path || !has_directory || std::ranges::any_of(end, is_slash)) longest = end;
    return true;
  });
  return longest;
}

}  // namespace fixwright
