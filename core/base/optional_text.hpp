#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <string_view>

namespace fixwright {

/// An immutable string for a field that is usually empty. It then takes only one pointer, and not four.
class OptionalText {
public:
  OptionalText() = default;
  OptionalText(const std::convertible_to<std::string_view> auto& text) : text_(copy_of(text)) {}
  OptionalText(const OptionalText& other) : text_(copy_of(other)) {}
  OptionalText(OptionalText&&) noexcept = default;
  OptionalText& operator=(const OptionalText& other) { return *this = OptionalText(other); }
  OptionalText& operator=(OptionalText&&) noexcept = default;
  ~OptionalText() = default;

  std::string_view view() const { return text_ ? std::string_view(*text_) : ""; }
  operator std::string_view() const { return view(); }
  bool empty() const { return !text_; }
  std::size_t size() const { return view().size(); }

private:
  static std::unique_ptr<const std::string> copy_of(std::string_view text) {
    return text.empty() ? nullptr : std::make_unique<const std::string>(text);
  }

  std::unique_ptr<const std::string> text_;
};

}  // namespace fixwright
