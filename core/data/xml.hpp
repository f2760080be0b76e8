#pragma once

#include <string>
#include <string_view>

namespace fixwright {

/// Returns whether the text is XML, or has XML after some banner lines.
bool holds_xml(std::string_view text);

/// Returns a JSON array with `{"name": element}` for each top-level element. An element becomes an object that holds
/// its attributes, its text under `#text` and, under each child's name, a list of the children with that name. An
/// element with nothing but text becomes a string. Entities that the document
/// declares are never expanded.
std::string xml_to_json(std::string_view text);

}  // namespace fixwright
