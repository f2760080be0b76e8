#include "core/state/dismissals.hpp"

#include "core/base/error.hpp"
#include "core/state/stored_fix.hpp"

namespace fixwright {

Dismissals load_dismissals(const StateDirectory& directory) {
  Dismissals dismissals;
  const bool sound = directory.read_json(dismissals_file, [&](Node root) {
    if (!root.is_array()) fail("it is not a list");
    for (const auto node : root.items()) {
      const auto offset = [&](const char* key) { return static_cast<std::size_t>(node[key].integer().value_or(0)); };
      dismissals.push_back({node["id"].text(),
                            node["tool"].text(),
                            node["rule"].text(),
                            node["title"].text(),
                            read_bytes(node["path"]),
                            read_stored_id(node["text"]),
                            {offset("begin"), offset("end")},
                            node["reason"].text()});
    }
  });
  return sound ? dismissals : Dismissals();
}

void update_dismissals(const StateDirectory& directory, const std::function<void(Dismissals&)>& edit) {
  const auto lock = directory.lock_briefly();
  auto dismissals = load_dismissals(directory);
  edit(dismissals);
  JsonWriter out;
  out.objects(dismissals, [&](const Dismissal& each) {
    out.field("id", each.id).field("tool", each.tool).field("rule", each.rule).field("title", each.title);
    write_bytes(out.key("path"), each.path);
    out.field("text", each.text)
        .field("begin", each.range.begin)
        .field("end", each.range.end)
        .field("reason", each.reason);
  });
  directory.write(dismissals_file, out.finish());
}

}  // namespace fixwright
