#pragma once

#include <string>

#include "core/data/json_writer.hpp"
#include "core/locate/catalog.hpp"

namespace fixwright {

/// The content of fix-plan.json.
std::string fix_plan_json(const Catalog& catalog, const Plan& plan);
/// The same, with `dependency_graph` and `phase_assignment`.
std::string whole_plan_json(const Catalog& catalog, const Plan& plan);
std::string plan_mermaid(const Catalog& catalog, const Plan& plan);

/// The members of one finding, as fix-plan.json has them.
void write_plan_finding(JsonWriter& out, const Finding& finding);

}  // namespace fixwright
