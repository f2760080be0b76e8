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

/// Maps each file to the files that it imports and the files that import it.
using ImportLinks = std::map<std::string, std::vector<ImportLink>, std::less<>>;

/// Finds the direct imports and includes among `files`, for C, C++, Python, JavaScript and TypeScript. An ambiguous
/// import means the nearest files of its name, which may be among `other_files` instead.
ImportLinks find_import_links(const Strings& files, const Strings& other_files,
                              const std::function<FileText(const std::string&)>& read);

}  // namespace fixwright
