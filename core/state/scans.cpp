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

std::optional<StoredScan> load_format_1(const StateDirectory& directory, const std::string& name) {
  auto report = directory.read(name);
  if (!report) return std::nullopt;
  return StoredScan{file_info(directory.path(name)).modified_ns, {}, std::move(*report)};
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

void save(const StateDirectory& directory, const std::string& name, const StoredScan& scan) {
  JsonWriter out(JsonWriter::Layout::compact);
  out.object([&] { write_header(out, scan); });
  directory.write(name + std::string(ending), out.finish() + scan.report);
}

}  // namespace

std::string scan_file(const StateDirectory& directory, const std::string& source) {
  for (const auto& name : {bare_name(source).append(ending), bare_name(source)}) {
    if (exists(directory.path(name))) return directory.path(name);
  }
  return {};
}

std::optional<StoredScan> load_scan(const StateDirectory& directory, const std::string& source) {
  const auto name = bare_name(source).append(ending);
  auto bytes = directory.read(name);
  if (!bytes) return load_format_1(directory, bare_name(source));
  const auto header_size = bytes->find('\n') + 1;
  const auto header = Document::parse(bytes->substr(0, header_size));
  if (!header || !header->root()["started"].integer()) {
    directory.set_aside(name);
    return std::nullopt;
  }
  return read_header(header->root(), std::move(bytes->erase(0, header_size)));
}

void save_scan(const StateDirectory& directory, const std::string& source, const StoredScan& scan) {
  save(directory, bare_name(source), scan);
  directory.remove(bare_name(source));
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

void migrate(const StateDirectory& directory) {
  if (!directory.writable() || !directory.is_of_earlier_format()) return;
  const auto lock = directory.lock_briefly();
  if (!directory.is_of_earlier_format()) return;
  auto names = list_directory(directory.path("scans"));
  std::erase_if(names, [](const std::string& name) { return contains(name, "."); });
  for (const auto& name : names) {
    if (const auto scan = load_format_1(directory, "scans/" + name)) save(directory, "scans/" + name, *scan);
  }
  // Until here a kill leaves a whole directory of format 1.
  directory.write("format", fmt::format("{}\n", state_format), Flush::now);
  for (const auto& name : names) directory.remove("scans/" + name);
}

}  // namespace fixwright
