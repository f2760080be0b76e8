#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/base/strings.hpp"
#include "core/text/text.hpp"

namespace fixwright {

struct ImportLink {
  std::string other;
  std::string reason;  ///< Such as "a.ts imports b.ts".
};

/// For each file, those that it imports and those that import it.
using ImportLinks = std::map<std::string, std::vector<ImportLink>, std::less<>>;

/// Direct imports and includes among `files`, for C, C++, Python, JavaScript and TypeScript. In doubt it links.
ImportLinks find_import_links(const Strings& files, const std::function<FileText(const std::string&)>& read);

}  // namespace fixwright
