#include "core/data/saved_text.hpp"

#include <rapidjson/encodedstream.h>
#include <rapidjson/stringbuffer.h>

#include <algorithm>
#include <array>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/data/json_repair.hpp"
#include "core/data/json_scanner.hpp"
#include "core/data/xml.hpp"
#include "core/data/yaml.hpp"

namespace fixwright {
namespace {

constexpr auto npos = std::string_view::npos;

std::size_t next_line(std::string_view text, std::size_t at) {
  const auto end = text.find('\n', at);
  return end == npos ? text.size() : end + 1;
}

bool is_fence(std::string_view line) {
  return line.starts_with("```") || line.starts_with("~~~");
}

/// Returns the contents of the Markdown fences that may hold data, or the whole text if it has no fence. Every other
/// line becomes empty, so that line numbers do not change.
std::string fenced_data(std::string text, std::string_view between_blocks) {
  if (!is_fence(text) && !contains(text, "\n```") && !contains(text, "\n~~~json") && !contains(text, "\n~~~yaml"))
    return text;
  const auto lines = split(text, '\n');
  const auto fence_of = [](std::string_view line) { return line.substr(0, line.find_first_not_of(line[0])); };
  const auto opens_data = [&](std::string_view line) {
    const auto name = is_fence(line) ? lower(trim(line.substr(fence_of(line).size()))) : "";
    return std::ranges::any_of(std::array{"json", "yaml", "yml", "sarif", "toml"},
                               [&](const char* language) { return name.starts_with(language); });
  };
  const bool has_data_label = std::ranges::any_of(lines, opens_data);
  std::string kept;
  std::string_view fence;
  bool is_data = false;
  for (const auto line : lines) {
    if (fence.empty() && is_fence(line)) {
      fence = fence_of(line);
      is_data = !has_data_label || opens_data(line);
    } else if (!fence.empty() && line.starts_with(fence)) {
      fence = {};
      if (is_data) kept += between_blocks;
    } else if (!fence.empty() && is_data) {
      kept += line;
    }
    kept += '\n';
  }
  return kept;
}

std::string with_lf_line_ends(std::string text) {
  return contains(text, "\r\n") ? replace_all(text, "\r\n", "\n") : std::move(text);
}

/// Like `may_open_json`, but also rules out a YAML list in flow style, such as `[{key: 1}]`.
bool opens_json(std::string_view text) {
  if (text.starts_with('[')) {
    const auto first_item = text.find_first_not_of(" \t\r\n", 1);
    if (first_item != npos && text[first_item] == '{') text.remove_prefix(first_item);
  }
  return may_open_json(text, JsonComments::allowed);
}

/// Returns whether the line is a YAML key or list item.
bool opens_yaml(std::string_view line) {
  const auto key_end = line.find_first_of(": \n");
  return line.starts_with('-') || (key_end != npos && key_end > 0 && line[key_end] == ':');
}

/// Returns a JSON array of the values that start a line or directly follow such a value. Returns an empty string if
/// there are none.
std::string embedded_json(std::string_view text) {
  std::string array;
  std::size_t line = 1;
  bool may_be_yaml = false;  // After a line of YAML, an indented bracket is part of the YAML.
  for (std::size_t at = 0; at < text.size();) {
    // Concatenated files each keep their BOM.
    if (text.substr(at).starts_with(byte_order_mark)) at += byte_order_mark.size();
    const auto start = std::min(text.find_first_not_of(" \t", at), text.size());
    auto end = start;
    if (opens_json(text.substr(start)) && (start == at || !may_be_yaml)) {
      end = std::min(end_of_value(text, start), text.size());
      const std::string value(text.substr(start, end - start));
      array += array.empty() ? '[' : ',';
      array += Document::parse(value) ? value : repaired_json(value, line);
      end = std::min(text.find_first_not_of(" \t,", end), text.size());
      may_be_yaml = false;
    } else {
      end = next_line(text, start);
      may_be_yaml |= opens_yaml(text.substr(start, end - start));
    }
    line += static_cast<std::size_t>(std::ranges::count(text.substr(at, end - at), '\n'));
    at = end;
  }
  return array.empty() ? array : array + ']';
}

/// Blanks the lines before the first line that could start a YAML report, unless they may be data themselves.
std::string without_banner(std::string text) {
  for (std::size_t at = 0; at < text.size(); at = next_line(text, at)) {
    const auto line = std::string_view(text).substr(at, next_line(text, at) - at);
    if (!opens_yaml(line)) continue;
    const auto banner = std::string_view(text).substr(0, at);
    const bool has_indented_line = line.starts_with(' ') || banner.starts_with(' ') || contains(banner, "\n ");
    if (has_indented_line || banner.find_first_of("[{") != npos) break;
    return text.replace(0, at, static_cast<std::size_t>(std::ranges::count(banner, '\n')), '\n');
  }
  return text;
}

/// Returns the encoding to assume if RapidJSON detects none. That happens where UTF-16 has no BOM and its second
/// character is not Latin, as in "I’ve".
rapidjson::UTFType fallback_encoding(std::string_view bytes) {
  const auto nul = bytes.substr(0, 2).find('\0');
  if (nul == npos) return rapidjson::kUTF8;
  return nul == 0 ? rapidjson::kUTF16BE : rapidjson::kUTF16LE;
}

}  // namespace

std::string decoded(std::string bytes) {
  using namespace rapidjson;
  if (bytes.starts_with("\x1F\x8B") || bytes.starts_with("PK\x03\x04")) fail("it is compressed; unpack it first");
  if (bytes == "\xFF\xFE" || bytes == "\xFE\xFF") return {};  // RapidJSON cannot detect the encoding of a lone BOM.
  MemoryStream units(bytes.data(), bytes.size() / 2 * 2);
  AutoUTFInputStream<unsigned, MemoryStream> in(units, fallback_encoding(bytes));
  if (in.GetType() != kUTF8) {
    StringBuffer out;
    while (in.Peek() != 0 || in.Tell() < units.size_) {
      if (!Transcoder<AutoUTF<unsigned>, UTF8<>>::Transcode(in, out)) fail("it is not valid UTF-16 or UTF-32");
    }
    bytes.assign(out.GetString(), out.GetSize());
  }
  std::string_view rest = bytes;
  while (rest.starts_with(byte_order_mark)) rest.remove_prefix(byte_order_mark.size());
  bytes.erase(0, bytes.size() - rest.size());
  if (!contains(bytes, "\n") && contains(bytes, "\r")) std::ranges::replace(bytes, '\r', '\n');
  return bytes;
}

std::string saved_toml(std::string bytes) {
  auto text = with_lf_line_ends(decoded(std::move(bytes)));
  // Only a fence at the start counts, since a later one may be inside a multi-line string.
  return is_fence(trim(text)) ? fenced_data(std::move(text), {}) : std::move(text);
}

ParsedValues parse_saved(std::string bytes) {
  auto text = decoded(std::move(bytes));
  if (auto document = Document::parse(text)) return {*document, {document->root()}};

  const bool is_xml = holds_xml(text);
  if (!is_xml) text = fenced_data(with_lf_line_ends(std::move(text)), "---");
  auto json = is_xml ? xml_to_json(text) : embedded_json(text);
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
