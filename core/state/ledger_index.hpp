#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/state/state_directory.hpp"

namespace fixwright {

/// Where the ledger's lines are, by a hash of each thing that they are looked up by. Its file is only a cache, which
/// spares a command the reading of a long ledger: one that does not fit the ledger is made anew.
class LedgerIndex {
public:
  struct Slot {
    std::uint32_t hash;
    std::uint32_t offset;
    std::uint32_t size;

    auto operator<=>(const Slot&) const = default;
  };

  LedgerIndex() = default;
  /// Empty unless the stored one is of the start of `ledger`.
  static LedgerIndex load(const StateDirectory& directory, const Descriptor& ledger);
  /// The next command then reads the whole ledger, and so meets any damage in it.
  static void discard(const StateDirectory& directory);
  void save(const StateDirectory& directory, const Descriptor& ledger) const;

  /// How many of the ledger's bytes it knows.
  std::uint64_t covered() const { return covered_; }
  bool empty() const { return slots_.empty(); }
  /// In the ledger's order.
  std::span<const Slot> find(std::uint32_t hash) const;
  /// For the next `size` bytes of the ledger, from whose start the offsets count.
  void extend(std::vector<Slot> slots, std::uint64_t size);

private:
  std::vector<Slot> slots_;
  std::uint64_t covered_ = 0;
};

}  // namespace fixwright
