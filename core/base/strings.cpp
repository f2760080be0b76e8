#include "core/base/strings.hpp"

#include <algorithm>
#include <charconv>

#include "core/base/characters.hpp"

namespace fixwright {
namespace {

char to_lower(char c) {
  return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
}
char to_upper(char c) {
  return is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
}
char fold_name_character(char c) {
  return c == '-' || c == ' ' ? '_' : to_lower(c);
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_white_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_white_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), to_lower);
  return result;
}

std::string upper(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), to_upper);
  return result;
}

bool same_name(std::string_view left, std::string_view right) {
  const auto is_same = [](char one, char other) {
    return one == other || fold_name_character(one) == fold_name_character(other);
  };
  return std::ranges::equal(left, right, is_same);
}

std::optional<std::string> parse_c_string(std::string_view literal) {
  constexpr std::string_view escapes = "abfnrtv\\\"";
  constexpr std::string_view escaped = "\a\b\f\n\r\t\v\\\"";
  if (literal.size() < 2 || !literal.starts_with('"') || !literal.ends_with('"')) return std::nullopt;
  std::string value;
  for (auto rest = literal.substr(1, literal.size() - 2); !rest.empty();) {
    if (rest[0] == '"' || rest == "\\") return std::nullopt;
    if (rest[0] != '\\') {
      value += rest[0];
      rest.remove_prefix(1);
    } else if (const auto known = escapes.find(rest[1]); known != std::string_view::npos) {
      value += escaped[known];
      rest.remove_prefix(2);
    } else {
      const auto octal = rest.substr(1, 3);
      unsigned char byte = 0;
      const auto parsed = std::from_chars(octal.data(), octal.data() + octal.size(), byte, 8);
      if (parsed.ec != std::errc() || parsed.ptr - octal.data() != 3) return std::nullopt;
      value += static_cast<char>(byte);
      rest.remove_prefix(4);
    }
  }
  return value;
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const auto end = std::min(text.find(separator), text.size());
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

Strings split_copies(std::string_view text, char separator) {
  const auto pieces = split(text, separator);
  return {pieces.begin(), pieces.end()};
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string result;
  for (const auto& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

std::string first_few(Strings items) {
  constexpr std::size_t max_listed = 5;
  if (items.size() <= max_listed) return join(items, ", ");
  const auto more = items.size() - max_listed;
  items.resize(max_listed);
  return join(items, ", ") + " and " + std::to_string(more) + " more";
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  text = trim(text);
  std::int64_t value = 0;
  const auto* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc{} || end != last) return std::nullopt;
  return value;
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return (std::to_string(count) + ' ').append(count == 1 ? one : many);
}

std::string counted(std::size_t count, std::string_view noun) {
  return counted(count, noun, std::string(noun) + 's');
}

}  // namespace fixwright
