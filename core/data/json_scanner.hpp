#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// Finds where JSON values begin and end in a larger text, without parsing them. The text may be cut off or invalid.
namespace fixwright {

enum class JsonComments : std::uint8_t { refused, allowed };

/// Returns whether `text` starts like a JSON object or a JSON report's array, and not like a log line such as
/// `[INFO] started` or `[1/4] Resolving`. A bracket with only white space after it counts too. `comments` says whether
/// a comment may follow the bracket.
bool may_open_json(std::string_view text, JsonComments comments = JsonComments::refused);

/// Returns the offset just past the value that starts at `start`, or npos if its bracket or quote never closes. Only
/// brackets and strings are examined, so the value need not be valid.
std::size_t end_of_value(std::string_view text, std::size_t start);

/// Follows a JSON object or array through a log, one line at a time. Unlike `end_of_value`, the scanner gives up at the
/// first token that JSON cannot hold, so that a value which was cut off does not swallow the rest of the log.
///
///     line              result   left in `line`
///     {"a": [1,         open
///     2]} done          closed   " done"
class JsonLineScanner {
public:
  enum class State : std::uint8_t { open, closed, broken };

  /// Consumes `line` up to the end of the value. After `closed`, the scanner is ready for another value.
  State scan(std::string_view& line);

private:
  std::size_t depth_ = 0;
};

}  // namespace fixwright
