#include "core/handoff/proposal.hpp"

#include <unordered_set>

#include "core/data/json_writer.hpp"

namespace fixwright {
namespace {

std::string proposal_label(const Outcome& outcome, const Option* option) {
  if (option == nullptr) return "Fix by hand";
  if (outcome.fixer_notes && !outcome.fixer_notes->summary.empty()) return outcome.fixer_notes->summary;
  // The edits of such an option were only a suggestion, which the fixer may not have followed.
  return outcome.by_fixer && !option->is_prose_only() ? "A fixer's change" : option->label;
}

void write_proposed(JsonWriter& out, const Finding& finding, const Outcome& outcome, const std::string& diff,
                    const std::unordered_set<std::string_view>& proposed) {
  out.field("id", finding.id).field("tool", finding.tool).field_if_any("rule", finding.rule);
  out.field("severity", name(finding.severity))
      .field("title", finding.title)
      .field_if_any("description", finding.description);
  if (finding.place.resolved) {
    out.key("location").object([&] {
      out.field("file", finding.place.path);
      if (finding.place.line > 0) out.field("line", finding.place.line);
    });
  }
  auto dependencies = finding.dependencies();
  std::erase_if(dependencies, [&](const std::string& id) { return !proposed.contains(id); });
  if (!dependencies.empty()) out.field("fix_dependencies", dependencies);
  const auto* option = outcome.option.size() == 1 ? finding.option(outcome.option[0]) : nullptr;
  out.key("options").open('[').object([&] {
    out.field("label", proposal_label(outcome, option)).field_if_any("description", join(outcome.warnings, "\n"));
    if (option != nullptr)
      out.field_if_any("complexity", lower(option->complexity)).field("safety", name(option->safety));
    out.field("patch", diff);
  });
  out.close(']');
}

}  // namespace

std::string proposal_json(const Catalog& catalog, const Summary& summary) {
  const auto is_proposed = [](const Outcome& each) { return each.refusal && each.refusal->code == Code::proposed; };
  std::unordered_set<std::string_view> proposed;
  for (const auto& outcome : summary.outcomes) {
    if (is_proposed(outcome)) proposed.insert(outcome.id);
  }
  // When one change fixes several findings, only the first outcome holds the diff, so the others repeat it. Findings
  // with identical patches share one commit when the proposal is applied.
  const std::string* diff = nullptr;
  JsonWriter out;
  out.object([&] {
    out.key("findings").array(summary.outcomes, [&](const Outcome& outcome) {
      if (!outcome.diff.empty()) diff = &outcome.diff;
      if (!is_proposed(outcome) || diff == nullptr) return;
      out.object(
          [&] { write_proposed(out, catalog.findings[catalog.find(outcome.id).value()], outcome, *diff, proposed); });
    });
  });
  return out.finish();
}

}  // namespace fixwright
