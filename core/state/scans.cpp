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

// The partial scans since are in a second file of the same build, so that a save does not rewrite the whole scan.
std::string partial_name(const std::string& source) {
  return bare_name(source) + ".since";
}

void write_header(JsonWriter& out, const StoredScan& scan) {
  out.field("started", scan.started_ns).field_if_any("cwd", scan.cwd).key("ids").object([&] {
    for (const auto& [identity, id] : scan.ids) out.field(identity, id);
  });
}

StoredScan read_header(Node header, std::string report) {
  StoredScan scan{header["started"].integer().value_or(0), {}, std::move(report), header["cwd"].text()};
  for (const auto& [identity, id] : header["ids"].members()) scan.ids.emplace(identity, id.view());
  return scan;
}

void save(const StateFolder& folder, const std::string& name, const StoredScan& scan) {
  JsonWriter out(JsonWriter::Layout::compact);
  out.object([&] { write_header(out, scan); });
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
  if (!header || !header->root()["started"].integer()) {
    folder.set_aside(name);
    return std::nullopt;
  }
  return read_header(header->root(), std::move(bytes->erase(0, header_size)));
}

void save_scan(const StateFolder& folder, const std::string& source, const StoredScan& scan) {
  save(folder, bare_name(source), scan);
  folder.remove(bare_name(source));
  folder.remove(partial_name(source));
}

std::string partial_scans_file(const StateFolder& folder, const std::string& source) {
  return folder.path(partial_name(source));
}

std::vector<PartialScan> load_partial_scans(const StateFolder& folder, const std::string& source,
                                            std::int64_t whole_ns) {
  const auto bytes = folder.read(partial_name(source)).value_or("");
  auto offset = bytes.find('\n') + 1;
  const auto header = Document::parse(bytes.substr(0, offset));
  if (!header || header->root()["after"].integer() != whole_ns) return {};
  std::vector<PartialScan> scans;
  for (const auto each : header->root()["scans"].items()) {
    const auto size = static_cast<std::size_t>(each["size"].integer().value_or(-1));
    if (size > bytes.size() - offset) break;
    auto& scan = scans.emplace_back(PartialScan{read_header(each, bytes.substr(offset, size)), {}});
    for (const auto file : each["files"].items()) scan.files.emplace_back(file.view());
    offset += size;
  }
  return scans;
}

void save_partial_scans(const StateFolder& folder, const std::string& source, std::int64_t whole_ns,
                        const std::vector<PartialScan>& scans) {
  JsonWriter out(JsonWriter::Layout::compact);
  std::string reports;
  out.open('{').field("after", whole_ns).key("scans").objects(scans, [&](const PartialScan& scan) {
    write_header(out, scan);
    out.field("files", scan.files).field("size", scan.report.size());
    reports += scan.report;
  });
  folder.write(partial_name(source), out.close('}').finish() + reports);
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
