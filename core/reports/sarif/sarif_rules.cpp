#include "core/reports/sarif/sarif_rules.hpp"

#include "core/base/regex_search.hpp"

namespace fixwright {
namespace {

/// Replaces `{0}`, `{1}` and so on with the arguments, and unescapes doubled braces.
std::string substitute_arguments(std::string_view text, const std::vector<Node>& arguments, ReportBuilder& builder) {
  static const BytePattern placeholder(R"(\{(\d{1,6})\}|(\{)\{|(\})\})");
  std::string result;
  Search found(text, placeholder);
  for (; found; found = Search(found.after, placeholder)) {
    const auto index = static_cast<std::size_t>(parse_integer(found[1]).value_or(-1));
    std::string value(found.either({2, 3, 0}));
    if (index < arguments.size())
      value = arguments[index].is_string() ? builder.repeated(arguments[index].view()) : arguments[index].text();
    // A short template can repeat an argument many times, so the budget is charged before the text grows.
    builder.charge_budget(value.size());
    result.append(found.before).append(value);
  }
  return result.append(found.before);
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
  auto format_string = message.is_string() ? message : message.first_of({"text", "markdown"});
  const auto id = format_string ? "" : message["id"].view();
  if (!id.empty()) {
    format_string = rule.descriptor["messageStrings"][id]
                        .otherwise(rule.component["globalMessageStrings"][id])
                        .otherwise(components_[0].node["globalMessageStrings"][id])["text"];
  }
  // Some tools do not escape literal braces, so a text without arguments is not treated as a template.
  const auto arguments = message["arguments"].items();
  auto written = id.empty() ? format_string.text() : builder.repeated(format_string.view());
  if (!arguments.empty()) written = substitute_arguments(written, arguments, builder);
  // A link such as `[here](3)` refers to a related location by number, which means nothing outside the SARIF log.
  static const BytePattern numbered_link(R"((^| )\[([^\[]*?)\]\(\d+\))");
  if (contains(written, "](")) RE2::GlobalReplace(&written, numbered_link, R"(\1\2)");
  return written;
}

}  // namespace fixwright
