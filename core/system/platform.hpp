#pragma once

#include <spawn.h>
#include <sys/stat.h>
#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "core/system/files.hpp"

// This namespace holds every system call that is not portable. `platform/linux.cpp` has the fast and exact
// implementations, and `platform/portable.cpp` has fallbacks that also work on macOS. The CMake option
// FIXWRIGHT_PORTABLE chooses between them.
namespace fixwright::platform {

struct FileTimes {
  timespec modified;
  timespec changed;
};

FileTimes times_of(const struct stat& status);

/// Swaps two files atomically. Returns false if the system or the file system cannot do that.
bool exchange_files(const std::string& one, const std::string& other);

/// Creates `path` as a reflink of `source`: a copy that takes no room until one of the two is changed. Returns false if
/// the system or the file system cannot do that, and may then leave an empty file.
bool clone_file(const Descriptor& source, const std::string& path);

/// Has the system supply the pages of newly allocated memory at once, which is quicker than on their first use. It
/// changes no byte, so another thread may be writing there. Some systems do nothing.
void prepare_pages(char* start, std::size_t size);

// No child process inherits the descriptors that the next three functions return. On failure the descriptors are not
// open, and `errno` says why.

struct Pipe {
  Descriptor reading;
  Descriptor writing;
};

Pipe open_pipe();
Pipe open_socket_pair();
Descriptor open_anonymous_file();

/// Like `posix_spawnp`, but the child inherits no descriptor numbered `first_closed` or higher.
int spawn(pid_t& child, const char* program, posix_spawn_file_actions_t& actions, const posix_spawnattr_t& attributes,
          char** arguments, char** variables, int first_closed);

/// Returns a descriptor that becomes readable when `child` exits. If the descriptor is not open, the caller must poll.
Descriptor exit_notifier_for(pid_t child);
/// Like `exit_notifier_for`, but for any child. SIGCHLD must be blocked.
Descriptor child_exit_notifier();

/// Returns a path that runs this same executable. `called` is the name by which it was started.
std::optional<std::string> own_program(const std::string& called);

/// Makes `descendants` also find processes whose parent has exited. `name` is the name that `ps` shows for this
/// process. On systems where orphans do not become our children, returns an environment variable that every child must
/// be given.
std::optional<std::string> keep_track_of_orphans(const char* name);
std::vector<pid_t> descendants();

}  // namespace fixwright::platform
