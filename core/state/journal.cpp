#include "core/state/journal.hpp"

#include "core/base/error.hpp"

namespace fixwright {
namespace {

void write_entries(JsonWriter& out, const EntryChanges& entries) {
  out.objects(entries, [&](const auto& each) {
    write_bytes(out.key("path"), each.first);
    if (each.second) out.field("mode", static_cast<unsigned>(each.second->mode)).field("blob", each.second->id);
  });
}

EntryChanges read_entries(Node list) {
  EntryChanges entries;
  for (const auto node : list.items()) {
    auto& entry = entries[read_stored_path(node["path"])];
    if (const auto mode = node["mode"].integer()) entry = Entry{static_cast<Mode>(*mode), read_stored_id(node["blob"])};
  }
  return entries;
}

}  // namespace

std::optional<Journal> load_journal(const StateDirectory& directory, std::string_view name) {
  Journal journal;
  const bool is_valid = directory.read_json(name, [&](Node root) {
    if (!root["writes"].is_array()) fail("it lists no writes");
    journal.from = {read_stored_id(root["from"]), root["branch"].text()};
    journal.to = read_stored_id(root["to"]);
    journal.index_before = read_entries(root["index_before"]);
    journal.index_after = read_entries(root["index_after"]);
    for (const auto write : root["writes"].items()) journal.writes.push_back(StoredFix::read(write));
  });
  return is_valid ? std::optional(std::move(journal)) : std::nullopt;
}

void save_journal(const StateDirectory& directory, std::string_view name, const Journal& journal) {
  JsonWriter out(JsonWriter::Layout::compact);
  out.object([&] {
    out.field("branch", journal.from.branch).field("from", journal.from.commit).field("to", journal.to);
    write_entries(out.key("index_before"), journal.index_before);
    write_entries(out.key("index_after"), journal.index_after);
    out.key("writes").array(journal.writes, [&](const StoredFix& write) { write.write(out); });
  });
  // The journal must reach the disk before the branch moves, or a power cut could leave a commit without it.
  directory.write(name, out.finish(), journal.to.empty() ? Flush::later : Flush::now);
}

}  // namespace fixwright
