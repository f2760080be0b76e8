#include "core/reports/reviews/review_finding.hpp"

#include <algorithm>
#include <set>

#include "core/base/regex_search.hpp"
#include "core/base/unicode.hpp"
#include "core/reports/records.hpp"
#include "core/reports/reviews/review_option.hpp"
#include "core/reports/reviews/written_location.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

/// Converts any value to text, with a line for each item or member.
std::string as_prose(Node node) {
  if (!node.is_object() && !node.is_array()) return node.text();
  Strings parts;
  if (node.is_array()) std::ranges::transform(node.items(), std::back_inserter(parts), as_prose);
  for (const auto& [key, value] : node.members()) parts.push_back(std::string(key) + ": " + as_prose(value));
  return join(parts, "\n");
}

/// Removes the punctuation that people put around a word, as in `**HIGH**`, `[high]` or `high.`
std::string_view trim_non_letters(std::string_view text) {
  static const BytePattern letters("(?s)[A-Za-z](?:.*[A-Za-z])?");
  return Search(text, letters)[0];
}

/// Parses a leading `P0` to `P3`, which may be in brackets and followed by more text.
std::optional<Severity> priority_in(std::string_view text) {
  static const BytePattern priority(R"(^[\[(* ]*(..)(?:$|[\])*: ]))");
  return parse_severity(Search(text, priority)[1]);
}

Region lines_in(Node node) {
  if (const auto span = node.first_of({"lines", "positions", "line_range", "lineRange", "range"}); span.is_object()) {
    const auto line_of = [](Node end) { return end["line"].otherwise(end); };
    return written_lines(line_of(span.first_of({"begin", "start"})), line_of(span["end"]));
  }
  const auto last = node.first_of({"end_line", "endLine", "line_end", "lineEnd"});
  // In GitHub's comments, `line` is the last line if there is also a start line.
  if (const auto first = node.first_of({"start_line", "startLine", "line_start", "lineStart"}))
    return written_lines(first, last.otherwise(node["line"]));
  return written_lines(
      node.first_of({"line", "lines", "line_numbers", "line_ranges", "line_range", "line_number", "lineNumber"}), last);
}

class FindingReader {
public:
  FindingReader(const std::vector<Node>& versions, const ReviewContext& context, ReportBuilder& builder)
      : versions_(versions), context_(context), builder_(builder) {}

  void read() {
    finding_.id = field({"id", "finding_id"}).text();
    finding_.title = field({"title", "finding_title"}).text();
    finding_.description =
        as_prose(field({"description", "summary", "issue", "message", "body", "content", "comment"}));
    if (finding_.id.empty() && finding_.title.empty() && finding_.description.empty()) {
      if (has_edits(versions_[0]) || !read_records({versions_[0]}, builder_))
        fail("it has no id, title or description");
      return;
    }
    finding_.severity = severity();
    const bool in_scope = context_.scope.empty() || std::ranges::count(context_.scope, finding_.severity) > 0;
    if (!in_scope || std::ranges::any_of(versions_, Record::is_closed)) return builder_.hide();

    finding_.rule = field({"rule", "tool_rule", "rule_id", "ruleId", "check_name"}).text();
    if (versions_[0]["check_name"] && versions_[0]["fingerprint"])
      builder_.warn("GitLab's Code Quality format has no fixes. Use the tool's own JSON format to get them");
    const auto source = field({"source"}).view();
    finding_.tool = field({"tool"}).text();
    if (finding_.tool.empty()) finding_.tool = source.starts_with("tool:") ? source.substr(5) : context_.tool;
    read_places();
    read_options();
    if (finding_.options.empty() && (finding_.places.empty() || finding_.places[0].region.line == 0) &&
        !read_other_place())
      return;
    finding_.review = review();
    const auto message = finding_.description.empty() ? finding_.id : finding_.description;
    builder_.add(std::move(finding_), message);
  }

private:
  Node field(std::initializer_list<std::string_view> keys) const {
    for (const auto version : versions_) {
      if (const auto value = version.first_of(keys)) return value;
    }
    return {};
  }

  Severity severity() {
    static const BytePattern opening_label(R"((?i)^\W*severity\W+(\w+))");
    const auto word = field({"severity", "level"});
    auto parsed = parse_severity(trim_non_letters(word.view()));
    if (!parsed) parsed = priority_in(word.view());
    if (!word) {
      const auto priority = field({"priority"});
      parsed = parse_severity(trim_non_letters(priority.view()));
      if (!parsed) parsed = priority_in((priority.integer() ? "P" : "") + priority.text());
      if (!parsed && finding_.title.starts_with('[')) parsed = priority_in(finding_.title);
      if (!parsed) parsed = parse_severity(field({"severity_level", "risk", "risk_level", "type"}).view());
      if (!parsed) parsed = parse_severity(Search(finding_.description, opening_label)[1]);
    }
    if (word && !parsed) {
      builder_.warn(fmt::format("{} has the severity {}, and counts as {}. Use critical, high, medium, low or info",
                                finding_.id, shortened(word.json(), 40), name(context_.severity)));
    }
    return parsed.value_or(context_.severity);
  }

