#pragma once

#include "core/state/state_directory.hpp"

// A note says how a recent use of a source went, so that the next use can choose the quickest way. No result depends on
// a note, and it lasts for a day.
namespace fixwright {

enum class SourceNote : std::uint8_t {
  needed_base_scan,  ///< The staged files had findings, so HEAD had to be scanned too.
  is_slow,           ///< The source takes longer than a checkout of the repository.
};

void set_note(const StateDirectory& directory, const std::string& source, SourceNote note, bool holds);
bool has_note(const StateDirectory& directory, const std::string& source, SourceNote note);

}  // namespace fixwright
