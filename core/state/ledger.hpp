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

  std::string name;  ///< The run's name, a dot and a number.
  ObjectId commit;   ///< Empty if only the working files were edited.
  std::vector<Settled> findings;
  std::string scope;
  std::string title;
  std::string undoes;  ///< The name of the entry that this one takes back.
  std::vector<StoredFix> parts;

  std::string_view run() const { return std::string_view(name).substr(0, name.rfind('.')); }
};

/// Every fix ever made here, oldest first.
///
/// An entry is a claim and no proof: it is written before the branch moves, and the user may reset or squash later.
/// Readers check it against history and against the files, so a crash needs no repair here.
class Ledger {
public:
  explicit Ledger(const StateFolder& folder);

  const std::deque<LedgerEntry>& entries();
  std::size_t size() const { return size_; }
  using Entries = std::vector<const LedgerEntry*>;
  /// Fixes only, not undos.
  const Entries& for_finding(const std::string& key) { return look_up(by_key_, key); }
  const Entries& for_file(const std::string& path) { return look_up(by_path_, path); }
  const Entries& undos_of(const LedgerEntry& entry) { return look_up(undos_, entry.name); }

  /// New entries, as their lines. Making one touches no ledger, so it can be done on another thread.
  class Addition {
  public:
    explicit Addition(std::size_t expected);
    void add(const LedgerEntry& entry);
    std::size_t size() const { return size_; }
    std::string finish();

  private:
    JsonWriter lines_{JsonWriter::Layout::compact};
    std::size_t size_ = 0;
  };
  void append(Addition addition);

private:
  using Index = std::unordered_map<std::string, Entries>;
  const Entries& look_up(const Index& index, const std::string& key);

  const StateFolder& folder_;
  std::deque<LedgerEntry> entries_;
  std::size_t size_ = 0;
  Strings unread_;  ///< Additions stay as text until asked for, since most runs end before that.
  std::size_t indexed_ = 0;
  Index by_key_;
  Index by_path_;
  Index undos_;
};

}  // namespace fixwright
