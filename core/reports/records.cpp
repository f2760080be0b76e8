#include "core/reports/records.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/base/characters.hpp"
#include "core/base/regex_search.hpp"
#include "core/base/unicode.hpp"
#include "core/reports/logs/named_places.hpp"
#include "core/reports/logs/tool_heuristics.hpp"

namespace fixwright {
namespace {

using Part = Record::Part;

/// Inner records copy the path, and one of this size is refused later anyway.
constexpr std::size_t max_path = 5000;

/// The usual keys for each `Part`, best first, as `plain_key` spells them. `a.b` is the key b in an object under a.
constexpr std::array usual_keys{
    "file filename filepath absolutefilepath relativefilepath relevantfile sourcefile sourcepath path uri",
    "line linenumber startline linestart beginline linebegin linefrom fromline firstline lineno linenum linenr lnum "
    "row filerow fileline startlinenumber startrow lines.begin lines.start linerange.start sourceline.start "
    "linenumbers linerange filelinerange startlineno",
    "column col startcolumn columnstart begincolumn columnfrom columnnumber colno coloffset byteoffset character char",
    "endline lineend lineto lastline end.line end.row lines.end linerange.end",
    "endcolumn columnend columnto lastcolumn endcoloffset end.column end.character",
    "ruleid rule rule.id rule.name rulename rulenames messageid checkid checkname check check.id checker testid "
    "copname "
    "code code.value errorcode defectcode typeid fromlinter linter bugtype vulnerabilityid queryname key id category "
    "type "
    "source",
    "severity level issueseverity severitylevel risk risklevel priority type kind category impact",
    "description.text message.text message msg issuetext ruledescription description text shortmessage longmessage "
    "title summary reason qualifier descr desc comment problem issue error warning failure what explanation details "
    "checkname #text hint",
    "hint help symbol verbose errordetail advices.text",
    "url link moreinfo ruleinformation helpuri externalinfourl"};

std::string plain_key(std::string_view key) {
  auto plain = lower(key);
  std::erase_if(plain, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return plain;
}

/// The lists under these keys are no open findings: they have passed, or they explain or fix another finding.
bool is_side_key(std::string_view key) {
  static const BytePattern keys(
      R"(^(?:fix|suggest|replace|edit|related|secondary|note|suppress|ignored|passed|skipped|metrics|stat(?:s|istics)|)"
      R"(summary|totals)|trace|flows?$|^(?:stack|steps?|events?|context)$)");
  return key.size() < 24 && !contains(key, ".") && !contains(key, "/") && matches(key, keys);
}

bool is_place_key(std::string_view key) {
  static const BytePattern keys(R"(^(?:locations?|loc|pos|positions?|labels|spans?|ranges?|sourceline|advices)$)");
  return matches(key, keys);
}

/// Returns a number, or the start of a range such as "12-14".
std::optional<std::int64_t> number_in(Node value) {
  return value.integer() ? value.integer() : parse_integer(value.view().substr(0, value.view().find('-')));
}

bool fits(Part part, Node value) {
  if (part == Part::level) return parse_tool_level(value.view()).has_value();
  if (part >= Part::line && part <= Part::end_column) return number_in(value).value_or(INT32_MAX) < INT32_MAX;
  if (part == Part::rule) return !value.text().empty() && !is_level(value.view());
  return !trim(value.view()).empty();
}

/// Converts a number that counts from `first` to one that counts from 1. Tools write -1 for "unknown", which gives 0.
std::uint32_t one_based(Node node, int first) {
  const auto value = number_in(node).value_or(-1);
  return value < first ? 0 : static_cast<std::uint32_t>(value + 1 - first);
}

/// Walks down a value. Each record passes its parts on to those inside it, so a file, a rule or a message may be stated
/// once for many findings.
class RecordWalker {
public:
  explicit RecordWalker(ReportBuilder& builder) : builder_(builder) {}

  /// Returns whether the value has a finding, or an empty list of findings.
  bool walk(Node value, const Record& outer, bool is_item) {
    if (value.is_array()) return walk_list(value.items(), outer);
    if (!value.is_object()) return false;
    Record record(value, &builder_.repository());
    // A program's own log has the same parts as a finding, and a time.
    if (!record[Part::rule] && (value["time"] || value["ts"] || value["timestamp"]) && value["level"]) return false;
    const bool is_own = record[Part::message] || record[Part::rule] || record.region().line > 0;
    const bool is_rated = record[Part::message] && (record[Part::level] || record[Part::rule]);
    // `walk_list` counts such a record if it is an item of a list.
    const bool may_lack_words = !is_item && !is_in_finding_ && record[Part::line] && record[Part::level];
    if (record[Part::message] && record.path.empty()) record.inherit(first_known_frame(value));
    record.inherit(outer);
    const bool has_words = record[Part::message] || record[Part::rule];
    const bool is_placed = is_own && has_words && record.region().line > 0;
    // Records inside a finding are findings too only if they have words of their own.
    Record inner = record;
    if (is_placed) inner.forget_words();
    const auto count = count_;
    const bool was_closed = std::exchange(is_closed_, is_closed_ || Record::is_closed(value));
    const bool was_in_finding = std::exchange(is_in_finding_, is_in_finding_ || is_placed);
    const bool is_explained = walk_members(value, inner, is_placed);
    is_in_finding_ = was_in_finding;
    const bool holds_findings = count_ > count;
    const bool is_complete = is_placed && is_item && is_rated && record[Part::line];
    const bool is_about_file = is_rated && is_item && !is_in_finding_;
    if ((is_placed ? record.path.empty() : may_lack_words) && !holds_findings) {
      builder_.count_unread(value.json(), {}, 0, record[Part::level].view());
    } else if (!record.path.empty() && (is_complete || (!holds_findings && (is_placed || is_about_file)))) {
      add(record);
    }
    is_closed_ = was_closed;
    return is_explained || count_ > count;
  }

  bool walk_list(const std::vector<Node>& items, const Record& outer) {
    std::vector<Node> others;
    const auto count = count_;
    for (const auto item : items) {
      if (!walk(item, outer, true)) others.push_back(item);
    }
    for (const auto item : others) {
      // Beside findings, an entry with a message is a finding about no file. On its own it is not understood.
      const Record record(item);
      if (count_ == count) break;
      if (record[Part::message] && (record[Part::level] || record[Part::rule])) {
        add(record);
      } else if (record[Part::line] && record[Part::level]) {
        builder_.count_unread(item.json(), {}, 0, record[Part::level].view());
      }
    }
    return others.size() < items.size();
  }

  std::size_t count() const { return count_; }

  bool has_unknown_list = false;
  /// The members that may list the tool's own errors, since they have no findings.
  std::vector<std::pair<std::string_view, Node>> errors;

private:
  /// A tool that finds faults at run time gives their place only as a stack.
  Record first_known_frame(Node object) {
    const auto stack = object.first_of({"stack", "frames"});
    for (const auto frame : stack.at(0)["frame"].otherwise(stack).items()) {
      Record record(frame, &builder_.repository());
      if (record.region().line > 0 && !builder_.repository().known_end(record.path).empty()) return record;
    }
    return Record();
  }

  bool walk_members(Node object, const Record& record, bool is_finding) {
    static const BytePattern list_key(
        R"((?:violation|result|issue|diagnostic|warning|message|problem|offense|finding|defect|matche|vulnerabilitie|)"
        R"(failure|file|error)s$|^(?:pmd|jslint|lint|bugcollection)$)");
    bool is_explained = false;
    for (const auto& [name, value] : object.members()) {
      const auto key = plain_key(name);
      if ((!value.is_object() && !value.is_array()) || is_side_key(key) || (is_finding && is_place_key(key))) continue;
      auto outer = record;
      outer.default_severity = severity_of_key(key).value_or(outer.default_severity);
      if (contains(name, ".") && name.size() < max_path && !builder_.repository().known_end(name).empty())
        outer.path = name;
      const auto count = count_;
      const bool is_list = matches(key, list_key);
      const auto members = value.members();
      const bool is_empty = !value.at(0) && std::ranges::all_of(members, [](const auto& member) {
        return !member.second.is_object() && !member.second.is_array();
      });
      if (is_finding && value.is_object()) continue;
      const bool explains = walk(value, outer, false) || (is_list && is_empty);
      is_explained |= explains;
      has_unknown_list |= is_list && !explains && !key.ends_with("files") && !contains(key, "error");
      if (count_ == count && !is_finding && contains(key, "error")) errors.emplace_back(name, value);
    }
    return is_explained;
  }

  void add(const Record& record) {
    ++count_;
    if (is_closed_) return builder_.hide();
    auto finding = record.finding(unknown_tool, builder_);
    if (!record[Part::level]) finding.severity = record.implied_severity();
    if (!record.path.empty()) finding.places.push_back({builder_.file(record.path), record.region()});
    const auto message = std::exchange(finding.description, {});
    builder_.add(std::move(finding), message);
  }

  ReportBuilder& builder_;
  std::size_t count_ = 0;
  bool is_in_finding_ = false;
  bool is_closed_ = false;  ///< The current record, or one around it, is closed.
};

void record_error(std::string_view key, Node value, ReportBuilder& builder) {
  // A count or an empty list has no words.
  const auto first = value.at(0);
  if (!contains(value.json(), " ") && !first.is_string() && !first["message"].is_string()) return;
  builder.record_failure(
      fmt::format("the tool reports errors under `{}`: {}", one_line(key), shortened(value.json(), 300)));
}

}  // namespace

Record::Record(Node object, FileIndex* files) {
  collect(object, {}, 0, files);
  find_path(files);
  other_texts_ = {};
}

void Record::collect(Node object, std::string_view outer_key, std::size_t depth, FileIndex* files) {
  constexpr std::size_t max_depth = 3;
  std::vector<std::pair<std::string, Node>> objects;
  for (const auto& [name, member] : object.members()) {
    auto key = plain_key(name);
    const auto value = member.at(0).otherwise(member);
    // XML makes a list of each child, even of a single one. A longer list is one of records, unless it has places.
    if (value.is_object() && (!member.at(1) || is_place_key(key)) && !is_side_key(key) && depth < max_depth) {
      objects.emplace_back(std::move(key), value);
    } else if (!value.is_object()) {
      offer(key, outer_key, value, depth);
      if (key == "#text" && depth > 0) offer(outer_key, outer_key, value, depth);
      if (files != nullptr && contains(value.view(), ".")) other_texts_.push_back(value);
    }
  }
  std::ranges::stable_partition(objects, [](const auto& each) { return is_place_key(each.first); });
  for (const auto& [key, value] : objects) {
    // An object with a line and words is a record of its own, and one with a list of objects holds records.
    const auto is_list = [](const auto& member) { return member.second.at(1).is_object(); };
    const bool is_part = is_place_key(key) || key == "start" || key == "end";
    const Record alone = is_part ? Record() : Record(value, depth + 1);
    const bool is_record = alone[Part::line] && (alone[Part::message] || alone[Part::rule]);
    if (!is_record && (is_part || std::ranges::none_of(value.members(), is_list)))
      collect(value, key, depth + 1, files);
  }
}

void Record::offer(std::string_view key, std::string_view outer_key, Node value, std::size_t depth) {
  constexpr std::size_t rank_per_level = 100;
  static const auto meanings = [] {
    std::unordered_multimap<std::string, std::pair<Part, std::size_t>> all;
    for (std::size_t part = 0; part < usual_keys.size(); ++part) {
      std::size_t rank = 0;
      for (const auto name : split(std::string_view(usual_keys.at(part)), ' '))
        all.emplace(name, std::pair(static_cast<Part>(part), ++rank));
    }
    return all;
  }();
  auto found = meanings.equal_range(std::string(outer_key) + '.' + std::string(key));
  const bool is_qualified = found.first != found.second;
  if (!is_qualified) found = meanings.equal_range(std::string(key));
  for (auto each = found.first; each != found.second; ++each) {
    const auto [part, order] = each->second;
    const auto rank = order + (is_qualified || key == outer_key ? depth - 1 : depth) * rank_per_level;
    auto& best = parts_.at(static_cast<std::size_t>(part));
    if ((!best.value || rank < best.rank) && fits(part, value)) best = {value, rank};
  }
  if (key == "severity" && depth == 0) numbered_severity_ = value.integer().value_or(0);
  has_protocol_range_ |= key == "character" && outer_key == "start";
  // The Language Server Protocol and tree-sitter count lines and columns from 0.
  counts_from_zero_ |= (key == "character" && outer_key.starts_with("start")) || outer_key == "startpoint";
}

void Record::find_path(FileIndex* files) {
  path = (*this)[Part::file].view().substr(0, max_path);
  if (files == nullptr) return;
  is_known_ = !files->known_end(path).empty();
  for (const auto value : other_texts_) {
    // A text may have a line after the path, or a project's key and a colon before it.
    const auto text = trim(value.view());
    const auto place = is_known_ && (*this)[Part::line] ? NamedPlace() : find_named_place(text, *files);
    const bool is_path = text == place.file || text.ends_with(':' + std::string(place.file));
    if (place.file.empty() || (is_known_ && place.file != path) || (!is_path && place.line == 0)) continue;
    if (written_.line == 0 && place.line > 0) written_ = {Region::Kind::lines, {}, place.line, place.column};
    path = place.file;
    is_known_ = true;
  }
}

void Record::inherit(const Record& outer) {
  const bool has_line = region().line > 0;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const auto part = static_cast<Part>(i);
    const bool is_position = part >= Part::line && part <= Part::end_column;
    if (!parts_.at(i).value && !(is_position && has_line)) parts_.at(i) = outer.parts_.at(i);
  }
  default_severity = outer.default_severity;
  if (!has_line) written_ = outer.written_;
  if (!has_line) counts_from_zero_ = outer.counts_from_zero_;
  if (path.empty() || (!is_known_ && outer.is_known_)) {
    path = outer.path;
    is_known_ = outer.is_known_;
  }
}

void Record::forget_words() {
  // A finding that has a message is complete, so its line does not pass to the records inside it either.
  const auto first = (*this)[Part::message] ? Part::line : Part::rule;
  std::fill(parts_.begin() + static_cast<std::ptrdiff_t>(first), parts_.end(), Ranked());
  if (first == Part::line) written_ = {};
}

bool Record::is_closed(Node object) {
  static const BytePattern closed(
      R"((?i)^\W*(?:closed|fixed|resolved|dismissed|suppressed|false.?positive|won'?t.?fix)\W*$)");
  const auto says_so = [&](const char* key) { return matches(object[key].view(), closed); };
  return std::ranges::any_of(std::array{"status", "state", "resolution", "issueStatus"}, says_so) ||
         object["suppressed"].boolean().value_or(false);
}

Region Record::region(Counting counting, int first_column) const {
  const int first_line = counts_from_zero_ ? 0 : 1;
  if (counts_from_zero_) first_column = 0;
  const Region region{Region::Kind::lines,
                      counting,
                      one_based((*this)[Part::line], first_line),
                      one_based((*this)[Part::column], first_column),
                      one_based((*this)[Part::end_line], first_line),
                      one_based((*this)[Part::end_column], first_column)};
  if (region.line > 0) return region;
  return written_.line > 0 ? written_ : Region{.counting = counting};
}

Severity Record::implied_severity() const {
  // Each tool numbers its levels differently, so a number counts only beside a range of the Language Server Protocol.
  if (has_protocol_range_ && numbered_severity_ >= 1 && numbered_severity_ <= 4) {
    constexpr std::array levels{Severity::high, Severity::medium, Severity::low, Severity::low};
    return levels.at(static_cast<std::size_t>(numbered_severity_ - 1));
  }
  PrintedLine printed;
  parse_message((*this)[Part::message].view(), printed);
  return tool_severity(printed.level, default_severity);
}

ReportedFinding Record::finding(std::string_view tool, ReportBuilder& builder) const {
  ReportedFinding finding;
  finding.tool = tool;
  finding.rule = (*this)[Part::rule].text();
  finding.severity = tool_severity((*this)[Part::level].view(), default_severity);
  finding.description = (*this)[Part::message].view();
  if (const auto link = (*this)[Part::link]; link && !finding.rule.empty())
    finding.rule_info = builder.rule_link(finding.rule, link.view());
  return finding;
}

std::optional<Severity> severity_of_key(std::string_view key) {
  static const BytePattern first_word(
      R"((?i)^(critical|blocker|high|major|error|medium|warning|low|minor|nit)(?:s?$|[^a-z]|issues|findings|priority))");
  return parse_severity(Search(key, first_word)[1]);
}

bool read_records(const std::vector<Node>& values, ReportBuilder& builder) {
  RecordWalker walker(builder);
  const bool is_explained = walker.walk_list(values, Record());
  if (walker.count() == 0 && (!is_explained || walker.has_unknown_list || builder.has_unread())) return false;
  if (walker.has_unknown_list) builder.warn("it has a list whose entries lack a file or a message, and are left out");
  for (const auto& [key, value] : walker.errors) record_error(key, value, builder);
  if (walker.count() == 0 && walker.errors.empty()) record_tool_errors(values.at(0), {}, builder);
  return true;
}

bool read_inner_records(Node object, ReportBuilder& builder) {
  RecordWalker walker(builder);
  const Record outer(object, &builder.repository());
  for (const auto& [key, list] : object.members()) {
    if (!is_side_key(plain_key(key)) && list.at(0).is_object() && Record(list.at(0)).region().line > 0)
      walker.walk(list, outer, false);
  }
  return walker.count() > 0;
}

void record_tool_errors(Node object, Node findings, ReportBuilder& builder) {
  for (const auto& [key, value] : object.members()) {
    const auto plain = lower(key);
    if (plain == "success" && value.boolean() == false && !findings.at(0))
      builder.report().failures.emplace_back("it says that the run failed");
    if (plain.ends_with("errors") || (plain == "error" && !findings.at(0))) record_error(key, value, builder);
  }
}

}  // namespace fixwright
