#include "core/state/stored_baselines.hpp"

#include "core/base/error.hpp"
#include "core/state/stored_fix.hpp"

namespace fixwright {
namespace {

std::string file_for(const std::string& report) {
  return "snapshots/" + report + ".json";
}

}  // namespace

StoredBaselines load_baselines(const StateDirectory& directory, const std::string& report) {
  StoredBaselines snapshots;
  const bool sound = directory.read_json(file_for(report), [&](Node root) {
    if (!root.is_array()) fail("it is not a list");
    const auto saved_ns = file_info(directory.path(file_for(report))).modified_ns;  // Format 1 has no other time.
    for (const auto node : root.items()) {
      snapshots[read_stored_path(node["path"])] = {
          read_stored_id(node["text"]), node["certain"].boolean().value_or(false),
          node["named"].boolean().value_or(false), node["report_time"].integer().value_or(saved_ns)};
    }
  });
  return sound ? snapshots : StoredBaselines();
}

void store_baselines(const StateDirectory& directory, const std::string& report, const StoredBaselines& snapshots,
                     bool overwrite) {
  if (snapshots.empty() || !directory.writable()) return;
  const auto lock = directory.lock_briefly();
  auto all = load_baselines(directory, report);
  for (const auto& [path, snapshot] : snapshots) {
    const auto stored = all.try_emplace(path, snapshot).first;
    if (overwrite || (snapshot.certain && !stored->second.certain)) stored->second = snapshot;
  }
  JsonWriter out(JsonWriter::Layout::compact);
  out.objects(all, [&](const auto& entry) {
    write_bytes(out.key("path"), entry.first);
    out.field("text", entry.second.text).field("certain", entry.second.certain);
    out.field("report_time", entry.second.report_ns);
    if (entry.second.named) out.field("named", true);
  });
  directory.write(file_for(report), out.finish());
}

void remove_baselines(const StateDirectory& directory, const std::string& report) {
  directory.remove(file_for(report));
}

}  // namespace fixwright
