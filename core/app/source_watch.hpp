#pragma once

#include <map>
#include <set>
#include <stop_token>

#include "core/base/error.hpp"
#include "core/exec/consent.hpp"
#include "core/locate/locate_report.hpp"
#include "core/system/files.hpp"

namespace fixwright {

/// Keeps the scans of the sources with `watch` true to the work tree. It is for one thread.
class SourceWatch {
public:
  struct Round {
    bool scanned = false;
    std::vector<Error> failures;  ///< Only those that are news.
  };
  /// What a round starts from.
  struct Moment {
    std::shared_ptr<const Workspace> workspace;
    const Catalog& known;
    ObjectId head;
    Strings saved;  ///< From the top. They count as changed even if they look the same.
  };

  /// Runs the sources that are behind. One that fails is tried again at the next change.
  Round catch_up(const Moment& moment, const AskConsent& consent, const ShowActivity& show,
                 const std::stop_token& stop);

private:
  struct Watched {
    std::string definition;
    ObjectId head;
    std::map<std::string, FileInfo> files;  ///< Those that it covers, and linters' settings.

    // What it has yet to scan.
    bool whole = true;
    std::set<std::string> changed;
    bool due = true;

    std::string failure;
    std::int64_t started_ns = 0;
    std::int64_t ended_ns = 0;
    std::set<std::string> written_in_a_scan;
  };

  static void note_change(Watched& watched, const Source& source, const std::string& path);
  static void survey(Watched& watched, const Source& source, const Workspace& workspace, const Strings& listed);
  /// Gives whether it has looked at all files.
  bool take_note(const Moment& moment);

  std::map<std::string, Watched> sources_;
  double next_survey_ = 0;
};

}  // namespace fixwright
