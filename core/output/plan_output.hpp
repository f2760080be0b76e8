#pragma once

#include <string>

#include "core/data/json_writer.hpp"
#include "core/locate/catalog.hpp"

namespace fixwright {

/// Returns the content of fix-plan.json.
std::string fix_plan_json(const Catalog& catalog, const Plan& plan);
/// Returns the members of fix-plan.json, followed by `dependency_graph` and `phase_assignment`.
std::string whole_plan_json(const Catalog& catalog, const Plan& plan);
/// Returns the plan as a Mermaid flowchart, with a box for each phase.
std::string plan_mermaid(const Catalog& catalog, const Plan& plan);

/// Writes the members of one finding as fix-plan.json has them, into an object that the caller has opened.
void write_plan_finding(JsonWriter& out, const Finding& finding);

}  // namespace fixwright
