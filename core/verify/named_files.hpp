#pragma once

#include <map>

#include "core/config/config.hpp"
#include "core/model/refusal.hpp"

namespace fixwright {

/// Tells which files a failed check has named in its output.
class NamedFiles {
public:
  NamedFiles(const Refusal& refusal, const std::vector<Check>& checks);

  /// `paths` are from the top. The output may have them so, absolute, or from a check's directory.
  bool has_any(const Strings& paths);

private:
  bool has(const std::string& path) const;

  std::string output_;
  Strings directories_{""};
  std::map<std::string, bool> known_;
};

}  // namespace fixwright
