#include "core/state/ledger_index.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/digest.hpp"
#include "core/base/error.hpp"

namespace fixwright {
namespace {

constexpr std::string_view ledger_index_file = "ledger.index";

struct IndexHeader {
  std::uint64_t covered;
  std::uint64_t checksum;
};

/// Entries are only appended or dropped from the start, and each has a unique name. So a checksum of the last covered
/// bytes is enough to show that every indexed line is still at its offset.
std::uint64_t checksum_of(std::string_view slots, const Descriptor& ledger, std::uint64_t covered) {
  const auto sample = std::min<std::uint64_t>(covered, 16384);
  return Digest().add(slots).add(covered).add(read_at(ledger, covered - sample, sample, "the ledger")).value();
}

}  // namespace

LedgerIndex LedgerIndex::load(const StateDirectory& directory, const Descriptor& ledger) {
  const auto bytes = directory.read(ledger_index_file).value_or("");
  IndexHeader header{};
  if (bytes.size() < sizeof header + sizeof(Slot)) return {};
  std::memcpy(&header, bytes.data(), sizeof header);
  const auto slots = std::string_view(bytes).substr(sizeof header);
  if (header.covered > UINT32_MAX || checksum_of(slots, ledger, header.covered) != header.checksum) return {};
  LedgerIndex index;
  index.covered_ = header.covered;
  index.slots_.resize(slots.size() / sizeof(Slot));
  std::memcpy(index.slots_.data(), slots.data(), index.slots_.size() * sizeof(Slot));
  return index;
}

void LedgerIndex::save(const StateDirectory& directory, const Descriptor& ledger) const {
  std::string bytes(sizeof(IndexHeader) + slots_.size() * sizeof(Slot), '\0');
  std::memcpy(&bytes[sizeof(IndexHeader)], slots_.data(), slots_.size() * sizeof(Slot));
  const IndexHeader header{covered_, checksum_of(std::string_view(bytes).substr(sizeof header), ledger, covered_)};
  std::memcpy(bytes.data(), &header, sizeof header);
  try {
    directory.write(ledger_index_file, bytes);
  } catch (const Error&) {
    discard(directory);
  }
}

void LedgerIndex::discard(const StateDirectory& directory) {
  directory.remove(ledger_index_file);
}

std::span<const LedgerIndex::Slot> LedgerIndex::find(std::uint32_t hash) const {
  const auto found = std::ranges::equal_range(slots_, hash, {}, &Slot::hash);
  return {found.begin(), found.end()};
}

void LedgerIndex::sort(std::vector<Slot>& slots) {
  const auto order = [](const Slot& slot) { return std::uint64_t{slot.hash} << 32U | slot.offset; };
  if (!std::ranges::is_sorted(slots, {}, order)) std::ranges::sort(slots, {}, order);
}

void LedgerIndex::extend(std::vector<Slot> slots, std::uint64_t size) {
  for (auto& slot : slots) slot.offset += static_cast<std::uint32_t>(covered_);
  sort(slots);
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  const auto first_new = slots_.insert(slots_.end(), slots.begin(), slots.end());
  std::inplace_merge(slots_.begin(), first_new, slots_.end());
  covered_ += size;
}

}  // namespace fixwright
