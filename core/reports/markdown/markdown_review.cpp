#include "core/reports/markdown/markdown_review.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/reports/logs/named_places.hpp"
#include "core/reports/logs/tool_log.hpp"
#include "core/reports/markdown/markdown_fixes.hpp"
#include "core/reports/markdown/markdown_labels.hpp"
#include "core/reports/markdown/markdown_parts.hpp"
#include "core/reports/markdown/plain_markdown.hpp"
#include "core/reports/markdown/structured_reports.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

using namespace markdown;
using Fence = MarkdownBlock::Fence;
using BlockKind = MarkdownBlock::Kind;

/// Removes the punctuation and the dangling "in" or "at" that remain when a location is cut out of a title.
std::string trim_title(std::string title) {
  static const RE2 leftovers(R"(^(?:[\s:,|—–-]|\(\))+|(?:[\s:,|—–-]|\(\)| in| at)+$)");
  RE2::GlobalReplace(&title, leftovers, "");
  return title;
}

void count_place_in(std::string_view line, ReportBuilder& builder, const Strings& read_places = {}) {
  static const BytePattern error(R"((?i)(?:^|[\[(] ?)(e|error|critical|high)[\]):])");
  const auto place = find_named_place(line, builder.repository());
  if (place.line > 0 && !std::ranges::binary_search(read_places, fmt::format("{}:{}", name_of(place.file), place.line)))
    builder.count_unread(line, place.file, place.line, Search(line, error)[1]);
}

/// Groups a review's blocks into findings:
///
///     ## Major                          Names no location, so it is a section. Its findings default to this severity.
///     ### Leak in `src/a.c:12`          Is a finding, with the blocks below it. Its title is "Leak".
///     ## Minor
///     - `src/b.c:3`: Unused import      Is a finding, with any fences that directly follow the item.
///     ## Strengths
///     - `src/c.c:8` is well tested      Is ignored, because its section is praise.
class ReviewReader {
public:
  explicit ReviewReader(ReportBuilder& builder) : builder_(builder) {}

  /// Returns whether there were any findings.
  bool read(Blocks blocks) {
    while (!blocks.empty()) {
      const auto kind = blocks[0].kind;
      std::size_t taken = 0;
      if (kind == BlockKind::heading) taken = read_heading(blocks);
      if (kind == BlockKind::item || (kind == BlockKind::other && opens_with_place(blocks[0])) ||
          is_rated_paragraph(blocks[0]))
        taken = read_item(blocks);
      if (taken == 0) pass_over(blocks[0]);
      blocks = blocks.subspan(std::max<std::size_t>(taken, 1));
    }
    add_unrepeated_summaries();
    for (const auto& fence : unattached_fixes_) read_unattached_fix(fence);
    return found_;
  }

private:
  struct Section {
    int level = 0;
    Severity severity = Severity::medium;
    bool is_praise = false;
    bool is_overview = false;  ///< The section describes the change, so a file alone is no finding.
  };

  static bool opens_with_place(const MarkdownBlock& block) {
    std::string written;
    return place_in(first_line(block), false, &written) && first_line(block).starts_with(written);
  }

  static bool is_rated_paragraph(const MarkdownBlock& block) {
    return block.kind == BlockKind::other && opening_severity(first_line(block)) && item_place(block);
  }

  /// Whether the first place below a heading is in a paragraph with a severity, and the heading is not its title.
  static bool groups_rated_paragraphs(Blocks body) {
    const auto first = std::ranges::find_if(body, [](const auto& block) { return item_place(block).has_value(); });
    if (first == body.end() || !is_rated_paragraph(*first)) return false;
    const auto has_severity = [](const auto& line) { return opening_severity(line).has_value(); };
    return body[0].level == 1 || first != body.begin() + 1 || std::ranges::count_if(body, is_rated_paragraph) > 1 ||
           std::ranges::count_if(first->lines, has_severity) > 1;
  }

  /// An item that names no file is no finding. But a gate must not pass on a serious one, and a row of a summary may
  /// give the severity of a later finding with its title.
  void note_unplaced_item(const MarkdownBlock& item) {
    static const RE2 harmless(R"((?i)^(?:\[[ x]\]|~~|\W*\d)|^(?:\S+ ){0,3}\W*(?:no|none|nothing|n/a)\b)");
    auto title = first_line(item);
    const auto& section = sections_.back();
    const auto tag = section.is_overview && opening_severity(title) ? take_severity_tag(title) : std::nullopt;
    if (tag) severity_by_title_.emplace(trim_title(title), *tag);
    if (is_below_serious_heading_ && !matches(title, harmless) && contains(title, " "))
      builder_.count_unread(title, {}, 0, "error");
  }

