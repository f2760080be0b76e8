#include "core/state/ledger.hpp"

#include "core/base/error.hpp"

namespace fixwright {
namespace {

constexpr std::string_view file_name = "ledger.jsonl";

std::string line_for(const LedgerEntry& entry) {
  JsonWriter out(JsonWriter::Layout::compact);
  out.object([&] {
    out.field("name", entry.name)
        .field_if_any("commit", entry.commit)
        .field("scope", entry.scope)
        .field("title", entry.title);
    out.field_if_any("undoes", entry.undoes);
    out.key("findings").objects(entry.findings, [&](const auto& finding) {
      out.field("id", finding.id).field("key", finding.key);
    });
    out.key("parts").array(entry.parts, [&](const StoredFix& part) { part.write(out); });
  });
  return out.finish();
}

std::optional<LedgerEntry> parse_line(std::string_view line) {
  try {
    const auto document = Document::parse(std::string(line));
    if (!document) return std::nullopt;
    const auto node = document->root();
    LedgerEntry entry{node["name"].text(),  read_stored_id(node["commit"]), {}, node["scope"].text(),
                      node["title"].text(), node["undoes"].text(),          {}};
    for (const auto finding : node["findings"].items())
      entry.findings.push_back({finding["id"].text(), finding["key"].text()});
    for (const auto part : node["parts"].items()) entry.parts.push_back(StoredFix::read(part));
    if (entry.name.empty() || entry.findings.empty()) return std::nullopt;
    return entry;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

Ledger::Ledger(const StateFolder& folder) : folder_(folder) {
  const auto lock = exists(folder.path(file_name)) ? folder.lock_briefly() : std::nullopt;
  const auto bytes = folder.read(file_name).value_or("");
  std::size_t damaged = 0;
  bool last_is_damaged = false;
  for (const auto line : split(bytes, '\n')) {
    auto entry = parse_line(line);
    last_is_damaged = !entry;
    damaged += entry ? 0 : 1;
    if (entry) add(std::move(*entry));
  }
  const bool unfinished = !bytes.empty() && !bytes.ends_with('\n');
  if (damaged == 0 && !unfinished) return;
  // A last line that a crash cut short is expected, and claims nothing that happened.
  const bool cut_short =
      unfinished && last_is_damaged && std::string_view(bytes).substr(bytes.rfind('\n') + 1).starts_with(R"({"name")");
  if (damaged > (cut_short ? 1 : 0)) folder.set_aside(file_name);
  std::string sound;
  for (const auto& entry : entries_) sound += line_for(entry);
  folder.write(file_name, sound);
}

const Ledger::Entries& Ledger::look_up(const Index& index, const std::string& key) {
  static const Entries none;
  const auto found = index.find(key);
  return found == index.end() ? none : found->second;
}

void Ledger::add(LedgerEntry entry) {
  const auto& added = entries_.emplace_back(std::move(entry));
  if (!added.undoes.empty()) return undos_[added.undoes].push_back(&added);
  for (const auto& finding : added.findings) by_key_[finding.key].push_back(&added);
  for (const auto& part : added.parts) by_path_[part.path].push_back(&added);
}

void Ledger::append(std::vector<LedgerEntry> entries) {
  std::string lines;
  for (const auto& entry : entries) lines += line_for(entry);
  const auto lock = folder_.lock_briefly();
  folder_.append(file_name, lines);
  for (auto& entry : entries) add(std::move(entry));
}

}  // namespace fixwright
