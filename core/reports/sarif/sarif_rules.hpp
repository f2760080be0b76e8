#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/reports/report_builder.hpp"

namespace fixwright {

/// Looks up the rules of one SARIF run, which supply default severities and message templates for its results.
class SarifRules {
public:
  explicit SarifRules(Node run);

  struct Rule {
    std::string id;
    Node descriptor;
    Node component;
  };
  Rule rule_of(Node result) const;

  /// Returns the `security-severity` of the result or else of its rule, or 0 if neither has one.
  static double security_score(Node result, const Rule& rule);
  Severity severity(Node result, const Rule& rule) const;
  /// Returns a SARIF message object as plain text, with its arguments substituted.
  std::string text(Node message, const Rule& rule, ReportBuilder& builder) const;

private:
  struct Component {
    Node node;
    std::vector<Node> rules;
    std::unordered_map<std::string_view, Node> by_id;
  };
  const Component& component_of(Node reference) const;

  std::vector<Component> components_;  ///< The driver comes first, and then the extensions.
  std::unordered_map<std::string, std::string_view> overridden_levels_;
};

}  // namespace fixwright
