#include "core/reports/reviews/review_option.hpp"

#include "core/base/characters.hpp"
#include "core/reports/diff_report.hpp"
#include "core/reports/reported_fixes.hpp"
#include "core/reports/reviews/review_finding.hpp"
#include "core/reports/reviews/written_location.hpp"

namespace fixwright {
namespace {

using Kind = ReportedEdit::Kind;

ReportedEdit read_edit(Node node, std::string_view default_file, ReportBuilder& builder) {
  // A misspelt `old` would turn an edit into a new file.
  for (const auto& member : node.members()) {
    const auto key = lower(member.first);
    const bool like_old =
        key.starts_with("old") || key == "search" || key == "find" || key == "before" || key == "original";
    if (like_old && key != "old" && !node["old"]) fail("an edit has `{}`; the key is `old`", member.first);
  }
  const auto named = file_in(node).text();
  ReportedEdit edit{.file = builder.file(named.empty() ? default_file : named),
                    .region = written_lines(node["line"]),
                    .executable = node["executable"].boolean()};
  if (node["delete"].boolean().value_or(false)) {
    if (node["old"] || node["new"]) fail("an edit with `delete` removes its whole file, and takes no `old` or `new`");
    edit.kind = Kind::remove;
    return edit;
  }
  edit.text = replacement_text(node["new"], "new");
  if (node["old"]) edit.old = replacement_text(node["old"], "old");
  if (edit.old.empty() && edit.region.line > 1)
    fail("an edit has a `line` but no `old`. Give the text to replace in quotes; only a new file has no `old`");
  if (named.empty() && node["old"].present() && !node["old"])
    fail("an edit's `old` is null, as YAML reads a bare NULL or #include. Put it in quotes");
  edit.kind = edit.old.empty() ? Kind::create : Kind::quoted;
  return edit;
}

/// Reads a label such as "B: Add a bounds check [LOW]", whose letter and complexity are optional.
void read_label(std::string_view label, ReportedOption& option) {
  label = trim(label);
  if (label.size() > 2 && is_upper(label[0]) && label[1] == ':') {
    option.letter = label[0];
    label = trim(label.substr(2));
  }
  for (const std::string level : {"LOW", "MEDIUM", "HIGH"}) {
    if (!upper(label).ends_with('[' + level + ']')) continue;
    label = trim(label.substr(0, label.size() - level.size() - 2));
    if (option.complexity.empty()) option.complexity = level;
  }
  option.label = label;
}

}  // namespace

bool has_edits(Node node) {
  return node.first_of({"edits", "edit", "patch"}) || (node["old"] && node["new"].present());
}

ReportedOption read_review_option(Node node, std::string_view default_file, ReportBuilder& builder) {
  // Without a label the node may be the finding itself, whose file is `default_file` already.
  if (file_in(node).is_string() && node["label"]) default_file = file_in(node).view();
  ReportedOption option;
  if (const auto level = upper(trim(node.first_of({"complexity", "fix_complexity"}).view()));
      level == "LOW" || level == "MEDIUM" || level == "HIGH") {
    option.complexity = level;
  }
  read_label(node.first_of({"label", "title", "description"}).otherwise(node).text(), option);
  if (node["label"] || node["title"]) option.description = node["description"].text();
  if (const auto safety = node["safety"]) {
    const auto parsed = parse_safety(safety.view());
    if (!parsed)
      builder.warn(fmt::format("the safety {} counts as unknown. Use safe, unknown, unsafe or manual", safety.json()));
    option.safety = parsed.value_or(Safety::unknown);
  }
  builder.try_edits(option, fmt::format("the option \"{}\"", option.label), [&] {
    const auto patch = node.first_of({"patch", "diff"});
    auto edits = patch ? read_unified_diff(patch.view(), default_file, builder) : std::vector<ReportedEdit>();
    // An option with one edit is often written as that edit.
    const bool is_edit = node["new"].present() && (node["old"] || node["label"]);
    for (const auto edit : node.first_of({"edits", "edit"}).otherwise(is_edit ? node : Node()).items())
      edits.push_back(read_edit(edit, default_file, builder));
    return edits;
  });
  return option;
}

}  // namespace fixwright
