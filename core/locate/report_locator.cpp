#include "core/locate/report_locator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/parallel.hpp"
#include "core/base/unicode.hpp"
#include "core/locate/lanes.hpp"
#include "core/text/diff.hpp"

namespace fixwright {
namespace {

using Kind = ReportedEdit::Kind;

bool is_positional(const ReportedEdit* edit) {
  return edit->kind == Kind::positional;
}

/// What the finding's snippets say about positional edits in `text`. All of them must be vouched for.
SnippetMatch evidence_for(IndexedText& text, const std::vector<const ReportedEdit*>& edits,
                          const ReportedFinding& finding) {
  std::vector<Range> vouched;
  for (const auto& place : finding.places) {
    // A reviewer's lines are approximate, so they neither prove nor disprove.
    const auto evidence = place.file == edits[0]->file && !finding.review
                              ? compare_snippet(text, place.region, place.snippet)
                              : SnippetMatch::none;
    if (evidence == SnippetMatch::contradicts) return evidence;
    if (evidence == SnippetMatch::confirms) vouched.push_back(place.region.nearest(text.lines(place.region.counting)));
  }
  auto result = SnippetMatch::confirms;
  for (const auto* edit : edits) {
    const auto evidence = is_positional(edit) ? compare_snippet(text, edit->region, edit->old) : SnippetMatch::confirms;
    if (evidence == SnippetMatch::contradicts) return evidence;
    if (evidence == SnippetMatch::confirms) continue;
    const auto covers = [&](Range range) {
      const auto own = edit->region.nearest(text.lines(edit->region.counting));
      return range.begin <= own.begin && own.end <= range.end;
    };
    if (std::ranges::none_of(vouched, covers)) result = SnippetMatch::none;
  }
  return result;
}

/// The text as it was before these edits, if each only adds something that is there already.
FileText before_additions(IndexedText& text, const std::vector<const ReportedEdit*>& edits) {
  Replacements back;
  for (const auto* edit : edits) {
    if (auto part = already_added(text, *edit)) back.push_back(std::move(*part));
  }
  const auto change = back.empty() ? std::nullopt : Change::make(text.text(), std::move(back));
  return change ? FileText(change->apply()) : std::nullopt;
}

}  // namespace

ReportLocator::ReportLocator(const RepoState& state, const Report& report, PathResolver& paths, const std::string& base)
    : state_(state), report_(report), baselines_(state, report, base), files_(report.files.size()) {
  Strings found;
  Strings written;
  for (const auto& file : report.files) written.push_back(file.path);
  auto resolutions = paths.resolve_all(written);
  std::unordered_map<std::string_view, std::size_t> by_path;
  for (std::size_t i = 0; i < files_.size(); ++i) {
    auto& resolved = files_[i].resolved = std::move(resolutions[i]);
    // A file that has gone since we first saw it, perhaps by this report's own fix, is still the one that it means.
    const auto& literal = resolved.problem ? resolved.path : resolved.literal_path;
    if (!literal.empty() && baselines_.has_snapshot(literal)) resolved = {std::string(literal), resolved.foreign};
    if (!resolved.problem && !resolved.literal_path.empty() &&
        baselines_.was_removed(resolved.literal_path, resolved.path)) {
      const auto cause = one_line(resolved.literal_path) + " has been removed";
      resolved = {std::string(resolved.literal_path), resolved.foreign,
                  std::make_shared<Refusal>(Refusal{Code::unresolved_path, cause, {Hint::Kind::map_path}})};
    }
    files_[i].written_path = paths.from_root(written[i]);
    files_[i].shown_path = resolved.problem ? one_line(files_[i].written_path) : resolved.path;
    first_name_.push_back(by_path.try_emplace(files_[i].shown_path, i).first->second);
    if (!resolved.problem) found.push_back(resolved.path);
  }
  state.read_ahead(found);
  establish_baselines();
}

const std::string& ReportLocator::path_of(FileNumber file) const {
  return files_[file].shown_path;
}

void ReportLocator::establish_baselines() {
  const auto evidence_by_file = position_evidence_of(report_, first_name_);
  std::vector<SeenFile> seen;
  std::vector<std::size_t> position(files_.size());
  for (std::size_t i = 0; i < files_.size(); ++i) {
    if (files_[i].resolved.problem) continue;
    position[i] = seen.size();
    seen.push_back({report_.files[i], files_[i].resolved, evidence_by_file[first_name_[i]]});
  }
  baselines_.establish(seen);
  for (std::size_t i = 0; i < files_.size(); ++i) {
    if (files_[i].resolved.problem) continue;
    files_[i].baseline = std::move(seen[position[i]].baseline);
    files_[i].texts.push_back(std::move(*seen[position[i]].indexed));
  }
}

void ReportLocator::add_current_texts(File& file) {
  if (std::exchange(file.has_current_texts, true)) return;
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
  const bool moved = reported.region.kind == Region::Kind::offsets || !reported.snippet.empty();
  if (moved) place.line = text.lines().position(place.range.begin).line + 1;
  return place;
}

std::int64_t ReportLocator::rank_of(const std::string& path, const ReportedEdit& edit, const Replacement& part) {
  if (!part.range.empty()) return 0;
  // Equal insertions get one rank, so that it does not matter which fix brings a shared one.
  const auto order =
      ranks_.try_emplace({path, part.range.begin, edit.precedence, part.text}, ranks_.size()).first->second;
  return edit.precedence * (std::int64_t{1} << 32U) + order;
}

Result<FileFix> ReportLocator::bind_all(IndexedText& text, const std::string& path, const Edits& edits, bool by_line,
                                        bool& ambiguous) {
  Replacements parts;
  std::optional<bool> executable;
  for (const auto* edit : edits) {
    std::optional<ReportedEdit> anywhere;
    if (!by_line && !is_positional(edit)) anywhere.emplace(*edit).region = {};
    auto bound = bind_edit(text, anywhere ? *anywhere : *edit, path, ambiguous);
    if (!bound) return bound.refusal();
    for (auto& part : *bound) {
      part.rank = rank_of(path, *edit, part);
      // Within one fix, the order given is the order meant.
      const bool same_point = !parts.empty() && parts.back().range == part.range && edit->precedence == 0;
      if (same_point) part.rank = std::max(part.rank, parts.back().rank + 1);
      parts.push_back(std::move(part));
    }
    if (edit->executable) executable = edit->executable;
  }
  auto change = Change::make(text.text(), std::move(parts));
  if (!change) return Refusal{Code::unsupported, fmt::format("its own edits in {} overlap", path)};
  return FileFix(path, Action::edit, std::move(*change), executable);
}

/// A copy of an old report and a fresh one with the same bytes look alike. It matters where the two would edit
/// different places.
bool ReportLocator::alternative_disagrees(File& file, const Edits& edits, const FileFix& fix) {
  const auto& alternative = file.baseline->alternative;
  if (!alternative) return false;
  if (!file.alternative) {
    file.alternative.emplace(*alternative);
    file.to_alternative = diff(fix.baseline(), *alternative, Granularity::words);
  }
  bool ambiguous = false;
  const auto there = bind_all(*file.alternative, fix.path(), edits, true, ambiguous);
  const auto followed = fix.change().rebase(file.to_alternative.value(), *alternative);
  if (!there || (followed && followed->empty())) return false;
  return !followed ||
         !std::ranges::equal(followed->parts(), there->change().parts(), {}, &Replacement::range, &Replacement::range);
}

Result<FileFix> ReportLocator::edit_of(File& file, const Edits& edits, const ReportedFinding& finding) {
  const auto& path = file.resolved.path;
  const bool positional = std::ranges::any_of(edits, is_positional);
  const auto& baseline = file.baseline.value();
  std::optional<Refusal> first_refusal;
  bool ambiguous = false;
  for (std::size_t i = 0; i < file.texts.size() && !ambiguous; ++i) {
    auto& text = file.texts[i];
    const bool was_seen = i == 0 && baseline.certain();
    const bool ruled_out = baseline.certain() ? !was_seen : std::ranges::count(baseline.contradicted, text.text()) > 0;
    const auto evidence = positional ? evidence_for(text, edits, finding) : SnippetMatch::confirms;
    if (!positional ||
        (!ruled_out && (evidence == SnippetMatch::confirms || (evidence == SnippetMatch::none && was_seen)))) {
      std::optional<IndexedText> earlier;
      if (auto before = positional ? std::nullopt : before_additions(text, edits)) earlier.emplace(std::move(*before));
      auto fix = bind_all(earlier ? *earlier : text, path, edits, was_seen, ambiguous);
      if (fix && was_seen && positional && alternative_disagrees(file, edits, *fix))
        return Refusal{Code::stale,
                       path + " has changed, and this report is the same as one from before that",
                       {Hint::Kind::name_base}};
      if (fix) return fix;
      // The edit's `line` would tell which is meant, if this were the text that it counts in.
      if (ambiguous && baseline.uncertainty && edits[0]->region.line > 0) return *baseline.uncertainty;
      if (!first_refusal) first_refusal = fix.refusal();
    } else if (!first_refusal) {
      first_refusal =
          baseline.uncertainty.value_or(unknown_baseline(path + " does not hold the text that the report quotes"));
    }
    add_current_texts(file);
  }
  return first_refusal.value();
}

Result<FileFix> ReportLocator::part_of(const Edits& edits, const ReportedFinding& finding) {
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
  // A file is made or removed at the very path given, never at one that only ends like it.
  const auto& literal = resolved.literal_path.empty() ? resolved.path : resolved.literal_path;
  if (edit.kind == Kind::create && !literal.empty()) {
    return FileFix(literal, Action::create, Change::make({}, {{{}, edit.text}}).value(), edit.executable);
  }
  if (resolved.problem)
    return edit.kind == Kind::create ? Refusal{Code::unsafe_path, path_of(edit.file) + " is outside the work tree"}
                                     : *resolved.problem;
  auto& file = files_[edit.file];
  if (!file.baseline->text) return Refusal{Code::stale, resolved.path + " is not a file in the work tree"};
  if (edit.kind != Kind::remove) return edit_of(file, edits, finding);

  const auto& text = *file.baseline->text;
  if (literal != resolved.path) return Refusal{Code::unresolved_path, fmt::format("there is no {} to delete", literal)};

  if (edit.old.empty() && !file.baseline->certain()) return *file.baseline->uncertainty;
  if (!edit.old.empty() && with_lf(edit.old) != with_lf(text.view()))
    return Refusal{Code::stale, resolved.path + " is not the file that the patch deletes"};
  return FileFix(resolved.path, Action::remove, Change::make(text, {{{0, text.size()}, ""}}).value());
}

Result<Fix> ReportLocator::fix_of(const ReportedOption& option, const ReportedFinding& finding) {
  std::vector<Edits> by_file;
  std::map<std::string_view, std::size_t> groups;  // Stays empty for a fix in one file, as nearly all are.
  for (const auto& edit : option.edits) {
    auto group = by_file.empty() ? 0 : by_file.size() - 1;
    if (!by_file.empty() && by_file[group][0]->file != edit.file) {
      groups.try_emplace(path_of(by_file[0][0]->file), 0);
      group = groups.try_emplace(path_of(edit.file), by_file.size()).first->second;
    }
    (group == by_file.size() ? by_file.emplace_back() : by_file[group]).push_back(&edit);
    if (const auto& problem = files_[edit.file].resolved.problem; problem && problem->code == Code::unsafe_path)
      return *problem;
  }
  if (!option.unsupported_reason.empty()) return Refusal{option.unsupported_code, one_line(option.unsupported_reason)};
  Fix fix;
  for (const auto& edits : by_file) {
    auto part = part_of(edits, finding);
    if (!part) return part.refusal();
    if (part->action() != Action::edit || !part->change().empty()) fix.push_back(std::move(*part));
  }
  if (fix.empty() && !by_file.empty()) return Refusal{Code::no_fix, "its fix changes nothing"};
  return fix;
}

void ReportLocator::locate_all(const std::vector<ReportedFinding*>& findings,
                               const std::function<void(std::size_t, Finding)>& take) {
  const auto lanes = lanes_of(findings, first_name_);
  const auto locate_lane = [&](const Lane& lane) {
    for (const auto index : lane) take(index, locate(std::move(*findings[index])));
  };
  for_each_index(lanes.parallel.size(), [&](std::size_t i) { locate_lane(lanes.parallel[i]); });
  locate_lane(lanes.in_order);
}

Finding ReportLocator::locate(ReportedFinding reported) {
  Finding finding;
  std::set<std::string> other_files;
  const auto name_file = [&](const std::string& path) {
    if (finding.files.empty() || (path != finding.files[0] && other_files.insert(path).second))
      finding.files.push_back(path);
  };
  for (const auto& place : reported.places) {
    const bool primary = &place == reported.places.data();
    (primary ? finding.place : finding.related.emplace_back()) = place_of(place);
    const auto& resolved = files_[place.file].resolved;
    if (primary) finding.path_problem = resolved.problem;
    if (!resolved.problem) name_file(resolved.path);
  }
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
    for (const auto& part : option.fix) name_file(part.path());
    for (const auto& edit : offered.edits) {
      if (option.problem && !files_[edit.file].resolved.problem) name_file(path_of(edit.file));
    }
    // With no line of its own, a finding is best shown at its first edit.
    const bool points_here = !option.fix.empty() && option.fix[0].action() == Action::edit &&
                             (reported.places.empty() || option.fix[0].path() == finding.place.path);
    if (finding.place.line == 0 && points_here) {
      const auto& part = option.fix[0];
      const auto range = part.change().parts()[0].range;
      auto& text = files_[offered.edits[0].file].texts;
      const auto line = !text.empty() && text[0].text() == part.baseline()
                            ? text[0].lines().position(range.begin).line
                            : LineIndex(part.baseline(), {}).position(range.begin).line;
      finding.place = {part.path(), true, line + 1, part.baseline(), range};
    }
  }
  static_cast<FindingInfo&>(finding) = std::move(static_cast<FindingInfo&>(reported));
  return finding;
}

}  // namespace fixwright
