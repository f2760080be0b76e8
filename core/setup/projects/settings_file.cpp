#include "core/setup/projects/settings_file.hpp"

#include <optional>
#include <utility>
#include <vector>

#include "core/base/error.hpp"
#include "core/config/toml_file.hpp"
#include "core/data/json_writer.hpp"
#include "core/data/saved_text.hpp"
#include "core/data/yaml.hpp"

namespace fixwright {
namespace {

struct IniSection {
  std::string name;
  std::vector<std::pair<std::string, std::string>> values;
};

/// As in Python's configparser, an indented line continues the value above it.
std::vector<IniSection> ini_sections(std::string_view text) {
  std::vector<IniSection> sections(1);
  for (const auto line : split(text, '\n')) {
    const auto content = trim(line);
    if (content.empty() || content.starts_with('#') || content.starts_with(';')) continue;
    auto& values = sections.back().values;
    const bool is_indented = line.starts_with(' ') || line.starts_with('\t');
    if (is_indented && !values.empty()) {
      values.back().second.append("\n").append(content);
    } else if (content.starts_with('[')) {
      sections.push_back({std::string(content.substr(1, content.find(']') - 1)), {}});
    } else if (const auto sign = content.find_first_of("=:"); sign != std::string_view::npos) {
      values.emplace_back(trim(content.substr(0, sign)), trim(content.substr(sign + 1)));
    }
  }
  return sections;
}

std::optional<Document> parse_ini(const std::string& text) {
  JsonWriter out;
  out.open('{');
  for (const auto& section : ini_sections(text)) {
    out.key(section.name).open('{');
    for (const auto& [key, value] : section.values) out.field(key, value);
    out.close('}');
  }
  return Document::parse(out.close('}').finish());
}

std::optional<Document> parse_by_name(std::string_view name, const std::string& text) {
  if (trim(text).empty()) return std::nullopt;
  if (name.ends_with(".toml") || name == "Pipfile") return try_parse_toml(text);
  if (name.ends_with(".ini") || name.ends_with(".cfg")) return parse_ini(decoded(text));
  if (name.ends_with(".yaml") || name.ends_with(".yml")) {
    const auto documents = Document::parse(yaml_to_json(decoded(text)));
    return documents ? Document::parse(documents->root().at(0).json()) : std::nullopt;
  }
  // This reader also accepts the comments and trailing commas of tsconfig.json.
  const auto values = parse_saved(text);
  return values.roots.empty() ? std::nullopt : Document::parse(values.roots[0].json());
}

}  // namespace

Document parse_settings(std::string_view name, const std::string& text) {
  auto nothing = Document::parse("null").value();
  try {
    return parse_by_name(name, text).value_or(nothing);
  } catch (const Error&) {
    return nothing;
  }
}

}  // namespace fixwright
