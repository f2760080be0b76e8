#pragma once

#include <string>
#include <string_view>

#include "core/system/file_index.hpp"

namespace fixwright::markdown {

/// Rewrites the layouts that reviews use besides headings and lists, and keeps the number of lines and the fences:
///
///     | High | `a.c:3` | Leak |            becomes      - [High] `a.c:3` - Leak
///     <summary>a.c (1)</summary>           becomes      ##### a.c (1)
///     `3-5`: Leak                          becomes      ###### `a.c:3-5`: Leak, below a heading that names a.c
std::string plain_markdown(std::string_view text, FileIndex& files);

}  // namespace fixwright::markdown
