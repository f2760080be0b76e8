#pragma once

#include <cstdint>

namespace fixwright {

/// The steps of publishing commits, in the order in which they are taken.
enum class PublishStep : std::uint8_t {
  lock,
  journal,
  write_temporary_files,
  prepare_index,
  record,
  deliver,
  move_branch,
  write_file,
  install_index,
  finish
};

}  // namespace fixwright
