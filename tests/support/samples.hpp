#pragma once

#include <string>

#include "core/base/strings.hpp"

// Small reports as JSON text. Each `more` is further members, such as `"severity": "low"`; they win over the defaults.
namespace fixwright::test {

/// "line 1;\nline 2;\n…"
std::string numbered(int count);
/// `text` with its one `from` replaced.
std::string with(std::string text, std::string_view from, std::string_view to);
std::string json_string(std::string_view text);

/// A finding of our own format with one option of one edit, and one with only words.
std::string finding(const std::string& id, const std::string& file, const std::string& old, const std::string& text,
                    const std::string& more = {});
std::string render(const std::string& id, const std::string& file, const std::string& more = {});
std::string findings(const Strings& items);

/// A SARIF result whose fix replaces the columns `from` up to `to` of one line.
std::string result(const std::string& rule, const std::string& uri, int line, int from, int to,
                   const std::string& text);
std::string sarif(const Strings& results, const std::string& more = {});

}  // namespace fixwright::test
