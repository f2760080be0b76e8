#pragma once

#include <string>

#include "core/git/repository.hpp"

namespace fixwright {

/// Returns the untracked paths of the work tree that match `patterns`. A CMake build directory is omitted with a
/// warning, because it would keep building the user's sources instead of the checkout's.
Strings find_shared(const Repository& repository, const Strings& patterns, const Warn& warn);

/// Returns a digest that changes whenever a file in one of the `shared` paths does, apart from files in tools' caches.
std::string digest_of_shared(const std::string& root, const Strings& shared);

/// Makes the work tree's `path` available at `scratch/path`, and undoes what commands have changed there. A file is
/// copied. A directory comes from the `SharedCopy`, which the caller must have updated. Anything in it that refers to
/// the user's sources (a link at any depth, an editable install, a launcher script) is redirected to the checkout.
void share_into(const Repository& real, const std::string& scratch, const std::string& path);

}  // namespace fixwright
