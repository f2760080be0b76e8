#pragma once

#include <string_view>

// Windows PowerShell's `>` reads a tool's UTF-8 in a code page, so that `é` is saved as `├⌐` or `Ã©`.
namespace fixwright {

/// Whether some code page makes this text of UTF-8. A short text may look so by chance.
bool may_be_garbled(std::string_view text);

/// Whether `text`, which is to go into `file`, has been garbled on its way. What the file holds itself has not.
bool is_garbled(std::string_view text, std::string_view file);

}  // namespace fixwright
