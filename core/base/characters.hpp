#pragma once

// These functions classify single bytes. Unlike those of <cctype>, they take a plain `char` and ignore the locale.

namespace fixwright {

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}

constexpr bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}

constexpr bool is_letter(char c) {
  return is_upper(c) || is_lower(c);
}

constexpr bool is_letter_or_digit(char c) {
  return is_letter(c) || is_digit(c);
}

constexpr bool is_white_space(char c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/// Returns whether the byte can be part of an identifier: a letter, a digit, `_`, or a byte of any non-ASCII character.
constexpr bool is_word_byte(char c) {
  return static_cast<unsigned char>(c) >= 0x80 || c == '_' || is_letter_or_digit(c);
}

}  // namespace fixwright
