#include "core/state/dismissals.hpp"

#include "core/base/error.hpp"
#include "core/state/migrations.hpp"
#include "core/state/stored_fix.hpp"

namespace fixwright {
namespace {

Dismissal read_dismissal(Node node) {
  Dismissal dismissal{.id = node["id"].text(),
                      .tool = node["tool"].text(),
                      .rule = node["rule"].text(),
                      .title = node["title"].text(),
                      .path = read_bytes(node["path"]),
                      .text = read_stored_id(node["text"]),
                      .reason = node["reason"].text()};
  if (node["occurrence"].is_string()) {
    dismissal.fingerprint =
        Fingerprint::of(dismissal.anchor(), node["code"].view(), node["occurrence"].view(), node["marked"].view());
  }
  return dismissal;
}

void write_dismissal(JsonWriter& out, const Dismissal& dismissal) {
  out.field("id", dismissal.id).field("tool", dismissal.tool).field("rule", dismissal.rule);
  out.field("title", dismissal.title);
  write_bytes(out.key("path"), dismissal.path);
  out.field("text", dismissal.text);
  if (const auto& fingerprint = dismissal.fingerprint) {
    out.field("code", fingerprint->code).field("occurrence", fingerprint->occurrence());
    out.field("marked", fingerprint->marked);
  }
  out.field("reason", dismissal.reason);
}

}  // namespace

Dismissals load_dismissals(const StateDirectory& directory, const FindText& find_text) {
  Dismissals dismissals;
  std::vector<std::optional<Range>> old_ranges;
  const bool is_valid = directory.read_json(dismissals_file, [&](Node root) {
    if (!root.is_array()) fail("it is not a list");
    for (const auto node : root.items()) {
      dismissals.push_back(read_dismissal(node));
      old_ranges.push_back(format_2_range(node));
    }
  });
  if (!is_valid) return {};
  // Texts are read outside `read_json`, which would take a failure to read one for damage to the dismissals.
  for (std::size_t i = 0; i < dismissals.size(); ++i) {
    if (const auto& range = old_ranges[i]) add_fingerprint(dismissals[i], *range, find_text);
  }
  return dismissals;
}

void update_dismissals(const StateDirectory& directory, const FindText& find_text,
                       const std::function<void(Dismissals&)>& edit) {
  const auto lock = directory.lock_briefly();
  auto dismissals = load_dismissals(directory, find_text);
  edit(dismissals);
  JsonWriter out;
  out.objects(dismissals, [&](const Dismissal& dismissal) { write_dismissal(out, dismissal); });
  directory.write(dismissals_file, out.finish());
}

}  // namespace fixwright
