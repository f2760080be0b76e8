#include "core/reports/markdown_review.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <set>
#include <span>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/reports/diff_report.hpp"
#include "core/reports/markdown_blocks.hpp"
#include "core/reports/unified_diff.hpp"
#include "core/reports/written_location.hpp"

namespace fixwright {
namespace {

using Blocks = std::span<const MarkdownBlock>;
using Fence = MarkdownBlock::Fence;
using Kind = MarkdownBlock::Kind;
using Location = std::optional<WrittenLocation>;

bool has(std::string_view text, const RE2& expression) {
  return RE2::PartialMatch({text.data(), text.size()}, expression);
}

std::string first_line(const MarkdownBlock& block) {
  return block.lines.empty() ? "" : block.lines[0];
}

/// The first place that the line names, and how it is written. Outside backticks only if `plain`.
Location place_in(const std::string& line, bool plain, std::string* written = nullptr) {
  static const RE2 candidate(R"((`[^`]+`(?::\d+(?:[-–]\d+)?)?|[^\s`(\[]+(?::|#L)\d+(?::\d+)?(?:[-–]L?\d+)?))");
  static const RE2 file(R"([^=:]*(?:\.[A-Za-z][\w+-]*|[a-z]file|/[\w-]+)|[A-Za-z]:[\\/][^:]+)");
  static const RE2 host(R"([^/]*\.(?:com|org|net|io|dev|local|internal))");
  re2::StringPiece rest(line);
  for (std::string text; RE2::FindAndConsume(&rest, candidate, &text);) {
    if (!plain && !text.starts_with('`')) continue;
    auto place = WrittenLocation::parse(replace_all(text, "`", ""));
    if (place.region.line == 0 || !RE2::FullMatch(place.path, file) || RE2::FullMatch(place.path, host)) continue;
    if (written != nullptr) *written = text;
    return place;
  }
  return std::nullopt;
}

bool is_place_label(const std::string& line) {
  static const RE2 label(R"((?i)(?:^\PL*|[|·] *)(?:location|file|path|where|place)s? *:)");
  return has(line, label);
}

/// From `Location: a.c:3`, or from `File: a.c` with `Line: 3`.
Location labelled_place(Blocks blocks) {
  static const RE2 file_label(R"((?i)^\PL*(?:location|file|path) *: *(?:`([^`]+)`|([^\s,]+)))");
  static const RE2 line_label(R"((?i)\blines?(?:\(s\))? *:? *`?(\d+(?:[-–]\d+)?))");
  std::string quoted;
  std::string bare;
  for (const auto& block : blocks) {
    for (const auto& line : block.lines) {
      if (auto place = is_place_label(line) ? place_in(line, true) : std::nullopt) return place;
      const bool names_file = RE2::PartialMatch(line, file_label, &quoted, &bare);
      std::string numbers;
      if ((names_file || lower(line).starts_with("line")) && RE2::PartialMatch(line, line_label, &numbers)) {
        if (auto place = place_in(fmt::format("`{}{}:{}`", quoted, bare, numbers), false)) return place;
      }
    }
  }
  return std::nullopt;
}

Location mentioned_place(Blocks blocks) {
  for (const auto& block : blocks) {
    for (const auto& line : block.lines) {
      if (auto place = place_in(line, false)) return place;
    }
  }
  return std::nullopt;
}

Location item_place(const MarkdownBlock& item) {
  if (auto place = labelled_place({&item, 1})) return place;
  if (auto place = place_in(first_line(item), true)) return place;
  return mentioned_place({&item, 1});
}

/// The first word that `expression` takes and that is a severity. It is cut out of the line, with its marks.
std::optional<Severity> take_severity(std::string& line, const RE2& expression) {
  re2::StringPiece rest(line);
  std::string marked;
  for (std::string word; RE2::FindAndConsume(&rest, expression, &marked, &word);) {
    if (lower(word).ends_with('s')) word.pop_back();
    if (const auto severity = parse_severity(word)) {
      line.erase(line.size() - rest.size() - marked.size(), marked.size());
      return severity;
    }
  }
  return std::nullopt;
}

/// In brackets, or before a colon or a dash: "High memory use" has none.
std::optional<Severity> take_tag(std::string& title) {
  static const RE2 bracketed(R"((?i)(\B[\[(](?:severity: *)?[^\w`]*(\w+)(?: severity| priority)?[\])]))");
  static const RE2 leading(R"((?i)^([^\w`]*(\w+)(?: severity| priority)? *(?::|[-–—] )))");
  const auto severity = take_severity(title, bracketed);
  return severity ? severity : take_severity(title, leading);
}

std::optional<Severity> labelled_severity(Blocks blocks) {
  static const RE2 label(R"((?i)(\b(?:severity|priority) *: *\W*(\w+)))");
  for (const auto& block : blocks) {
    for (auto line : block.lines) {
      if (const auto severity = take_severity(line, label)) return severity;
    }
  }
  return std::nullopt;
}

std::string tidied(std::string title) {
  static const RE2 loose(R"(^(?:[\s:,|—–-]|\(\))+|(?:[\s:,|—–-]|\(\)| in| at)+$)");
  RE2::GlobalReplace(&title, loose, "");
  return title;
}

bool is_diff(const Fence& fence) {
  return fence.language == "diff" || fence.language == "patch";
}

bool is_fix(const Fence& fence) {
  return is_diff(fence) || fence.language.starts_with("suggestion");
}

bool has_fix(const MarkdownBlock& block) {
  return std::ranges::any_of(block.fences, is_fix);
}

/// People leave out the `@@` line, and often the names too.
std::string with_hunk_header(std::string diff) {
  static const RE2 hunk("(?m)^@@");
  static const RE2 names(R"((?m)^(--- .*\n\+\+\+ .*\n))");
  if (has(diff, hunk) || RE2::GlobalReplace(&diff, names, "\\1@@\n") > 0) return diff;
  return "@@\n" + diff;
}

std::vector<ReportedEdit> edits_of(const Fence& fence, const WrittenLocation& place, Reading& reading) {
  if (!fence.closed) fail("its fence is not closed");
  const auto file = reading.file(place.path);
  if (is_diff(fence)) {
    auto edits = read_unified_diff(with_hunk_header(fence.text), place.path, reading);
    for (auto& edit : edits) {
      if (edit.kind == ReportedEdit::Kind::hunk && edit.file == file && edit.region.line == 0)
        edit.region = place.region;
    }
    return edits;
  }
  if (fence.language != "suggestion" && fence.language != "suggestion:-0+0")
    fail("it counts its lines from a comment. Name them in the place, as in a.c:3-5");
  ReportedEdit edit{.file = file, .region = place.region, .text = fence.text, .own_line_ends = true};
  if (edit.text.empty()) {
    ++edit.region.end_line;
    edit.region.end_column = 1;
  } else {
    edit.text.pop_back();
  }
  return {edit};
}

/// Several blocks are one fix only if each has files of its own. Otherwise they may be rivals, and a person chooses.
void join_or_offer(std::vector<ReportedOption>& options) {
  if (options.size() < 2) return;
  std::set<FileNumber> touched;
  bool apart = true;
  for (const auto& option : options) {
    apart &= option.held_back.empty() &&
             std::ranges::none_of(option.edits, [&](const ReportedEdit& edit) { return touched.contains(edit.file); });
    for (const auto& edit : option.edits) touched.insert(edit.file);
  }
  ReportedOption whole{{.safety = Safety::unknown}};
  for (auto& option : options) {
    option.safety = Safety::manual;
    option.label = fmt::format("Apply block {} of {}", &option - options.data() + 1, options.size());
    whole.edits.insert(whole.edits.end(), option.edits.begin(), option.edits.end());
  }
  if (apart) options.assign(1, whole);
}

class ReviewReader {
public:
  explicit ReviewReader(Reading& reading) : reading_(reading) {}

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

