#include "core/data/array_pieces.hpp"

#include <deque>
#include <future>

namespace fixwright {
namespace {

constexpr std::size_t piece_size = 512U << 10U;

/// The cuts are guessed from the indentation. A wrong guess leaves a piece that is no JSON, so parsing proves them.
std::vector<std::string_view> pieces_of(std::string_view json) {
  json = trim(json);
  const auto brace = json.find_first_not_of(" \t\r\n", 1);
  if (json.size() < 2 * piece_size || !json.starts_with('[') || !json.ends_with(']') || json[brace] != '{') return {};
  const std::string gap(json.substr(1, brace - 1));
  if (!contains(gap, "\n")) return {};
  const auto seam = gap + "}," + gap + '{';
  std::vector<std::string_view> pieces;
  auto rest = json.substr(1, json.size() - 2);
  for (auto at = rest.find(seam, piece_size); at != std::string_view::npos; at = rest.find(seam, piece_size)) {
    const auto comma = at + gap.size() + 1;
    pieces.push_back(rest.substr(0, comma));
    rest.remove_prefix(comma + 1);
  }
  pieces.push_back(rest);
  return pieces;
}

std::optional<Document> parse_piece(std::string_view piece) {
  constexpr std::size_t parser_padding = 128;
  std::string array;
  array.reserve(piece.size() + parser_padding);
  return Document::parse(array.append("[").append(piece).append("]"));
}

}  // namespace

bool for_each_piece(std::string_view json, const std::function<bool(const std::vector<Node>&, std::size_t)>& use) {
  const auto pieces = pieces_of(json);
  if (pieces.size() < 2) return false;
  constexpr std::size_t lookahead = 4;
  std::deque<std::future<std::optional<Document>>> parsing;
  for (std::size_t started = 0; started < pieces.size() || !parsing.empty(); parsing.pop_front()) {
    while (started < pieces.size() && parsing.size() < lookahead)
      parsing.push_back(std::async(std::launch::async, parse_piece, pieces[started++]));
    const auto document = parsing.front().get();
    if (!document || !use(document->root().items(), pieces.size())) return false;
  }
  return true;
}

}  // namespace fixwright
