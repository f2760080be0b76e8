#include "core/handoff/evaluator.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/data/json_text.hpp"
#include "core/data/json_writer.hpp"

namespace fixwright {
namespace {

/// Each outcome is paired with the details that the evaluation report gave for its finding.
using ReviewedOutcomes = std::vector<std::pair<const Review*, const Outcome*>>;

ReviewedOutcomes outcomes_of_report(const Catalog& catalog, const Summary& summary, std::size_t report) {
  ReviewedOutcomes outcomes;
  for (const auto& outcome : summary.outcomes) {
    const auto index = catalog.find(outcome.id);
    if (index && catalog.findings[*index].report == report)
      outcomes.emplace_back(&catalog.findings[*index].review_or_empty(), &outcome);
  }
  return outcomes;
}

std::string signal_for(const std::string& feature, const ReviewedOutcomes& outcomes) {
  if (outcomes.empty()) return "not resolved — the report holds no failure to fix";
  if (std::ranges::all_of(outcomes, [](const auto& entry) { return entry.first->test_failure; })) {
    return "not resolved — test failures must be routed to a test-writer";
  }
  bool applied = false;
  Strings unchecked;
  Strings parts;
  Strings missing;
  for (const auto& [review, outcome] : outcomes) {
    if (outcome->refusal && outcome->refusal->code != Code::already_fixed) {
      const std::string_view reason = outcome->refusal->cause;
      parts.push_back(fmt::format("not resolved — {}: {}", review->evaluation_check,
                                  one_line(reason.substr(0, reason.find('\n')))));
    } else {
      applied = true;
      if (outcome->validation == Validation::skipped) unchecked.push_back(outcome->validation_note);
    }
    if (review->missing_from_contract) missing.push_back("contract reference missing: " + review->evaluation_check);
  }
  const auto caveat = unchecked.empty() ? "" : fmt::format(" (local revalidation skipped: {})", join(unchecked, ", "));
  if (applied) parts.insert(parts.begin(), fmt::format("correction applied{} — re-evaluate {}", caveat, feature));
  parts.insert(parts.end(), missing.begin(), missing.end());
  return join(parts, "; ");
}

/// Returns the text of progress.json with the feature's `lastCorrection` set, and all other bytes unchanged.
std::string with_correction(const std::string& original, const Evaluation& evaluation, const Review& review,
                            const Outcome& outcome) {
  constexpr std::size_t short_hash = 7;
  std::string json(without_bom(original));
  if (!Document::parse(json)) fail("it is not valid JSON");
  const auto bom = original.substr(0, original.size() - json.size());
  JsonWriter note;
  note.object([&] {
    note.field("attempt", evaluation.attempt)
        .field("by", "fix-runner")
        .field("commit", outcome.commit.substr(0, short_hash));
    note.field("ref", review.evaluation_check).field("at", now_iso8601());
  });
  return bom + with_member(std::move(json), {"features", evaluation.feature, "lastCorrection"}, note.finish());
}

}  // namespace

std::string evaluator_signal(const Catalog& catalog, const Summary& summary) {
  Strings signals;
  for (std::size_t i = 0; i < catalog.reports.size(); ++i) {
    if (const auto& evaluation = catalog.reports[i].evaluation)
      signals.push_back(signal_for(evaluation->feature, outcomes_of_report(catalog, summary, i)));
  }
  return join(signals, "\n");
}

void record_corrections(const Workspace& workspace, const Catalog& catalog, const Summary& summary) {
  for (std::size_t i = 0; i < catalog.reports.size(); ++i) {
    const auto& evaluation = catalog.reports[i].evaluation;
    if (!evaluation || evaluation->progress.empty()) continue;
    const auto outcomes = outcomes_of_report(catalog, summary, i);
    const auto last = std::find_if(outcomes.rbegin(), outcomes.rend(),
                                   [](const auto& entry) { return !entry.second->commit.empty(); });
    if (last == outcomes.rend()) continue;
    const auto file = join_path(workspace.root, evaluation->progress);
    try {
      replace_file(file, with_correction(read_file(file).value_or(""), *evaluation, *last->first, *last->second));
    } catch (const std::exception& error) {
      workspace.warn(fmt::format("the correction is committed, but {} could not be updated: {}", evaluation->progress,
                                 error.what()));
    }
  }
}

}  // namespace fixwright
