#include "core/text/text.hpp"

#include <mutex>
#include <utility>

#include "core/base/digest.hpp"
#include "core/base/strings.hpp"

namespace fixwright {
namespace {

struct LineEnds {
  std::size_t lf = 0;
  std::size_t crlf = 0;
};

LineEnds count_line_ends(std::string_view text) {
  LineEnds count;
  for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    if (at > 0 && text[at - 1] == '\r') {
      ++count.crlf;
    } else {
      ++count.lf;
    }
  }
  return count;
}

}  // namespace

struct Text::Shared {
  std::string bytes;
  std::once_flag hashed;
  std::string id;
};

Text::Text(std::string bytes) : shared_(std::make_shared<Shared>()) {
  shared_->bytes = std::move(bytes);
}

std::string_view Text::view() const {
  return shared_ ? std::string_view(shared_->bytes) : "";
}

const std::string& Text::id() const {
  static const Text empty{std::string()};
  auto& shared = shared_ ? *shared_ : *empty.shared_;
  std::call_once(shared.hashed, [&] {
    const auto header = "blob " + std::to_string(shared.bytes.size()) + '\0';
    shared.id = to_hex(secure_hash(HashKind::sha1, {header, shared.bytes}));
  });
  return shared.id;
}

bool uses_crlf(std::string_view text) {
  if (!contains(text, "\r")) return false;
  const auto count = count_line_ends(text);
  return count.crlf > count.lf;
}

bool mixes_line_ends(std::string_view text) {
  if (!contains(text, "\r")) return false;
  const auto count = count_line_ends(text);
  return (count.lf > 0 && count.crlf > 0) || contains(with_lf(text), "\r");
}

std::string with_lf(std::string_view text) {
  return replace_all(text, "\r\n", "\n");
}

std::string with_crlf(std::string_view text) {
  return replace_all(with_lf(text), "\n", "\r\n");
}

}  // namespace fixwright
