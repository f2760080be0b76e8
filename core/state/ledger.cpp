#include "core/state/ledger.hpp"

#include <algorithm>

#include "core/base/error.hpp"

namespace fixwright {
namespace {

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

LedgerAddition::LedgerAddition(std::size_t expected) {
  constexpr std::size_t usual_line_size = 400;
  lines_.reserve(expected * usual_line_size);
}

void LedgerAddition::add(const LedgerEntry& entry) {
  auto& out = lines_;
  out.object([&] {
    out.field("name", entry.name).field_if_any("commit", entry.commit).field_if_any("scope", entry.scope);
    out.field_if_any("title", entry.title).field_if_any("undoes", entry.undoes);
    out.key("findings").objects(entry.findings, [&](const auto& finding) {
      out.field("id", finding.id).field("key", finding.key);
    });
    out.key("parts").array(entry.parts, [&](const StoredFix& part) { part.write(out); });
  });
  out.end_line();
}

std::string LedgerAddition::finish() {
  auto lines = lines_.finish();
  lines.pop_back();
  return lines;
}

Ledger::Ledger(const StateFolder& folder) {
  const auto lock = exists(folder.path(ledger_file)) ? folder.lock_briefly() : std::nullopt;
  const auto bytes = folder.read(ledger_file).value_or("");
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
  if (damaged > (cut_short ? 1 : 0)) folder.set_aside(ledger_file);
  LedgerAddition sound(entries_.size());
  for (const auto& entry : entries_) sound.add(entry);
  folder.write(ledger_file, sound.finish());
}

void Ledger::add(LedgerEntry entry) {
  const auto& added = entries_.emplace_back(std::move(entry));
  if (!added.undoes.empty()) return undos_[added.undoes].push_back(&added);
  for (const auto& finding : added.findings) by_key_[finding.key].push_back(&added);
  for (const auto& part : added.parts) by_path_[part.path].push_back(&added);
}

const Ledger::Entries& Ledger::look_up(const Index& index, const std::string& key) {
  static const Entries none;
  const auto found = index.find(key);
  return found == index.end() ? none : found->second;
}

void LedgerAddition::append_to(const StateFolder& folder) {
  const auto lock = folder.lock_briefly();
  folder.append(ledger_file, finish());
}

}  // namespace fixwright
