#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <concepts>
#include <string>
#include <string_view>

namespace fixwright {

/// An immutable string that takes only one pointer, because all equal ones share their bytes. Those bytes are never
/// freed, so use it only for words from a limited vocabulary, such as paths and the names of rules.
class InternedString {
public:
  InternedString() = default;
  InternedString(std::string_view text);
  InternedString(const std::string& text) : InternedString(std::string_view(text)) {}
  InternedString(const char* text) : InternedString(std::string_view(text)) {}

  const std::string& str() const { return *text_; }
  operator const std::string&() const { return *text_; }
  operator std::string_view() const { return *text_; }

  bool empty() const { return text_->empty(); }
  std::size_t size() const { return text_->size(); }
  bool starts_with(std::string_view start) const { return text_->starts_with(start); }

  bool operator==(const InternedString& other) const = default;
  bool operator==(const std::convertible_to<std::string_view> auto& other) const {
    return *text_ == std::string_view(other);
  }
  auto operator<=>(const InternedString& other) const { return *text_ <=> *other.text_; }

private:
  static inline const std::string empty_text;
  const std::string* text_ = &empty_text;
};

}  // namespace fixwright

template <>
struct fmt::formatter<fixwright::InternedString> {
  static constexpr auto parse(format_parse_context& context) { return context.begin(); }
  static auto format(fixwright::InternedString text, format_context& context) {
    // Code from Clang cannot link to fmt::format_to in Debian 12's fmt, because GCC gave that function another name.
    return std::copy(text.str().begin(), text.str().end(), context.out());
  }
};
