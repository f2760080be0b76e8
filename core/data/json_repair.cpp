#include "core/data/json_repair.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/strings.hpp"
#include "core/data/node.hpp"

namespace fixwright {
namespace {

/// Blanks each comma before a closing bracket, and each comment, so that positions stay as they were.
std::string without_extras(std::string json) {
  auto comma = std::string::npos;
  const auto blank_until = [&](std::size_t& at, std::size_t end) {
    for (; at < std::min(end, json.size()); ++at) json[at] = json[at] == '\n' ? '\n' : ' ';
    --at;
  };
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (c == '/' && json[i + 1] == '/') {
      blank_until(i, json.find('\n', i));
    } else if (c == '/' && json[i + 1] == '*') {
      blank_until(i, std::min(json.find("*/", i + 2), json.size()) + 2);
    } else if (!contains(" \t\r\n", {&c, 1})) {
      if ((c == ']' || c == '}') && comma != std::string::npos) json[comma] = ' ';
      comma = c == ',' ? i : std::string::npos;
      if (c != '"') continue;
      for (++i; i < json.size() && json[i] != '"'; ++i) i += json[i] == '\\' ? 1 : 0;
    }
  }
  return json;
}

std::string cause_of(std::string_view message) {
  if (contains(message, "ill-formed UTF-8")) return "it is not UTF-8; save it as UTF-8";
  if (const auto dash = message.find(" - "); dash != std::string_view::npos) message.remove_prefix(dash + 3);
  return fmt::format("it is not valid JSON ({})", message.substr(0, message.find("; last read")));
}

}  // namespace

std::string repaired_json(const std::string& json, std::size_t first_line) {
  using Json = nlohmann::ordered_json;
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (static_cast<std::size_t>(depth) > max_nesting)
      fail("it is nested deeper than the limit of {} levels", max_nesting);
    return false;
  };
  const auto plain = without_extras(json);
  try {
    // The first pass keeps nothing, so that a large cut-off file costs no memory.
    std::ignore = Json::parse(plain, limit_depth);
    return Json::parse(plain).dump();
  } catch (const Json::parse_error& error) {
    const auto before = std::string_view(json).substr(0, error.byte > 0 ? error.byte - 1 : 0);
    const auto line = first_line + static_cast<std::size_t>(std::ranges::count(before, '\n'));
    if (error.byte > json.size()) fail("line {}: the JSON is cut off. Write the report again, whole", line);
    fail("line {}, column {}: {}", line, before.size() - (before.rfind('\n') + 1) + 1, cause_of(error.what()));
  } catch (const Json::exception& error) {
    fail("{}", cause_of(error.what()));
  }
}

}  // namespace fixwright
