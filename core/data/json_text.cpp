#include "core/data/json_text.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/data/json_writer.hpp"

namespace fixwright {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view blanks = " \t\r\n";

std::size_t closing_quote(std::string_view text, std::size_t at) {
  for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
  return at;
}

struct Member {
  std::size_t key = npos;
  std::size_t value = npos;
  std::size_t end = npos;
};

/// The member called `name` of the object that opens at `brace`. Failing that, `found` is false and it is the last.
Member find_member(std::string_view json, std::size_t brace, std::string_view name, bool& found) {
  Member member;
  found = false;
  for (auto at = json.find_first_of("\"}", brace); !found && json[at] == '"';
       at = json.find_first_of("\"}", member.end)) {
    const auto key_end = end_of_value(json, at);
    const auto value = json.find_first_not_of(" \t\r\n:", key_end);
    member = {at, value, end_of_value(json, value)};
    found = Document::parse(std::string(json.substr(at, key_end - at))).value().root().view() == name;
  }
  return member;
}

/// The blanks at the start of the line that holds `at`.
std::string_view indent_at(std::string_view json, std::size_t at) {
  const auto line = json.substr(json.rfind('\n', at) + 1);
  return line.substr(0, line.find_first_not_of(" \t"));
}

/// `value` in the document's own layout, for a place on a line with `indent`.
std::string laid_out(const std::string& value, std::string_view json, std::string_view indent) {
  const auto first_break = trim(json).find('\n');
  JsonWriter out(first_break == npos ? JsonWriter::Layout::compact : JsonWriter::Layout::indented);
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

std::size_t end_of_value(std::string_view text, std::size_t start) {
  if (!contains("\"{[", text.substr(start, 1))) return std::min(text.find_first_of(",]} \t\r\n", start), text.size());
  std::size_t depth = 0;
  for (auto i = start; i < text.size(); ++i) {
    if (text[i] == '"') {
      i = closing_quote(text, i);
    } else if (text[i] == '{' || text[i] == '[') {
      ++depth;
    } else if (text[i] == '}' || text[i] == ']') {
      --depth;
    }
    if (depth == 0 && i < text.size()) return i + 1;
  }
  return npos;
}

std::string with_member(std::string json, const Strings& path, std::string value) {
  auto object = json.find_first_not_of(blanks);
  Member member;
  auto key = path.begin();
  for (bool found = true; key != path.end(); ++key) {
    if (json[object] != '{') fail("`{}` has no object to go into", *key);
    member = find_member(json, object, *key, found);
    if (!found) break;
    object = member.value;
  }
  if (key == path.end())
    return json.replace(member.value, member.end - member.value, laid_out(value, json, indent_at(json, member.key)));

  for (auto inner = path.end() - 1; inner != key; --inner)
    value = JsonWriter().open('{').key(*inner).raw(value).close('}').finish();
  if (member.key == npos) {
    const auto filled = JsonWriter().open('{').key(*key).raw(value).close('}').finish();
    return json.replace(object, end_of_value(json, object) - object, laid_out(filled, json, indent_at(json, object)));
  }
  const auto gap_start = json.find_last_not_of(blanks, member.key - 1) + 1;
  const auto key_end = end_of_value(json, member.key);
  const auto addition =
      ',' + json.substr(gap_start, member.key - gap_start) + std::string(trim(JsonWriter().string(*key).finish())) +
      json.substr(key_end, member.value - key_end) + laid_out(value, json, indent_at(json, member.key));
  return json.insert(member.end, addition);
}

}  // namespace fixwright
