#include "core/state/scans.hpp"

#include "core/base/digest.hpp"
#include "core/base/error.hpp"
#include "core/data/json_writer.hpp"
#include "core/state/migrations.hpp"
#include "core/state/stored_fix.hpp"

namespace fixwright {
namespace {

/// A scan's file holds one line of JSON and then the report, so that both are replaced in one step.
constexpr std::string_view scan_extension = ".scan";

/// Partial scans have a file of their own, so that saving one does not rewrite the whole scan.
std::string partial_name(const std::string& source) {
  return scan_stem(source) + ".since";
}

void write_header(JsonWriter& out, const StoredScan& scan) {
  out.field("started", scan.started_ns).field("portable_ids", scan.has_portable_ids);
  out.key("uncommitted").array(scan.uncommitted_files, [&](const std::string& path) { write_bytes(out, path); });
  out.key("entered").array(scan.entered_directories, [&](const std::string& path) { write_bytes(out, path); });
  out.field_if_any("cwd", scan.cwd).key("ids").object([&] {
    for (const auto& [identity, id] : scan.ids) out.field(identity, id);
  });
}

StoredScan read_header(Node header, std::string report) {
  StoredScan scan{header["started"].integer().value_or(0), {}, std::move(report), header["cwd"].text()};
  scan.has_portable_ids = header["portable_ids"].boolean().value_or(false);
  for (const auto path : header["entered"].items()) scan.entered_directories.push_back(read_bytes(path));
  for (const auto path : header["uncommitted"].items()) scan.uncommitted_files.push_back(read_bytes(path));
  for (const auto& [identity, id] : header["ids"].members()) scan.ids.emplace(identity, id.view());
  return scan;
}

}  // namespace

std::string scan_stem(const std::string& source) {
  return "scans/" + Digest().add(source).hex();
}

void write_scan_file(const StateDirectory& directory, const std::string& stem, const StoredScan& scan) {
  JsonWriter out(JsonWriter::Layout::compact);
  out.object([&] { write_header(out, scan); });
  directory.write(stem + std::string(scan_extension), out.finish() + scan.report);
}

std::string scan_file(const StateDirectory& directory, const std::string& source) {
  const auto path = directory.path(scan_stem(source).append(scan_extension));
  return exists(path) ? path : format_1_scan_file(directory, scan_stem(source));
}

std::optional<StoredScan> load_scan(const StateDirectory& directory, const std::string& source) {
  const auto name = scan_stem(source).append(scan_extension);
  auto bytes = directory.read(name);
  if (!bytes) return load_format_1_scan(directory, scan_stem(source));
  const auto header_size = bytes->find('\n') + 1;
  const auto header = Document::parse(bytes->substr(0, header_size));
  if (!header || !header->root()["started"].integer()) {
    directory.set_aside(name);
    return std::nullopt;
  }
  return read_header(header->root(), std::move(bytes->erase(0, header_size)));
}

void save_scan(const StateDirectory& directory, const std::string& source, const StoredScan& scan) {
  write_scan_file(directory, scan_stem(source), scan);
  directory.remove(scan_stem(source));  // An interrupted migration may have left this file.
  directory.remove(partial_name(source));
}

std::string partial_scans_file(const StateDirectory& directory, const std::string& source) {
  return directory.path(partial_name(source));
}

std::vector<PartialScan> load_partial_scans(const StateDirectory& directory, const std::string& source,
                                            std::int64_t whole_ns) {
  const auto bytes = directory.read(partial_name(source)).value_or("");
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

void save_partial_scans(const StateDirectory& directory, const std::string& source, std::int64_t whole_ns,
                        const std::vector<PartialScan>& scans) {
  JsonWriter out(JsonWriter::Layout::compact);
  std::string reports;
  out.open('{').field("after", whole_ns).key("scans").objects(scans, [&](const PartialScan& scan) {
    write_header(out, scan);
    out.field("files", scan.files).field("size", scan.report.size());
    reports += scan.report;
  });
  directory.write(partial_name(source), out.close('}').finish() + reports);
}

}  // namespace fixwright
