#include "core/data/xml.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <map>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/data/json_writer.hpp"

namespace fixwright {
namespace {

void write_element(pugi::xml_node element, std::size_t depth, JsonWriter& json) {
  if (depth > max_nesting) fail_on_nesting();
  std::map<std::string_view, std::vector<pugi::xml_node>> children;
  for (const auto child : element.children()) {
    if (child.type() == pugi::node_element) children[child.name()].push_back(child);
  }
  const auto text = trim(element.text().get());
  if (!text.empty() && children.empty() && element.first_attribute().empty()) {
    json.string(text);
    return;
  }
  json.open('{');
  if (!text.empty()) json.field("#text", text);
  for (const auto attribute : element.attributes()) json.field(attribute.name(), std::string_view(attribute.value()));
  for (const auto& [name, elements] : children)
    json.key(name).array(elements, [&](pugi::xml_node child) { write_element(child, depth + 2, json); });
  json.close('}');
}

/// Returns the offset of the first line that starts an XML document, or npos.
std::size_t start_of_xml(std::string_view text) {
  for (auto at = text.find('<'); at != std::string_view::npos; at = text.find('<', at + 1)) {
    if (at > 0 && text[at - 1] != '\n') continue;
    const auto rest = text.substr(at);
    if (rest.starts_with("<?xml ") || rest.starts_with("<checkstyle") || rest.starts_with("<results ")) return at;
  }
  return std::string_view::npos;
}

}  // namespace

bool holds_xml(std::string_view text) {
  if (trim(text).starts_with('<') && trim(text).ends_with('>') && !contains(text, "```")) return true;
  const auto start = start_of_xml(text);
  if (start == std::string_view::npos) return false;
  // After a fence, any XML but a linter's is most likely a quotation from the user's code.
  return !contains(text.substr(0, start), "```") || contains(text, "<checkstyle version") ||
         contains(text, "<results version");
}

std::string xml_to_json(std::string_view text) {
  const auto start = trim(text).starts_with('<') ? text.find('<') : std::min(start_of_xml(text), text.size());
  const auto xml = text.substr(start);
  pugi::xml_document document;
  const auto result = document.load_buffer(xml.data(), xml.size(), pugi::parse_default,
                                           is_utf8(xml) ? pugi::encoding_utf8 : pugi::encoding_auto);
  if (!result) {
    const auto before = text.substr(0, start + static_cast<std::size_t>(result.offset));
    fail("line {}: its XML is cut off or broken ({}). Run the tool again, and let it finish",
         std::ranges::count(before, '\n') + 1, lower(result.description()));
  }
  JsonWriter json(JsonWriter::Layout::compact);
  json.open('[');
  for (const auto root : document.children()) {
    if (root.type() == pugi::node_element) json.object([&] { write_element(root, 4, json.key(root.name())); });
  }
  return json.close(']').finish();
}

}  // namespace fixwright
