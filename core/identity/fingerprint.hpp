#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/identity/match.hpp"

namespace fixwright {

/// Identifies a finding without the text of its file, so it still works in another clone, on a forge, or after
/// `git gc` has pruned that text. Dismissals and GitLab's report use it.
///
/// Findings with the same `words` on equal lines of one file are *look-alikes*. The neighbouring lines tell them apart,
/// and so does their order. If a linter reports each `bad` here:
///
///     open();
///     bad();     code "bad();", number 1 of 2, above = digest(open), below = digest(close, bad)
///     close();
///     bad();     code "bad();", number 2 of 2, above = digest(close, bad), below = digest()
///
/// and the user then deletes the second one, the first is still recognised by `above`.
///
/// A dismissal's fingerprint also names the finding's function, and counts only the look-alikes in that function. So a
/// copy of the code in another function is another finding.
///
/// These look-alikes are findings. They are unrelated to `LookAlikes` in core/text, which compares lines for a diff.
struct Fingerprint {
  std::string words;       ///< See `FindingAnchor::words`.
  std::string code;        ///< The finding's line, with its white space collapsed, and shortened if it is long.
  std::size_t number = 1;  ///< The finding's position among its look-alikes, in the order of their lines.
  std::size_t count = 1;   ///< The number of look-alikes, including this finding.
  /// Digests of the lines above and below the finding. A digest is empty if a look-alike has the same one.
  std::string above;
  std::string below;
  /// A digest of the text in the finding's range. It is empty if unknown, since shared dismissals do not record it.
  std::string marked;
  std::string essential_words;  ///< See `FindingAnchor::essential_words`.
  /// See `scope_at`. It is empty if the finding has no line, or if the look-alikes were counted in the whole file.
  std::string scope;
  /// See `surroundings_at`. It is empty if `scope` is, or if an equal finding anywhere in the file has the same.
  std::string surroundings;

  /// Returns `number`, `count`, `above` and `below`, and then any `scope` and `surroundings`, in their stored form. An
  /// example is "1/2 5c1e0a - parse 77ab01".
  std::string occurrence() const;
  /// Rebuilds a stored fingerprint. `anchor` supplies only the words. An empty `occurrence` means "1/1 - -".
  static Fingerprint of(const FindingAnchor& anchor, std::string_view code, std::string_view occurrence,
                        std::string_view marked = {});

  /// Returns a hash that stays the same when the finding's line moves.
  std::string hash() const;
  /// Whether the two findings have the same lines above them, or the same lines below them.
  bool shares_neighbours_with(const Fingerprint& other) const;
};
using Fingerprints = std::vector<Fingerprint>;

/// Where a finding's look-alikes are counted.
enum class CountedIn : std::uint8_t { file, function };

/// Returns a fingerprint for each anchor. `anchors` must hold all findings of their files, to count the look-alikes.
Fingerprints fingerprints_of(std::span<const FindingAnchor> anchors, CountedIn counted_in);

/// Pairs stored fingerprints with the current findings of a file. A stored one takes the first of these that fits, and
/// looks only in its own function if it names one:
///  1. The look-alike with the same lines above, or else below.
///  2. The look-alike with the same number, if there are as many look-alikes as before.
///  3. If it had no look-alike before, the only one that marks the same text.
///  4. The finding that marks the same text between the same neighbours, though the rest of its line was edited.
///  5. A finding with the same `essential_words`, by rule 1 or 4. Its title may have another measure, for example.
///  6. If it has no line, the finding with the same `essential_words` and number.
///  7. If its function is gone, as after a rename, the finding on an equal line with the same `surroundings`.
///  8. If an unindented line hides its function, the finding outside all functions with an equal line and equal
///     `above`.
///
/// A stored fingerprint stays unpaired if its finding cannot be told from a later copy of it.
/// Findings that are known to mark different text never pair. Several stored fingerprints may pair with one current
/// one, since two branches may each have dismissed the finding.
std::vector<Matches::Pair> match(const Fingerprints& before, std::span<const FindingAnchor> after);

}  // namespace fixwright
