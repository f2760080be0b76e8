#pragma once

#include <memory>
#include <string>
#include <vector>

namespace fixwright {

/// The fix of one finding, as a commit's trailer records it. A commit that fixes several findings gives several.
struct LoggedFix {
  std::string finding_id;
  std::string commit;
  std::string subject;
  bool undone = false;  ///< A later commit, made by an undo or by `git revert`, has taken the fix back.
  std::shared_ptr<const std::string> message;  ///< The fixes of one commit share this.
};

/// The newest fix is first.
using FixLog = std::vector<LoggedFix>;

}  // namespace fixwright
