#include "server/mcp/answer_text.hpp"

#include <algorithm>

#include "core/base/unicode.hpp"

namespace fixwright::mcp {
namespace {

void shorten(Json& value, std::size_t max_characters, std::size_t max_items) {
  if (value.is_string()) value = shortened(value.get_ref<const std::string&>(), max_characters);
  if (!value.is_structured()) return;
  Json counts = Json::object();
  for (const auto& member : value.items()) {
    auto& part = member.value();
    if (value.is_object() && part.is_array() && part.size() > max_items) {
      counts[member.key() + "_omitted"] = part.size() - max_items;
      part.erase(part.begin() + static_cast<std::ptrdiff_t>(max_items), part.end());
    }
    shorten(part, max_characters, max_items);
  }
  if (value.is_object()) value.update(counts);
}

}  // namespace

std::string compact(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string answer_text(const Json& answer) {
  constexpr std::size_t characters_per_item = 80;
  auto text = compact(answer);
  for (std::size_t items = 80; text.size() > max_answer_size && items > 0; items = items * 3 / 4) {
    auto shorter = answer;
    shorten(shorter, items * characters_per_item, items);
    text = compact(shorter);
  }
  return text;
}

}  // namespace fixwright::mcp
