#pragma once

#include <string_view>

// Detects mojibake. Windows PowerShell's `>` decodes a tool's UTF-8 output with a legacy code page, so that `é` is
// saved as `├⌐` or `Ã©`.
namespace fixwright {

/// Whether the text could be UTF-8 that was decoded with a legacy code page. A short text may look like that by chance.
bool may_be_garbled(std::string_view text);

/// Whether `text`, which a fix would insert, is mojibake. `file` is the content of the target file; character sequences
/// that already occur in it are taken to be intended.
bool is_garbled(std::string_view text, std::string_view file);

}  // namespace fixwright
