#include "core/output/questions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/data/json_writer.hpp"

namespace fixwright {
namespace {

std::string_view batch_level(Severity severity) {
  if (is_at_least(severity, Severity::high)) return "CRITICAL_HIGH";
  return severity == Severity::medium ? "MEDIUM" : "LOW";
}

void write_question(JsonWriter& out, const Finding& finding) {
  constexpr std::size_t max_options = 4;
  out.field("question", fmt::format("{}: {}\nSeverity: {} | How should we fix this?", finding.id, finding.title,
                                    upper(name(finding.severity))));
  out.field("header", finding.id).field("multiSelect", false).key("options").open('[');
  for (const auto& option : std::span(finding.options).first(std::min(finding.options.size(), max_options))) {
    auto description = option.description.empty() ? option.label : option.description;
    if (option.safety != Safety::safe) description += fmt::format(" (safety: {})", name(option.safety));
    out.object([&] { out.field("label", option.heading()).field("description", description); });
  }
  if (finding.options.size() == 1)
    out.object([&] { out.field("label", "Skip").field("description", "Leave it as it is."); });
  out.close(']');
}

}  // namespace

std::string questions_json(const Catalog& catalog, const FindingIndexes& findings) {
  constexpr std::size_t batch_size = 4;
  const auto level_of = [&](FindingIndex index) { return batch_level(catalog.findings[index].severity); };
  std::vector<FindingIndexes> batches;
  for (const auto index : findings) {
    if (batches.empty() || batches.back().size() == batch_size || level_of(batches.back()[0]) != level_of(index))
      batches.emplace_back();
    batches.back().push_back(index);
  }
  JsonWriter out;
  out.object([&] {
    out.key("question_batches").objects(batches, [&](const FindingIndexes& batch) {
      out.field("batch_number", &batch - batches.data() + 1).field("severity_level", level_of(batch[0]));
      out.key("questions").objects(batch, [&](FindingIndex index) { write_question(out, catalog.findings[index]); });
    });
  });
  return out.finish();
}

}  // namespace fixwright
