#include "core/base/unicode.hpp"

#include <boost/nowide/utf/utf.hpp>
#include <simdjson.h>

#include <cstring>
#include <iterator>

namespace fixwright {
namespace {

using Utf8 = boost::nowide::utf::utf_traits<char>;

constexpr char32_t replacement_character = 0xFFFD;

bool is_hidden_control(char32_t value) {
  return (value < 0x20 && value != '\n' && value != '\t') || (value >= 0x7F && value <= 0x9F) ||
         (value >= 0x2028 && value <= 0x202E) || (value >= 0x2066 && value <= 0x2069);
}

constexpr std::uint64_t in_each_byte = 0x0101010101010101U;

/// Returns whether `flag` sets the highest bit of any byte of the text. For speed, `flag` gets eight bytes at a time.
bool flags_any_byte(std::string_view text, auto flag) {
  std::uint64_t flags = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    flags |= flag(word);
  }
  for (const char c : text) flags |= flag(in_each_byte * static_cast<unsigned char>(c));
  return (flags & (0x80 * in_each_byte)) != 0;
}

}  // namespace

CodePoint first_code_point(std::string_view text) {
  const auto* next = text.data();
  const auto value = Utf8::decode(next, next + text.size());
  if (!boost::nowide::utf::is_valid_codepoint(value)) return {replacement_character, 1, false};
  return {value, static_cast<std::uint8_t>(next - text.data()), true};
}

void append_utf8(std::string& text, char32_t value) {
  Utf8::encode(value, std::back_inserter(text));
}

bool is_ascii(std::string_view text) {
  return !flags_any_byte(text, [](std::uint64_t word) { return word; });
}

bool is_plain_ascii(std::string_view text) {
  // Adding 1 sets the highest bit of DEL, and subtracting a space sets that of the other control characters.
  return !flags_any_byte(text,
                         [](std::uint64_t word) { return word | (word + in_each_byte) | (word - ' ' * in_each_byte); });
}

bool is_utf8(std::string_view text) {
  return simdjson::validate_utf8(text);
}

std::string_view without_bom(std::string_view text) {
  return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

std::string printable(std::string_view text) {
  if (is_plain_ascii(text)) return std::string(text);
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const auto point = first_code_point(text);
    if (point.value != '\r') append_utf8(result, is_hidden_control(point.value) ? replacement_character : point.value);
    text.remove_prefix(point.bytes);
  }
  return result;
}

std::string one_line(std::string_view text) {
  std::string result = printable(text);
  std::size_t size = 0;
  for (const char c : result) {
    const bool blank = c == ' ' || c == '\n' || c == '\t';
    if (blank && (size == 0 || result[size - 1] == ' ')) continue;
    result[size] = blank ? ' ' : c;
    ++size;
  }
  if (size > 0 && result[size - 1] == ' ') --size;
  result.resize(size);
  return result;
}

std::string shortened(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  std::size_t kept = 0;
  std::size_t end = 0;
  for (std::size_t count = 0; count < limit && end < text.size(); ++count) {
    kept = end;
    end += first_code_point(text.substr(end)).bytes;
  }
  return end == text.size() ? std::string(text) : std::string(text.substr(0, kept)) + "…";
}

std::string without_colours(std::string_view text) {
  std::string plain;
  for (auto at = text.find("\x1b["); at != std::string_view::npos; at = text.find("\x1b[")) {
    const auto end = text.find_first_not_of("0123456789;", at + 2);
    const bool colour = end != std::string_view::npos && (text[end] == 'm' || text[end] == 'K');
    plain += text.substr(0, colour ? at : at + 2);
    text.remove_prefix(colour ? end + 1 : at + 2);
  }
  return plain.append(text);
}

}  // namespace fixwright
