#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/strings.hpp"
#include "core/text/text.hpp"

namespace fixwright {

/// A line of a file, split into the text that a program runs and the text that it does not.
struct CodeLine {
  std::size_t indent = 0;
  std::string code;             ///< The trimmed line without its comments and its strings that can span lines.
  std::string without_strings;  ///< The same, with every other string emptied.
  Strings inactive;             ///< The trimmed content of each of those comments and long strings.
};
using CodeLines = std::vector<CodeLine>;

/// Splits each line of `text` by the comments and strings of the language that `path` suggests. This is no parser, so a
/// quote in a regular expression, say, can mislead it.
CodeLines code_lines(const std::string& path, const FileText& text);

bool is_python_file(const std::string& path);
/// Returns whether the file holds JavaScript or TypeScript.
bool is_script_file(const std::string& path);
bool is_prose_file(const std::string& path);
/// Returns whether `code` only imports names, in Python, JavaScript, Java, Rust or C.
bool is_import_line(std::string_view code);

}  // namespace fixwright
