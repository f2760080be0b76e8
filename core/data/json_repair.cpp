#include "core/data/json_repair.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/strings.hpp"
#include "core/data/node.hpp"

namespace fixwright {
namespace {

/// Mends the string that opens at `at`, and gives its closing quote. JavaScript tools may write half of a surrogate
/// pair, which UTF-8 cannot hold.
std::size_t mend_string(std::string& json, std::size_t at) {
  const auto is_half = [&](std::size_t escape, std::string_view second_digits) {
    return escape + 6 <= json.size() && json[escape] == '\\' && json[escape + 1] == 'u' &&
           contains("dD", {&json[escape + 2], 1}) && contains(second_digits, {&json[escape + 3], 1});
  };
  for (++at; at < json.size() && json[at] != '"'; ++at) {
    if (json[at] != '\\') continue;
    if (is_half(at, "89abAB") && is_half(at + 6, "cdefCDEF")) {
      at += 6;
    } else if (is_half(at, "89abcdefABCDEF")) {
      json.replace(at + 2, 4, "fffd");
    }
    ++at;
  }
  return at;
}

/// Blanks each comma before a closing bracket, and each comment, so that positions stay as they were.
/// Python's NaN and Infinity become an empty list, which fits in their place and reads as no value.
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
      for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
        if (c == word[0] && json.compare(i, word.size(), word) == 0)
          json.replace(i, word.size(), fmt::format("{:{}}", "[]", word.size()));
      }
      if (c == '"') i = mend_string(json, i);
    }
  }
  return json;
}

std::string cause_of(std::string_view message) {
  if (contains(message, "ill-formed UTF-8")) return "it is not UTF-8; save it as UTF-8";
  if (contains(message, "control character"))
    return "a string holds a raw line break or tab, or lacks its closing quote. Write them as \\n and \\t";
  if (const auto dash = message.find(" - "); dash != std::string_view::npos) message.remove_prefix(dash + 3);
  return fmt::format("it is not valid JSON ({})", message.substr(0, message.find("; last read")));
}

}  // namespace

std::string repaired_json(const std::string& json, std::size_t first_line) {
  using Json = nlohmann::json;
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (static_cast<std::size_t>(depth) > max_nesting) fail_on_nesting();
    return false;
  };
  auto plain = without_extras(json);
  try {
    // The first pass keeps nothing, so that a large cut-off file costs no memory.
    std::ignore = Json::parse(plain, limit_depth);
    // Only numbers past 64 bits need a tree. Ordered keys would make a wide object take quadratic time.
    if (Document::parse(plain)) return plain;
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
