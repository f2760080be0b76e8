#pragma once

#include <functional>

#include "core/model/destination.hpp"
#include "core/text/patch.hpp"
#include "core/workspace/repo_state.hpp"

// An overlay is a patch on top of HEAD. With one, a scratch checkout can hold a tree that is not committed.
namespace fixwright {

using ReadText = std::function<FileText(const std::string& path)>;

/// Returns the mode that the file has in `layer`.
Mode mode_in(const RepoState& state, Layer layer, const std::string& path);

/// Returns the overlay that turns HEAD into the index.
Patch index_overlay(const RepoState& state);

/// Returns the overlay that turns HEAD into the working tree, untracked files included. `read` gives a file's working
/// text. `more_paths` are files that may differ although git does not say so, such as those open in an editor.
/// Ignored files, the config's `share` paths, very large files and changed symbolic links are left out.
Patch working_overlay(const RepoState& state, const Strings& more_paths, const ReadText& read);

}  // namespace fixwright
