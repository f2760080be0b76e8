#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/text/region.hpp"

namespace fixwright {

/// A location as people write it: `src/a.c`, `src/a.c:12`, `src/a.c:12:3`, `src/a.c:12-14` or `src/a.c#L12`.
struct WrittenLocation {
  std::string path;
  Region region;
  std::uint32_t column = 0;  ///< People get columns wrong, so `region` has whole lines.

  static WrittenLocation parse(std::string_view text);
};

/// Returns the whole lines that `12`, `"12-14"`, `"L12"` or `[12, 14]` names, or a region of kind `none` for anything
/// else.
Region written_lines(Node lines, Node end_line = {});

}  // namespace fixwright
