#include "core/output/verify_output.hpp"

#include <fmt/core.h>

#include "core/base/unicode.hpp"
#include "core/data/json_writer.hpp"

namespace fixwright {

std::string verify_json(const VerifyResult& result) {
  JsonWriter out;
  const auto write_place = [&](const auto& item) {
    out.field_if_any("file", item.file);
    if (item.line > 0) out.field("line", item.line);
    out.field_if_any("rule", item.rule);
  };
  out.object([&] {
    out.key("problems").objects(result.problems, [&](const Problem& problem) {
      out.field("code", name(problem.code)).field("message", problem.message);
      write_place(problem);
      if (problem.has_safe_fix) out.field("has_safe_fix", true);
    });
    out.key("fixed").objects(result.fixed, [&](const FixedFinding& finding) {
      out.field("tool", finding.tool).field("title", finding.title);
      write_place(finding);
    });
  });
  return out.finish();
}

std::string problem_line(const Problem& problem) {
  // The other problems name their files in their messages.
  if (problem.code != Code::new_findings || problem.file.empty()) return problem.message;
  return fmt::format("{}{}: {}{}{}", one_line(problem.file), problem.line > 0 ? fmt::format(":{}", problem.line) : "",
                     problem.rule, problem.rule.empty() ? "" : " ", problem.message);
}

}  // namespace fixwright
