#include "core/locate/report_locator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/parallel.hpp"
#include "core/base/unicode.hpp"
#include "core/locate/partition.hpp"
#include "core/system/paths.hpp"
#include "core/text/diff.hpp"

namespace fixwright {
namespace {

using Kind = ReportedEdit::Kind;

bool is_positional(const ReportedEdit* edit) {
  return edit->kind == Kind::positional;
}

/// Checks the finding's snippets against `text`. The result confirms the text only if a matching snippet covers every
/// positional edit. If the text may have changed since the report, a snippet that it has twice confirms neither place.
SnippetMatch check_snippets(IndexedText& text, const std::vector<const ReportedEdit*>& edits,
                            const ReportedFinding& finding, bool may_have_changed) {
  const auto is_ambiguous = [&](std::string_view snippet) { return may_have_changed && text.repeats(snippet); };
  std::vector<Range> confirmed;
  for (const auto& place : finding.places) {
    // A reviewer's lines are approximate, so they neither prove nor disprove.
    if (finding.review || place.file != edits[0]->file) continue;
    const auto evidence = compare_snippet(text, place.region, place.snippet);
    if (evidence == SnippetMatch::contradicts) return evidence;
    if (evidence == SnippetMatch::confirms && !is_ambiguous(place.snippet))
      confirmed.push_back(place.region.nearest(text.lines(place.region.counting)));
  }
  auto result = SnippetMatch::confirms;
  for (const auto* edit : edits) {
    if (!is_positional(edit)) continue;
    const auto evidence = compare_snippet(text, edit->region, edit->old);
    if (evidence == SnippetMatch::contradicts) return evidence;
    if (evidence == SnippetMatch::confirms && !is_ambiguous(edit->old)) continue;
    const auto covers = [&](Range range) {
      const auto own = edit->region.nearest(text.lines(edit->region.counting));
      return range.begin <= own.begin && own.end <= range.end;
    };
    if (std::ranges::none_of(confirmed, covers)) result = SnippetMatch::none;
  }
  return result;
}

/// Whether positional edits may be bound to `text`. A certain baseline is the only text for them, and is accepted
/// unless a snippet contradicts it. Without one, the snippets must confirm the text.
bool accepts_positions(IndexedText& text, bool is_certain_baseline, const Baseline& baseline,
                       const std::vector<const ReportedEdit*>& edits, const ReportedFinding& finding) {
  if (is_certain_baseline) return check_snippets(text, edits, finding, false) != SnippetMatch::contradicts;
  if (baseline.certain() || std::ranges::count(baseline.contradicted, text.text()) > 0) return false;
  return check_snippets(text, edits, finding, true) == SnippetMatch::confirms;
}

/// Returns `text` without the additions of those edits that have been applied to it already, or nothing if none has.
FileText before_additions(IndexedText& text, const std::vector<const ReportedEdit*>& edits) {
  Replacements removals;
  for (const auto* edit : edits) {
    if (auto part = already_added(text, *edit)) removals.push_back(std::move(*part));
  }
  const auto change = removals.empty() ? std::nullopt : Change::make(text.text(), std::move(removals));
  return change ? FileText(change->apply()) : std::nullopt;
}

bool creates_or_deletes(const Report& report, FileNumber file) {
  const auto is_whole_file = [&](const ReportedEdit& edit) {
    return edit.file == file && (edit.kind == Kind::create || edit.kind == Kind::remove);
  };
  return std::ranges::any_of(report.findings, [&](const ReportedFinding& finding) {
    return std::ranges::any_of(finding.options, [&](const ReportedOption& option) {
      return std::ranges::any_of(option.edits, is_whole_file);
    });
  });
}

}  // namespace

ReportLocator::ReportLocator(const RepoState& state, const Report& report, PathResolver& paths, const std::string& base)
    : state_(state), report_(report), baselines_(state, report, base), files_(report.files.size()) {
  Strings resolved_paths;
  Strings written;
  for (const auto& file : report.files) written.push_back(file.path);
  auto resolutions = paths.resolve_all(written);
  std::unordered_map<std::string_view, std::size_t> by_path;
  for (std::size_t i = 0; i < files_.size(); ++i) {
    const auto& candidates = report.files[i].candidates;
    files_[i].resolved = candidates.empty()
                             ? follow_move(static_cast<FileNumber>(i), account_for_removal(std::move(resolutions[i])))
                             : paths.resolve_among(written[i], candidates);
    const auto& resolved = files_[i].resolved;
    files_[i].written_path = paths.from_root(written[i]);
    files_[i].shown_path = resolved.problem ? one_line(files_[i].written_path) : resolved.path;
    first_spelling_.push_back(by_path.try_emplace(files_[i].shown_path.str(), i).first->second);
    if (!resolved.problem) resolved_paths.push_back(resolved.path);
    files_[i].alone = std::make_shared<FindingFiles>(
        FindingFiles{resolved.problem ? Strings() : Strings{resolved.path}, resolved.former_path, resolved.problem});
  }
  state.read_ahead(resolved_paths);
  establish_baselines();
}

ResolvedPath ReportLocator::account_for_removal(ResolvedPath resolved) {
  // If the file existed when we first read this report, the report still means it. One of its own fixes may have
  // removed the file.
  const auto& literal = resolved.problem ? resolved.path : resolved.literal_path;
  if (!literal.empty() && baselines_.has_stored_copy(literal)) return {literal, resolved.foreign};
  if (resolved.problem || literal.empty() || !baselines_.was_removed(literal, resolved.path)) return resolved;
  const Refusal removed{Code::unresolved_path, one_line(literal) + " has been removed", {Hint::Kind::map_path}};
  return {literal, resolved.foreign, std::make_shared<Refusal>(removed)};
}

ResolvedPath ReportLocator::follow_move(FileNumber file, ResolvedPath resolved) {
  // A source's next scan reports the file at its new path by itself.
  if (!report_.source.empty() || resolved.path.empty() || exists(join_path(state_.root(), resolved.path)))
    return resolved;
  auto new_path = moved_files_.new_path_of(resolved.path);
  if (!new_path || creates_or_deletes(report_, file)) return resolved;
  return {.path = std::move(*new_path), .foreign = resolved.foreign, .former_path = std::move(resolved.path)};
}

const std::string& ReportLocator::reported_path_of(FileNumber file) const {
  const auto& former_path = files_[file].resolved.former_path;
  return former_path.empty() ? path_of(file) : former_path;
}

const std::string& ReportLocator::path_of(FileNumber file) const {
  return files_[file].shown_path;
}

void ReportLocator::establish_baselines() {
  const auto evidence_by_file = position_evidence_of(report_, first_spelling_);
  std::vector<PendingBaseline> pending;
  std::vector<std::size_t> position(files_.size());
  for (std::size_t i = 0; i < files_.size(); ++i) {
    if (files_[i].resolved.problem) continue;
    position[i] = pending.size();
    pending.push_back({report_.files[i], files_[i].resolved, evidence_by_file[first_spelling_[i]]});
  }
  baselines_.establish(pending);
  for (std::size_t i = 0; i < files_.size(); ++i) {
    if (files_[i].resolved.problem) continue;
    files_[i].baseline = std::move(pending[position[i]].baseline);
    files_[i].texts.push_back(std::move(*pending[position[i]].indexed));
  }
}

void ReportLocator::add_current_texts(File& file) {
  if (file.has_current_texts) return;
  file.has_current_texts = true;
  for (const auto& text : {state_.disk_text(file.resolved.path), state_.head_text(file.resolved.path)}) {
    if (text && std::ranges::count(file.texts, *text, &IndexedText::text) == 0) file.texts.emplace_back(*text);
  }
}

Place ReportLocator::place_of(const ReportedPlace& reported) {
  auto& file = files_[reported.file];
  Place place{file.shown_path, !file.resolved.problem, reported.region.line};
  if (!reported.note.empty()) place.note = one_line(reported.note);
  if (!place.resolved) return place;
  auto& text = file.texts[0];
  place.text = text.text();
  place.range = locate_place(text, reported);
  const bool line_is_derived = reported.region.kind == Region::Kind::offsets || !reported.snippet.empty();
  if (line_is_derived) place.line = text.lines().position(place.range.begin).line + 1;
  return place;
}

Place ReportLocator::place_of_first_edit(const FileFix& fix, FileNumber file) {
  const auto range = fix.change().parts()[0].range;
  auto& texts = files_[file].texts;
  const bool is_indexed = !texts.empty() && texts[0].text() == fix.baseline();
  const auto position =
      is_indexed ? texts[0].lines().position(range.begin) : LineIndex(fix.baseline(), {}).position(range.begin);
  return {fix.path(), true, position.line + 1, fix.baseline(), range};
}

std::int64_t ReportLocator::rank_of(const std::string& path, const ReportedEdit& edit, const Replacement& part) {
  if (!part.range.empty()) return 0;
  // Equal insertions get one rank, so the result does not depend on which fix applies a shared insertion.
  const auto order =
      ranks_.try_emplace({path, part.range.begin, edit.precedence, part.text}, ranks_.size()).first->second;
  return edit.precedence * (std::int64_t{1} << 32U) + order;
}

Result<FileFix> ReportLocator::bind_all(IndexedText& text, const std::string& path, const Edits& edits,
                                        bool trust_lines, bool& ambiguous) {
  Replacements parts;
  std::optional<bool> executable;
  for (const auto* edit : edits) {
    std::optional<ReportedEdit> anywhere;
    if (!trust_lines && !is_positional(edit)) {
      anywhere = *edit;
      anywhere->region = {};
    }
    auto bound = bind_edit(text, anywhere ? *anywhere : *edit, path, ambiguous);
    if (!bound) return bound.refusal();
    for (auto& part : *bound) {
      part.rank = rank_of(path, *edit, part);
      // Insertions of one fix at the same offset keep the order in which the report gives them.
      const bool same_point = !parts.empty() && parts.back().range == part.range && edit->precedence == 0;
      if (same_point) part.rank = std::max(part.rank, parts.back().rank + 1);
      parts.push_back(std::move(part));
    }
    if (edit->executable) executable = edit->executable;
  }
  auto change = Change::make(text.text(), std::move(parts));
  if (!change)
    return Refusal{Code::unsupported, fmt::format("the fix's edits in {} overlap each other. Fix it by hand", path)};
  return FileFix(path, Action::edit, std::move(*change), executable);
}

bool ReportLocator::alternative_disagrees(File& file, const Edits& edits, const FileFix& fix) {
  const auto& alternative = file.baseline->alternative;
  if (!alternative) return false;
  if (!file.alternative) {
    file.alternative.emplace(*alternative);
    file.to_alternative = diff(fix.baseline(), *alternative, Granularity::words);
  }
  bool ambiguous = false;
  const auto in_alternative = bind_all(*file.alternative, fix.path(), edits, true, ambiguous);
  const auto rebased = fix.change().rebase(file.to_alternative.value(), *alternative);
  if (!in_alternative || (rebased && rebased->empty())) return false;
  return !rebased || !std::ranges::equal(rebased->parts(), in_alternative->change().parts(), {}, &Replacement::range,
                                         &Replacement::range);
}

Result<FileFix> ReportLocator::bind_to_first_fitting_text(File& file, const Edits& edits,
                                                          const ReportedFinding& finding) {
  const auto& path = file.resolved.path;
  const bool positional = std::ranges::any_of(edits, is_positional);
  const auto& baseline = file.baseline.value();
  std::optional<Refusal> first_refusal;
  bool ambiguous = false;
  // The list of texts grows during the loop, so that the current texts are read only if the baseline does not do.
  for (std::size_t i = 0; i < file.texts.size() && !ambiguous; ++i) {
    auto& text = file.texts[i];
    const bool is_certain_baseline = i == 0 && baseline.certain();
    if (!positional || accepts_positions(text, is_certain_baseline, baseline, edits, finding)) {
      std::optional<IndexedText> earlier;
      if (auto before = positional ? std::nullopt : before_additions(text, edits)) earlier.emplace(std::move(*before));
      auto fix = bind_all(earlier ? *earlier : text, path, edits, is_certain_baseline, ambiguous);
      if (fix && is_certain_baseline && positional && alternative_disagrees(file, edits, *fix)) {
        return Refusal{Code::stale,
                       path + " has changed, but the report is the same as before the change",
                       {Hint::Kind::name_base}};
      }
      if (fix) return fix;
      // The edit's line number would resolve the ambiguity if the baseline were certain, so give that as the reason.
      if (ambiguous && baseline.uncertainty && edits[0]->region.line > 0) return *baseline.uncertainty;
      if (!first_refusal) first_refusal = fix.refusal();
    } else if (!first_refusal) {
      first_refusal =
          baseline.uncertainty.value_or(unknown_baseline(path + " does not contain the text that the report quotes"));
    }
    add_current_texts(file);
  }
  return first_refusal.value();
}

Result<FileFix> ReportLocator::file_fix_of(const Edits& edits, const ReportedFinding& finding) {
  const auto& edit = *edits[0];
  const auto& resolved = files_[edit.file].resolved;
  const auto is_whole_file = [](const ReportedEdit* each) {
    return each->kind == Kind::create || each->kind == Kind::remove;
  };
  if (edits.size() > 1 && std::ranges::any_of(edits, is_whole_file)) {
    return Refusal{Code::unsupported, fmt::format("it creates or deletes {} and edits it too", path_of(edit.file))};
  }
  const auto& written = files_[edit.file].written_path;
  if (is_whole_file(&edit) && file_info(join_path(state_.root(), written)).kind == FileKind::link)
    return Refusal{Code::unsupported, one_line(written) + " is a symbolic link"};
  // A file is created or removed only at the path as written, never at a path that was matched by suffix.
  const auto& literal = resolved.literal_path.empty() ? resolved.path : resolved.literal_path;
  if (edit.kind == Kind::create && !literal.empty()) {
    return FileFix(literal, Action::create, Change::make({}, {{{}, edit.text}}).value(), edit.executable);
  }
  if (resolved.problem && edit.kind == Kind::create)
    return Refusal{Code::unsafe_path, path_of(edit.file) + " is outside the work tree"};
  if (resolved.problem) return *resolved.problem;
  auto& file = files_[edit.file];
  if (!file.baseline->text) return Refusal{Code::stale, resolved.path + " is not a file in the work tree"};
  if (edit.kind != Kind::remove) return bind_to_first_fitting_text(file, edits, finding);

  const auto& text = *file.baseline->text;
  if (literal != resolved.path) return Refusal{Code::unresolved_path, fmt::format("there is no {} to delete", literal)};

  if (edit.old.empty() && !file.baseline->certain()) return *file.baseline->uncertainty;
  if (!edit.old.empty() && with_lf(edit.old) != with_lf(text.view()))
    return Refusal{Code::stale, resolved.path + " is not the file that the patch deletes"};
  return FileFix(resolved.path, Action::remove, Change::make(text, {{{0, text.size()}, ""}}).value());
}

std::vector<ReportLocator::Edits> ReportLocator::edits_by_file(const ReportedOption& option) const {
  std::vector<Edits> by_file;
  // This maps a path to its index in `by_file`. It stays empty for a fix in one file, as nearly all fixes are.
  std::map<std::string_view, std::size_t> groups;
  for (const auto& edit : option.edits) {
    auto group = by_file.empty() ? 0 : by_file.size() - 1;
    if (!by_file.empty() && by_file[group][0]->file != edit.file) {
      groups.try_emplace(path_of(by_file[0][0]->file), 0);
      group = groups.try_emplace(path_of(edit.file), by_file.size()).first->second;
    }
    if (group == by_file.size()) by_file.emplace_back();
    by_file[group].push_back(&edit);
  }
  return by_file;
}

Result<Fix> ReportLocator::fix_of(const ReportedOption& option, const ReportedFinding& finding) {
  for (const auto& edit : option.edits) {
    const auto& problem = files_[edit.file].resolved.problem;
    if (problem && problem->code == Code::unsafe_path) return *problem;
  }
  if (!option.unsupported_reason.empty()) return Refusal{option.unsupported_code, one_line(option.unsupported_reason)};
  const auto by_file = edits_by_file(option);
  Fix fix;
  for (const auto& edits : by_file) {
    auto part = file_fix_of(edits, finding);
    if (!part) return part.refusal();
    if (part->action() != Action::edit || !part->change().empty()) fix.push_back(std::move(*part));
  }
  if (fix.empty() && !by_file.empty()) return Refusal{Code::no_fix, "its fix changes nothing"};
  return fix;
}

void ReportLocator::locate_all(const std::vector<ReportedFinding*>& findings,
                               const std::function<void(std::size_t, Finding)>& take) {
  const auto partition = partition_by_file(findings, first_spelling_);
  const auto locate_group = [&](const FindingGroup& group) {
    for (const auto index : group) take(index, locate(std::move(*findings[index])));
  };
  constexpr std::size_t findings_per_thread = 500;
  for_each_index_on(findings.size() / findings_per_thread, partition.parallel.size(),
                    [&](std::size_t i) { locate_group(partition.parallel[i]); });
  locate_group(partition.in_order);
}

std::shared_ptr<const FindingFiles> ReportLocator::files_of(const ReportedFinding& reported,
                                                            const std::vector<Option>& options) const {
  auto about = reported.places.empty() ? std::make_shared<FindingFiles>() : files_[reported.places[0].file].alone;
  std::set<std::string_view> others;
  Strings paths;
  const auto add = [&](const std::string& path) {
    if ((about->paths.empty() || path != about->paths[0]) && others.insert(path).second) paths.push_back(path);
  };
  const auto add_resolved = [&](const auto& items) {
    for (const auto& item : items) {
      if (!files_[item.file].resolved.problem) add(path_of(item.file));
    }
  };
  add_resolved(reported.places);
  for (std::size_t i = 0; i < options.size(); ++i) {
    for (const auto& part : options[i].fix) add(part.path());
    if (options[i].problem) add_resolved(reported.options[i].edits);
  }
  if (paths.empty()) return about;
  auto own = std::make_shared<FindingFiles>(*about);
  std::ranges::move(paths, std::back_inserter(own->paths));
  return own;
}

Finding ReportLocator::locate(ReportedFinding reported) {
  Finding finding;
  if (!reported.places.empty()) finding.place = place_of(reported.places[0]);
  for (std::size_t i = 1; i < reported.places.size(); ++i) finding.related.push_back(place_of(reported.places[i]));
  for (const auto& place : reported.related) finding.related.push_back(place_of(place));
  finding.options.reserve(reported.options.size());
  for (auto& offered : reported.options) {
    auto fix = fix_of(offered, reported);
    auto& option = finding.options.emplace_back(Option{std::move(static_cast<OptionInfo&>(offered))});
    if (fix) {
      option.fix = std::move(*fix);
    } else {
      option.problem = std::make_shared<Refusal>(fix.refusal());
    }
    // A finding without a line is shown at its first edit.
    const bool edits_finding_file = !option.fix.empty() && option.fix[0].action() == Action::edit &&
                                    (reported.places.empty() || option.fix[0].path() == finding.place.path);
    if (finding.place.line == 0 && edits_finding_file)
      finding.place = place_of_first_edit(option.fix[0], offered.edits[0].file);
  }
  finding.about = files_of(reported, finding.options);
  static_cast<FindingInfo&>(finding) = std::move(static_cast<FindingInfo&>(reported));
  return finding;
}

}  // namespace fixwright
