#include "core/output/finding_list.hpp"

#include "core/data/json_writer.hpp"
#include "core/tracking/place_follower.hpp"

namespace fixwright {

FindingList list_findings(const RepoState& state, const Catalog& catalog, const Statuses& statuses,
                          const FindingIndexes& findings) {
  std::unordered_map<std::string_view, PlaceFollower> followers;
  FindingList list{catalog, {}};
  for (const auto index : findings) {
    const auto& place = catalog.findings[index].place;
    auto line = place.line;
    if (place.resolved && state.disk_text(place.path)) {
      line = followers.try_emplace(place.path, *state.disk_text(place.path)).first->second.line_of(place);
    }
    list.rows.push_back({.finding = catalog.findings[index],
                         .index = static_cast<std::uint32_t>(index),
                         .phase = static_cast<std::uint32_t>(catalog.phase_of(index)),
                         .line = static_cast<std::uint32_t>(line),
                         .status = statuses[index]});
  }
  return list;
}

void write_row(JsonWriter& out, const FindingList::Row& row, HintRenderer render_hint, const Strings& diffs) {
  const auto number_or_null = [&](std::string_view key, std::size_t number) {
    if (number == 0) {
      out.key(key).null();
    } else {
      out.field(key, number);
    }
  };
  const auto& finding = row.finding;
  out.field("id", finding.id).field("tool", finding.tool).field_or_null("rule", finding.rule);
  out.field("severity", name(finding.severity)).field("title", finding.title).field("description", finding.description);
  out.field_or_null("file", finding.place.resolved ? finding.place.path : "");
  if (!finding.place.resolved) out.field_if_any("reported_file", finding.place.path);
  number_or_null("line", row.line);
  number_or_null("phase", row.phase);
  out.field("status", name(row.status));
  out.key("options").objects(finding.options, [&](const Option& option) {
    out.field("letter", {&option.letter, 1}).field("label", option.label).field("safety", name(option.safety));
    out.field("worded", option.is_prose_only());
    if (const auto number = static_cast<std::size_t>(&option - finding.options.data()); number < diffs.size())
      out.field_or_null("diff", diffs[number]);
    if (option.problem)
      out.field("code", name(option.problem->code)).field("problem", option.problem->message(render_hint));
  });
}

std::string to_json(const FindingList& list, HintRenderer render_hint, JsonWriter out) {
  out.object([&] {
    out.key("findings").objects(list.rows, [&](const FindingList::Row& row) { write_row(out, row, render_hint, {}); });
    out.field("hidden", list.catalog.hidden).field("duplicates", list.catalog.duplicates);
  });
  return out.finish();
}

}  // namespace fixwright
