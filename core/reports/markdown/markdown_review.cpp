#include "core/reports/markdown/markdown_review.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/reports/logs/tool_log.hpp"
#include "core/reports/markdown/markdown_fixes.hpp"
#include "core/reports/markdown/markdown_labels.hpp"

namespace fixwright {
namespace {

using namespace markdown;
using Fence = MarkdownBlock::Fence;
using Kind = MarkdownBlock::Kind;

std::string tidied(std::string title) {
  static const RE2 loose(R"(^(?:[\s:,|—–-]|\(\))+|(?:[\s:,|—–-]|\(\)| in| at)+$)");
  RE2::GlobalReplace(&title, loose, "");
  return title;
}

class ReviewReader {
public:
  explicit ReviewReader(ReportBuilder& builder) : builder_(builder) {}

  /// Whether it found anything.
  bool read(Blocks blocks) {
    while (!blocks.empty()) {
      const auto kind = blocks[0].kind;
      const auto taken = kind == Kind::heading ? read_heading(blocks) : kind == Kind::item ? read_item(blocks) : 0;
      if (taken == 0) std::ranges::copy_if(blocks[0].fences, std::back_inserter(loose_), is_fix);
      blocks = blocks.subspan(std::max<std::size_t>(taken, 1));
    }
    for (const auto& fence : loose_) read_loose(fence);
    return found_;
  }

private:
  struct Section {
    int level = 0;
    Severity severity = Severity::medium;
    bool praises = false;
  };

  /// The heading and what follows it, up to the next heading.
  static Blocks body_of(Blocks blocks) {
    const auto next = std::ranges::find(blocks.subspan(1), Kind::heading, &MarkdownBlock::kind);
    return blocks.first(static_cast<std::size_t>(next - blocks.begin()));
  }

  /// Empty for a heading that only gathers the findings below it.
  static Location heading_place(Blocks body) {
    static const RE2 numbered(R"((?i)^\W*(?:(?:issue|finding|bug|problem) *#?)?\d+\b)");
    static const RE2 field(R"((?i)^\PL*(?:location|file|path|where|place)s? *:)");
    auto title = first_line(body[0]);
    if (auto place = place_in(title, true)) return place;
    std::size_t fields = 0;
    std::size_t items = 0;
    for (const auto& block : body) {
      if (block.kind == Kind::item && has(first_line(block), field)) {
        ++fields;
      } else if (block.kind == Kind::item) {
        items += item_place(block) ? 1U : 0U;
      } else if (labelled_place({&block, 1})) {
        return labelled_place(body);
      }
    }
    if (fields > 1 || (fields == 0 && items > 0 && (body[1].kind == Kind::item || !labelled_severity(body.first(2)))))
      return std::nullopt;
    if (auto place = labelled_place(body)) return place;
    const bool opens_with_place =
        body.size() > 1 && first_line(body[1]).starts_with('`') && place_in(first_line(body[1]), false);
    const bool is_finding = opens_with_place || has(title, numbered) || take_tag(title) || labelled_severity(body) ||
                            std::ranges::any_of(body, has_fix);
    return is_finding ? mentioned_place(body) : std::nullopt;
  }

  std::size_t read_heading(Blocks blocks) {
    static const RE2 any_word(R"(((\w+)))");
    static const RE2 rank(R"((?i)(?:^|[^\w-])(?:critical|blockers?|high|major|medium|moderate|warnings?|minor|low|)"
                          R"(nit(?:pick)?s?|P[0-3])(?:$|[^\w-]|-priority|-severity)|^\W*(?:errors|info)\W*$)");
    static const RE2 praise(
        R"((?i)^\W*(?:what )?(?:looks good|works well|is good|strengths|positives?|praise|done well)\b)");
    const int level = blocks[0].level;
    while (sections_.back().level >= level) sections_.pop_back();
    auto section = sections_.back();
    auto title = first_line(blocks[0]);
    section.level = level;
    section.praises |= has(title, praise);
    const auto place = section.praises ? std::nullopt : heading_place(body_of(blocks));
    if (!place) {
      if (has(title, rank)) section.severity = take_severity(title, any_word).value_or(section.severity);
      sections_.push_back(section);
      return 0;
    }
    auto count = body_of(blocks).size();
    while (count < blocks.size() && blocks[count].level > level) {
      const auto below = body_of(blocks.subspan(count));
      if (place_in(first_line(below[0]), true) || labelled_place(below)) break;
      count += below.size();
    }
    add(blocks.first(count), *place);
    return count;
  }