  void add_place(std::string_view text, Region region = {}, std::string_view snippet = {}) {
    auto location = WrittenLocation::parse(text);
    if (location.path.empty()) return;
    // A path in the reviewed directory on the author's machine is made relative if the repository has that file.
    // Otherwise the full path is kept, to be resolved later by its suffix.
    if (const auto below =
            context_.target.starts_with('/') ? path_below(context_.target, location.path) : std::nullopt) {
      if (!path_below(builder_.root(), location.path) && exists(join_path(builder_.root(), *below)))
        location.path = *below;
    }
    if (region.kind == Region::Kind::none) region = location.region;
    const auto file = builder_.file(location.path);
    if (!named_files_.insert(file).second && region.kind == Region::Kind::none) return;
    finding_.places.push_back({file, region, snippet});
  }

  void read_places() {
    std::string own_file;
    for (const auto version : versions_) {
      if (own_file.empty()) own_file = file_in(version).text();
    }
    const auto own_lines = lines_in(versions_[0]);
    for (const auto where : field({"location", "locations", "code_location", "target"}).items()) {
      // If the finding also names a file, its location is often prose, such as "in the second loop".
      if (where.is_string() &&
          (own_file.empty() || WrittenLocation::parse(where.view()).region.kind != Region::Kind::none))
        add_place(where.view(), own_lines);
      const auto lines = lines_in(where);
      if (!file_in(where) && lines.kind == Region::Kind::none) continue;
      add_place(file_in(where) ? file_in(where).text() : own_file, lines.line > 0 ? lines : own_lines,
                where.first_of({"code_snippet", "snippet"}).text());
    }
    if (finding_.places.empty()) add_place(own_file, own_lines, field({"code_snippet", "snippet"}).text());
    for (const auto& file : field({"affected_files", "files"}).texts()) add_place(file);
  }

  /// Looks for the place by the general rule. Returns false if the object only groups other findings, and has read
  /// those.
  bool read_other_place() {
    const Record record(versions_[0], &builder_.repository());
    const auto region = record[Record::Part::line] ? record.region() : Region();
    // A finding with an id stays, even if it also groups others that have severities of their own.
    const bool has_rated_items = versions_[0].first_of({"items", "findings", "issues"}).at(0)["severity"].present();
    if (region.line == 0 && !finding_.id.empty() && has_rated_items) read_inner_records(versions_[0], builder_);
    if (region.line == 0 && !finding_.id.empty()) return true;
    if (region.line == 0 && read_inner_records(versions_[0], builder_)) return false;
    if (finding_.places.empty()) add_place(record.path);
    if (!finding_.places.empty())
      finding_.places[0].region = {.kind = region.kind, .line = region.line, .end_line = region.end_line};
    return true;
  }

  void read_options() {
    const auto file = finding_.places.empty() ? std::string() : builder_.report().files[finding_.places[0].file].path;
    const auto options = field({"options", "fix_options"});
    const auto members = options.members();
    const auto has_letter_key = [](const auto& member) { return member.first.size() == 1; };
    if (!members.empty() && std::ranges::all_of(members, has_letter_key)) {
      for (const auto& [letter, option] : members)
        finding_.options.emplace_back(read_review_option(option, file, builder_)).letter = upper(letter)[0];
    } else {
      for (const auto option : options.items()) finding_.options.push_back(read_review_option(option, file, builder_));
    }
    if (!has_edits(versions_[0])) return;
    if (finding_.options.empty()) {
      finding_.options.push_back(read_review_option(versions_[0], file, builder_));
      return;
    }
    builder_.warn(fmt::format("{} has edits beside its options, and they are left out. Indent them under an option",
                              finding_.id.empty() ? finding_.title : finding_.id));
  }

  std::shared_ptr<const Review> review() const {
    auto review = std::make_shared<Review>();
    const auto strategy = trim(field({"fix_strategy"}).view());
    review->skip = same_name(trim_non_letters(strategy), "skip");
    review->suggested_fix =
        as_prose(field({"suggested_fix", "recommendation"}).otherwise(field({"optimization"})["approach"]));
    // Models sometimes write a whole instruction in `fix_strategy`, which should be a single word.
    if (review->suggested_fix.empty() && strategy.size() > std::string_view("refactor").size())
      review->suggested_fix = strategy;
    review->root_cause = as_prose(field({"root_cause"})["description"].otherwise(field({"root_cause"})));
    review->evidence = as_prose(field({"evidence"}));
    for (const auto& ids : field({"fix_dependencies", "depends_on"}).texts()) {
      for (const auto id : split(ids, ',')) {
        if (!trim(id).empty()) review->dependencies.push_back(one_line(without_colours(trim(id))));
      }
    }
    for (auto* text : {&review->suggested_fix, &review->root_cause, &review->evidence}) *text = printable(trim(*text));
    for (const auto* key : {"dimension", "description", "location", "suggested_fix", "fix_strategy", "fix_complexity",
                            "fix_dependencies", "root_cause", "optimization"}) {
      if (const auto value = field({key}).otherwise(versions_[0][key]); value.present())
        review->plan_fields.emplace_back(key, value.json());
    }
    return review;
  }

  const std::vector<Node>& versions_;
  const ReviewContext& context_;
  ReportBuilder& builder_;
  ReportedFinding finding_;
  std::set<FileNumber> named_files_;
};

}  // namespace

Node file_in(Node object) {
  return object.first_of({"file", "path", "file_path", "filePath", "filename", "file_name", "absolute_file_path",
                          "relative_file_path", "relevant_file"});
}

void read_review_finding(const std::vector<Node>& versions, const ReviewContext& context, ReportBuilder& builder) {
  FindingReader(versions, context, builder).read();
}

}  // namespace fixwright
