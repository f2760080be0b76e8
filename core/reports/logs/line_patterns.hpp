#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// Parsers for the patterns in which tools print a finding on one line. Each takes linear time. The patterns below use F
// for the file, L for the line and C for the column.
namespace fixwright {

/// The parts of a printed finding, as views into the line. A part that the line lacks is empty or 0.
struct PrintedLine {
  std::string_view file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string_view level;
  std::string_view rule;
  std::string_view message;
  bool rule_leads = false;  ///< The rule came before the message.

  void set_position(std::string_view line_digits, std::string_view column_digits);
};

inline constexpr std::string_view level_words =
    "fatal "
    "error|error|warning|warn|note|notice|information|info|hint|help|style|remark|fatal|critical|severe|high|medium|"
    "low";

bool is_level(std::string_view word);

/// Whether the text could be a file's path, as opposed to prose, a time or an address.
bool is_path(std::string_view text);

/// Whether one path ends with the other, as an absolute and a relative path of one file do.
bool may_be_same_file(std::string_view left, std::string_view right);

/// Whether the path belongs to an installed tool or library, and not to the project.
bool is_dependency_path(std::string_view path);

/// Removes `F:L`, `F:L:C` or `F(L,C)` from the front of `text`, and returns that location.
std::optional<PrintedLine> take_place(std::string_view& text);

/// Splits the text that follows a location into level, rule and message.
void parse_message(std::string_view text, PrintedLine& into);

/// Parses `F:L:C: message` and its variants.
std::optional<PrintedLine> parse_located_line(std::string_view line);

/// Parses Perl's `message at F line L.`, which is also what a Perl program prints when it dies.
std::optional<PrintedLine> parse_perl_line(std::string_view line);

/// Parses Azure Pipelines' `##vso[task.logissue type=…;sourcepath=F;…]message`, or GitHub's `::level
/// file=F,line=L,col=C,title=T::message`. The result's `rule` is the whole title, and `%` escapes are not decoded.
std::optional<PrintedLine> parse_ci_annotation(std::string_view line);

}  // namespace fixwright
