#include "core/data/array_pieces.hpp"

#include "core/system/files.hpp"

namespace fixwright {

std::vector<std::string_view> array_pieces(std::string_view json) {
  constexpr std::size_t piece_size = 128U << 10U;
  json = trim(json);
  const auto brace = json.find_first_not_of(" \t\r\n", 1);
  if (json.size() < 2 * piece_size || !json.starts_with('[') || !json.ends_with(']') || json[brace] != '{') return {};
  const std::string gap(json.substr(1, brace - 1));
  if (!contains(gap, "\n")) return {};
  const auto boundary = gap + "}," + gap + '{';
  std::vector<std::string_view> pieces;
  auto rest = json.substr(1, json.size() - 2);
  for (auto at = rest.find(boundary, piece_size); at != std::string_view::npos; at = rest.find(boundary, piece_size)) {
    const auto comma = at + gap.size() + 1;
    pieces.push_back(rest.substr(0, comma));
    rest.remove_prefix(comma + 1);
  }
  if (!pieces.empty()) pieces.push_back(rest);
  return pieces;
}

std::optional<Document> parse_piece(std::string_view piece) {
  std::string array;
  array.reserve(piece.size() + parser_padding);
  return Document::parse(array.append("[").append(piece).append("]"));
}

}  // namespace fixwright
