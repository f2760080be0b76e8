#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fixwright {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct CodePoint {
  char32_t value;
  std::uint8_t bytes;
  bool valid;
};

/// Decodes the first character of a non-empty text. A byte that is not valid UTF-8 counts as one U+FFFD.
CodePoint first_code_point(std::string_view text);
void append_utf8(std::string& text, char32_t value);
bool is_ascii(std::string_view text);
/// Returns whether the text is ASCII with no control characters, not even a line end.
bool is_plain_ascii(std::string_view text);
bool is_utf8(std::string_view text);
std::string_view without_bom(std::string_view text);

/// Removes the escape sequences with which terminal programs colour text or clear the rest of a line.
std::string without_colours(std::string_view text);

/// Returns the text in a form that is safe to show: valid UTF-8 with no escape sequences or direction overrides.
/// Newlines and tabs are kept.
std::string printable(std::string_view text);

/// Like `printable`, but also trims the text and replaces each run of white space with one space.
std::string one_line(std::string_view text);

/// Returns at most `limit` characters of the text. If the text was cut, the last character is an ellipsis.
std::string shortened(std::string_view text, std::size_t limit);

}  // namespace fixwright
