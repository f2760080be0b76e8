#include "core/data/yaml.hpp"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "core/base/characters.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/data/json_writer.hpp"

namespace fixwright {
namespace {

constexpr std::string_view no_break_space = "\u00A0";

/// yaml-cpp turns the escapes `\_` and `\N`, which clang-tidy writes, into single Latin-1 bytes.
std::string as_utf8(std::string_view value) {
  std::string text;
  while (!value.empty()) {
    const auto point = first_code_point(value);
    append_utf8(text, point.valid ? point.value : static_cast<unsigned char>(value[0]));
    value.remove_prefix(point.bytes);
  }
  return text;
}

/// Returns advice on the likely cause of a syntax error, which the parser's own message does not give. `line_number`
/// counts from 0.
std::string_view likely_cause(std::string_view yaml, std::size_t line_number) {
  std::size_t start = 0;
  std::string_view line;
  std::string_view previous;
  for (std::size_t i = 0; i <= line_number && start <= yaml.size(); ++i) {
    previous = line;
    line = yaml.substr(start, yaml.find('\n', start) - start);
    start += line.size() + 1;
  }
  for (const auto near : {line, previous}) {
    if (contains(near.substr(0, near.find_first_not_of(" \t")), "\t")) return ". Indent with spaces, not tabs";
    if (contains(near, no_break_space)) return ". Replace the no-break spaces (U+00A0) there with plain ones";
  }
  return contains(line, ": ") ? ". Put quotes around a value that contains `: ` or starts with a symbol" : "";
}

/// Turns parser events directly into JSON text. No tree is built, and an alias becomes a copy of text whose size can be
/// counted against a limit.
class JsonFromYaml : public YAML::EventHandler {
public:
  explicit JsonFromYaml(std::size_t input_size) : size_limit_(8 * input_size + (16U << 20U)) {}
  std::string finish() { return std::move(json_) + ']'; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { anchored_.clear(); }
  void OnDocumentEnd() override {
    if (!unused_anchors_.empty()) reject_symbol(unused_anchors_.begin()->second, '&');
  }
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (anchor != YAML::NullAnchor) unused_anchors_[anchor] = mark;
    add(mark, anchor, at_key() ? R"("null")" : "null");
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (tag.size() > 1 && tag[0] == '!') reject_symbol(mark, '!');
    if (anchor != YAML::NullAnchor) unused_anchors_[anchor] = mark;
    if (at_key()) check_key(mark, value);
    const auto number = parse_integer(value);
    const bool typed = value == "true" || value == "false" || (number && std::to_string(*number) == value);
    merging_ = at_key() && tag == "?" && value == "<<";
    if (merging_) return;
    if (typed && tag == "?" && !at_key()) return add(mark, anchor, value);
    auto quoted = JsonWriter().string(is_utf8(value) ? value : as_utf8(value)).finish();
    quoted.pop_back();
    add(mark, anchor, quoted);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) fail("line {}: an alias refers to itself", mark.line + 1);
    unused_anchors_.erase(anchor);
    const auto value = json_.substr(found->second.first, found->second.second);
    expanded_ += value.size();
    if (expanded_ > size_limit_)
      fail("line {}: its aliases expand past the limit of {} MiB", mark.line + 1, size_limit_ >> 20U);
    if (!merging_) return add(mark, YAML::NullAnchor, value);
    merging_ = false;
    if (value.starts_with('{') && value.size() > 2) open_.back().merged += ',' + value.substr(1, value.size() - 2);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, "[");
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, "{");
  }
  void OnSequenceEnd() override { close(']'); }
  void OnMapEnd() override { close('}'); }

