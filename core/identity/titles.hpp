#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "core/model/finding.hpp"

// These functions say which parts of a title identify a finding.
namespace fixwright {

/// Removes numbers such as those in "line 3", "lines 3-5" and "a.c:3:1".
std::string without_line_numbers(std::string_view title);

/// Returns a key that is equal for titles which differ only in these ways:
///
///     measures          `f` is too complex (15 > 10)       `f` is too complex (13 > 10)
///     quotation marks   Key `'s'` repeated                 Key `"s"` repeated
///     line numbers      Redefined from line 9              Redefined from line 10
///     order in a list   Expected '"red" | "blue"'          Expected '"blue" | "red"'
///
/// Names count. So do numbers that are quoted as code, are part of a name, or select something, as in "argument 2".
std::string title_key(std::string_view title);

/// Returns whether a finding is about several modules, which its title names. The tool then reports it at whichever
/// file it read last, so its place means nothing.
bool has_arbitrary_place(std::string_view rule, std::string_view title);

/// Returns the finding's title, completed from its description: a shortened title gets its end back, and one about
/// duplicate code gets the names of the modules.
std::string identifying_title(const FindingInfo& finding);

/// Makes the paths in a title relative to `root`, the checkout in which the tool ran.
std::string without_root(std::string_view title, const std::string& root);

/// Rewrites titles so that they mention renamed files by their new names.
class TitleRenamer {
public:
  using Names = std::unordered_map<std::string, std::string>;

  /// `renames` maps old paths to new ones.
  explicit TitleRenamer(const Names& renames);
  std::string renamed(std::string_view rule, std::string_view title) const;

private:
  Names paths_;
  Names modules_;  ///< Python's dotted names, for each directory from which they could be counted.
};

}  // namespace fixwright
