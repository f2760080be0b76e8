#pragma once

#include <concepts>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fixwright {

using Strings = std::vector<std::string>;

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::string upper(std::string_view text);

/// Compares names as people write them: letter case is ignored, and `-`, `_` and a space are equal.
bool same_name(std::string_view left, std::string_view right);

/// Returns the value of a string that is quoted as in C, which is how git and compilers write unusual bytes. Returns
/// nothing if `literal` is not exactly one such string.
std::optional<std::string> parse_c_string(std::string_view literal);

inline bool contains(std::string_view text, std::string_view part) {
  // `find` stops at each occurrence of the first character, which is slow in a long text.
  constexpr std::size_t long_text = 1024;
  if (text.size() >= long_text && !part.empty())
    return ::memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
  return text.find(part) != std::string_view::npos;
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts);
bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes);

/// Returns the pieces between separators. A separator at the end of the text does not start another, empty piece.
std::vector<std::string_view> split(std::string_view text, char separator);
/// Splitting a temporary string is forbidden, because the pieces would dangle.
template <std::same_as<std::string> Temporary>
void split(Temporary&& text, char separator) = delete;
/// Like `split`, but copies the pieces, so that they can outlive `text`.
Strings split_copies(std::string_view text, char separator);
std::string join(const Strings& parts, std::string_view separator);
/// Joins the first five items with commas, and says how many more there are.
std::string first_few(Strings items);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::optional<std::int64_t> parse_integer(std::string_view text);

/// Returns the count with the right form of a noun, such as "1 fix" or "2 fixes".
std::string counted(std::size_t count, std::string_view one, std::string_view many);
std::string counted(std::size_t count, std::string_view noun);

}  // namespace fixwright
