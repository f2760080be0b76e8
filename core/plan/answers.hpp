#pragma once

#include <string>
#include <vector>

namespace fixwright {

/// A person's answer for one finding: a letter, `skip` or `manual`.
struct Answer {
  std::string id;
  std::string option;
  std::string instructions;
};

/// Reads the `user_selections` of a YAML or JSON file.
std::vector<Answer> read_answers(const std::string& path);

}  // namespace fixwright
