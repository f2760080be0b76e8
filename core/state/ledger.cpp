#include "core/state/ledger.hpp"

#include <fcntl.h>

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
    for (const auto finding : node["findings"].items()) {
      const auto key = Digest::parse(finding["key"].view());
      if (!key) return std::nullopt;
      entry.findings.push_back({finding["id"].text(), *key, finding["title"].text()});
    }
    for (const auto part : node["parts"].items()) entry.parts.push_back(StoredFix::read(part));
    entry.branch = node["branch"].text();
    if (node["base"].view() == "index") entry.base = Layer::index;
    if (node["base"].view() == "worktree") entry.base = Layer::working;
    if (entry.name.empty() || entry.findings.empty()) return std::nullopt;
    return entry;
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// The index is saved only when it gains this many slots. Parsing fewer from the ledger is just as fast.
constexpr std::size_t slots_worth_saving = 1000;

std::uint32_t hash_of_finding(Digest key) {
  return static_cast<std::uint32_t>(Digest().add("finding").add(key.hex()).value());
}
std::uint32_t hash_of_text(std::string_view path, std::string_view baseline) {
  return static_cast<std::uint32_t>(Digest().add(path).add(baseline).value());
}
std::uint32_t hash_of_undo(std::string_view name) {
  return static_cast<std::uint32_t>(Digest().add("undo").add(name).value());
}

void add_slots(std::vector<LedgerIndex::Slot>& slots, const LedgerEntry& entry, std::size_t offset, std::size_t size) {
  const auto add = [&](std::uint32_t hash) {
    slots.push_back({hash, static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(size)});
  };
  if (!entry.undoes.empty()) {
    add(hash_of_undo(entry.undoes));
    return;
  }
  for (const auto& finding : entry.findings) add(hash_of_finding(finding.key));
  for (const auto& part : entry.parts) add(hash_of_text(part.path, part.baseline));
}

}  // namespace

LedgerAddition::LedgerAddition(std::size_t expected) {
  constexpr std::size_t usual_line_size = 400;
  lines_.reserve(expected * usual_line_size);
}

void LedgerAddition::add(const LedgerEntry& entry) {
  auto& out = lines_;
  const auto offset = out.size();
  out.object([&] {
    out.field("name", entry.name).field_if_any("commit", entry.commit).field_if_any("scope", entry.scope);
    out.field_if_any("title", entry.title).field_if_any("undoes", entry.undoes).field_if_any("branch", entry.branch);
    if (entry.base != Layer::head) out.field("base", entry.base == Layer::index ? "index" : "worktree");
    out.key("findings").objects(entry.findings, [&](const auto& finding) {
      out.field("id", finding.id).field("key", finding.key.hex()).field_if_any("title", finding.title);
    });
    out.key("parts").array(entry.parts, [&](const StoredFix& part) { part.write(out); });
  });
  add_slots(slots_, entry, offset, out.size() - offset);
  out.end_line();
}

std::string LedgerAddition::finish() {
  auto lines = lines_.finish();
  lines.pop_back();
  return lines;
}

Ledger::Ledger(const StateDirectory& directory) : directory_(directory) {
  const auto lock = exists(directory.path(ledger_file)) ? directory.lock_briefly() : std::nullopt;
  open();
}

std::string Ledger::read(std::uint64_t offset, std::size_t size) const {
  return read_at(file_, offset, size, directory_.path(ledger_file));
}

