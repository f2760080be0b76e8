#pragma once

#include <string>
#include <string_view>

namespace fixwright {

/// Whether the text is XML, or holds a linter's XML below banner lines.
bool holds_xml(std::string_view text);

/// A JSON array with `{"name": element}` for each top element. An element is an object of its attributes and, under
/// each child's name, a list of those children. Entities that a document declares are never expanded.
std::string xml_to_json(std::string_view text);

}  // namespace fixwright
