#pragma once

#include <string>

#include "core/base/strings.hpp"

// These functions build small reports as JSON text. Each `more` holds further members, such as `"severity": "low"`,
// which override the defaults.
namespace fixwright::test {

/// Returns `count` lines: "line 1;\nline 2;\n…".
std::string numbered(int count);
/// Returns `text` with the first `from` replaced by `to`.
std::string with(std::string text, std::string_view from, std::string_view to);
std::string json_string(std::string_view text);

/// Returns a finding in fixwright's own format, with one option that has one edit.
std::string finding(const std::string& id, const std::string& file, const std::string& old, const std::string& text,
                    const std::string& more = {});
/// Returns a finding that describes its fix only in prose.
std::string prose_finding(const std::string& id, const std::string& file, const std::string& more = {});
std::string findings(const Strings& items);

/// Returns a SARIF result whose fix replaces the columns from `from` up to `to` of one line.
std::string result(const std::string& rule, const std::string& uri, int line, int from, int to,
                   const std::string& text);
std::string sarif(const Strings& results, const std::string& more = {});

}  // namespace fixwright::test
