#include "core/state/stored_baselines.hpp"

#include "core/base/error.hpp"
#include "core/state/migrations.hpp"
#include "core/state/stored_fix.hpp"

namespace fixwright {
namespace {

std::string baselines_file(const std::string& report) {
  return "snapshots/" + report + ".json";
}

}  // namespace

StoredBaselines load_baselines(const StateDirectory& directory, const std::string& report) {
  StoredBaselines baselines;
  const bool is_valid = directory.read_json(baselines_file(report), [&](Node root) {
    if (!root.is_array()) fail("it is not a list");
    const auto default_ns = format_1_report_time(directory, baselines_file(report));
    for (const auto node : root.items()) {
      baselines[read_stored_path(node["path"])] = {
          read_stored_id(node["text"]), node["certain"].boolean().value_or(false),
          node["named"].boolean().value_or(false), node["report_time"].integer().value_or(default_ns),
          node["uncommitted"].boolean().value_or(false)};
    }
  });
  return is_valid ? baselines : StoredBaselines();
}

void store_baselines(const StateDirectory& directory, const std::string& report, const StoredBaselines& baselines,
                     bool overwrite) {
  if (baselines.empty() || !directory.writable()) return;
  const auto lock = directory.lock_briefly();
  auto all = load_baselines(directory, report);
  for (const auto& [path, baseline] : baselines) {
    const auto stored = all.try_emplace(path, baseline).first;
    if (overwrite || (baseline.certain && !stored->second.certain)) stored->second = baseline;
  }
  JsonWriter out(JsonWriter::Layout::compact);
  out.objects(all, [&](const auto& entry) {
    write_bytes(out.key("path"), entry.first);
    out.field("text", entry.second.text).field("certain", entry.second.certain);
    out.field("report_time", entry.second.report_ns);
    if (entry.second.uncommitted) out.field("uncommitted", true);
    if (entry.second.named) out.field("named", true);
  });
  directory.write(baselines_file(report), out.finish());
}

void remove_baselines(const StateDirectory& directory, const std::string& report) {
  directory.remove(baselines_file(report));
}

}  // namespace fixwright