  void pass_over(const MarkdownBlock& block) {
    if (block.kind == BlockKind::item) note_unplaced_item(block);
    if (block.kind == BlockKind::other) is_below_serious_heading_ = false;
    std::ranges::copy_if(block.fences, std::back_inserter(unattached_fixes_), is_fix);
    for (const auto& line : block.lines) count_place_in(line, builder_);
    for (const auto& fence : block.fences) {
      if (has_yaml_position(fence.text)) builder_.count_unread(one_line(fence.text), {}, 0, {});
    }
  }

  /// Returns the heading and the blocks after it, up to the next heading.
  static Blocks body_of(Blocks blocks) {
    const auto next = std::ranges::find(blocks.subspan(1), BlockKind::heading, &MarkdownBlock::kind);
    return blocks.first(static_cast<std::size_t>(next - blocks.begin()));
  }

  /// Returns the location of the finding that a heading introduces, or nothing if the heading only groups other
  /// findings.
  Location heading_place(Blocks body) {
    static const RE2 numbered(R"((?i)^\W*(?:(?:issue|finding|bug|problem) *#?)?\d+\b)");
    static const RE2 field(R"((?i)^\PL*(?:location|file|path|where|place)s? *:)");
    auto title = first_line(body[0]);
    if (auto place = place_in(title, true)) return place;
    if (groups_rated_paragraphs(body) || (body.size() == 1 && is_place_label(title))) return std::nullopt;
    std::size_t fields = 0;
    std::size_t items = 0;
    for (const auto& block : body) {
      if (block.kind == BlockKind::item && matches(first_line(block), field)) {
        ++fields;
      } else if (block.kind == BlockKind::item) {
        items += item_place(block) ? 1U : 0U;
      } else if (labelled_place({&block, 1})) {
        return labelled_place(body);
      }
    }
    if (fields > 1 ||
        (fields == 0 && items > 0 && (body[1].kind == BlockKind::item || !labelled_severity(body.first(2)))))
      return std::nullopt;
    if (auto place = labelled_place(body)) return place;
    if (auto file = labelled_file(body, builder_.repository())) {
      const auto place = mentioned_place(body);
      return place && place->path == file->path ? place : file;
    }
    const auto rest = body.subspan(1);
    if (std::ranges::count_if(rest, opens_with_place) > 1) return std::nullopt;
    const bool is_finding =
        (!rest.empty() && opens_with_place(rest[0])) || matches(title, numbered) || opening_severity(title) ||
        take_severity_tag(title) || labelled_severity(body) || std::ranges::any_of(body, has_fix) ||
        std::ranges::any_of(rest, [](const auto& block) { return opening_severity(first_line(block)).has_value(); });
    auto place = is_finding ? mentioned_place(body) : std::nullopt;
    const bool has_items = std::ranges::count(body, BlockKind::item, &MarkdownBlock::kind) > 0;
    for (std::size_t i = 0; is_finding && !has_items && !place && i < std::min<std::size_t>(body.size(), 2); ++i)
      place = file_in_line(first_line(body[i]), builder_.repository());
    return place;
  }

