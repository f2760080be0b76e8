#include "core/state/scans.hpp"

#include "core/base/digest.hpp"
#include "core/base/error.hpp"
#include "core/data/json_writer.hpp"

namespace fixwright {
namespace {

// A scan is one line of JSON and then its report, so that both are replaced in one step.
// In format 1 it was the report alone, in a file without this ending whose time was the scan's.
constexpr std::string_view ending = ".scan";

std::string bare_name(const std::string& source) {
  return "scans/" + Digest().add(source).hex();
}

std::optional<StoredScan> load_format_1(const StateFolder& folder, const std::string& name) {
  auto report = folder.read(name);
  if (!report) return std::nullopt;
  return StoredScan{file_info(folder.path(name)).modified_ns, {}, std::move(*report)};
}

void save(const StateFolder& folder, const std::string& name, const StoredScan& scan) {
  JsonWriter out(JsonWriter::Layout::compact);
  out.object([&] {
    out.field("started", scan.started_ns).key("ids").object([&] {
      for (const auto& [identity, id] : scan.ids) out.field(identity, id);
    });
  });
  folder.write(name + std::string(ending), out.finish() + scan.report);
}

}  // namespace

std::string scan_file(const StateFolder& folder, const std::string& source) {
  for (const auto& name : {bare_name(source).append(ending), bare_name(source)}) {
    if (exists(folder.path(name))) return folder.path(name);
  }
  return {};
}

std::optional<StoredScan> load_scan(const StateFolder& folder, const std::string& source) {
  const auto name = bare_name(source).append(ending);
  auto bytes = folder.read(name);
  if (!bytes) return load_format_1(folder, bare_name(source));
  const auto header_size = bytes->find('\n') + 1;
  const auto header = Document::parse(bytes->substr(0, header_size));
  const auto started = header ? header->root()["started"].integer() : std::nullopt;
  if (!started) {
    folder.set_aside(name);
    return std::nullopt;
  }
  StoredScan scan{*started, {}, std::move(bytes->erase(0, header_size))};
  for (const auto& [identity, id] : header->root()["ids"].members()) scan.ids.emplace(identity, id.view());
  return scan;
}

void save_scan(const StateFolder& folder, const std::string& source, const StoredScan& scan) {
  save(folder, bare_name(source), scan);
  folder.remove(bare_name(source));
}

void migrate(const StateFolder& folder) {
  if (!folder.writable() || !folder.is_of_earlier_format()) return;
  const auto lock = folder.lock_briefly();
  if (!folder.is_of_earlier_format()) return;
  auto names = list_folder(folder.path("scans"));
  std::erase_if(names, [](const std::string& name) { return contains(name, "."); });
  for (const auto& name : names) {
    if (const auto scan = load_format_1(folder, "scans/" + name)) save(folder, "scans/" + name, *scan);
  }
  // Until here a kill leaves a whole folder of format 1.
  folder.write("format", fmt::format("{}\n", state_format), Flush::now);
  for (const auto& name : names) folder.remove("scans/" + name);
}

}  // namespace fixwright
