#pragma once

#include <string>
#include <string_view>

// The lines of a log, and what a terminal or a CI service adds to each.
namespace fixwright {

/// A position in a text. Copy it to look ahead.
class LogLines {
public:
  explicit LogLines(std::string_view text) : rest_(text) {}

  bool empty() const { return rest_.empty(); }
  /// The next line with its end; empty past the last.
  std::string_view peek() const;
  std::string_view take();
  /// That of the line last taken, from 1.
  std::size_t number() const { return number_; }

private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

/// A line as the tool wrote it, without its end, the colours, the time and a CI log's marks.
std::string strip_decoration(std::string_view line);

struct Decoration {
  bool coloured = false;
  bool timed = false;
};

Decoration decoration_of(std::string_view line);

/// For code, in which every byte counts: it takes off only that dress, and keeps the line's end.
std::string without_decoration(std::string_view line, Decoration decoration);

}  // namespace fixwright
