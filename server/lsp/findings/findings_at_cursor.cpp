#include "server/lsp/findings/findings_at_cursor.hpp"

#include <algorithm>
#include <set>

#include "core/system/paths.hpp"
#include "server/lsp/findings/diagnostics.hpp"

namespace fixwright::lsp {

namespace {

using protocol::at_path;

std::vector<const Finding*> fixed_by_hand_in(const EditorModel& model, const std::string& path) {
  std::vector<const Finding*> findings;
  if (!model.watched || !model.watched->fixed_by_hand) return findings;
  for (const auto& finding : model.watched->fixed_by_hand->catalog()->findings) {
    if (join_path(model.scope.root, finding.place.path) == path) findings.push_back(&finding);
  }
  return findings;
}

}  // namespace

std::optional<FindingsAtCursor> findings_at(Client& client, const Workspaces& workspaces, const Json& params,
                                            const protocol::Range& asked) {
  constexpr std::size_t max_findings = 50;
  const auto path = client.path_of(params.at("textDocument").at("uri").get<std::string>());
  if (!path) return std::nullopt;
  auto model = workspaces.model_with_findings_in(*path);
  const bool has_findings = model != nullptr;
  if (!has_findings) model = workspaces.model_containing(*path);
  if (!model) return std::nullopt;
  const auto by_hand = fixed_by_hand_in(*model, *path);
  if (!has_findings && by_hand.empty()) return std::nullopt;
  FileFindings without_findings;
  if (!has_findings) without_findings.disk = model->snapshot->disk_text(by_hand[0]->place.path);
  const auto& file = has_findings ? model->files.at(*path) : without_findings;
  const auto buffer = client.buffers().find(*path);
  const bool is_open = buffer != client.buffers().end();
  const auto text = is_open ? with_disk_bom(buffer->second.text, file.disk) : file.disk.value_or(Text());
  FindingsAtCursor at_cursor{model, PlaceFollower(text, client.counting()), {}};

  for (const auto* finding : by_hand) {
    // The text that the finding marked may be gone, so its whole lines count.
    const auto own = to_lsp(at_cursor.follower.lines(), range_in(at_cursor.follower, *finding));
    if (own.start.line <= asked.end.line && asked.start.line <= own.end.line)
      at_cursor.fixed_by_hand.push_back(finding);
  }

  std::set<FindingIndex> named;
  for (const auto& diagnostic : at_path(params, "/context/diagnostics")) {
    const auto& id = at_path(diagnostic, "/data/id");
    if (!id.is_string()) continue;
    if (const auto index = model->catalog->find(id.get<std::string>())) named.insert(*index);
  }
  const auto range = from_lsp(at_cursor.follower.lines(), asked);
  for (const auto index : model->findings_in(file, text)) {
    const auto own = range_in(at_cursor.follower, model->catalog->findings[index]);
    if ((own.begin <= range.end && range.begin <= own.end) || named.contains(index))
      at_cursor.findings.push_back(index);
  }
  // Unplanned findings have phase 0, and go last.
  std::ranges::stable_sort(at_cursor.findings, {}, [&](FindingIndex index) {
    const auto phase = model->catalog->phase_of(index);
    return std::pair(phase == 0, phase);
  });
  at_cursor.findings.resize(std::min(at_cursor.findings.size(), max_findings));
  return at_cursor;
}

}  // namespace fixwright::lsp
