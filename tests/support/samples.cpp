#include "tests/support/samples.hpp"

#include <fmt/core.h>

#include "core/data/json_writer.hpp"

namespace fixwright::test {
namespace {

std::string with_trailing_comma(const std::string& more) {
  return more.empty() ? more : more + ',';
}

}  // namespace

std::string numbered(int count) {
  std::string text;
  for (int line = 1; line <= count; ++line) text += fmt::format("line {};\n", line);
  return text;
}

std::string with(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string json_string(std::string_view text) {
  return std::string(trim(JsonWriter().string(text).finish()));
}

std::string prose_finding(const std::string& id, const std::string& file, const std::string& more) {
  return fmt::format(
      R"({{{}"id":{},"title":{},"severity":"high","location":{{"file":{}}},"suggested_fix":"Fix it with care"}})",
      with_trailing_comma(more), json_string(id), json_string("Problem " + id), json_string(file));
}

std::string finding(const std::string& id, const std::string& file, const std::string& old, const std::string& text,
                    const std::string& more) {
  return prose_finding(
      id, file,
      with_trailing_comma(more) +
          fmt::format(R"("options":[{{"label":"Fix it","complexity":"low","edits":[{{"old":{},"new":{}}}]}}])",
                      json_string(old), json_string(text)));
}

std::string findings(const Strings& items) {
  return R"({"findings":[)" + join(items, ",") + "]}";
}

std::string result(const std::string& rule, const std::string& uri, int line, int from, int to,
                   const std::string& text) {
  const auto file = fmt::format(R"("artifactLocation":{{"uri":{}}})", json_string(uri));
  const auto region = fmt::format(R"({{"startLine":{},"startColumn":{},"endColumn":{}}})", line, from, to);
  return fmt::format(
      R"({{"ruleId":"{0}","message":{{"text":"Problem {0}"}},"locations":[{{"physicalLocation":{{{1},"region":{2}}}}}],)"
      R"("fixes":[{{"artifactChanges":[{{{1},"replacements":[{{"deletedRegion":{2},"insertedContent":{{"text":{3}}}}}]}}]}}]}})",
      rule, file, region, json_string(text));
}

std::string sarif(const Strings& results, const std::string& more) {
  return fmt::format(R"({{"version":"2.1.0","runs":[{{{}"tool":{{"driver":{{"name":"demo"}}}},"results":[{}]}}]}})",
                     with_trailing_comma(more), join(results, ","));
}

}  // namespace fixwright::test
