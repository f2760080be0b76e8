#pragma once

#include "tests/support/test_repo.hpp"

namespace fixwright::test {

/// Returns a project with the given files, whose linter reports each line of a C file that has `BAD` and no `NOLINT`.
inline Files agent_project(Files files, const std::string& more_config = "") {
  files["fixwright.toml"] = R"toml([[source]]
name = "lint"
command = '''awk '/BAD/ && !/NOLINT/ { print FILENAME ":" FNR ":1: warning: bad word [bad]" }' {files}'''
files = ["*.c"]
)toml" + more_config;
  return files;
}

}  // namespace fixwright::test
