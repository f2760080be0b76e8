#include "core/reports/sarif/sarif_rules.hpp"

#include <utility>

#include "core/reports/tool_severity.hpp"

namespace fixwright {
namespace {

/// Replaces `{0}`, `{1}` and so on with the arguments, and unescapes doubled braces.
std::string substitute_arguments(std::string_view text, const std::vector<Node>& arguments, ReportBuilder& builder) {
  std::string result;
  std::vector<bool> used(arguments.size());
  std::size_t repeats = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto rest = text.substr(i);
    const auto close = rest.starts_with('{') ? rest.substr(0, 8).find('}') : std::string_view::npos;
    const auto number = close == std::string_view::npos ? std::nullopt : parse_integer(rest.substr(1, close - 1));
    if (rest.starts_with("{{") || rest.starts_with("}}")) {
      result += text[i++];
    } else if (number && static_cast<std::size_t>(*number) < arguments.size()) {
      const auto index = static_cast<std::size_t>(*number);
      const auto argument = arguments[index].text();
      // Repeated short arguments add up too, so they are charged to the budget in batches.
      if (used[index]) repeats += argument.size();
      constexpr std::size_t batch_size = 1000;
      if (repeats > batch_size) {
        if (!builder.may_repeat(repeats)) return result + "…";
        repeats = 0;
      }
      used[index] = true;
      result += argument;
      i += close;
    } else {
      result += text[i];
    }
  }
  return result;
}

/// Replaces each `[text](3)` with `text`. Such a link refers to a related location by number, which means nothing
/// outside the SARIF log.
std::string without_links(std::string text) {
  if (!contains(text, "](")) return text;
  std::string result;
  auto open = std::string::npos;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto end = text.compare(i, 2, "](") == 0 ? text.find_first_not_of("0123456789", i + 2) : std::string::npos;
    if (open != std::string::npos && end != std::string::npos && end > i + 2 && text[end] == ')' &&
        (open == 0 || result[open - 1] == ' ')) {
      result.erase(open, 1);
      open = std::string::npos;
      i = end;
      continue;
    }
    if (text[i] == '[') open = result.size();
    result += text[i];
  }
  return result;
}

}  // namespace

SarifRules::SarifRules(Node run) {
  auto nodes = run["tool"]["extensions"].items();
  nodes.insert(nodes.begin(), run["tool"]["driver"]);
  for (const auto node : nodes) {
    auto& component = components_.emplace_back(Component{node, node["rules"].items(), {}});
    for (const auto rule : component.rules) component.by_id.try_emplace(rule["id"].view(), rule);
  }
  for (const auto invocation : run["invocations"].items()) {
    for (const auto override : invocation["ruleConfigurationOverrides"].items()) {
      const auto reference = override["descriptor"];
      const auto& rules = component_of(reference["toolComponent"]).rules;
      const auto index = static_cast<std::size_t>(reference["index"].integer().value_or(-1));
      overridden_levels_[reference["id"].otherwise(index < rules.size() ? rules[index]["id"] : Node()).text()] =
          override["configuration"]["level"].view();
    }
  }
}

const SarifRules::Component& SarifRules::component_of(Node reference) const {
  if (!reference) return components_[0];
  const auto index = static_cast<std::size_t>(reference["index"].integer().value_or(-1) + 1);
  if (index > 0 && index < components_.size()) return components_[index];
  for (const auto& component : components_) {
    for (const auto* key : {"guid", "name"}) {
      if (reference[key] && reference[key].view() == component.node[key].view()) return component;
    }
  }
  return components_[0];
}

SarifRules::Rule SarifRules::rule_of(Node result) const {
  const auto reference = result["rule"];
  const auto& named = component_of(reference["toolComponent"]);
  Rule rule{result["ruleId"].otherwise(reference["id"]).text(), {}, named.node};
  // The id takes priority over the index, since some tools write wrong indexes. A result's id may be its rule's id
  // followed by `/` and a suffix.
  for (const auto id : {std::string_view(rule.id), std::string_view(rule.id).substr(0, rule.id.rfind('/'))}) {
    if (const auto found = named.by_id.find(id); !id.empty() && found != named.by_id.end())
      return {rule.id, found->second, named.node};
    for (const auto& other : components_) {
      if (const auto found = other.by_id.find(id); !id.empty() && found != other.by_id.end())
        return {rule.id, found->second, other.node};
    }
  }
  const auto index = static_cast<std::size_t>(result["ruleIndex"].otherwise(reference["index"]).integer().value_or(-1));
  if (index < named.rules.size()) rule.descriptor = named.rules[index];
  if (rule.id.empty()) rule.id = rule.descriptor["id"].text();
  return rule;
}

double SarifRules::security_score(Node result, const Rule& rule) {
  const auto of_rule = rule.descriptor["properties"]["security-severity"];
  return result["properties"]["security-severity"].otherwise(of_rule).number().value_or(0);
}

Severity SarifRules::severity(Node result, const Rule& rule) const {
  if (const auto score = security_score(result, rule); score > 0) {
    if (score >= 9) return Severity::critical;
    if (score >= 7) return Severity::high;
    return score >= 4 ? Severity::medium : Severity::low;
  }
  auto level = result["level"].view();
  if (level.empty() && result["kind"] && !same_name(result["kind"].view(), "fail")) level = "none";
  if (level.empty() && overridden_levels_.contains(rule.id)) level = overridden_levels_.at(rule.id);
  return tool_severity(level.empty() ? rule.descriptor["defaultConfiguration"]["level"].view() : level);
}

std::string SarifRules::text(Node message, const Rule& rule, ReportBuilder& builder) const {
  auto format_string = message.is_string() ? message : message["text"].otherwise(message["markdown"]);
  const auto id = format_string ? "" : message["id"].view();
  if (!id.empty()) {
    format_string = rule.descriptor["messageStrings"][id]
                        .otherwise(rule.component["globalMessageStrings"][id])
                        .otherwise(components_[0].node["globalMessageStrings"][id])["text"];
  }
  // Some tools do not escape literal braces, so a text without arguments is not treated as a template.
  const auto arguments = message["arguments"].items();
  auto written = id.empty() ? format_string.text() : builder.repeated(format_string.view());
  return without_links(arguments.empty() ? std::move(written) : substitute_arguments(written, arguments, builder));
}

}  // namespace fixwright
