#pragma once

#include <algorithm>
#include <string>

#include "core/config/config.hpp"
#include "tests/support/test_repo.hpp"

// These helpers let tests of `init` run without the real linters.
namespace fixwright::test {

/// Installs scripts as the project's own programs. Each finds nothing, unless `body` says otherwise.
inline void install_stand_ins(const TestRepo& repo, const Strings& programs, const std::string& body = "echo '[]'") {
  for (const auto& program : programs) repo.script(repo.root + "/node_modules/.bin/" + program, body);
}

/// Returns the entry of that name among a config's sources or checks, and requires that there is one.
template <typename Entry>
Entry named(const std::vector<Entry>& entries, const std::string& name) {
  const auto found = std::ranges::find(entries, name, &NamedCommand::name);
  INFO(name);
  REQUIRE(found != entries.end());
  return *found;
}

inline Strings source_names(const TestRepo& repo) {
  Strings names;
  for (const auto& source : load_config(repo.root).sources) names.push_back(source.name);
  return names;
}

}  // namespace fixwright::test
