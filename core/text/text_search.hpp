#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace fixwright {

/// Searches one text for many different strings. Reading the whole text for each would take quadratic time when a
/// report quotes thousands of lines of one file. So after some searches this builds an index of the places of every
/// four bytes in a row, and then looks only at the places of a string's rarest four bytes.
class TextSearch {
public:
  /// The text must outlive this object.
  explicit TextSearch(std::string_view text) : text_(text) {}

  /// Returns what `text.find(part, from)` would.
  std::size_t find(std::string_view part, std::size_t from = 0);

private:
  void build_index();
  std::size_t bucket_of(const char* bytes) const;

  std::string_view text_;
  std::size_t searches_ = 0;
  unsigned bucket_bits_ = 0;
  std::vector<std::uint32_t> offsets_;        ///< The offsets in the text, by bucket and then in rising order.
  std::vector<std::uint32_t> bucket_starts_;  ///< Where each bucket begins in `offsets_`, and where the last one ends.
};

}  // namespace fixwright