bool Ledger::open() {
  const auto& directory = directory_;
  if (!directory.has_file(ledger_file)) return true;
  const auto path = directory.path(ledger_file);
  file_ = Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file_) fail_on_file("read", path);
  index_ = LedgerIndex::load(directory, file_);
  const auto start = index_.covered();
  const auto bytes = read(start, file_info(path, Links::follow).size - start);
  std::vector<LedgerIndex::Slot> slots;
  std::size_t damaged = 0;
  bool last_is_damaged = false;
  for (const auto line : split(bytes, '\n')) {
    auto entry = parse_line(line);
    last_is_damaged = !entry;
    if (!entry) {
      ++damaged;
      continue;
    }
    const auto offset = static_cast<std::size_t>(line.data() - bytes.data());
    add_slots(slots, *entry, offset, line.size());
    parsed_.emplace_hint(parsed_.end(), start + offset, std::move(*entry));
  }
  const bool is_worth_saving = slots.size() >= slots_worth_saving;
  index_.extend(std::move(slots), bytes.size());
  const bool unfinished = !bytes.empty() && !bytes.ends_with('\n');
  if (damaged == 0 && !unfinished) {
    if (is_worth_saving) index_.save(directory, file_);
    return true;
  }
  // A crash can cut the last line short. That needs no warning, since the fix on that line was never published.
  const bool cut_short =
      unfinished && last_is_damaged && std::string_view(bytes).substr(bytes.rfind('\n') + 1).starts_with(R"({"name")");
  if (damaged > (cut_short ? 1 : 0)) directory.set_aside(ledger_file);
  rewrite_valid_entries();
  return false;
}

void Ledger::rewrite_valid_entries() const {
  const auto entries = all();
  LedgerAddition valid(entries.size());
  for (const auto* entry : entries) valid.add(*entry);
  directory_.write(ledger_file, valid.finish());
}

Ledger::Entries Ledger::all() const {
  const auto bytes = read(0, index_.covered());
  for (const auto line : split(bytes, '\n')) {
    const std::scoped_lock lock(mutex_);
    const auto offset = static_cast<std::uint64_t>(line.data() - bytes.data());
    if (parsed_.contains(offset)) continue;
    if (auto entry = parse_line(line)) {
      parsed_.emplace(offset, std::move(*entry));
    } else {
      LedgerIndex::discard(directory_);
    }
  }
  return read_so_far();
}

Ledger::Entries Ledger::read_so_far() const {
  const std::scoped_lock lock(mutex_);
  Entries entries;
  for (const auto& [offset, entry] : parsed_) entries.push_back(&entry);
  return entries;
}

Ledger::Entries Ledger::look_up(std::uint32_t hash, const std::function<bool(const LedgerEntry&)>& is_wanted) const {
  Entries found;
  for (const auto& slot : index_.find(hash)) {
    const std::scoped_lock lock(mutex_);
    auto known = parsed_.find(slot.offset);
    if (known == parsed_.end()) {
      auto entry = parse_line(read(slot.offset, slot.size));
      if (!entry) {
        LedgerIndex::discard(directory_);
        continue;
      }
      known = parsed_.emplace(slot.offset, std::move(*entry)).first;
    }
    if (is_wanted(known->second)) found.push_back(&known->second);
  }
  return found;
}

Ledger::Entries Ledger::for_finding(Digest key) const {
  if (empty()) return {};
  return look_up(hash_of_finding(key), [&](const LedgerEntry& entry) {
    return entry.undoes.empty() && std::ranges::count(entry.findings, key, &LedgerEntry::FixedFinding::key) > 0;
  });
}

Ledger::Entries Ledger::for_text(const std::string& path, const std::string& baseline) const {
  const auto edits_the_text = [&](const StoredFix& part) { return part.path == path && part.baseline == baseline; };
  return look_up(hash_of_text(path, baseline),
                 [&](const LedgerEntry& entry) { return std::ranges::any_of(entry.parts, edits_the_text); });
}

Ledger::Entries Ledger::undos_of(const LedgerEntry& entry) const {
  return look_up(hash_of_undo(entry.name), [&](const LedgerEntry& undo) { return undo.undoes == entry.name; });
}

void LedgerAddition::append_to(const StateDirectory& directory) {
  const auto lock = directory.lock_briefly();
  // A long addition extends the stored index at once, so that the next command need not parse it.
  Ledger before(directory, Ledger::Unread{});
  const bool extends_index = slots_.size() >= slots_worth_saving && before.open();
  const auto lines = finish();
  directory.append(ledger_file, lines);
  if (!extends_index) return;
  before.index_.extend(std::move(slots_), lines.size());
  before.index_.save(directory, Descriptor(::open(directory.path(ledger_file).c_str(), O_RDONLY | O_CLOEXEC)));
}

}  // namespace fixwright