  /// Reads a heading as a finding or as the start of a section. Returns the number of blocks in the finding, or 0.
  std::size_t read_heading(Blocks blocks) {
    static const RE2 any_word(R"(((\w+)))");
    static const RE2 severity_name(
        R"((?i)(?:^|[^\w-])(?:critical|blockers?|high|major|medium|moderate|warnings?|minor|low|)"
        R"(nit(?:pick)?s?|P[0-3])(?:$|[^\w-]|-priority|-severity)|^\W*(?:errors?|info)\W*$)");
    static const RE2 praise(
        R"((?i)^\W*(?:what )?(?:looks good|works well|is good|strengths|positives?|praise|done well)\b)");
    static const RE2 overview(
        R"((?i)\b(?:summary|overview|walkthrough|changes|changed|reviewed|files (?:selected|ignored|skipped)|scope|test plan)\b)");
    static const RE2 urgent(R"((?i)^\W*(?:must.fix|(non.?)?blocking)\b)");
    static const RE2 serious(
        R"((?i)^\PL*(?:critical|high|major|blockers?|blocking|must.fix)(?:[ -](?:issues|findings|problems|bugs|priority|severity))*\PL*$)");
    const int level = blocks[0].level;
    is_below_serious_heading_ = matches(first_line(blocks[0]), serious);
    while (sections_.back().level >= level) sections_.pop_back();
    auto section = sections_.back();
    auto title = first_line(blocks[0]);
    section.level = level;
    section.is_praise |= matches(title, praise);
    section.is_overview = level > 1 && matches(title, overview);
    const auto place = section.is_praise ? std::nullopt : heading_place(body_of(blocks));
    if (!place) {
      if (const Search word(title, urgent); word)
        section.severity = word[1].empty() ? Severity::high : Severity::medium;
      if (matches(title, severity_name)) section.severity = take_severity(title, any_word).value_or(section.severity);
      sections_.push_back(section);
      return 0;
    }
    auto count = body_of(blocks).size();
    while (count < blocks.size() && blocks[count].level > level) {
      const auto below = body_of(blocks.subspan(count));
      auto subtitle = first_line(below[0]);
      if (place_in(subtitle, true) || labelled_place(below) || labelled_file(below, builder_.repository()) ||
          (take_severity_tag(subtitle) && mentioned_place(below)))
        break;
      count += below.size();
    }
    add(blocks.first(count), *place);
    return count;
  }

  /// Reads a list item as a finding. Returns the number of blocks in the finding, or 0 if the item is not one.
  std::size_t read_item(Blocks blocks) {
    if (sections_.back().is_praise) return 0;
    auto place = item_place(blocks[0]);
    const bool has_words = contains(first_line(blocks[0]), " ") || blocks[0].lines.size() > 1;
    if (!place && !sections_.back().is_overview && has_words) {
      place = labelled_file(blocks.first(1), builder_.repository());
      if (!place) place = file_in_line(first_line(blocks[0]), builder_.repository());
    }
    if (!place) return 0;
    // Include fences that follow the item without being indented under it, perhaps after a line such as "Like so:".
    std::size_t count = 1;
    for (std::size_t i = 1; i < blocks.size() && blocks[i].kind == BlockKind::other; ++i) {
      if (blocks[i].lines.empty() && !blocks[i].fences.empty()) {
        count = i + 1;
      } else if (i > count || !first_line(blocks[i]).ends_with(':') || mentioned_place(blocks.subspan(i, 1))) {
        break;
      }
    }
    add(blocks.first(count), *place);
    return count;
  }

  void read_unattached_fix(const Fence& fence) {
    if (read_standalone_diff(fence, builder_)) {
      found_ = true;
    } else if (found_) {
      builder_.warn(
          fmt::format("the block at line {} is left out, since no finding says where it belongs", fence.line));
    }
  }

  void add(Blocks blocks, const WrittenLocation& place) {
    for (auto& text : findings_in(blocks, place)) add(std::move(text));
  }

  void add(FindingText text) {
    static const RE2 number(R"(^(?:#?\d+[.):]|\[[ xX]\]) +)");
    static const RE2 field(R"((?i)^\PL*(?:location|file|path|lines?|severity|priority) *:)");
    const auto& place = text.place;
    ReportedFinding finding{{.tool = "review", .description = std::move(text.description)}};
    finding.review = std::make_shared<Review>();
    auto severity = labelled_severity({&text.block, 1});
    for (auto line : text.block.lines) {
      if (!finding.title.empty() || matches(line, field)) continue;
      RE2::Replace(&line, number, "");
      if (std::string written; place_in(line, true, &written)) {
        // A location is removed from the start or the end of the title, but kept in the middle of a sentence.
        const auto at = line.find(written);
        auto before = line.substr(0, at);
        take_severity_tag(before);
        if (trim_title(before).empty() || trim_title(line.substr(at + written.size())).size() < 2)
          line.erase(at, written.size());
      }
      if (const auto tag = take_severity_tag(line); !severity) severity = tag;
      finding.title = trim_title(line);
    }
    finding.places.push_back({builder_.file(place.path), place.region});
    const std::pair key(finding.places[0].file, place.region.line);
    if (!severity) severity = severity_in_title(finding.title);
    for (const auto& line : text.block.lines) severity = severity ? severity : opening_severity(line);
    if (!severity && severity_by_title_.contains(finding.title)) severity = severity_by_title_.at(finding.title);
    if (!severity && summarised_.contains(key)) severity = summarised_.at(key);
    finding.severity = severity.value_or(text.group_severity.value_or(sections_.back().severity));
    read_fixes(text.block, place, finding, builder_);
    found_ = true;
    if (sections_.back().is_overview && text.block.kind == BlockKind::item && finding.options.empty()) {
      if (severity) summarised_.emplace(key, *severity);
      summaries_.push_back(std::move(finding));
      return;
    }
    detailed_places_.insert(key);
    builder_.add(std::move(finding), {});
  }

