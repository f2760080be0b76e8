#include "core/state/source_notes.hpp"

#include <fmt/core.h>

#include "core/base/clock.hpp"
#include "core/base/digest.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

std::string file_of_note(const std::string& source, SourceNote note) {
  return fmt::format("notes/{}.{}", Digest().add(source).hex(), note == SourceNote::is_slow ? "slow" : "base");
}

}  // namespace

void set_note(const StateDirectory& directory, const std::string& source, SourceNote note, bool holds) {
  if (holds) {
    directory.write(file_of_note(source, note), "");
  } else {
    directory.remove(file_of_note(source, note));
  }
}

bool has_note(const StateDirectory& directory, const std::string& source, SourceNote note) {
  return file_info(directory.path(file_of_note(source, note))).modified_ns > now_ns() - day_ns;
}

}  // namespace fixwright
