#pragma once

#include <string>
#include <string_view>

// Git, CI services, forges and release tools all take orders from commit messages. A report may give them none.
namespace fixwright {

/// The same words with no CI-skip mark, closing keyword or mark of a breaking change. Doing it twice changes nothing.
std::string sanitize_message(std::string_view text);

/// As `sanitize_message`, and without the orders that count only at the start of a subject.
std::string sanitize_subject(std::string_view text);

/// Whether a line of a body would be read as a trailer, a divider, a comment, a revert or a breaking change.
bool is_special_line(std::string_view line);

}  // namespace fixwright
