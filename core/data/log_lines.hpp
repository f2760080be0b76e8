#pragma once

#include <string>
#include <string_view>

// The lines of a log, and what a terminal or a CI service adds to each.
namespace fixwright {

/// A cursor over the lines of a text. Copy it to look ahead.
class LogLines {
public:
  explicit LogLines(std::string_view text) : rest_(text) {}

  bool empty() const { return rest_.empty(); }
  /// Returns the next line with its line ending, or an empty view at the end of the text.
  std::string_view peek() const;
  std::string_view take();
  /// Returns the number of the line that was taken last, counting from 1.
  std::size_t number() const { return number_; }

private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

/// Returns the line without its line ending, trailing spaces, terminal escapes, timestamp and CI prefixes such as
/// `##[error]`.
std::string strip_decoration(std::string_view line);

/// What a terminal or a CI service has added to a line.
struct Decoration {
  bool coloured = false;
  bool timestamped = false;
};

Decoration decoration_of(std::string_view line);

/// Removes only the given kinds of decoration, and keeps the line ending. Use this for code, in which every byte
/// matters.
std::string without_decoration(std::string_view line, Decoration decoration);

}  // namespace fixwright
