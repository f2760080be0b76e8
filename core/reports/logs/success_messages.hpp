#pragma once

#include <string_view>

namespace fixwright {

/// Whether the text consists only of a tool's messages that it found nothing, and of progress output.
bool is_success_message(std::string_view text);

/// Whether the text consists only of npm's banners and make's changes of directory, so that no tool has printed
/// anything.
bool is_only_from_runner(std::string_view text);

}  // namespace fixwright
