#include "core/state/stored_fix.hpp"

#include <algorithm>
#include <array>

#include "core/base/digest.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

constexpr std::array<std::string_view, 3> action_names{"edit", "create", "remove"};

std::size_t read_offset(Node node) {
  const auto offset = node.integer();
  if (!offset || *offset < 0) fail("an offset is missing");
  return static_cast<std::size_t>(*offset);
}

}  // namespace

void write_bytes(JsonWriter& out, std::string_view bytes) {
  if (is_utf8(bytes)) {
    out.string(bytes);
  } else {
    out.object([&] { out.field("hex", to_hex(bytes)); });
  }
}

std::string read_bytes(Node node) {
  if (!node.is_string() && !node["hex"].is_string()) fail("a text is missing");
  return node.is_string() ? node.text() : from_hex(node["hex"].view());
}

std::string read_stored_path(Node node) {
  auto path = read_bytes(node);
  if (path.empty() || path.starts_with('/') || contains('/' + path + '/', "/../"))
    fail("a path is not inside the work tree");
  return path;
}

std::string read_stored_id(Node node) {
  if (node.view().find_first_not_of("0123456789abcdef") != std::string_view::npos) fail("an id is not hexadecimal");
  return std::string(node.view());
}

StoredFix StoredFix::of(const FileFix& fix) {
  return {fix.path(), fix.action(), fix.baseline().id(), fix.change().parts(), fix.executable()};
}

std::optional<FileFix> StoredFix::bind(const FileText& text) const {
  if (!text || text->id() != baseline) return std::nullopt;
  auto change = Change::make(*text, parts);
  if (!change) return std::nullopt;
  return FileFix(path, action, std::move(*change), executable);
}

void StoredFix::write(JsonWriter& out) const {
  out.object([&] {
    write_bytes(out.key("path"), path);
    out.field("action", action_names.at(static_cast<std::size_t>(action))).field("baseline", baseline);
    if (executable) out.field("executable", *executable);
    out.key("edits").array(parts, [&](const Replacement& part) {
      write_bytes(out.open('[').number(part.range.begin).number(part.range.end), part.text);
      out.number(part.rank).boolean(part.inferred).close(']');
    });
  });
}

StoredFix StoredFix::read(Node node) {
  const auto* const action = std::ranges::find(action_names, node["action"].view());
  if (action == action_names.end()) fail("an action is unknown");
  StoredFix fix{read_stored_path(node["path"]),
                static_cast<Action>(action - action_names.begin()),
                read_stored_id(node["baseline"]),
                {},
                node["executable"].boolean()};
  if (fix.baseline.empty()) fail("a baseline is missing");
  for (const auto edit : node["edits"].items()) {
    fix.parts.push_back({{read_offset(edit.at(0)), read_offset(edit.at(1))},
                         read_bytes(edit.at(2)),
                         edit.at(3).integer().value_or(0),
                         edit.at(4).boolean().value_or(false)});
  }
  return fix;
}

}  // namespace fixwright
