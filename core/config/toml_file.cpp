#include "core/config/toml_file.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/data/json_writer.hpp"
#include "core/data/saved_text.hpp"

namespace fixwright {
namespace {

int line_in(const toml::table& table, const Strings& path) {
  const toml::node* node = &table;
  for (const auto& step : path) {
    const toml::node* next = nullptr;
    if (const auto* array = node->as_array())
      next = array->get(static_cast<std::size_t>(parse_integer(step).value_or(0)));
    if (const auto* members = node->as_table()) {
      for (const auto& [key, value] : *members) {
        if (same_name(key.str(), step)) next = &value;
      }
    }
    if (next == nullptr) break;
    node = next;
  }
  return std::max(1, static_cast<int>(node->source().begin.line));
}

/// toml++ follows the parts of a dotted key by recursion, with no limit of its own.
void check_key_depth(std::string_view text) {
  constexpr auto max_dots = 10 * static_cast<std::ptrdiff_t>(max_nesting);
  for (const auto line : split(text, '\n')) {
    if (std::ranges::count(line, '.') > max_dots) fail_on_nesting();
  }
}

toml::table parse_toml_table(const std::string& bytes) {
  const auto text = saved_toml(bytes);
  check_key_depth(text);
  return toml::parse(text);
}

std::optional<Document> document_of(const toml::table& table) {
  std::ostringstream json;
  json << toml::json_formatter(table);
  return Document::parse(json.str());
}

}  // namespace

std::optional<Document> try_parse_toml(const std::string& bytes) {
  try {
    return document_of(parse_toml_table(bytes));
  } catch (const toml::parse_error&) {
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void read_toml(const std::string& bytes, const std::string& name, const std::function<void(const Setting&)>& use) {
  toml::table table;
  std::optional<Document> document;
  try {
    table = parse_toml_table(bytes);
    document = document_of(table);
    if (!document)
      fail("it contains a value that fixwright cannot read. Use only strings, numbers, booleans, lists and tables");
  } catch (const toml::parse_error& error) {
    fail("{}:{}: it is not valid TOML: {}", name, error.source().begin.line, error.description());
  } catch (const Error& error) {
    fail("{}: {}", name, error.what());
  }
  use(Setting(document->root(), name, [&](const Strings& path) { return line_in(table, path); }));
}

std::string toml_string(std::string_view text) {
  if (contains(text, "\"") && !contains(text, "'") && text == one_line(text)) return fmt::format("'{}'", text);
  // A JSON string is also a valid TOML string.
  return std::string(trim(JsonWriter().string(text).finish()));
}

}  // namespace fixwright
