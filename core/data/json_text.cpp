#include "core/data/json_text.hpp"

#include <algorithm>
#include <span>

#include "core/base/error.hpp"
#include "core/data/json_scanner.hpp"
#include "core/data/json_writer.hpp"

namespace fixwright {
namespace {

constexpr std::string_view blanks = " \t\r\n";

/// A member of an object, with the offsets of its key, of its value, and of the end of its value.
struct Member {
  std::string name;
  std::size_t key;
  std::size_t value;
  std::size_t end;
};

/// Returns the members of the object that opens at offset `brace`.
std::vector<Member> members_at(std::string_view json, std::size_t brace) {
  std::vector<Member> members;
  auto at = json.find_first_of("\"}", brace);
  while (json[at] == '"') {
    const auto key_end = end_of_value(json, at);
    const auto value = json.find_first_not_of(" \t\r\n:", key_end);
    const auto end = end_of_value(json, value);
    auto name = Document::parse(std::string(json.substr(at, key_end - at))).value().root().text();
    members.push_back({std::move(name), at, value, end});
    at = json.find_first_of("\"}", end);
  }
  return members;
}

std::string wrapped_in_objects(std::span<const std::string> path, std::string value) {
  for (auto key = path.rbegin(); key != path.rend(); ++key)
    value = JsonWriter().open('{').key(*key).raw(value).close('}').finish();
  return value;
}

/// Returns the indentation of the line that contains offset `at`.
std::string_view indent_at(std::string_view json, std::size_t at) {
  const auto line = json.substr(json.rfind('\n', at) + 1);
  return line.substr(0, line.find_first_not_of(" \t"));
}

/// Formats `value` in the layout of the document `json`, to be inserted on a line that has `indent`.
std::string in_layout_of(const std::string& value, std::string_view json, std::string_view indent) {
  const auto first_break = trim(json).find('\n');
  JsonWriter out(first_break == std::string_view::npos ? JsonWriter::Layout::compact : JsonWriter::Layout::indented);
  const auto lines = split_copies(out.node(Document::parse(value).value().root()).finish(), '\n');
  const auto indent_step = indent_at(json, json.find('"'));
  std::string text = lines[0];
  for (auto line = lines.begin() + 1; line != lines.end(); ++line) {
    const auto spaces = line->find_first_not_of(' ');
    text.append(contains(json, "\r\n") ? "\r\n" : "\n").append(indent);
    for (std::size_t level = 0; level < spaces / 2; ++level) text += indent_step;
    text += line->substr(spaces);
  }
  return text;
}

/// Returns `name` as a key and a colon, with the same white space around them as the member `model` has.
std::string key_spaced_like(const Member& model, const std::string& json, const std::string& name) {
  const auto gap = json.find_last_not_of(blanks, model.key - 1) + 1;
  const auto key_end = end_of_value(json, model.key);
  return json.substr(gap, model.key - gap) + std::string(trim(JsonWriter().string(name).finish())) +
         json.substr(key_end, model.value - key_end);
}

}  // namespace

std::string with_member(std::string json, const Strings& path, const std::string& value) {
  auto at = json.find_first_not_of(blanks);
  std::span rest(path);
  // The walk stops early at `null` or an empty object, which is then replaced as a whole.
  for (; !rest.empty() && json[at] != 'n'; rest = rest.subspan(1)) {
    if (json[at] != '{') fail("`{}` has no object to go into", rest[0]);
    const auto members = members_at(json, at);
    if (members.empty()) break;
    // If two members have the same name, JavaScript and Python read the last.
    const auto found = std::ranges::find(members.rbegin(), members.rend(), rest[0], &Member::name);
    if (found != members.rend()) {
      at = found->value;
      continue;
    }
    const auto& last = members.back();
    const auto new_value = in_layout_of(wrapped_in_objects(rest.subspan(1), value), json, indent_at(json, last.key));
    return json.insert(last.end, ',' + key_spaced_like(last, json, rest[0]) + new_value);
  }
  return json.replace(at, end_of_value(json, at) - at,
                      in_layout_of(wrapped_in_objects(rest, value), json, indent_at(json, at)));
}

}  // namespace fixwright
