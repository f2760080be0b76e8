#include "core/data/json_text.hpp"

#include <algorithm>
#include <span>

#include "core/base/error.hpp"
#include "core/data/json_scanner.hpp"
#include "core/data/json_writer.hpp"

namespace fixwright {
namespace {

constexpr std::string_view blanks = " \t\r\n";

struct Member {
  std::string name;
  std::size_t key;
  std::size_t value;
  std::size_t end;
};

/// Of the object that opens at `brace`.
std::vector<Member> members_at(std::string_view json, std::size_t brace) {
  std::vector<Member> members;
  for (auto at = json.find_first_of("\"}", brace); json[at] == '"';
       at = json.find_first_of("\"}", members.back().end)) {
    const auto key_end = end_of_value(json, at);
    const auto value = json.find_first_not_of(" \t\r\n:", key_end);
    members.push_back({Document::parse(std::string(json.substr(at, key_end - at))).value().root().text(), at, value,
                       end_of_value(json, value)});
  }
  return members;
}

std::string nested(std::span<const std::string> path, std::string value) {
  for (auto key = path.rbegin(); key != path.rend(); ++key)
    value = JsonWriter().open('{').key(*key).raw(value).close('}').finish();
  return value;
}

/// The blanks at the start of the line that holds `at`.
std::string_view indent_at(std::string_view json, std::size_t at) {
  const auto line = json.substr(json.rfind('\n', at) + 1);
  return line.substr(0, line.find_first_not_of(" \t"));
}

/// `value` in the document's own layout, for a place on a line with `indent`.
std::string laid_out(const std::string& value, std::string_view json, std::string_view indent) {
  const auto first_break = trim(json).find('\n');
  JsonWriter out(first_break == std::string_view::npos ? JsonWriter::Layout::compact : JsonWriter::Layout::indented);
  const auto lines = split_copies(out.node(Document::parse(value).value().root()).finish(), '\n');
  const auto step = indent_at(json, json.find('"'));
  std::string text = lines[0];
  for (auto line = lines.begin() + 1; line != lines.end(); ++line) {
    const auto spaces = line->find_first_not_of(' ');
    text.append(contains(json, "\r\n") ? "\r\n" : "\n").append(indent);
    for (std::size_t level = 0; level < spaces / 2; ++level) text += step;
    text += line->substr(spaces);
  }
  return text;
}

}  // namespace

std::string with_member(std::string json, const Strings& path, const std::string& value) {
  auto at = json.find_first_not_of(blanks);
  std::span rest(path);
  for (; !rest.empty() && json[at] != 'n'; rest = rest.subspan(1)) {
    if (json[at] != '{') fail("`{}` has no object to go into", rest[0]);
    const auto members = members_at(json, at);
    if (members.empty()) break;
    // Of two with one name, JavaScript and Python read the last.
    const auto found = std::ranges::find(members.rbegin(), members.rend(), rest[0], &Member::name);
    if (found != members.rend()) {
      at = found->value;
      continue;
    }
    const auto& last = members.back();
    const auto gap = json.find_last_not_of(blanks, last.key - 1) + 1;
    const auto key_end = end_of_value(json, last.key);
    const auto key = json.substr(gap, last.key - gap) + std::string(trim(JsonWriter().string(rest[0]).finish())) +
                     json.substr(key_end, last.value - key_end);
    return json.insert(last.end, ',' + key + laid_out(nested(rest.subspan(1), value), json, indent_at(json, last.key)));
  }
  return json.replace(at, end_of_value(json, at) - at, laid_out(nested(rest, value), json, indent_at(json, at)));
}

}  // namespace fixwright
