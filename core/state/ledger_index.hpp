#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/state/state_directory.hpp"

namespace fixwright {

/// Maps the hash of each look-up key to the ledger's lines that have it, so that a command need not parse a long
/// ledger. Its file is only a cache, and is rebuilt if it does not match the ledger.
class LedgerIndex {
public:
  /// The position of one line in the ledger, for one of the line's keys.
  struct Slot {
    std::uint32_t hash;
    std::uint32_t offset;
    std::uint32_t size;

    auto operator<=>(const Slot&) const = default;
  };

  LedgerIndex() = default;
  /// Returns an empty index unless the stored one describes the start of `ledger`.
  static LedgerIndex load(const StateDirectory& directory, const Descriptor& ledger);
  /// Removes the stored index. The next command then parses the whole ledger, and repairs any damage.
  static void discard(const StateDirectory& directory);
  void save(const StateDirectory& directory, const Descriptor& ledger) const;

  /// Returns how many bytes at the start of the ledger are indexed.
  std::uint64_t covered() const { return covered_; }
  bool empty() const { return slots_.empty(); }
  /// Returns the slots in the ledger's order. Hashes can collide, so the caller must check each entry.
  std::span<const Slot> find(std::uint32_t hash) const;
  /// Indexes the next `size` bytes of the ledger. The offsets in `slots` are relative to the first of those bytes.
  void extend(std::vector<Slot> slots, std::uint64_t size);

  /// Puts slots into the order of the index. `extend` does that too, but this lets another thread do the work.
  static void sort(std::vector<Slot>& slots);

private:
  std::vector<Slot> slots_;
  std::uint64_t covered_ = 0;
};

}  // namespace fixwright
