#include "core/text/text_search.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <span>

namespace fixwright {
namespace {

constexpr std::size_t indexed_bytes = sizeof(std::uint32_t);
/// Building the index takes about as long as this many plain searches.
constexpr std::size_t searches_before_index = 64;
/// The index takes up to eight times the text's size.
constexpr std::size_t max_indexed_size = 16U << 20U;

}  // namespace

std::size_t TextSearch::bucket_of(const char* bytes) const {
  constexpr std::uint32_t golden_ratio = 0x9E3779B1;
  std::uint32_t value = 0;
  std::memcpy(&value, bytes, indexed_bytes);
  return (value * golden_ratio) >> (32U - bucket_bits_);
}

void TextSearch::build_index() {
  const auto count = static_cast<std::uint32_t>(text_.size() - indexed_bytes + 1);
  bucket_bits_ = std::max(1U, static_cast<unsigned>(std::bit_width(count / 2)));
  bucket_starts_.resize((std::size_t{1} << bucket_bits_) + 1);
  for (std::uint32_t at = 0; at < count; ++at) ++bucket_starts_[bucket_of(&text_[at])];
  // Each entry becomes the end of its bucket, and filling the bucket from its end moves the entry to its start.
  std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
  offsets_.resize(count);
  for (auto at = count; at > 0; --at) offsets_[--bucket_starts_[bucket_of(&text_[at - 1])]] = at - 1;
}

std::size_t TextSearch::find(std::string_view part, std::size_t from) {
  const bool can_use_index =
      part.size() >= indexed_bytes && part.size() <= text_.size() && text_.size() <= max_indexed_size;
  if (!can_use_index || ++searches_ <= searches_before_index) return text_.find(part, from);
  if (offsets_.empty()) build_index();

  std::span<const std::uint32_t> rarest = offsets_;
  std::size_t offset_in_part = 0;
  for (std::size_t at = 0; at + indexed_bytes <= part.size(); ++at) {
    const auto bucket = bucket_of(&part[at]);
    const std::size_t size = bucket_starts_[bucket + 1] - bucket_starts_[bucket];
    if (size >= rarest.size()) continue;
    rarest = std::span(offsets_).subspan(bucket_starts_[bucket], size);
    offset_in_part = at;
  }
  for (auto each = std::ranges::lower_bound(rarest, from + offset_in_part); each != rarest.end(); ++each) {
    const auto begin = *each - offset_in_part;
    if (text_.substr(begin).starts_with(part)) return begin;
  }
  return std::string_view::npos;
}

}  // namespace fixwright
