#include "core/run/stack/python_blocks.hpp"

#include <algorithm>
#include <functional>

#include "core/base/strings.hpp"

namespace fixwright {
namespace {

/// The code that is left of a text once some of its bytes are deleted.
class RemainingCode {
public:
  RemainingCode(std::string_view text, std::function<bool(std::size_t)> is_deleted)
      : text_(text), is_deleted_(std::move(is_deleted)) {}

  /// Whether the statement at `offset` is deleted and was the last one left in its block.
  bool has_empty_block_at(std::size_t offset) const {
    const auto line = line_at(offset);
    const auto depth = indent(line);
    if (depth == 0 || !code(line).empty()) return false;
    auto above = line;
    while (above.begin > 0 && code(above).empty()) above = line_at(above.begin - 1);
    if (!code(above).ends_with(':')) return false;
    auto below = line;
    while (below.end < text_.size() && code(below).empty()) below = line_at(below.end);
    return code(below).empty() || indent(below) < depth;
  }

private:
  Range line_at(std::size_t offset) const {
    return {offset == 0 ? 0 : text_.find_last_of("\r\n", offset - 1) + 1,
            std::min(text_.find_first_of("\r\n", offset), text_.size() - 1) + 1};
  }
  std::size_t indent(Range line) const { return text_.substr(line.begin, line.size()).find_first_not_of(" \t"); }
  std::string code(Range line) const {
    std::string kept;
    for (auto at = line.begin; at < line.end && (text_[at] != '#' || is_deleted_(at)); ++at) {
      if (!is_deleted_(at)) kept += text_[at];
    }
    return std::string(trim(kept));
  }

  std::string_view text_;
  std::function<bool(std::size_t)> is_deleted_;
};

}  // namespace

bool PythonBlocks::is_emptied_by(const Change& change) const {
  PythonBlocks own;
  own.record_deletions(change);
  const auto text = change.base().view();
  const RemainingCode remaining(text, [&](std::size_t offset) {
    const auto covers = [&](const auto& deleted) {
      const auto range = deleted.upper_bound(offset);
      return range != deleted.end() && range->second <= offset;
    };
    return covers(deleted_) || covers(own.deleted_);
  });
  return std::ranges::any_of(change.parts(), [&](const Replacement& part) {
    const auto first =
        part.text.empty() ? change.base().view(part.range).find_first_not_of(" \t\r\n") : std::string_view::npos;
    if (first == std::string_view::npos || text[part.range.begin + first] == '#') return false;
    // A fix that inserts new code where it deletes leaves the block filled.
    const auto refills = [&](const Replacement& other) {
      return !trim(other.text).empty() && other.range.begin <= part.range.end && part.range.begin <= other.range.end;
    };
    return remaining.has_empty_block_at(part.range.begin + first) && std::ranges::none_of(change.parts(), refills);
  });
}

void PythonBlocks::record_deletions(const Change& change) {
  for (const auto& part : change.parts()) {
    if (part.text.empty()) deleted_.emplace(part.range.end, part.range.begin);
  }
}

}  // namespace fixwright
