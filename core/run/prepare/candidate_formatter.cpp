#include "core/run/prepare/candidate_formatter.hpp"

#include <algorithm>

namespace fixwright {
namespace {

/// Returns `patch` with the formatted texts as its results, and without the files that it then leaves as they were.
Patch with_formatted_texts(Patch patch, const std::map<std::string, Text>& texts) {
  for (const auto& [path, text] : texts) {
    auto& file = patch.at(path);
    const auto executable = file.executable;
    file = FileChange::between(file.before, text);
    file.executable = executable;
  }
  std::erase_if(patch, [](const auto& entry) {
    const auto& file = entry.second;
    return file.before == file.after && !file.executable;
  });
  return patch;
}

}  // namespace

Result<Formatted> CandidateFormatter::run_formatters(const Patch& patch, Checkout& checkout, Intent intent) {
  auto& stack = run_.stack;
  // Only a run with several jobs speculates, and working out a key means hashing the files.
  const auto key = run_.config().jobs == 1 ? std::string() : stack.snapshot().key + stack.snapshot(patch).key;
  if (const auto* known = speculated_.find(key)) return *known;

  const auto snapshot_with = [&](const Patch& top) { return stack.snapshot(top); };
  auto formatted = format_change(run_.config().formatters, patch, snapshot_with, checkout);
  if (intent == Intent::speculative) speculated_.insert(key, formatted);
  return formatted;
}

std::optional<Refusal> CandidateFormatter::format(Candidate& candidate, Intent intent) {
  auto& first = candidate.first_fix();
  // An undo must restore the old text exactly, and the user's own changes are theirs to format.
  const bool is_ours = first.task->has_edits() || first.task->fixer() != nullptr;
  if (!is_ours || (run_.options.purpose == Purpose::preview && !run_.options.formats_preview)) return std::nullopt;
  if (!needs_formatting(run_.config().formatters, candidate.change.base)) return std::nullopt;

  const auto checkout = run_.checkouts.for_checks();
  if (!checkout) return checkout.refusal();
  run_.show("formatting " + first.task->id());
  const auto formatted = run_formatters(candidate.change.base, **checkout, intent);
  if (!formatted) return formatted.refusal();
  std::ranges::copy(formatted->warnings, std::back_inserter(first.warnings));
  if (formatted->texts.empty()) return std::nullopt;

  const auto patch = with_formatted_texts(candidate.change.base, formatted->texts);
  if (patch.empty()) {
    return Refusal{Code::check_failed,
                   "the formatter undoes the fix. Turn the rule off, or change the formatter's settings"};
  }
  if (const auto refusal = replace_patch(run_, candidate, patch))
    first.warnings.push_back("not formatted, because after formatting " + refusal->cause);
  return std::nullopt;
}

}  // namespace fixwright
