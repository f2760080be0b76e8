#pragma once

#include <string_view>

namespace fixwright {

/// Whether a tool says in the text that it found nothing, and nothing else.
bool is_success_message(std::string_view text);

}  // namespace fixwright
