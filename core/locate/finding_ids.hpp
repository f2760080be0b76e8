#pragma once

#include <string>
#include <vector>

#include "core/base/digest.hpp"
#include "core/locate/located_report.hpp"
#include "core/state/scans.hpp"

// A finding has an id and a key. The id, such as F401-3fa9c1d, is what users type. It is unique within one catalog, and
// a source's next scan inherits it. The key is what the ledger records. A key is never inherited, because a finding
// that is still reported after its fix must not appear as fixed.
namespace fixwright {

class ReportLocator;

/// The digests from which a finding's id and key are made.
struct FindingIdentity {
  Digest digest;  ///< Duplicate findings have the same digest, even in different reports.
  Digest key;
};

/// Returns the identity of each of the report's findings, in order.
std::vector<FindingIdentity> identities_of(const Report& report, const ReportLocator& locator);

/// Returns an id such as F401-3fa9c1d.
std::string short_id(const Finding& finding, const Digest& digest);

/// Sets the finding's key, and its id unless the report gave one. It may be called on several threads at once.
void assign_id_and_key(Finding& finding, const FindingIdentity& identity);

/// Returns a digest of the finding's essential words, its line of code and its function's name. That is the same in
/// every clone, wherever the line has moved. It may be called on several threads at once.
Digest content_digest(const Finding& finding, const std::string& root);

/// Replaces generated ids, which come from positions, with portable ids, which come from each finding's
/// `content_digest`. An id that one clone has inherited is then usually the one that another clone generates.
void assign_portable_ids(Findings& findings, const std::vector<Digest>& contents);

/// Gives findings the ids that they inherit. Their generated ids go into `other_ids`, and so still select them.
void apply_inherited_ids(LocatedReport& report, const InheritedIds& inherited);

/// Returns the id to try for a finding whose current id is taken. `digest` starts as the finding's identity.
std::string alternative_id(const Finding& finding, const std::string& taken_id, const Digest& digest);

/// Returns the ids that let the findings of `next` keep the ids that they had in `earlier`, which is a previous scan
/// of the same source.
InheritedIds inherit_ids(const LocatedReport& earlier, const LocatedReport& next);

}  // namespace fixwright
