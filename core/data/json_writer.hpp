#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/strings.hpp"
#include "core/data/node.hpp"

namespace fixwright {

/// Writes JSON as it goes, so that a result with 100,000 entries needs no tree in memory.
class JsonWriter {
public:
  enum class Layout { indented, compact };
  explicit JsonWriter(Layout layout = Layout::indented) : indented_(layout == Layout::indented) {}

  /// Makes `array` pass the text so far to `sink` whenever there is much of it. `finish` returns only the rest.
  JsonWriter& stream_to(std::function<void(std::string_view)> sink) {
    sink_ = std::move(sink);
    return *this;
  }
  JsonWriter& reserve(std::size_t size) {
    text_.reserve(size);
    return *this;
  }

  JsonWriter& key(std::string_view name);
  /// Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& string(std::string_view text);
  JsonWriter& strings(const Strings& texts);
  JsonWriter& boolean(bool value) { return raw(value ? "true" : "false"); }
  JsonWriter& null() { return raw("null"); }
  JsonWriter& number(std::integral auto value) {
    constexpr std::size_t max_digits = 20;
    start_value();
    auto* const first = room_for(max_digits);
    size_ += static_cast<std::size_t>(std::to_chars(first, first + max_digits, value).ptr - first);
    return *this;
  }
  JsonWriter& node(Node value);
  /// `json` must be one valid value.
  JsonWriter& raw(std::string_view json);

  JsonWriter& field(std::string_view name, std::string_view text) { return key(name).string(text); }
  JsonWriter& field(std::string_view name, const Strings& texts) { return key(name).strings(texts); }
  template <std::integral Number>
  JsonWriter& field(std::string_view name, Number value) {
    if constexpr (std::is_same_v<Number, bool>) {
      return key(name).boolean(value);
    } else {
      return key(name).number(value);
    }
  }
  JsonWriter& field_or_null(std::string_view name, std::string_view text) {
    return text.empty() ? key(name).null() : field(name, text);
  }
  JsonWriter& field_if_any(std::string_view name, std::string_view text) {
    return text.empty() ? *this : field(name, text);
  }

  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);

  JsonWriter& object(auto&& write_members) {
    open('{');
    write_members();
    return close('}');
  }
  JsonWriter& array(const auto& items, auto&& write_item) {
    open('[');
    for (const auto& item : items) {
      write_item(item);
      if (sink_ && size_ >= streamed_size) sink_({text_.data(), std::exchange(size_, 0)});
    }
    return close(']');
  }
  /// Writes an array with one object for each item.
  JsonWriter& objects(const auto& items, auto&& write_members) {
    return array(items, [&](const auto& item) { object([&] { write_members(item); }); });
  }

  /// Separates top-level values, for the JSON Lines format.
  void end_line() { put('\n'); }
  std::size_t size() const { return size_; }
  /// Returns the text with a final newline, and leaves the writer empty.
  std::string finish() {
    end_line();
    text_.resize(std::exchange(size_, 0));
    return std::exchange(text_, {});
  }

private:
  static constexpr std::size_t streamed_size = 64U << 10U;

  /// Returns a pointer to the end of the written text, with at least `count` free bytes after it. The writer manages
  /// its own buffer because `std::string::append` would take most of the time for a large result.
  char* room_for(std::size_t count) {
    constexpr std::size_t spare = 1024;
    if (text_.size() - size_ < count) text_.resize(size_ + count + std::min(size_, spare));
    return text_.data() + size_;
  }
  void put(char c) {
    *room_for(1) = c;
    ++size_;
  }
  void put(std::string_view bytes) { size_ += bytes.copy(room_for(bytes.size()), bytes.size()); }

  void start_value();
  void new_line();
  void quote(std::string_view text);

  std::function<void(std::string_view)> sink_;
  std::string text_;
  std::size_t size_ = 0;  ///< The number of bytes of `text_` that have been written.
  std::size_t depth_ = 0;
  bool indented_;
  bool is_empty_ = true;  ///< The innermost open object or array has no item yet.
  bool after_key_ = false;
};

}  // namespace fixwright
