#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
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

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> openings);

bool is_path(std::string_view text);

/// Whether the path is of an installed tool or library, and so not the project's.
bool is_of_a_dependency(std::string_view path);

/// Takes `F:L`, `F:L:C` or `F(L,C)` off the front of `text`.
std::optional<PrintedLine> take_place(std::string_view& text);

/// Parts what follows a place into level, rule and message.
void read_words(std::string_view words, PrintedLine& into);

/// `F:L:C: message` and its kin.
std::optional<PrintedLine> placed_line(std::string_view line);

/// `  L:C  level  message  rule`, whose file stands above it.
std::optional<PrintedLine> table_row(std::string_view line);

/// `message at F line L.`, which a Perl program's last words look like too.
std::optional<PrintedLine> perl_line(std::string_view line);

/// ShellCheck's `In F line L:`, and Biome's `F:L:C rule ━━━`. The message is further down.
std::optional<PrintedLine> frame_top(std::string_view line);

/// Completes `top` from `^-- RULE (level): message` or `  × message`.
std::optional<PrintedLine> framed_message(std::string_view line, PrintedLine top);

/// Azure Pipelines' `##vso[task.logissue type=…;sourcepath=F;…]message`, or GitHub's
/// `::level file=F,line=L,col=C,title=T::message`. The rule is the whole title, and `%` escapes are still there.
std::optional<PrintedLine> annotation(std::string_view line);

}  // namespace fixwright
