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
  const auto model = path ? workspaces.display_showing(*path) : nullptr;
  if (!model) return std::nullopt;
  const auto& file = model->files.at(*path);
  const auto buffer = client.buffers().find(*path);
  FindingsAtCursor spot{
      model,
      PlaceFollower(buffer != client.buffers().end() ? in_checkout_form(buffer->second.text, file.disk)
                                                     : file.disk.value_or(Text()),
                    client.counting()),
      {}};

  std::set<FindingIndex> named;
  for (const auto& diagnostic : at_path(params, "/context/diagnostics")) {
    const auto& id = at_path(diagnostic, "/data/id");
    if (const auto index = id.is_string() ? model->catalog->find(id.get<std::string>()) : std::nullopt)
      named.insert(*index);
  }
  const auto range = from_lsp(spot.follower.lines(), asked);
  for (const auto index : file.findings) {
    const auto own = range_in(spot.follower, model->catalog->findings[index]);
    if ((own.begin <= range.end && range.begin <= own.end) || named.contains(index)) spot.findings.push_back(index);
  }
  std::ranges::stable_sort(spot.findings, {}, [&](FindingIndex index) {
    return model->catalog->phase_of(index) - 1;
  });  // Phase 0 goes last.
  spot.findings.resize(std::min(spot.findings.size(), max_findings));
  return spot;
}

}  // namespace fixwright::lsp
