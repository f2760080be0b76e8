#include "core/data/json_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/unicode.hpp"

namespace fixwright {

namespace {

constexpr auto needs_care = [] {
  std::array<bool, 256> table{};
  for (std::size_t c = 0; c < table.size(); ++c) table.at(c) = c < 0x20 || c >= 0x7F || c == '"' || c == '\\';
  return table;
}();

}  // namespace

void JsonWriter::new_line() {
  if (indented_) text_.append("\n").append(2 * depth_, ' ');
}

void JsonWriter::start_value() {
  if (std::exchange(after_key_, false) || depth_ == 0) return;
  if (!std::exchange(first_, false)) text_ += ',';
  new_line();
}

void JsonWriter::quote(std::string_view text) {
  text_ += '"';
  while (true) {
    const auto plain = static_cast<std::size_t>(
        std::ranges::find_if(text, [](unsigned char c) { return needs_care[c]; }) - text.begin());
    text_.append(text.substr(0, plain));
    text.remove_prefix(plain);
    if (text.empty()) break;
    const auto point = first_code_point(text);
    if (point.value == '"' || point.value == '\\') {
      (text_ += '\\') += text[0];
    } else if (point.value == '\n') {
      text_ += "\\n";
    } else if (point.value <= 0x9F) {
      text_ += fmt::format("\\u{:04x}", static_cast<unsigned>(point.value));
    } else {
      append_utf8(text_, point.value);
    }
    text.remove_prefix(point.bytes);
  }
  text_ += '"';
}

JsonWriter& JsonWriter::key(std::string_view name) {
  start_value();
  quote(name);
  text_ += ':';
  if (indented_) text_ += ' ';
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
  text_ += json;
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
  text_ += bracket;
  ++depth_;
  first_ = true;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  --depth_;
  if (!std::exchange(first_, false)) new_line();
  text_ += bracket;
  return *this;
}

}  // namespace fixwright
