#include "core/base/digest.hpp"

// We use OpenSSL's deprecated SHA functions. Their replacement, EVP, takes milliseconds to start and does a look-up for
// each hash, and a run hashes many thousands of small objects.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <boost/beast/core/detail/base64.hpp>
#include <openssl/sha.h>
#include <xxhash.h>

#include <array>
#include <charconv>

#include "core/base/characters.hpp"
#include "core/base/error.hpp"

namespace fixwright {
namespace {

std::array<char, 8> big_endian(std::uint64_t number) {
  std::array<char, 8> bytes{};
  for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte) {
    *byte = static_cast<char>(number);
    number >>= 8U;
  }
  return bytes;
}

template <typename Context, std::size_t Size>
std::string hash_with(std::initializer_list<std::string_view> pieces, auto init, auto update, auto finish) {
  Context context;
  std::array<unsigned char, Size> hash{};
  init(&context);
  for (const auto piece : pieces) update(&context, piece.data(), piece.size());
  finish(hash.data(), &context);
  return {hash.begin(), hash.end()};
}

}  // namespace

Digest& Digest::add(std::string_view bytes) {
  value_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), value_);
  return *this;
}

Digest& Digest::add(std::uint64_t number) {
  const auto bytes = big_endian(number);
  return add({bytes.data(), bytes.size()});
}

std::string Digest::hex() const {
  const auto bytes = big_endian(value_);
  return to_hex({bytes.data(), bytes.size()});
}

std::optional<Digest> Digest::parse(std::string_view digits) {
  Digest digest;
  const auto* const end = digits.data() + digits.size();
  const auto parsed = std::from_chars(digits.data(), end, digest.value_, 16);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(digest) : std::nullopt;
}

std::string secure_hash(HashKind kind, std::initializer_list<std::string_view> pieces) {
  if (kind == HashKind::sha1) return hash_with<SHA_CTX, SHA_DIGEST_LENGTH>(pieces, SHA1_Init, SHA1_Update, SHA1_Final);
  return hash_with<SHA256_CTX, SHA256_DIGEST_LENGTH>(pieces, SHA256_Init, SHA256_Update, SHA256_Final);
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex(bytes.size() * 2, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const auto byte = static_cast<unsigned char>(bytes[i]);
    hex[2 * i] = digits[byte >> 4U];
    hex[2 * i + 1] = digits[byte & 15U];
  }
  return hex;
}

std::string from_hex(std::string_view hex) {
  const auto digit = [](char c) { return c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10; };
  std::string bytes(hex.size() / 2, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<char>(digit(hex[2 * i]) * 16 + digit(hex[2 * i + 1]));
  return bytes;
}

std::string from_base64(std::string_view text) {
  std::string digits(text);
  std::erase_if(digits, [](char c) { return c == '=' || is_white_space(c); });
  std::string bytes(digits.size(), '\0');
  const auto [written, read] = boost::beast::detail::base64::decode(bytes.data(), digits.data(), digits.size());
  if (read < digits.size()) fail("its binary content is not Base64");
  bytes.resize(written);
  return bytes;
}

}  // namespace fixwright
