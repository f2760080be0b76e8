#include "core/sources/former_findings.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/base/error.hpp"
#include "core/state/scans.hpp"
#include "core/state/stored_fix.hpp"
#include "core/tracking/place_follower.hpp"

namespace fixwright {
namespace {

bool has_uncommitted_edits_since(const RepoState& state, const Place& place) {
  const auto& disk = state.disk_text(place.path);
  return disk != place.text && state.head_text(place.path) && disk != state.head_text(place.path);
}

void save_former_findings(const RepoState& state, const std::vector<FormerFinding>& findings) {
  JsonWriter out(JsonWriter::Layout::compact);
  out.objects(findings, [&](const FormerFinding& finding) {
    const auto& anchor = finding.anchor;
    out.field("source", finding.source).field("severity", name(finding.severity)).field_if_any("url", finding.url);
    out.field("id", anchor.id).field("tool", anchor.tool).field("rule", anchor.rule).field("title", anchor.title);
    write_bytes(out.key("path"), anchor.path);
    out.field("text", anchor.text.value().id()).field("begin", anchor.range.begin).field("end", anchor.range.end);
  });
  state.workspace().state.write(former_findings_file, out.finish());
}

}  // namespace

std::vector<FormerFinding> former_findings(const RepoState& state) {
  std::vector<FormerFinding> findings;
  std::unordered_map<std::string, FileText> texts;
  state.workspace().state.read_json(former_findings_file, [&](Node root) {
    if (!root.is_array()) fail("it is not a list");
    for (const auto node : root.items()) {
      const auto [text, is_new] = texts.try_emplace(read_stored_id(node["text"]));
      if (is_new) text->second = state.stored_text(text->first);
      const auto offset = [&](const char* key) { return static_cast<std::size_t>(node[key].integer().value_or(0)); };
      const Range range{offset("begin"), offset("end")};
      if (!text->second || range.begin > range.end || range.end > text->second.value().size()) continue;
      FindingAnchor anchor{node["tool"].text(),      node["rule"].text(), node["title"].text(),
                           read_bytes(node["path"]), text->second,        range,
                           node["id"].text()};
      const auto severity = parse_severity(node["severity"].text()).value_or(Severity::medium);
      findings.push_back({std::move(anchor), node["source"].text(), severity, node["url"].text()});
    }
  });
  return findings;
}

void remember_former_findings(const RepoState& state, const std::string& source, const Findings& earlier) {
  constexpr std::size_t max_kept = 1000;
  // An edited file has a follower. The findings are stored at their places in HEAD, so that no other text need be kept.
  std::unordered_map<std::string_view, std::optional<PlaceFollower>> followers;
  std::unordered_set<std::string> ids;
  std::vector<FormerFinding> findings;
  for (const auto& finding : earlier) {
    const auto& place = finding.place;
    if (!place.resolved || findings.size() == max_kept) continue;
    const auto [file, is_new] = followers.try_emplace(place.path);
    auto& follower = file->second;
    if (is_new && has_uncommitted_edits_since(state, place)) {
      follower.emplace(state.head_text(place.path).value());
      state.keep(place.path, state.head_text(place.path).value());
    }
    if (!follower) continue;
    const auto& head = state.head_text(place.path).value();
    const auto range = follower->range_of(place);
    if (place.line > 0 && head.view(range) != place.text.view(place.range)) continue;
    findings.push_back({{finding.tool, finding.rule, finding.title, place.path, head, range, finding.id},
                        source,
                        finding.severity,
                        finding.rule_info ? finding.rule_info->url : ""});
    ids.insert(finding.id);
  }
  if (findings.empty()) return;

  const auto lock = state.workspace().state.lock_briefly();
  for (auto& older : former_findings(state)) {
    const bool is_uncommitted = state.disk_text(older.anchor.path) != state.head_text(older.anchor.path);
    if (findings.size() < max_kept && is_uncommitted && !ids.contains(older.anchor.id))
      findings.push_back(std::move(older));
  }
  save_former_findings(state, findings);
}

}  // namespace fixwright
