#include "core/data/json_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/unicode.hpp"

namespace fixwright {

namespace {

constexpr auto may_need_escape = [] {
  std::array<bool, 256> table{};
  for (std::size_t c = 0; c < table.size(); ++c) table.at(c) = c < 0x20 || c >= 0x7F || c == '"' || c == '\\';
  return table;
}();

}  // namespace

void JsonWriter::new_line() {
  if (!indented_) return;
  put('\n');
  std::fill_n(room_for(2 * depth_), 2 * depth_, ' ');
  size_ += 2 * depth_;
}

void JsonWriter::start_value() {
  if (after_key_) {
    after_key_ = false;
    return;
  }
  if (depth_ == 0) return;
  if (!is_empty_) put(',');
  is_empty_ = false;
  new_line();
}

void JsonWriter::quote(std::string_view text) {
  put('"');
  while (true) {
    auto* const out = room_for(text.size());
    std::size_t plain = 0;
    for (; plain < text.size() && !may_need_escape[static_cast<unsigned char>(text[plain])]; ++plain)
      out[plain] = text[plain];
    size_ += plain;
    text.remove_prefix(plain);
    if (text.empty()) break;
    const auto point = first_code_point(text);
    if (point.value == '"' || point.value == '\\') {
      put('\\');
      put(text[0]);
    } else if (point.value == '\n') {
      put("\\n");
    } else if (point.value <= 0x9F) {
      put(fmt::format("\\u{:04x}", static_cast<unsigned>(point.value)));
    } else {
      put(point.valid ? text.substr(0, point.bytes) : "\uFFFD");
    }
    text.remove_prefix(point.bytes);
  }
  put('"');
}

JsonWriter& JsonWriter::key(std::string_view name) {
  start_value();
  quote(name);
  put(':');
  if (indented_) put(' ');
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::string(std::string_view text) {
  start_value();
  quote(text);
  return *this;
}

JsonWriter& JsonWriter::strings(const Strings& texts) {
  return array(texts, [&](const auto& text) { string(text); });
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  start_value();
  put(json);
  return *this;
}

JsonWriter& JsonWriter::node(Node value) {
  if (value.is_string()) return string(value.view());
  if (value.is_array()) return array(value.items(), [&](Node item) { node(item); });
  if (!value.is_object()) return raw(value.json());
  return object([&] {
    for (const auto& [name, member] : value.members()) key(name).node(member);
  });
}

JsonWriter& JsonWriter::open(char bracket) {
  start_value();
  put(bracket);
  ++depth_;
  is_empty_ = true;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  --depth_;
  if (!is_empty_) new_line();
  is_empty_ = false;
  put(bracket);
  return *this;
}

}  // namespace fixwright
