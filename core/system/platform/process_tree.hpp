#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <charconv>
#include <map>
#include <string_view>
#include <vector>

namespace fixwright::platform {

/// Returns the process id at the start of `text`, or 0 if there is none.
inline pid_t leading_id(std::string_view text) {
  pid_t id = 0;
  std::from_chars(text.data(), text.data() + text.size(), id);
  return id;
}

/// Returns this process's descendants. `children` maps each parent's id to the ids of its children.
inline std::vector<pid_t> descendants_among(std::multimap<pid_t, pid_t> children) {
  std::vector<pid_t> found{::getpid()};
  for (std::size_t i = 0; i < found.size(); ++i) {
    while (const auto child = children.extract(found[i])) found.push_back(child.mapped());
  }
  std::erase(found, ::getpid());
  return found;
}

}  // namespace fixwright::platform
