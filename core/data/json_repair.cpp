#include "core/data/json_repair.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/ostreamwrapper.h>
#include <rapidjson/reader.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <sstream>

#include "core/base/error.hpp"
#include "core/data/json_scanner.hpp"
#include "core/data/node.hpp"

namespace fixwright {
namespace {

/// JavaScript tools may write half of a surrogate pair, which UTF-8 cannot hold and RapidJSON refuses.
std::string without_lone_surrogates(std::string json) {
  const auto is_surrogate = [&](std::size_t at, std::string_view second_digits) {
    return at + 6 <= json.size() && lower(json.substr(at, 3)) == "\\ud" && contains(second_digits, {&json[at + 3], 1});
  };
  for (auto at = json.find('\\'); at != std::string::npos; at = json.find('\\', at + 2)) {
    if (is_surrogate(at, "89abAB") && is_surrogate(at + 6, "cdefCDEF")) {
      at += 6;
    } else if (is_surrogate(at, "89abcdefABCDEF")) {
      json.replace(at + 2, 4, "fffd");
    }
  }
  return json;
}

/// A RapidJSON handler that writes its input out again in a form that simdjson accepts.
struct Rewriter : rapidjson::Writer<rapidjson::OStreamWrapper> {
  using Writer::Writer;

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): RapidJSON calls its handler by the static type
  bool StartObject() { return may_nest() && Writer::StartObject(); }
  bool StartArray() { return may_nest() && Writer::StartArray(); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)
  bool may_nest() const { return level_stack_.GetSize() / sizeof(Level) <= max_nesting; }

  bool RawNumber(const char* text, std::size_t size, bool /*copy*/) {
    std::string number(text, size);
    // NaN and Infinity become an empty list, which reads as no value. simdjson accepts a number beyond 64 bits only if
    // it has a fraction.
    if (number.find_first_of("NI") != std::string::npos) number = "[]";
    if (number.size() > 18 && !Document::parse(number)) number += ".0";
    return RawValue(number.data(), number.size(), rapidjson::kNumberType);
  }
};

std::string cause_of(rapidjson::ParseErrorCode code, unsigned char found) {
  if (code == rapidjson::kParseErrorStringInvalidEncoding) return "it is not UTF-8; save it as UTF-8";
  if (code == rapidjson::kParseErrorStringEscapeInvalid && found < ' ')
    return "a string contains a raw line break or tab, or lacks its closing quote. Write them as \\n and \\t";
  return fmt::format("it is not valid JSON. {}", rapidjson::GetParseError_En(code));
}

}  // namespace

std::string repaired_json(const std::string& json, std::size_t first_line) {
  using namespace rapidjson;
  constexpr unsigned lenient = kParseCommentsFlag | kParseTrailingCommasFlag | kParseNanAndInfFlag |
                               kParseNumbersAsStringsFlag | kParseValidateEncodingFlag;
  const auto text = without_lone_surrogates(json);
  MemoryStream in(text.data(), text.size());
  std::ostringstream strict;
  OStreamWrapper out(strict);
  Rewriter rewriter(out);
  const auto result = Reader().Parse<lenient>(in, rewriter);
  if (!result.IsError()) return std::move(strict).str();
  if (result.Code() == kParseErrorTermination) fail_on_nesting();
  const auto before = std::string_view(text).substr(0, result.Offset());
  const auto line = first_line + static_cast<std::size_t>(std::ranges::count(before, '\n'));
  if (in.Tell() == text.size() && end_of_value(text, 0) == std::string::npos)
    fail("line {}: the JSON is cut off. Run the tool again, and let it finish", line);
  fail("line {}, column {}: {}", line, before.size() - before.rfind('\n'),
       cause_of(result.Code(), text[before.size()]));
}

}  // namespace fixwright
