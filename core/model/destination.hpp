#pragma once

#include <cstdint>
#include <string_view>

namespace fixwright {

/// The three versions that a file has at once. The working text is an editor's buffer, or else the file on disk.
enum class Layer : std::uint8_t { head, index, working };

/// Where a fix goes. A fix that goes to a commit or to the index is carried into the later layers too.
enum class Destination : std::uint8_t { commit, index, worktree };

/// Returns the destination that changes `layer`.
constexpr Destination destination_for(Layer layer) {
  if (layer == Layer::head) return Destination::commit;
  return layer == Layer::index ? Destination::index : Destination::worktree;
}

constexpr std::string_view name(Destination destination) {
  switch (destination) {
    case Destination::commit: return "commit";
    case Destination::index: return "index";
    case Destination::worktree: break;
  }
  return "worktree";
}

}  // namespace fixwright
