#pragma once

#include <set>
#include <stop_token>

#include "core/exec/consent.hpp"
#include "core/locate/locate_report.hpp"

// These run sources in the work tree and keep their reports. They throw if one fails, and its last scan then stays.
namespace fixwright {

/// Tracked or not, but not ignored.
Strings work_tree_files(const Workspace& workspace);

/// Each configured source.
void scan(const std::shared_ptr<const Workspace>& workspace, const AskConsent& ask, const ShowActivity& show,
          const std::stop_token& stop);

void scan_whole(Consent consent, const std::shared_ptr<const Workspace>& workspace, const Source& source,
                const std::stop_token& stop);

/// Only `files`, which may have been deleted, if the source can do that. `known` holds its last scan.
void scan_files(Consent consent, const std::shared_ptr<const Workspace>& workspace, const Source& source,
                const std::set<std::string>& files, const Catalog& known, const std::stop_token& stop);

}  // namespace fixwright
