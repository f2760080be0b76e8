#include "core/data/saved_text.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/data/json_repair.hpp"
#include "core/data/yaml.hpp"

namespace fixwright {
namespace {

constexpr auto npos = std::string_view::npos;

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) {
    const auto byte = [&](std::size_t i) { return static_cast<char32_t>(static_cast<unsigned char>(bytes[i])); };
    return big_endian ? byte(at) << 8U | byte(at + 1) : byte(at + 1) << 8U | byte(at);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    auto value = unit(at);
    if (value >= 0xD800 && value <= 0xDFFF) {
      if (value > 0xDBFF || at + 3 >= bytes.size() || (unit(at + 2) & 0xFC00U) != 0xDC00)
        fail("it is not valid UTF-16");
      at += 2;
      value = 0x10000 + ((value - 0xD800) << 10U) + (unit(at) - 0xDC00);
    }
    append_utf8(text, value);
  }
  return text;
}

std::size_t next_line(std::string_view text, std::size_t at) {
  const auto end = text.find('\n', at);
  return end == npos ? text.size() : end + 1;
}

/// Keeps what stands in fences that may hold data. Other lines become empty, so line numbers stay true.
std::string unfenced(std::string text) {
  if (!text.starts_with("```") && !contains(text, "\n```")) return text;
  std::string kept;
  std::string_view fence;
  bool data = false;
  const auto lines = split(text, '\n');
  const auto language = [](std::string_view line) {
    return lower(trim(line.substr(std::min(line.find_first_not_of('`'), line.size()))));
  };
  const auto names_data = [](const std::string& name) {
    return name.starts_with("json") || name == "yaml" || name == "yml" || name == "sarif";
  };
  const bool labelled =
      std::ranges::any_of(lines, [&](auto line) { return line.starts_with("```") && names_data(language(line)); });
  for (const auto line : lines) {
    if (fence.empty() && line.starts_with("```")) {
      fence = line.substr(0, line.find_first_not_of('`'));
      data = !labelled || names_data(language(line));
    } else if (!fence.empty() && line.starts_with(fence)) {
      fence = {};
      if (data) kept += "---";
    } else if (!fence.empty() && data) {
      kept += line;
    }
    kept += '\n';
  }
  return kept;
}

/// Just past the bracket that closes the one at `start`; npos if it never closes.
std::size_t end_of_value(std::string_view text, std::size_t start) {
  std::size_t depth = 0;
  for (auto i = start; i < text.size(); ++i) {
    if (text[i] == '"') {
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
    } else if (text[i] == '{' || text[i] == '[') {
      ++depth;
    } else if ((text[i] == '}' || text[i] == ']') && --depth == 0) {
      return i + 1;
    }
  }
  return npos;
}

/// Tells a report's opening from a banner such as `[INFO] started` or `[1/4] Resolving`.
bool opens_json(std::string_view text) {
  if (!text.starts_with('{') && !text.starts_with('[')) return false;
  const auto next = text.find_first_not_of(" \t\r\n", 1);
  return next == npos || contains(text[0] == '{' ? "\"}/" : "{[]\"/", text.substr(next, 1));
}

/// An array of the JSON values that start a line, or follow one that does; empty if there is none.
std::string embedded_json(std::string_view text) {
  std::string array;
  std::size_t line = 1;
  for (std::size_t at = text.find_first_not_of(" \t"); at < text.size();) {
    auto end = next_line(text, at);
    if (opens_json(text.substr(at))) {
      end = std::min(end_of_value(text, at), text.size());
      const std::string value(text.substr(at, end - at));
      array += array.empty() ? '[' : ',';
      array += Document::parse(value) ? value : repaired_json(value, line);
      end = std::min(text.find_first_not_of(" \t,", end), text.size());
    }
    line += static_cast<std::size_t>(std::ranges::count(text.substr(at, end - at), '\n'));
    at = end;
  }
  return array.empty() ? array : array + ']';
}

/// Empties the lines before the first that could open a YAML report.
std::string without_banner(std::string text) {
  for (std::size_t at = 0; at < text.size(); at = next_line(text, at)) {
    const auto line = std::string_view(text).substr(at, next_line(text, at) - at);
    const auto key_end = line.find_first_of(": \n");
    if (line.starts_with('-') || (key_end != npos && key_end > 0 && line[key_end] == ':')) {
      const auto banner = std::string_view(text).substr(0, at);
      if (banner.find_first_of("[{") != npos || line.starts_with(' ') || contains(banner, "\n ") ||
          banner.starts_with(' '))
        break;
      return text.replace(0, at, static_cast<std::size_t>(std::ranges::count(banner, '\n')), '\n');
    }
  }
  return text;
}

}  // namespace

std::string decoded(std::string bytes) {
  const bool little = bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[0] != '\0' && bytes[1] == '\0');
  const bool big = bytes.starts_with("\xFE\xFF") || (bytes.size() > 1 && bytes[0] == '\0' && bytes[1] != '\0');
  if (little || big) bytes = from_utf16(bytes, big);
  while (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
  return bytes;
}

Values parse_saved(std::string bytes) {
  auto text = decoded(std::move(bytes));
  if (auto document = Document::parse(text)) return {*document, {document->root()}};

  if (!contains(text, "\n")) std::ranges::replace(text, '\r', '\n');
  text = unfenced(std::move(text));
  auto json = embedded_json(text);
  if (json.empty()) {
    if (!is_utf8(text)) fail("it is not UTF-8; save it as UTF-8");
    json = yaml_to_json(without_banner(std::move(text)));
  }
  const auto document = Document::parse(json);
  if (!document) fail("it is neither JSON nor YAML");
  auto roots = document->root().items();
  std::erase_if(roots, [](Node root) { return !root; });
  return {*document, std::move(roots)};
}

}  // namespace fixwright
