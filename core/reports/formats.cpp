#include "core/reports/formats.hpp"

#include <algorithm>
#include <array>

#include "core/base/digest.hpp"
#include "core/base/unicode.hpp"
#include "core/reports/code_pages.hpp"
#include "core/reports/diff_report.hpp"
#include "core/reports/linter_table.hpp"
#include "core/reports/markdown_review.hpp"
#include "core/reports/piecewise.hpp"
#include "core/reports/printed_text.hpp"
#include "core/reports/reading.hpp"

namespace fixwright {
namespace {

/// The most particular first.
constexpr std::array formats{&sarif_format,         &ruff_format,       &eslint_format,   &clang_tidy_format,
                             &rustc_format,         &shellcheck_format, &gcc_format,      &linter_table_format,
                             &rdjson_format,        &evaluation_format, &manifest_format, &findings_format,
                             &single_finding_format};

/// Says what a near miss is, and what to give in its place.
ForeignFile near_miss(const std::string& name, Node value) {
  const auto it_is = [&](std::string_view what, Hint::Kind next = Hint::Kind::none) {
    return ForeignFile(fmt::format("{}: {}.", name, what), {next});
  };
  if (value["plan_id"]) return it_is("it is a fix plan. Name the review report that it was made from");
  if (value["features"]) return it_is("it is a progress file", Hint::Kind::use_as_feature);
  if (value["fix_policy"]) return it_is("it is a policy", Hint::Kind::use_as_policy);
  if (value["user_selections"]) return it_is("it holds selections", Hint::Kind::use_as_selections);
  if (value["execution_summary"]) return it_is("it is the summary of a run. Name the report that was fixed");
  if (value["results"].at(0)["check_id"]) return it_is("it is Semgrep's own JSON. Run Semgrep with --sarif");
  return it_is(
      "it is not a findings report. fixwright reads SARIF 2.1.0, many linters' JSON and XML, `file:line: message` "
      "lines, diffs, "
      "Markdown reviews, and a `findings` list in JSON or YAML. For other text, give a source a `pattern`");
}

/// It writes `{}` for each package. One alone may be anybody's empty answer.
bool is_clean_go_vet(std::string_view bytes) {
  if (!bytes.starts_with("{}")) return false;
  const auto lines = split(trim(bytes), '\n');
  return lines.size() > 1 && std::ranges::all_of(lines, [](std::string_view line) { return trim(line) == "{}"; });
}

void read_items(const std::vector<Node>& items, Reading& reading) {
  const Format* format = nullptr;
  reading.each(items, [&](Node item) {
    if (format == nullptr || !format->recognises(item)) format = format_of(item);
    if (format == nullptr) fail("it is not a finding");
    format->read(item, reading);
  });
}

bool is_agents_answer(Node value) {
  return value["structured_output"] || (value["type"].view() == "result" && (value["result"] || value["is_error"]));
}

bool is_agents_prose(Node value) {
  return is_agents_answer(value) && !value["structured_output"] && value["subtype"].view() == "success" &&
         !value["is_error"].boolean().value_or(false);
}

/// What a coding agent has answered, out of the record of its run.
Values answer_in(Node record) {
  if (record["is_error"].boolean().value_or(false) || record["subtype"].view().starts_with("error")) {
    fail("the agent's run failed ({}). Run it again",
         shortened(one_line(record["result"].otherwise(record["subtype"]).view()), 200));
  }
  const auto answer = record["structured_output"].otherwise(record["result"]);
  return parse_saved(answer.is_string() ? answer.text() : answer.json());
}

void read_values(const Values& values, Reading& reading) {
  const auto& name = reading.report().name;
  if (values.roots.empty())
    throw ForeignFile(name + ": it is empty. Run the tool again, and check that it writes its report there.");
  std::vector<Node> items;
  for (const auto root : values.roots) std::ranges::copy(root.items(), std::back_inserter(items));
  if (items.empty()) return;
  // go vet writes `{}` for each package in which it finds nothing.
  if (values.roots.size() > 1 && std::ranges::any_of(items, linter_table_format.recognises))
    std::erase_if(items, [](Node item) { return item.is_object() && item.members().empty(); });
  if (is_agents_prose(items.back()) && read_markdown_review(items.back()["result"].view(), reading)) return;
  if (is_agents_answer(items.back()) && format_of(items.back()) == nullptr)
    return read_values(answer_in(items.back()), reading);
  if (std::ranges::none_of(items, format_of)) throw near_miss(name, items[0]);

  // What is wrong with a whole document sinks the report. What is wrong with one entry of a list does not.
  if (items.size() == 1 && !values.roots[0].is_array()) return format_of(items[0])->read(items[0], reading);
  reading.report().findings.reserve(items.size());
  read_items(items, reading);
  if (reading.report().findings.empty() && reading.report().hidden == 0 && reading.has_left_out())
    fail("none of its entries could be read");
}

/// Whether the JSON or YAML among a log's lines has findings. A stray `[]` must not hide those of the lines.
bool read_data_in_log(const std::string& text, Reading& reading) {
  try {
    if (may_hold_data(text)) read_values(parse_saved(text), reading);
  } catch (const ForeignFile&) {
    return false;
  }
  return !reading.report().findings.empty() || reading.report().hidden > 0;
}

/// Text that does not look like data was hardly meant as YAML, so that fault alone would mislead.
Values parse_data(std::string text, const std::string& name) {
  const auto start = trim(text).substr(0, 1);
  const bool is_data = start.empty() || contains("[{<`", start) || name.ends_with("ml") || name.ends_with(".json");
  try {
    return parse_saved(std::move(text));
  } catch (const Error& error) {
    if (is_data) throw;
    fail(
        "no line of it reads as a finding, such as `file:line: message`; a source's `pattern` can read other shapes. "
        "If it is meant as YAML: {}",
        error.what());
  }
}

/// The last resort. Lines are looked at first, since to try a long log as YAML takes much time and memory.
void read_data_or_lines(std::string bytes, Reading& reading) {
  auto text = decoded(std::move(bytes));
  if (is_all_clear(text)) return;
  if (!has_printed_findings(text)) return read_values(parse_data(std::move(text), reading.report().name), reading);
  if (!read_data_in_log(text, reading)) read_printed_findings(text, reading);
}

}  // namespace

const Format* format_of(Node value) {
  const auto* const found =
      std::ranges::find_if(formats, [&](const Format* format) { return format->recognises(value); });
  return found == formats.end() ? nullptr : *found;
}

Report read_report(std::string bytes, ReportInfo info, const std::string& root, const Warn& warn) {
  info.digest = Digest().add(info.digest).add(bytes).hex();
  if (is_clean_go_vet(bytes)) bytes = "[]";
  Report report{std::move(info)};
  Reading reading(report, root, warn);
  try {
    const bool written = read_diff_report(bytes, reading) || read_markdown_review(bytes, reading);
    if (!written && !read_piecewise(bytes, root, report)) read_data_or_lines(std::move(bytes), reading);
    for (const auto* format : formats) {
      if (format->finish != nullptr) format->finish(reading);
    }
    if (report.findings.empty() && !report.failures.empty()) {
      fail("{}, so this is no clean scan. Mend that, and run the tool again",
           shortened(one_line(join(report.failures, "; ")), 600));
    }
    // The report's offsets count in the true text, not in a garbled copy of it.
    for (auto& file : report.files) {
      if (file.source && may_be_garbled(file.source->view())) file.source.reset();
    }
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