private:
  struct Collection {
    bool is_map = false;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::size_t start = 0;
    std::size_t count = 0;
    /// The members that `<<` adds. They are written last, since a look-up takes the first match.
    std::string merged;
    std::set<std::string> keys;
  };

  /// YAML would read the first word of unquoted code such as `&mut self` or `!done` as an anchor or a tag, and lose it.
  [[noreturn]] static void reject_symbol(const YAML::Mark& mark, char symbol) {
    fail("line {}: a value starts with `{}`, which YAML does not read as text. Put it in quotes", mark.line + 1,
         symbol);
  }

  void check_key(const YAML::Mark& mark, const std::string& key) {
    if (key.starts_with(no_break_space))
      fail("line {}: it is indented with no-break spaces (U+00A0). Use plain ones", mark.line + 1);
    if (!open_.back().keys.insert(key).second && key != "<<") {
      fail("line {}: `{}` is given twice. Keep one, or start the next list item with `-`", mark.line + 1,
           shortened(one_line(key), 40));
    }
  }

  bool at_key() const { return open_.back().is_map && open_.back().count % 2 == 0; }

  void add(const YAML::Mark& mark, YAML::anchor_t anchor, std::string_view json) {
    if (merging_) fail("line {}: `<<` takes a single alias", mark.line + 1);
    if (at_key() && !json.starts_with('"')) fail("line {}: a key must be plain text", mark.line + 1);
    if (open_.back().count > 0) json_ += open_.back().is_map && !at_key() ? ':' : ',';
    ++open_.back().count;
    if (anchor != YAML::NullAnchor) anchored_[anchor] = {json_.size(), json.size()};
    json_ += json;
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor, std::string_view bracket) {
    if (open_.size() > max_nesting) fail_on_nesting();
    add(mark, YAML::NullAnchor, bracket);
    open_.push_back({bracket == "{", anchor, json_.size() - 1});
  }

  void close(char bracket) {
    const auto done = std::move(open_.back());
    open_.pop_back();
    if (!done.merged.empty()) json_.append(done.merged, done.count == 0 ? 1 : 0);
    json_ += bracket;
    if (done.anchor != YAML::NullAnchor) anchored_[done.anchor] = {done.start, json_.size() - done.start};
  }

  std::string json_ = "[";
  std::vector<Collection> open_{1};
  /// The offset and the size of each anchored value in `json_`.
  std::map<YAML::anchor_t, std::pair<std::size_t, std::size_t>> anchored_;
  std::map<YAML::anchor_t, YAML::Mark> unused_anchors_;  ///< Anchors on scalars that no alias has used.
  std::size_t size_limit_;
  std::size_t expanded_ = 0;
  bool merging_ = false;  ///< The last event was the merge key `<<`.
};

/// Returns whether a YAML 1.1 parser would read the unquoted text as exactly this string.
bool needs_no_quotes(std::string_view text) {
  static const Strings reserved{"y", "n", "yes", "no", "on", "off", "true", "false", "null"};
  const auto is_plain = [](char c) { return is_letter_or_digit(c) || contains("-./_", {&c, 1}); };
  return !text.empty() && is_letter(text[0]) && std::ranges::all_of(text, is_plain) &&
         std::ranges::find(reserved, lower(text)) == reserved.end();
}

void emit_string(YAML::Emitter& out, std::string_view text) {
  if (!needs_no_quotes(text)) out << YAML::DoubleQuoted;
  // Parsers treat these three characters as line breaks unless they are escaped, and refuse a raw DEL.
  const bool has_unicode_line_break = contains(text, "\u2028") || contains(text, "\u2029") || contains(text, "\u0085");
  if (has_unicode_line_break) out << YAML::EscapeNonAscii;
  out << replace_all(text, "\x7F", "\uFFFD");
}

void emit(YAML::Emitter& out, Node value) {
  if (value.is_string()) {
    emit_string(out, value.view());
  } else if (value.is_array()) {
    const auto items = value.items();
    out << (items.empty() ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
    for (const auto item : items) emit(out, item);
    out << YAML::EndSeq;
  } else if (value.is_object()) {
    const auto members = value.members();
    out << (members.empty() ? YAML::Flow : YAML::Block) << YAML::BeginMap;
    for (const auto& [key, member] : members) {
      emit_string(out, key);
      emit(out, member);
    }
    out << YAML::EndMap;
  } else if (value) {
    out << value.json();
  } else {
    out << YAML::Null;
  }
}

}  // namespace

std::string yaml_to_json(const std::string& yaml) {
  std::istringstream input(yaml);
  JsonFromYaml converter(yaml.size());
  try {
    YAML::Parser parser(input);
    // On some stray characters yaml-cpp yields empty documents without end.
    for (std::size_t documents = 0; parser.HandleNextDocument(converter); ++documents) {
      if (documents > yaml.size()) fail("it is not valid YAML");
    }
  } catch (const YAML::DeepRecursion&) {
    fail_on_nesting();
  } catch (const YAML::Exception& error) {
    fail("line {}, column {}: it is not valid YAML ({}){}", error.mark.line + 1, error.mark.column + 1,
         one_line(error.msg), likely_cause(yaml, static_cast<std::size_t>(std::max(error.mark.line, 0))));
  }
  return converter.finish();
}

std::string to_yaml(Node value) {
  YAML::Emitter out;
  emit(out, value);
  return std::string(out.c_str(), out.size()) + '\n';
}

int line_of_key(const std::string& text, const Strings& path) {
  int line = 1;
  try {
    auto node = YAML::Load(text);
    for (const auto& step : path) {
      const auto index = parse_integer(step);
      if (node.IsSequence() && index) {
        node.reset(node[static_cast<std::size_t>(*index)]);
        line = node.Mark().line + 1;
      } else if (node.IsMap()) {
        const auto member = std::find_if(node.begin(), node.end(),
                                         [&](const auto& pair) { return same_name(pair.first.Scalar(), step); });
        if (member == node.end()) continue;
        line = member->first.Mark().line + 1;
        node.reset(member->second);
      }
    }
  } catch (const YAML::Exception&) {
    return line;
  }
  return line;
}

}  // namespace fixwright