  /// A summary's row is not a second finding if the review describes one at that place.
  void add_unrepeated_summaries() {
    for (auto& finding : summaries_) {
      const auto& place = finding.places[0];
      if (!detailed_places_.contains({place.file, place.region.line})) builder_.add(std::move(finding), {});
    }
  }

  ReportBuilder& builder_;
  std::vector<Section> sections_{Section{}};
  std::vector<Fence> unattached_fixes_;
  std::vector<ReportedFinding> summaries_;
  std::set<std::pair<FileNumber, std::uint32_t>> detailed_places_;
  std::map<std::pair<FileNumber, std::uint32_t>, Severity> summarised_;
  std::map<std::string, Severity> severity_by_title_;
  bool is_below_serious_heading_ = false;  ///< Only list items have followed a heading such as "Critical issues".
  bool found_ = false;
};

/// A fence inside a fence ends the outer one early. The outer one's end then opens another, which hides what follows.
void count_findings_in_fences(Blocks blocks, ReportBuilder& builder) {
  static const BytePattern inner_fence(R"((?m)^ *```\w)");
  bool is_out_of_step = false;
  for (const auto& block : blocks) {
    for (const auto& fence : block.fences) {
      if (is_out_of_step && fence.language.empty()) {
        for (const auto line : split(fence.text, '\n')) count_place_in(with_compact_places(std::string(line)), builder);
      }
      is_out_of_step = matches(fence.text, inner_fence);
    }
  }
}

/// Whether the block is a compiler's output, which can pass for Markdown because some of its lines start with `#` or
/// `-`.
bool is_compiler_output(const MarkdownBlock& block) {
  static const RE2 line(R"(^(?:--> |(?:vet: )?[^\s`:]+\.\w+(?::\d+:|\(\d+,\d+\):)))");
  return block.kind == BlockKind::other &&
         std::ranges::any_of(block.lines, [](const auto& text) { return matches(text, line); });
}

}  // namespace

void count_places_in_prose(std::string_view text, ReportBuilder& builder) {
  Strings read;
  for (const auto& finding : builder.report().findings) {
    for (const auto& place : finding.places)
      read.push_back(fmt::format("{}:{}", name_of(builder.report().files[place.file].path), place.region.line));
  }
  std::ranges::sort(read);
  for (const auto& block : markdown_blocks(text)) {
    for (const auto& line : block.lines) count_place_in(with_compact_places(line), builder, read);
  }
}

bool read_markdown_review(std::string_view bytes, ReportBuilder& builder) {
  // No review is this long, and parsing a large log as Markdown would be slow.
  constexpr std::size_t max_size = 4U << 20U;
  static const RE2 markup(R"((?m)^ {0,3}(?:#+ |[-*+] |\d+[.)] |```|\*\*|\|? ?:?---+:? ?\||\|:?-+:?\||(?:> )?<details))",
                          RE2::Latin1);
  if (bytes.size() > max_size || bytes.starts_with('{')) return false;
  if (!matches(bytes, markup) || contains_tool_output(bytes) || contains_structured_report(bytes, builder))
    return false;
  const auto text = plain_markdown(bytes, builder.repository());
  auto blocks = markdown_blocks(text);
  if (std::ranges::any_of(blocks, is_compiler_output)) return false;
  for (auto& block : blocks) {
    for (auto& line : block.lines) line = with_compact_places(std::move(line));
  }
  if (!ReviewReader(builder).read(blocks)) {
    builder.start_again();
    return false;
  }
  count_findings_in_fences(blocks, builder);
  const auto& fences = blocks.back().fences;
  if (!fences.empty() && !trim(fences.back().language + fences.back().text).empty() && !fences.back().closed)
    fail("it ends inside the block at line {}, so it is cut off. Save the whole review", fences.back().line);
  return true;
}

}  // namespace fixwright