  std::size_t read_item(Blocks blocks) {
    const auto place = sections_.back().praises ? std::nullopt : item_place(blocks[0]);
    if (!place) return 0;
    // A block that was not indented below its item, perhaps after "Like so:".
    std::size_t count = 1;
    for (std::size_t i = 1; i < blocks.size() && blocks[i].kind == Kind::other; ++i) {
      if (blocks[i].lines.empty() && !blocks[i].fences.empty()) {
        count = i + 1;
      } else if (i > count || !first_line(blocks[i]).ends_with(':') || mentioned_place(blocks.subspan(i, 1))) {
        break;
      }
    }
    add(blocks.first(count), *place);
    return count;
  }

  void read_loose(const Fence& fence) {
    if (read_lone_diff(fence, builder_)) {
      found_ = true;
    } else if (found_) {
      builder_.warn(fmt::format("the block at line {} is left out, since no finding names its place", fence.line));
    }
  }

  void add(Blocks blocks, const WrittenLocation& place) {
    static const RE2 number(R"(^(?:#?\d+[.):]|\[[ xX]\]) +)");
    static const RE2 field(R"((?i)^\PL*(?:location|file|path|lines?|severity|priority) *:)");
    ReportedFinding finding;
    finding.tool = "review";
    finding.review = std::make_shared<Review>();
    std::optional<Severity> severity = labelled_severity(blocks);
    for (const auto& block : blocks) {
      finding.description += block.source;
      for (auto line : block.lines) {
        if (!finding.title.empty() || has(line, field)) continue;
        RE2::Replace(&line, number, "");
        if (std::string written; place_in(line, true, &written)) {
          // In the middle of a sentence it is part of the title.
          const auto at = line.find(written);
          auto before = line.substr(0, at);
          take_tag(before);
          if (tidied(before).empty() || tidied(line.substr(at + written.size())).size() < 2)
            line.erase(at, written.size());
        }
        if (const auto tag = take_tag(line); !severity) severity = tag;
        finding.title = tidied(line);
      }
    }
    finding.severity = severity.value_or(sections_.back().severity);
    finding.places.push_back({builder_.file(place.path), place.region});
    read_fixes(blocks, place, finding, builder_);
    builder_.add(std::move(finding), {});
    found_ = true;
  }

  ReportBuilder& builder_;
  std::vector<Section> sections_{Section{}};
  std::vector<Fence> loose_;
  bool found_ = false;
};

/// Whether a report stands in a fence or among the prose. That one counts, and the prose only repeats it.
bool holds_report(const std::string& text) {
  static const RE2 data(R"re((?m)\A\s*(?:\{|\[\s*[{\]])|^[{\[ ]*"(?:findings|issues|runs)" *:|)re"
                        R"(^(?:findings|issues|Diagnostics):|^ *- (?:id|title|file|path|severity):)",
                        RE2::Latin1);
  if (has(text, data)) return true;
  try {
    const auto values = parse_saved(text);
    return std::ranges::any_of(values.roots, [](Node root) { return std::ranges::any_of(root.items(), format_of); });
  } catch (const Error&) {
    return false;
  }
}

/// A compiler's output has lines that start with `#` or `-` too.
bool is_tools_output(const MarkdownBlock& block) {
  static const RE2 line(R"(^(?:--> |(?:vet: )?[^\s`:]+\.\w+(?::\d+:|\(\d+,\d+\):)))");
  return block.kind == Kind::other &&
         std::ranges::any_of(block.lines, [](const auto& text) { return has(text, line); });
}

}  // namespace

bool read_markdown_review(std::string_view bytes, ReportBuilder& builder) {
  // Nobody writes a longer one, and a log should not pay for a tree.
  constexpr std::size_t longest = 4U << 20U;
  static const RE2 markup(R"((?m)^ {0,3}(?:#+ |[-*+] |\d+[.)] |```|\*\*))", RE2::Latin1);
  if (bytes.size() > longest || bytes.starts_with('{')) return false;
  const auto text = decoded(std::string(bytes));
  if (!has(text, markup) || shows_tools_output(text) || holds_report(text)) return false;
  const auto blocks = markdown_blocks(text);
  if (std::ranges::any_of(blocks, is_tools_output)) return false;
  if (!ReviewReader(builder).read(blocks)) return false;
  const auto& fences = blocks.back().fences;
  if (!fences.empty() && !fences.back().language.empty() && !fences.back().closed)
    fail("it ends inside the block at line {}, so it is cut off. Save the whole review", fences.back().line);
  return true;
}

}  // namespace fixwright
