#include "core/reports/tools/linter_table.hpp"

#include <algorithm>

#include "core/base/unicode.hpp"
#include "core/reports/records.hpp"

namespace fixwright {
namespace {

/// Removes the text up to and including the first separator, and returns it without the separator.
std::string_view take_until(std::string_view& text, char separator) {
  const auto piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

/// Returns the value at `path`. Here `*` selects an object's first member.
Node follow(Node node, std::string_view path) {
  while (!path.empty() && node.present()) {
    const auto step = take_until(path, '.');
    if (step == "*") {
      const auto members = node.members();
      node = members.empty() ? Node() : members[0].second;
    } else {
      node = node.is_array() && step.size() == 1 ? node.at(static_cast<std::size_t>(step[0] - '0')) : node[step];
    }
  }
  return node;
}

bool has_any_path(Node value, std::string_view alternatives) {
  while (!alternatives.empty()) {
    auto expected_prefix = take_until(alternatives, '|');
    const auto found = follow(value, take_until(expected_prefix, '='));
    if (found.present() && found.view().starts_with(expected_prefix)) return true;
  }
  return false;
}

const LinterRow* row_of(Node value) {
  for (const auto& row : linter_rows()) {
    bool fits = true;
    for (auto signature = row.signature; fits && !signature.empty();)
      fits = has_any_path(value, take_until(signature, ' '));
    if (fits) return &row;
  }
  return nullptr;
}

using VisitList = std::function<void(Node list, Node owner, std::string_view key)>;

void for_each_list(Node owner, std::string_view path, const VisitList& visit) {
  const auto step = take_until(path, '.');
  const auto enter = [&](std::string_view key, Node list) {
    if (path.empty()) return visit(list, owner, key);
    for (const auto item : list.items()) for_each_list(item, path, visit);
  };
  if (step != "*") return enter(step, owner[step]);
  for (const auto& [key, list] : owner.members()) enter(key, list);
}

void read_entry(const LinterRow& row, const LinterEntry& entry, ReportBuilder& builder) {
  const Record record(entry.item);
  auto finding = record.finding(row.tool, builder);
  if (const auto path = row.owner_file.empty() ? record.path : entry.owner[row.owner_file].text(); !path.empty())
    finding.places.push_back({builder.file(path), record.region(row.counting, row.first_column)});
  if (row.complete != nullptr && !row.complete(entry, finding, builder)) return builder.hide();

  auto message = std::exchange(finding.description, {});
  if (message.empty() && finding.rule.empty()) fail("it has no message or rule");
  if (const auto detail = record[Record::Part::detail].view(); !detail.empty() && detail != message)
    message.append("\n").append(detail);
  builder.add(std::move(finding), message);
}

void record_failure(const LinterRow& row, const LinterEntry& entry, ReportBuilder& builder) {
  auto reason = entry.item.is_string() ? entry.item.text() : Record(entry.item)[Record::Part::message].text();
  if (reason.empty()) reason = "it could not check a file";
  const auto file = entry.item["filename"].otherwise(entry.owner[row.owner_file]).otherwise(entry.owner["path"]).view();
  builder.record_failure(fmt::format("{} failed{}{}: {}", row.tool, file.empty() ? "" : " on ", one_line(file),
                                     shortened(one_line(reason), 300)));
}

void read_with_row(Node value, ReportBuilder& builder) {
  const auto& row = *row_of(value);
  for (auto paths = row.failures; !paths.empty();) {
    for_each_list(value, take_until(paths, '|'), [&](Node list, Node owner, std::string_view key) {
      for (const auto item : list.items()) record_failure(row, {item, owner, key}, builder);
    });
  }
  if (row.entries == "-") return;
  if (row.entries.empty()) return read_entry(row, {value, {}, {}}, builder);
  for_each_list(value, row.entries, [&](Node list, Node owner, std::string_view key) {
    // An analyser that failed writes an error in place of its list. The loop above has recorded that error.
    if (list["error"] && !row.failures.empty()) return;
    builder.each(list.items(), [&](Node item) { read_entry(row, {item, owner, key}, builder); });
  });
}

bool has_row(Node value) {
  return row_of(value) != nullptr;
}

}  // namespace

const Format linter_table_format{has_row, read_with_row};

}  // namespace fixwright
