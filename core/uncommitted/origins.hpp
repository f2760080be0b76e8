#pragma once

#include <span>
#include <vector>

#include "core/gate/base_checkout.hpp"
#include "core/plan/selection.hpp"

namespace fixwright {

/// The tree that a finding is true of.
enum class Origin : std::uint8_t {
  head,         ///< HEAD has the finding, so its fix can be a commit.
  uncommitted,  ///< Only the uncommitted work has it, so its fix is made in place.
  gone,         ///< Uncommitted changes caused it, and they have been taken back since.
};

/// What to do if only a scan of HEAD can tell a finding's origin, and that scan is not cached.
enum class WithoutScan : std::uint8_t {
  scan,
  guess,        ///< Decide as if no source could be asked.
  assume_head,  ///< Then every origin other than `head` is certain.
};

/// Returns the origin of each choice. A report sees the working tree, so HEAD may not have its findings: if the user
/// has removed the last use of an import without committing, then removing the import from HEAD would break HEAD.
///
/// HEAD does not have a finding if one of these holds:
/// 1. HEAD lacks its file, its line, or the text that its fix edits.
/// 2. Its source does not report it on HEAD, or gives it another fix there. The source is asked only if something that
///    it reads differs from HEAD, or did at the time of its scan.
/// 3. No source can be asked, and an uncommitted line that the report saw has a name that the finding's message quotes.
///
/// Findings that share a fix have one origin. A finding that depends on one in uncommitted work is there too. The
/// user's own changes, chosen with `manual`, always count as a fix of HEAD.
std::vector<Origin> origins_of(const RepoState& state, const Catalog& catalog, std::span<const Choice> choices,
                               BaseCheckout& checkout, WithoutScan without_scan);

}  // namespace fixwright
