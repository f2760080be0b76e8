#pragma once

#include <spawn.h>
#include <sys/stat.h>
#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "core/system/files.hpp"

// Every call that not all systems have. `platform/linux.cpp` has the quick and exact ones, and `platform/portable.cpp`
// has twins that macOS has too. The option FIXWRIGHT_PORTABLE picks between them.
namespace fixwright::platform {

struct FileTimes {
  timespec modified;
  timespec changed;
};

FileTimes times_of(const struct stat& status);

/// Swaps two files in one step. False if that cannot be done here.
bool exchange_files(const std::string& one, const std::string& other);

// No child inherits these descriptors. They are not open if the system refused, and `errno` says why.

struct Pipe {
  Descriptor reading;
  Descriptor writing;
};

Pipe open_pipe();
Pipe open_socket_pair();
Descriptor open_anonymous_file();

/// `posix_spawnp`, for a child that inherits no descriptor from `first_closed` on.
int spawn(pid_t& child, const char* program, posix_spawn_file_actions_t& actions, const posix_spawnattr_t& attributes,
          char** arguments, char** variables, int first_closed);

/// Becomes readable when `child` ends. If it is not open, the caller has to look from time to time.
Descriptor exit_notifier_for(pid_t child);
/// Likewise for any child. SIGCHLD must be blocked.
Descriptor child_exit_notifier();

/// A path that runs this very program, which was started by the name `called`.
std::optional<std::string> own_program(const std::string& called);

/// From now on, `descendants` also finds those that have lost their parent. `name` is what `ps` calls us.
/// Where they do not become our children, it gives a variable that each child must get.
std::optional<std::string> keep_track_of_orphans(const char* name);
std::vector<pid_t> descendants();

}  // namespace fixwright::platform
