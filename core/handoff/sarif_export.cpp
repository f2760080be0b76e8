#include <algorithm>
#include <span>

#include "core/base/unicode.hpp"
#include "core/data/json_writer.hpp"
#include "core/handoff/finding_list.hpp"
#include "core/locate/claims.hpp"
#include "core/locate/place_follower.hpp"

namespace fixwright {
namespace {

using Rows = std::vector<const FindingList::Row*>;

std::string_view level_of(Severity severity) {
  constexpr std::array levels{"error", "error", "warning", "note", "none"};
  return levels.at(static_cast<std::size_t>(severity));
}

class SarifWriter {
public:
  SarifWriter(const RepoState& state, const Catalog& catalog) : state_(state), claims_(state, catalog.findings) {}

  std::string write(const std::map<std::string, Rows>& by_tool) {
    out_.object([&] {
      out_.field("$schema", "https://json.schemastore.org/sarif-2.1.0.json").field("version", "2.1.0");
      out_.key("runs").objects(by_tool, [&](const auto& tool) { write_run(tool.first, tool.second); });
    });
    return out_.finish();
  }

private:
  void text(std::string_view key, std::string_view words) {
    out_.key(key).object([&] { out_.field("text", words); });
  }

  PlaceFollower* follower(const std::string& path) {
    const auto& text = state_.disk_text(path);
    return text ? &followers_.try_emplace(path, *text, Counting{Unit::utf16}).first->second : nullptr;
  }

  void write_region(std::string_view key, const LineIndex& lines, Range range) {
    const auto begin = lines.position(range.begin);
    const auto end = lines.position(range.end);
    out_.key(key).object([&] {
      out_.field("startLine", begin.line + 1).field("startColumn", begin.column + 1);
      out_.field("endLine", end.line + 1).field("endColumn", end.column + 1);
    });
  }

  void write_file(const std::string& path) {
    out_.key("artifactLocation").object([&] { out_.field("uri", file_uri(path)); });
  }

  void write_place(const Place& place) {
    out_.key("physicalLocation").object([&] {
      write_file(place.path);
      if (place.line == 0) return;
      if (auto* now = place.resolved ? follower(place.path) : nullptr)
        return write_region("region", now->lines(), now->range_of(place));
      out_.key("region").object([&] { out_.field("startLine", place.line); });
    });
    if (!place.note.empty()) text("message", place.note);
  }

  /// The option's edits in the working files; none unless all fit, and SARIF can say them.
  std::vector<std::pair<std::string, Change>> changes_of(const Option& option) {
    std::vector<std::pair<std::string, Change>> changes;
    for (const auto& part : option.fix) {
      auto placed = claims_.tracker().place(part, state_.disk_text(part.path()), Layer::working);
      if (part.action() != Action::edit || placed.kind != Placement::Kind::fits) return {};
      const auto bom = placed.change.base().size() - without_bom(placed.change.base().view()).size();
      if (std::ranges::any_of(placed.change.parts(),
                              [&](const auto& edit) { return edit.range.begin < bom || !is_utf8(edit.text); }))
        return {};
      changes.emplace_back(part.path(), std::move(placed.change));
    }
    return changes;
  }

  void write_fixes(const Finding& finding) {
    bool any = false;
    for (const auto& option : finding.options) {
      const auto changes = changes_of(option);
      if (changes.empty()) continue;
      if (!std::exchange(any, true)) out_.key("fixes").open('[');
      out_.object([&] {
        text("description", option.label);
        out_.key("artifactChanges").objects(changes, [&](const auto& change) {
          write_file(change.first);
          out_.key("replacements").objects(change.second.parts(), [&](const Replacement& edit) {
            write_region("deletedRegion", follower(change.first)->lines(), edit.range);
            text("insertedContent", edit.text);
          });
        });
        out_.key("properties").object([&] {
          out_.field("letter", {&option.letter, 1}).field("safety", name(option.safety));
        });
      });
    }
    if (any) out_.close(']');
  }

  void write_result(const Finding& finding) {
    out_.field("ruleId", finding.rule_or_id()).field("level", level_of(finding.severity));
    // The level `none` is only for results that are not failures.
    if (finding.severity == Severity::info) out_.field("kind", "informational");
    const bool adds_to_title = !finding.description.empty() && !finding.description.starts_with(finding.title);
    text("message",
         adds_to_title ? finding.title + '\n' + finding.description : std::max(finding.title, finding.description));
    if (!finding.place.path.empty())
      out_.key("locations").objects(std::span(&finding.place, 1), [&](const Place& place) { write_place(place); });
    if (!finding.related.empty()) {
      out_.key("relatedLocations").objects(finding.related, [&](const Place& place) {
        out_.field("id", &place - finding.related.data());
        write_place(place);
      });
    }
    write_fixes(finding);
    out_.key("properties").object([&] {
      out_.field("id", finding.id).field("severity", name(finding.severity));
      if (finding.severity == Severity::critical) out_.field("security-severity", "9.0");
    });
  }

  void write_run(const std::string& tool, const Rows& rows) {
    std::map<std::string, const RuleInfo*> rules;
    for (const auto* row : rows) {
      if (!row->finding.rule.empty()) rules[row->finding.rule] = row->finding.rule_info.get();
    }
    out_.key("tool").open('{').key("driver").object([&] {
      out_.field("name", tool).key("rules").objects(rules, [&](const auto& rule) {
        out_.field("id", rule.first);
        if (rule.second == nullptr) return;
        out_.field_if_any("helpUri", replace_all(rule.second->url, " ", "%20"));
        if (!rule.second->help.empty()) text("help", rule.second->help);
      });
    });
    out_.close('}').field("columnKind", "utf16CodeUnits").field("newlineSequences", Strings{"\r\n", "\n"});
    out_.key("results").objects(rows, [&](const auto* row) { write_result(row->finding); });
  }

  const RepoState& state_;
  Claims claims_;
  JsonWriter out_;
  std::map<std::string, PlaceFollower> followers_;
};

}  // namespace

std::string to_sarif(const RepoState& state, const FindingList& list) {
  std::map<std::string, Rows> by_tool;
  for (const auto& row : list.rows) {
    if (row.status == Status::open || row.status == Status::stale) by_tool[row.finding.tool].push_back(&row);
  }
  if (by_tool.empty()) by_tool["fixwright"];
  return SarifWriter(state, list.catalog).write(by_tool);
}

}  // namespace fixwright
