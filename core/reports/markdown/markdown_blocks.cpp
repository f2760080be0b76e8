#include "core/reports/markdown/markdown_blocks.hpp"

#include <cmark.h>

#include <algorithm>
#include <memory>

#include "core/base/regex_search.hpp"
#include "core/model/vocabulary.hpp"

namespace fixwright {
namespace {

using Lines = std::vector<std::string_view>;

std::string_view literal_of(cmark_node* node) {
  const char* text = node == nullptr ? nullptr : cmark_node_get_literal(node);
  return text == nullptr ? "" : text;
}

std::size_t line_of(cmark_node* node) {
  return static_cast<std::size_t>(std::max(cmark_node_get_start_line(node), 1));
}

/// Returns the location that a link points to, such as `src/a.c#L9`, which may be part of a GitHub or GitLab URL. The
/// result is empty for any other link.
std::string linked_place(cmark_node* link) {
  static const RE2 to_line(R"((?:https?://.*?/blob/[^/]+/|file://)?([^:?]+?)(?:\?[^#]*)?([#:]L?\d+(?:-L?\d+)?))");
  std::string path;
  std::string lines;
  if (!RE2::FullMatch(cmark_node_get_url(link), to_line, &path, &lines)) return {};
  // A link often points to the first line of the range that its text gives.
  static const RE2 range(R"((\d+) ?[-–] ?L?(\d+))");
  const Search shown(literal_of(cmark_node_first_child(link)), range);
  if (shown && !contains(lines, "-") && lines.ends_with(shown[1])) lines.append("-").append(shown[2]);
  return replace_all(path, "%20", " ") + lines;
}

void add_fence(cmark_node* node, const Lines& source, MarkdownBlock& block) {
  const auto info = lower(trim(cmark_node_get_fence_info(node)));
  const auto text = literal_of(node);
  const auto source_line = [&](std::size_t line) { return line <= source.size() ? trim(source[line - 1]) : ""; };
  // A block that is only indented has no opening and closing lines.
  const bool is_fenced = contains_any(source_line(line_of(node)), {"```", "~~~"});
  const auto size = static_cast<std::size_t>(std::ranges::count(text, '\n')) + (is_fenced ? 2 : 0);
  const auto last_line = line_of(node) + std::max<std::size_t>(size, 1) - 1;
  const bool is_closed =
      !is_fenced || source_line(last_line).ends_with("```") || source_line(last_line).ends_with("~~~");
  block.fences.push_back({info.substr(0, info.find(' ')), std::string(text), block.lines.size(), line_of(node),
                          last_line, is_closed, cmark_node_get_fence_info(node)});
}

void collect_content(cmark_node* root, const Lines& source, MarkdownBlock& block) {
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(root), cmark_iter_free);
  for (auto event = cmark_iter_next(walk.get()); event != CMARK_EVENT_DONE; event = cmark_iter_next(walk.get())) {
    if (event != CMARK_EVENT_ENTER) continue;
    auto* const node = cmark_iter_get_node(walk.get());
    const auto type = cmark_node_get_type(node);
    const auto replace_node_with = [&](const std::string& text) {
      block.lines.back() += text;
      cmark_iter_reset(walk.get(), node, CMARK_EVENT_EXIT);
    };
    if (type == CMARK_NODE_PARAGRAPH || type == CMARK_NODE_HEADING || type == CMARK_NODE_SOFTBREAK ||
        type == CMARK_NODE_LINEBREAK) {
      block.lines.emplace_back();
    } else if (type == CMARK_NODE_CODE_BLOCK) {
      add_fence(node, source, block);
    } else if (type == CMARK_NODE_TEXT) {
      block.lines.back() += literal_of(node);
    } else if (type == CMARK_NODE_CODE) {
      block.lines.back() += '`' + std::string(literal_of(node)) + '`';
    } else if (type == CMARK_NODE_LINK) {
      if (const auto place = linked_place(node); !place.empty()) replace_node_with('`' + place + '`');
    } else if (type == CMARK_NODE_STRONG && cmark_node_first_child(node) == cmark_node_last_child(node)) {
      const std::string word(literal_of(cmark_node_first_child(node)));
      // Markdown parses the `__init__` of `__init__.py` as bold text.
      if (literal_of(cmark_node_next(node)).starts_with(".py")) {
        replace_node_with("__" + word + "__");
      } else if (parse_severity(word)) {
        replace_node_with('[' + word + ']');
      }
    }
  }
}

/// A paragraph serves as a heading if it is all bold, starts with a number in bold, or has a place in brackets after
/// its bold words.
bool is_bold_heading(cmark_node* node) {
  static const RE2 numbered(R"(^#?\d+[.):] )");
  static const RE2 place(R"(\.\w+:\d)");
  auto* const first = cmark_node_first_child(node);
  if (cmark_node_get_type(node) != CMARK_NODE_PARAGRAPH || cmark_node_get_type(first) != CMARK_NODE_STRONG)
    return false;
  auto* const second = cmark_node_next(first);
  return second == nullptr || matches(literal_of(cmark_node_first_child(first)), numbered) ||
         (literal_of(second) == " (" && matches(literal_of(cmark_node_next(second)), place));
}

}  // namespace

std::vector<MarkdownBlock> markdown_blocks(std::string_view text) {
  constexpr int bold_level = 7;
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  const auto source = split(text, '\n');
  std::vector<MarkdownBlock> blocks;
  const auto add = [&](cmark_node* node, MarkdownBlock::Kind kind, int level) {
    const auto line = std::min(line_of(node), source.size()) - 1;
    const auto rest = text.substr(static_cast<std::size_t>(source[line].data() - text.data()));
    if (!blocks.empty()) blocks.back().source.remove_suffix(rest.size());
    blocks.push_back({.kind = kind, .level = level, .source = rest});
    collect_content(node, source, blocks.back());
  };
  for (auto* node = cmark_node_first_child(document.get()); node != nullptr; node = cmark_node_next(node)) {
    const int level = is_bold_heading(node) ? bold_level : cmark_node_get_heading_level(node);
    if (cmark_node_get_type(node) != CMARK_NODE_LIST) {
      add(node, level > 0 ? MarkdownBlock::Kind::heading : MarkdownBlock::Kind::other, level);
      continue;
    }
    for (auto* item = cmark_node_first_child(node); item != nullptr; item = cmark_node_next(item))
      add(item, MarkdownBlock::Kind::item, 0);
  }
  return blocks;
}

}  // namespace fixwright
