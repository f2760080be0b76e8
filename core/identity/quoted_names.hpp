#pragma once

#include <set>
#include <string>
#include <string_view>

namespace fixwright {

/// Adds each name in a piece of code to `names`.
void add_names(std::string_view code, std::set<std::string>& names);

/// Returns the names that `message` quotes. "`os.path` isn't used" quotes `os` and `path`.
std::set<std::string> quoted_names(std::string_view message);

}  // namespace fixwright
