#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace fixwright {

/// A fast fingerprint of a sequence of values. Ids and stored state depend on it, so its results must never change.
class Digest {
public:
  Digest& add(std::string_view bytes);
  Digest& add(std::uint64_t number);

  std::uint64_t value() const { return value_; }
  std::string hex() const;
  /// Returns the digest whose `hex` is `digits`, or nothing if there is none.
  static std::optional<Digest> parse(std::string_view digits);

  auto operator<=>(const Digest&) const = default;

private:
  std::uint64_t value_ = 0;
};

enum class HashKind { sha1, sha256 };

/// Returns the cryptographic hash of the concatenated pieces, as raw bytes.
std::string secure_hash(HashKind kind, std::initializer_list<std::string_view> pieces);

std::string to_hex(std::string_view bytes);
std::string from_hex(std::string_view hex);
/// Throws if the text is not Base64.
std::string from_base64(std::string_view text);

}  // namespace fixwright