  /// A diff that names its file needs no finding around it.
  void read_loose(const Fence& fence) {
    static const RE2 names(R"((?m)^(--- .+)\n(\+\+\+ .+))");
    std::string before;
    std::string after;
    if (is_diff(fence) && fence.closed && RE2::PartialMatch(fence.text, names, &before, &after)) {
      add_diff_finding(with_hunk_header(fence.text), names_in_headers(before, after).second, false, reading_);
      found_ = true;
    } else if (found_) {
      reading_.warn(fmt::format("the block at line {} is left out, since no finding names its place", fence.line));
    }
  }

  ReportedOption option_of(const Fence& fence, const WrittenLocation& place) {
    ReportedOption option{{.safety = Safety::unknown}};
    try {
      option.edits = edits_of(fence, place, reading_);
    } catch (const Error& error) {
      option.held_back = error.what();
      reading_.warn(fmt::format("the block at line {} cannot be applied: {}", fence.line, error.what()));
    }
    return option;
  }

  void read_fixes(Blocks blocks, const WrittenLocation& own, ReportedFinding& finding) {
    // The first block is for the finding's own place, and a later one for the last place named since.
    auto place = own;
    for (const auto& block : blocks) {
      std::size_t seen = 0;
      const auto pass_lines = [&](std::size_t end) {
        for (; seen < end; ++seen) {
          if (!finding.options.empty()) place = place_in(block.lines[seen], false).value_or(place);
        }
      };
      for (const auto& fence : block.fences) {
        pass_lines(fence.after);
        if (is_fix(fence)) finding.options.push_back(option_of(fence, place));
      }
      pass_lines(block.lines.size());
    }
    join_or_offer(finding.options);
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
    finding.places.push_back({reading_.file(place.path), place.region});
    read_fixes(blocks, place, finding);
    reading_.add(std::move(finding), {});
    found_ = true;
  }

  Reading& reading_;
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

bool read_markdown_review(std::string_view bytes, Reading& reading) {
  // Nobody writes a longer one, and a log should not pay for a tree.
  constexpr std::size_t longest = 4U << 20U;
  static const RE2 markup(R"((?m)^ {0,3}(?:#+ |[-*+] |\d+[.)] |```|\*\*))", RE2::Latin1);
  if (bytes.size() > longest || bytes.starts_with('{')) return false;
  const auto text = decoded(std::string(bytes));
  if (!has(text, markup) || holds_report(text)) return false;
  const auto blocks = markdown_blocks(text);
  if (std::ranges::any_of(blocks, is_tools_output)) return false;
  if (!ReviewReader(reading).read(blocks)) return false;
  const auto& fences = blocks.back().fences;
  if (!fences.empty() && !fences.back().language.empty() && !fences.back().closed)
    fail("it ends inside the block at line {}, so it is cut off. Save the whole review", fences.back().line);
  return true;
}

}  // namespace fixwright
