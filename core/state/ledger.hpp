#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "core/base/digest.hpp"
#include "core/git/repository.hpp"
#include "core/model/destination.hpp"
#include "core/state/ledger_index.hpp"
#include "core/state/state_directory.hpp"
#include "core/state/stored_fix.hpp"

namespace fixwright {

inline constexpr std::string_view ledger_file = "ledger.jsonl";

/// One fix, or one undo, that a run set out to publish.
struct LedgerEntry {
  /// A finding that the fix addresses.
  struct FixedFinding {
    std::string id;
    Digest key;
    std::string title;  ///< Empty if it is the title of the entry.
  };

  std::string name;  ///< The run's name, a dot, and a suffix that is unique within the run.
  ObjectId commit;   ///< Empty if no commit was made.
  std::vector<FixedFinding> findings;
  std::string scope;
  std::string title;
  std::string undoes;  ///< The name of the entry that this one takes back.
  std::vector<StoredFix> parts;
  Layer base = Layer::head;  ///< The tree that the fix was placed on.
  std::string branch;        ///< The branch that got the commit of a fix. Empty if that is not known.

  std::string_view run() const { return std::string_view(name).substr(0, name.rfind('.')); }
};

/// The append-only log of the fixes and undos in this work tree, as it was when this object was made. Entries are
/// parsed on demand, and any thread may ask for them.
///
/// An entry records an intention and proves nothing: it is written before the branch moves, and the user may reset or
/// squash later. Readers check it against history and against the files, so a crash needs no repair here. For example:
///
///     {"name": "run1.1", "commit": "c1", "findings": [{"id": "F401-3f9", "key": "k1"}], "parts": [...]}
///     {"name": "run2.1", "commit": "c2", "undoes": "run1.1", ...}
///
/// `for_finding("k1")` returns the first entry, and `undos_of` that entry returns the second. Both stay in the ledger
/// if the user then resets the branch to before c1.
class Ledger {
public:
  explicit Ledger(const StateDirectory& directory);

  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;

  using Entries = std::vector<const LedgerEntry*>;
  bool empty() const { return index_.empty(); }
  Entries all() const;
  /// Returns the entries that have been parsed, oldest first. They include all that any look-up has returned.
  Entries read_so_far() const;
  /// These two return fixes only, not undos, oldest first.
  Entries for_finding(Digest key) const;
  Entries for_text(const std::string& path, const std::string& baseline) const;
  Entries undos_of(const LedgerEntry& entry) const;

private:
  friend class LedgerAddition;
  struct Unread {};
  Ledger(const StateDirectory& directory, Unread /*tag*/) : directory_(directory) {}

  /// Loads the stored index and parses the lines that it does not cover. Returns false if the ledger was damaged and
  /// has been rewritten. The caller must hold the directory's lock.
  bool open();
  /// Replaces the ledger with its valid entries.
  void rewrite_valid_entries() const;
  std::string read(std::uint64_t offset, std::size_t size) const;
  Entries look_up(std::uint32_t hash, const std::function<bool(const LedgerEntry&)>& is_wanted) const;

  const StateDirectory& directory_;
  Descriptor file_;  ///< Its indexed bytes never change, since the ledger is only appended to or replaced.
  LedgerIndex index_;
  mutable std::mutex mutex_;
  mutable std::map<std::uint64_t, LedgerEntry> parsed_;  ///< The key is the offset of the line.
};

/// Collects new entries, to append them to the ledger in one write.
class LedgerAddition {
public:
  /// `expected` is the likely number of entries, and only reserves memory.
  explicit LedgerAddition(std::size_t expected);

  void add(const LedgerEntry& entry);
  /// Does part of the work of `append_to` in advance.
  void sort_for_index() { LedgerIndex::sort(slots_); }
  /// Returns the lines of the entries, and leaves none in this object.
  std::string finish();
  void append_to(const StateDirectory& directory);

private:
  JsonWriter lines_{JsonWriter::Layout::compact};
  std::vector<LedgerIndex::Slot> slots_;
};

}  // namespace fixwright
