#pragma once

#include "core/identity/match.hpp"

namespace fixwright {

/// A mark in a form that needs no text beside it, for where the text that it was made in cannot be had: another
/// clone, or a forge. Findings with the same words on equal lines of one file are look-alikes.
struct Fingerprint {
  std::string words;
  std::string code;        ///< Its line, with plain spaces, and shortened if long.
  std::size_t number = 1;  ///< Among its look-alikes, from the top.
  std::size_t count = 1;
  /// Digests of the lines above and below it. Each is empty if a look-alike has the same.
  std::string above;
  std::string below;

  /// The last four members, as a person may find them in a file. An empty text stands for the defaults.
  std::string spot() const;
  static Fingerprint of(const FindingAnchor& anchor, std::string_view code, std::string_view spot);

  /// It stays the same when lines move.
  std::string hash() const;
};
using Fingerprints = std::vector<Fingerprint>;

/// `anchors` must hold all the findings of their files.
Fingerprints fingerprints_of(std::span<const FindingAnchor> anchors);

/// A look-alike is known by the lines around it, or else by its number while there are as many. Doubt means no pair.
std::vector<Matches::Pair> match(const Fingerprints& old, const Fingerprints& now);

}  // namespace fixwright
