#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/git/repository.hpp"
#include "core/state/state_folder.hpp"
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

/// Every fix made here up to some moment, oldest first.
///
/// An entry is a claim and no proof: it is written before the branch moves, and the user may reset or squash later.
/// Readers check it against history and against the files, so a crash needs no repair here.
class Ledger {
public:
  explicit Ledger(const StateFolder& folder);

  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;

  const std::deque<LedgerEntry>& entries() const { return entries_; }

  using Entries = std::vector<const LedgerEntry*>;
  /// Fixes only, not undos.
  const Entries& for_finding(const std::string& key) const { return look_up(by_key_, key); }
  const Entries& for_file(const std::string& path) const { return look_up(by_path_, path); }
  const Entries& undos_of(const LedgerEntry& entry) const { return look_up(undos_, entry.name); }

private:
  using Index = std::unordered_map<std::string, Entries>;

  static const Entries& look_up(const Index& index, const std::string& key);
  void add(LedgerEntry entry);

  std::deque<LedgerEntry> entries_;
  Index by_key_;
  Index by_path_;
  Index undos_;
};

/// New entries, as their lines.
class LedgerAddition {
public:
  explicit LedgerAddition(std::size_t expected);

  void add(const LedgerEntry& entry);
  std::string finish();
  void append_to(const StateFolder& folder);

private:
  JsonWriter lines_{JsonWriter::Layout::compact};
};

}  // namespace fixwright
