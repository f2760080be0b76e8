#include "core/output/plan_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/clock.hpp"
#include "core/base/unicode.hpp"
#include "core/plan/planning.hpp"

namespace fixwright {
namespace {

std::string group_id(const Plan& plan, const Group& group) {
  return fmt::format("G{}", &group - plan.groups.data() + 1);
}

void write_fix_plan(JsonWriter& out, const Catalog& catalog, const Plan& plan) {
  out.field("plan_id", fmt::format("fix-plan-{}", now_ms())).field("quick_path", is_quick_path(plan));
  out.key("groups").objects(plan.groups, [&](const Group& group) {
    out.field("id", group_id(plan, group)).field("files", group.files);
    out.key("findings").objects(group.findings, [&](FindingIndex index) {
      write_plan_finding(out, catalog.findings[index]);
    });
    out.field("max_severity", name(group.max_severity));
  });
  out.key("execution_order").array(plan.groups, [&](const Group& group) { out.string(group_id(plan, group)); });
  out.field("total_findings", planned_count(plan)).field("total_groups", plan.groups.size());
}

void write_graph_entry(JsonWriter& out, const Catalog& catalog, FindingIndex index) {
  const auto& slot = catalog.plan.slots[index];
  const auto id_of = [&](FindingIndex other) -> const std::string& { return catalog.findings[other].id; };
  out.key(id_of(index)).object([&] {
    out.field("affects_files", catalog.findings[index].files());
    out.key("conflicts_with").array(slot.conflicts, [&](const Conflict& conflict) {
      out.string(id_of(conflict.with));
    });
    if (!slot.dependencies.empty())
      out.key("depends_on").array(slot.dependencies, [&](FindingIndex other) { out.string(id_of(other)); });
    if (std::ranges::all_of(slot.conflicts, &InternedString::empty, &Conflict::reason)) return;
    out.key("reasons").object([&] {
      for (const auto& conflict : slot.conflicts) out.field_if_any(id_of(conflict.with), conflict.reason);
    });
  });
}

void write_phase(JsonWriter& out, const Catalog& catalog, const FindingIndexes& phase) {
  const auto number = catalog.phase_of(phase[0]);
  std::set<std::size_t> earlier;
  for (const auto index : phase) {
    for (const auto& conflict : catalog.plan.slots[index].conflicts) earlier.insert(catalog.phase_of(conflict.with));
    for (const auto dependency : catalog.plan.slots[index].dependencies) earlier.insert(catalog.phase_of(dependency));
  }
  std::erase_if(earlier, [&](std::size_t other) { return other == 0 || other >= number; });
  out.object([&] {
    out.field("phase_id", number).key("findings").array(phase, [&](FindingIndex index) {
      out.string(catalog.findings[index].id);
    });
    out.field("max_parallel", phase.size()).key("depends_on").array(earlier, [&](std::size_t other) {
      out.number(other);
    });
  });
}

/// Mermaid reads quotes, angle brackets and backticks even inside a quoted label.
std::string mermaid_label(std::string_view text) {
  std::string label;
  for (const char c : shortened(text, 60))
    label += contains("\"<>`#&%", {&c, 1}) ? fmt::format("#{};", static_cast<int>(c)) : std::string(1, c);
  return label;
}

}  // namespace

void write_plan_finding(JsonWriter& out, const Finding& finding) {
  // A review's own fields are copied through, in their stored order. Each value is JSON text.
  const auto& fields = finding.review_or_empty().plan_fields;
  const auto copy_field = [&](const auto& field) {
    const auto document =
        field.second.starts_with('{') || field.second.starts_with('[') || field.second.starts_with('"')
            ? Document::parse(field.second)
            : std::nullopt;
    if (document) {
      out.key(field.first).node(document->root());
    } else {
      out.key(field.first).raw(field.second);
    }
  };
  const auto has = [&](std::string_view key) {
    return std::ranges::count(fields, key, [](const auto& field) { return field.first; }) > 0;
  };
  auto field = fields.begin();
  out.field("id", finding.id).field("severity", name(finding.severity));
  if (has("dimension")) copy_field(*field++);
  out.field("title", finding.title);
  if (has("description")) {
    copy_field(*field++);
  } else {
    out.field_if_any("description", finding.description);
  }
  if (!has("location") && !finding.place.path.empty()) {
    out.key("location").object([&] {
      out.field("file", finding.place.path);
      if (finding.place.line > 0) out.field("line", finding.place.line);
    });
  }
  std::for_each(field, fields.end(), copy_field);
}

std::string fix_plan_json(const Catalog& catalog, const Plan& plan) {
  JsonWriter out;
  return out.object([&] { write_fix_plan(out, catalog, plan); }).finish();
}

std::string whole_plan_json(const Catalog& catalog, const Plan& plan) {
  JsonWriter out;
  out.object([&] {
    write_fix_plan(out, catalog, plan);
    out.key("dependency_graph").object([&] {
      for (const auto& group : plan.groups) {
        for (const auto index : group.findings) write_graph_entry(out, catalog, index);
      }
    });
    out.key("phase_assignment").object([&] {
      out.key("phases").array(plan.phases, [&](const FindingIndexes& phase) {
        if (!phase.empty()) write_phase(out, catalog, phase);
      });
    });
  });
  return out.finish();
}

std::string plan_mermaid(const Catalog& catalog, const Plan& plan) {
  std::string text = "flowchart LR\n";
  std::set<FindingIndex> drawn;
  for (const auto& phase : plan.phases) {
    if (phase.empty()) continue;
    text += fmt::format("  subgraph phase{0}[\"Phase {0}\"]\n", catalog.phase_of(phase[0]));
    for (const auto index : phase) {
      text += fmt::format("    f{}[\"{}<br>{}\"]\n", index, mermaid_label(catalog.findings[index].id),
                          mermaid_label(catalog.findings[index].title));
      drawn.insert(index);
    }
    text += "  end\n";
  }
  for (const auto index : drawn) {
    const auto& slot = plan.slots[index];
    for (const auto dependency : slot.dependencies) {
      if (drawn.contains(dependency)) text += fmt::format("  f{} --> f{}\n", dependency, index);
    }
    for (const auto& conflict : slot.conflicts) {
      if (!drawn.contains(conflict.with) || std::ranges::count(slot.dependencies, conflict.with) > 0) continue;
      text += fmt::format("  f{} -.->|\"{}\"| f{}\n", conflict.with,
                          conflict.reason.empty() ? "same file" : mermaid_label(conflict.reason), index);
    }
  }
  return text;
}

}  // namespace fixwright
