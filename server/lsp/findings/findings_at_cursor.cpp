#include "server/lsp/findings/findings_at_cursor.hpp"

#include <algorithm>
#include <set>

#include "server/lsp/findings/diagnostics.hpp"

namespace fixwright::lsp {

using protocol::at_path;

std::optional<FindingsAtCursor> findings_at(Client& client, const Workspaces& workspaces, const Json& params,
                                            const protocol::Range& asked) {
  constexpr std::size_t max_findings = 50;
  const auto path = client.path_of(params.at("textDocument").at("uri").get<std::string>());
  const auto model = path ? workspaces.model_with_findings_in(*path) : nullptr;
  if (!model) return std::nullopt;
  const auto& file = model->files.at(*path);
  const auto buffer = client.buffers().find(*path);
  const bool is_open = buffer != client.buffers().end();
  const auto text = is_open ? with_disk_bom(buffer->second.text, file.disk) : file.disk.value_or(Text());
  FindingsAtCursor at_cursor{model, PlaceFollower(text, client.counting()), {}};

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
