#include "server/mcp/tool_schema.hpp"

#include <algorithm>

#include "core/base/error.hpp"

namespace fixwright::mcp {
namespace {

/// A NUL would end the text early when it is passed to a command.
bool is_usable_text(const Json& value) {
  return value.is_string() && value.get_ref<const std::string&>().find('\0') == std::string::npos;
}

Json checked_value(const Parameter& parameter, const Json& value) {
  if (parameter.type == Parameter::Type::flag) {
    if (!value.is_boolean()) fail("`{}` must be true or false.", parameter.name);
    return value;
  }
  if (parameter.type == Parameter::Type::text) {
    if (!is_usable_text(value)) fail("`{}` must be a string.", parameter.name);
    return value;
  }
  auto list = value.is_string() ? Json::array({value}) : value;
  if (!list.is_array() || !std::all_of(list.begin(), list.end(), is_usable_text))
    fail("`{}` must be a list of strings.", parameter.name);
  return list;
}

}  // namespace

Json tool_definition(const Tool& tool) {
  Json schema{{"type", "object"}, {"additionalProperties", false}};
  for (const auto& parameter : tool.parameters) {
    Json property{{"type", "string"}, {"description", parameter.description}};
    if (parameter.type == Parameter::Type::flag) property["type"] = "boolean";
    if (parameter.type == Parameter::Type::texts) property.update({{"type", "array"}, {"items", {{"type", "string"}}}});
    schema["properties"][parameter.name] = property;
    if (parameter.is_required) schema["required"].push_back(parameter.name);
  }
  return {{"name", tool.name},
          {"description", tool.description},
          {"inputSchema", schema},
          {"annotations", {{"readOnlyHint", tool.is_read_only}, {"destructiveHint", false}, {"openWorldHint", false}}}};
}

Json check_arguments(const Tool& tool, const Json& given) {
  if (!given.is_object() && !given.is_null()) fail("the arguments must be an object.");
  auto arguments = Json::object();
  for (const auto& member : given.items()) {
    const auto parameter = std::ranges::find(tool.parameters, member.key(), &Parameter::name);
    if (parameter == tool.parameters.end()) fail("{} has no argument `{}`.", tool.name, member.key());
    if (!member.value().is_null()) arguments[member.key()] = checked_value(*parameter, member.value());
  }
  for (const auto& parameter : tool.parameters) {
    if (parameter.is_required && arguments.value(parameter.name, Json()).empty())
      fail("{} needs `{}`.", tool.name, parameter.name);
  }
  return arguments;
}

}  // namespace fixwright::mcp
