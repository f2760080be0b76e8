#include "core/reports/formats.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "core/base/digest.hpp"
#include "core/base/regex_search.hpp"
#include "core/base/unicode.hpp"
#include "core/config/config.hpp"
#include "core/data/log_lines.hpp"
#include "core/data/xml.hpp"
#include "core/reports/logs/duplicate_findings.hpp"
#include "core/reports/logs/success_messages.hpp"
#include "core/reports/logs/tool_heuristics.hpp"
#include "core/reports/logs/tool_log.hpp"
#include "core/reports/markdown/markdown_review.hpp"
#include "core/reports/parallel_read.hpp"
#include "core/reports/records.hpp"
#include "core/reports/report_builder.hpp"
#include "core/reports/report_format.hpp"
#include "core/text/code_pages.hpp"

namespace fixwright {
namespace {

/// The first format that recognises a value reads it, so the most specific formats come first.
constexpr std::array formats{&sarif_format,         &ruff_format,       &eslint_format,   &clang_tidy_format,
                             &rustc_format,         &shellcheck_format, &gcc_format,      &linter_table_format,
                             &rdjson_format,        &evaluation_format, &manifest_format, &findings_format,
                             &single_finding_format};

/// Reads data that is in none of the formats. Throws if it is not a report, and then says what it is, if that is known.
void read_unknown_data(const std::vector<Node>& items, ReportBuilder& builder) {
  const auto refuse_if = [&](bool condition, std::string_view what, Hint::Kind next = Hint::Kind::none) {
    if (condition) throw ForeignFile(fmt::format("{}: it is {}.", builder.report().name, what), {next});
  };
  const auto has = [&](std::string_view key) { return items[0][key].present(); };
  refuse_if(has("plan_id"), "a fix plan. Name the review report that it was made from");
  refuse_if(has("features"), "a progress file", Hint::Kind::use_as_feature);
  refuse_if(has("fix_policy"), "a policy", Hint::Kind::use_as_policy);
  refuse_if(has("user_selections"), "a selections file", Hint::Kind::use_as_selections);
  refuse_if(has("execution_summary"), "the summary of a run. Name the report that was fixed");
  const bool is_report = read_records(items, builder);
  const bool is_semgrep = items[0]["results"].at(0)["check_id"].present();
  refuse_if(!is_report && is_semgrep, "Semgrep's own JSON. Run Semgrep with --sarif");
  refuse_if(!is_report && has("html"), "a web page. Download the raw report, and check the address and login");
  refuse_if(!is_report,
            "not a findings report: none of its entries has a file, a line and a message. If the tool can write SARIF, "
            "use that");
  if (is_semgrep) builder.warn("Semgrep's fixes are read only from its --sarif output");
}

void read_items(const std::vector<Node>& items, ReportBuilder& builder) {
  const Format* format = nullptr;
  builder.each(items, [&](Node item) {
    if (format == nullptr || !format->recognises(item)) format = format_of(item);
    if (format != nullptr) return format->read(item, builder);
    if (!read_records({item}, builder)) fail("it is not a finding");
  });
}

/// Whether the value is the JSON record that a coding agent prints at the end of its run.
bool is_agent_record(Node value) {
  return value["structured_output"] || (value["type"].view() == "result" && (value["result"] || value["is_error"]));
}

void read_values(const ParsedValues& values, ReportBuilder& builder);

/// Reads the answer in a coding agent's record, which is a report or a review in Markdown. Throws if the run failed.
void read_agent_answer(Node record, ReportBuilder& builder) {
  if (record["is_error"].boolean().value_or(false) || record["subtype"].view().starts_with("error")) {
    fail("the agent's run failed ({}). Run it again",
         shortened(one_line(record.first_of({"result", "subtype"}).view()), 200));
  }
  const auto answer = record.first_of({"structured_output", "result"});
  if (!answer.is_string() || !read_markdown_review(answer.view(), builder))
    read_values(parse_saved(answer.is_string() ? answer.text() : answer.json()), builder);
}

void read_values(const ParsedValues& values, ReportBuilder& builder) {
  const auto& name = builder.report().name;
  if (values.roots.empty())
    throw ForeignFile(name + ": it is empty. Run the tool again, and check that it writes its report there.");
  std::vector<Node> items;
  for (const auto root : values.roots) std::ranges::copy(root.items(), std::back_inserter(items));
  // `go vet -json` prints `{}` for each clean package. Without other values, `{}` could be any program's output.
  const auto is_empty = [](Node item) { return item.is_object() && item.members().empty(); };
  if (values.roots.size() > 1 && !std::ranges::all_of(items, is_empty)) std::erase_if(items, is_empty);
  if (items.empty()) return;
  if (is_agent_record(items.back()) && format_of(items.back()) == nullptr)
    return read_agent_answer(items.back(), builder);
  if (std::ranges::none_of(items, format_of)) return read_unknown_data(items, builder);

  // An error in a whole document fails the report, but an error in one entry of a list is only a warning.
  if (items.size() == 1 && !values.roots[0].is_array()) return format_of(items[0])->read(items[0], builder);
  read_items(items, builder);
}

/// Whether a text in which no finding was found is meant as JSON, XML or YAML, so that its parser's error would help.
bool may_be_data(std::string_view text, const std::string& name) {
  static const BytePattern start(
      R"(\A\s*(?:\z|[{<]|\[\s*(?:[^A-Za-z\d\s]|\z)|- - |\w+:\s*\n\s+(?:- |\w+:)|\w+: *[&\[{]))");
  static const BytePattern line(
      R"((?mi)^\s*(?:```|~~~\w|\{\s*"|\[\s*[{\]]|\[{3}|<\?xml )|)"
      R"(^(?:- |\s*- (?:\s|\xC2\xA0)*)?["']?(?:findings|issues|comments|problems|title|id|file|path|)"
      R"(diagnostics|[a-z]+_[a-z_]+)["']?:(?:\s|\xC2|$)|^failures:\s+[-\[])");
  // TAP's test results have blocks of YAML between their lines.
  if (text.starts_with("TAP version ")) return false;
  return name.ends_with("ml") || matches(text, start) || matches(text, line) || has_yaml_position(text);
}

std::string likely_cause(std::string_view text, bool names_places) {
  static const BytePattern crash(
      R"((?m)^(?:Traceback \(most|panic: |Exception in |\s+at .*:\d+\)?\r?$)|panicked at |Segmentation fault)");
  static const BytePattern failure(
      R"((?mi)^.*(?:\berrors?\b|\bfatal\b|not found|no such file|denied|could(?: not|n't)|cannot).*)");
  if (contains(text, {"\0", 1})) return "it is a binary file, and not a findings report";
  if (matches(text, crash))
    return "it has a stack trace and no findings, so a program has crashed. Fix that, and run the tool again";
  if (names_places) {
    return "it contains no findings: the lines that name a file and a line number look like a test's output, a stack "
           "trace or prose. If they are findings, give a source a `pattern`";
  }
  const std::string none =
      "it contains no findings: no line has a file of this repository, a line number and a message";
  if (const Search error(text, failure); error)
    return fmt::format("{}. The tool may have failed, or run on other files. It says: {}", none,
                       shortened(one_line(without_colours(error[0])), 200));
  return none + ". Check that it is the tool's output for this repository, or give a source a `pattern`";
}

/// Reads the data that was embedded in a log. Returns whether any of it was a report.
bool read_embedded_reports(const std::vector<LogData::Part>& parts, ReportBuilder& builder) {
  bool any = false;
  for (const auto& part : parts) {
    // Any program may print an empty list, so an empty list is no evidence of a clean scan.
    if (part.text.find_first_not_of("[]{} \n") == std::string::npos) continue;
    try {
      read_values(parse_saved(part.text), builder);
      any = true;
    } catch (const ForeignFile&) {
      builder.warn(fmt::format("the data at line {} is not in a report format that fixwright knows, and is left out",
                               part.line));
    } catch (const Error& error) {
      fail("in the report that starts at line {}: {}", part.line, error.what());
    }
  }
  return any;
}

/// Handles malformed JSON in a log. A log may contain unrelated JSON, so this throws only if the JSON seems to be a
/// report, and otherwise warns.
void check_broken_json(const LogData::Part& broken, ReportBuilder& builder) {
  static const BytePattern report_key(R"re((?i)"(?:findings|runs|results|messages?|diagnostics|code|line|issues)")re");
  if (broken.text.empty()) return;
  if (broken.line == 1 || matches(broken.text, report_key))
    fail("line {}: the JSON is cut off, or mixed with other output. Run the tool again, and save only its report",
         broken.line);
  builder.warn(fmt::format("the JSON at line {} is cut off or broken, and is left out", broken.line));
}

/// Reads the text as a log, and returns whether it has findings or a report. Returns false without reading anything if
/// the text is a single report with at most some prose around it.
bool read_as_log(std::string_view text, ReportBuilder& builder) {
  // The messages in XML may quote findings, and those must not be read. But findings may be printed between documents.
  static const BytePattern next_document(R"(\n(?:<\?xml |<checkstyle|<results version))");
  if (trim(text).starts_with('<') && trim(text).ends_with('>') && holds_xml(text) && !matches(text, next_document))
    return false;
  auto& report = builder.report();
  const auto data = read_log(text, builder);
  const auto printed = report.findings.size();
  // The prose around a report in a fence only repeats it, and the lines of JSON with comments are not a log's.
  const bool is_report = data.fenced || (starts_like_data(text) && !data.broken.text.empty());
  if (!data.has_sure_findings && !data.decorated && (is_report || (printed == 0 && data.parts.size() < 2))) {
    if (is_report || !builder.has_unread() || data.parts.empty()) builder.start_again();
    report.failures.clear();
    return false;
  }
  check_broken_json(data.broken, builder);
  const bool has_report = read_embedded_reports(data.parts, builder);
  drop_duplicate_printed_findings(report, printed);
  return has_report || printed > 0;
}

/// Whether every line is a JSON object. This cheap test saves matching each line of a large report against the patterns
/// for logs.
bool is_json_lines(std::string_view text) {
  for (LogLines lines(text); !lines.empty();) {
    if (const auto line = trim(lines.take()); !line.starts_with("{\"") || !line.ends_with('}')) return false;
  }
  return true;
}

/// Tries each kind of text in turn. YAML comes last, because parsing a long log as YAML takes a lot of time and memory.
void read_text(std::string text, ReportBuilder& builder) {
  if (const auto document = starts_like_data(text) ? Document::parse(text) : std::nullopt) {
    std::string().swap(text);  // Free the text before the findings are allocated.
    return read_values({*document, {document->root()}}, builder);
  }
  if (is_success_message(text)) return;
  if (!is_json_lines(text)) {
    if (read_markdown_review(text, builder)) return;
    const bool is_log = read_as_log(text, builder);
    if (const auto failure = failure_to_run_in(text); !failure.empty())
      builder.report().failures.push_back(shortened(one_line(failure), 200));
    if (is_log) return;
  }
  if (!may_be_data(text, builder.report().name))
    throw ForeignFile(fmt::format("{}: {}.", builder.report().name, likely_cause(text, builder.has_seen_place())));
  static const BytePattern fence("(?m)^ {0,3}(?:```|~~~)");
  static const BytePattern review_item(R"((?m)^(?:#+|[-*]|\d+[.)]) )");
  const bool is_fenced = matches(text, fence);
  const auto prose = is_fenced || matches(text, review_item) ? text : "";
  read_values(parse_saved(std::move(text)), builder);
  // Without a fence, the lines of a YAML report pass for prose. Only a report with no findings has no such lines.
  if (is_fenced || (builder.report().findings.empty() && builder.report().hidden == 0))
    count_places_in_prose(prose, builder);
}

/// In a scan, a finding whose output does not show the tool is attributed to the source that produced it.
void name_tool_after_source(Report& report) {
  if (report.source.empty()) return;
  for (auto& finding : report.findings) {
    if (finding.tool == unknown_tool) finding.tool = tool_of_source(report.source);
  }
}

/// Discards file contents in the report that may be mojibake, because the report's offsets refer to the real text.
void drop_garbled_sources(Report& report) {
  for (auto& file : report.files) {
    if (file.source && may_be_garbled(file.source->view())) file.source.reset();
  }
}

}  // namespace

const Format* format_of(Node value) {
  const auto* const found =
      std::ranges::find_if(formats, [&](const Format* format) { return format->recognises(value); });
  return found == formats.end() ? nullptr : *found;
}

std::string report_digest(const ReportInfo& info, std::string_view bytes) {
  return Digest().add(info.digest).add(bytes).hex();
}

Report read_report(std::string bytes, ReportInfo info, const std::string& root, const Warn& warn,
                   const ListFiles& list_files) {
  info.digest = report_digest(info, bytes);
  Report report{std::move(info)};
  ReportBuilder builder(report, root, warn, [&] { return list_files(root); });
  builder.allow_text_for(bytes.size());
  try {
    if (!read_in_parallel(bytes, root, report)) read_text(decoded(std::move(bytes)), builder);
    merge_translation_units(report);
    if (report.findings.empty() && report.hidden == 0 && !builder.first_fault().empty())
      fail("none of its entries could be read. The first problem is: {}", builder.first_fault());
    name_tool_after_source(report);
    builder.account_for_unread();
    if (report.findings.empty() && !report.failures.empty()) {
      fail("{}, so it does not count as a clean scan. Fix that, and run the tool again",
           shortened(one_line(join(report.failures, "; ")), 600));
    }
    drop_garbled_sources(report);
  } catch (const ForeignFile&) {
    throw;
  } catch (const Error& error) {
    const std::string_view cause = error.what();
    if (!report.path.empty() && cause.starts_with(report.name + ':')) throw;
    fail("{}: {}{}", report.name, cause, cause.ends_with('.') ? "" : ".");
  }
  return report;
}

}  // namespace fixwright
