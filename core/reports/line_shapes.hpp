#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The shapes in which tools print a finding on one line. Each function takes linear time.
namespace fixwright {

/// Views into the line. What it does not say is empty, or 0.
struct PrintedLine {
  std::string_view file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string_view level;
  std::string_view rule;
  std::string_view message;
  bool rule_leads = false;  ///< It stands before the message.
};

/// A line as the tool wrote it, without the colours, the time and the marks that a terminal or a CI log adds.
std::string undressed(std::string_view line);

bool is_path(std::string_view text);

/// Takes `F:L`, `F:L:C` or `F(L,C)` off the front of `text`.
std::optional<PrintedLine> take_place(std::string_view& text);

/// Parts what follows a place into level, rule and message.
void read_words(std::string_view words, PrintedLine& into);

/// `F:L:C: message` and its kin.
std::optional<PrintedLine> placed_line(std::string_view line);

/// `  L:C  level  message  rule`, whose file stands above it.
std::optional<PrintedLine> table_row(std::string_view line);

/// `::level file=F,line=L,col=C,title=T::message`. The rule is the whole title, and `%` escapes are still there.
std::optional<PrintedLine> annotation(std::string_view line);

}  // namespace fixwright
