#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "core/git/repository.hpp"
#include "core/state/ledger_index.hpp"
#include "core/state/state_directory.hpp"
#include "core/state/stored_fix.hpp"

namespace fixwright {

inline constexpr std::string_view ledger_file = "ledger.jsonl";

/// One fix, or one undo, that a run set out to publish.
struct LedgerEntry {
  struct Settled {
    std::string id;
    std::string key;
  };

  std::string name;  ///< The run's name, a dot, and what tells it from the run's others.
  ObjectId commit;   ///< Empty if only the working files were edited.
  std::vector<Settled> findings;
  std::string scope;
  std::string title;
  std::string undoes;  ///< The name of the entry that this one takes back.
  std::vector<StoredFix> parts;

  std::string_view run() const { return std::string_view(name).substr(0, name.rfind('.')); }
};

/// Every fix made here up to some moment, oldest first. Entries are read when they are asked for, by any thread.
///
/// An entry is a claim and no proof: it is written before the branch moves, and the user may reset or squash later.
/// Readers check it against history and against the files, so a crash needs no repair here.
class Ledger {
public:
  explicit Ledger(const StateDirectory& directory);

  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;

  using Entries = std::vector<const LedgerEntry*>;
  bool empty() const { return index_.empty(); }
  Entries all() const;
  /// Those that any look-up has given, oldest first.
  Entries read_so_far() const;
  /// These two give fixes only, not undos.
  Entries for_finding(const std::string& key) const;
  Entries for_text(const std::string& path, const std::string& baseline) const;
  Entries undos_of(const LedgerEntry& entry) const;

private:
  friend class LedgerAddition;
  struct Unread {};
  Ledger(const StateDirectory& directory, Unread /*tag*/) : directory_(directory) {}

  /// Reads what the stored index does not know. False if the file had to be mended. The caller holds the directory's
  /// lock.
  bool open();
  std::string read(std::uint64_t offset, std::size_t size) const;
  Entries look_up(std::uint32_t hash, const std::function<bool(const LedgerEntry&)>& is_meant) const;

  const StateDirectory& directory_;
  Descriptor file_;  ///< It stays as it was, since the ledger is only added to or replaced.
  LedgerIndex index_;
  mutable std::mutex mutex_;
  mutable std::map<std::uint64_t, LedgerEntry> read_;  ///< By offset.
};

/// New entries, as their lines.
class LedgerAddition {
public:
  explicit LedgerAddition(std::size_t expected);

  void add(const LedgerEntry& entry);
  std::string finish();
  void append_to(const StateDirectory& directory);

private:
  JsonWriter lines_{JsonWriter::Layout::compact};
  std::vector<LedgerIndex::Slot> slots_;
};

}  // namespace fixwright
