#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/reports/report_builder.hpp"

namespace fixwright {

/// This line stands between a command's two streams in one log. The lines after it were printed at unknown times, so
/// they may come from any directory that the lines before it name.
inline constexpr std::string_view end_of_standard_output = "(end of standard output)";

/// Whether the log may say in which directory a tool ran.
bool may_name_directory(std::string_view log);

/// Follows the directory in which the tools of a log ran, since their relative paths start there:
///
///     make[1]: Entering directory '/ci/lib'     holds until make leaves it
///     ninja: Entering directory `build'         holds until the log's next command
///     > web@1.0.0 check                         is npm's banner, and holds as long, in the package of that name
///     > check                                   is the banner of a package that has this script and no version
///     packages/web check: ...                   is pnpm's prefix, and holds for its line
///     web:check: ...                            is turbo's prefix, and holds for its line
///     cd lib && cc a.c                          only makes lib possible, since the log does not show for how long
class WorkingDirectories {
public:
  WorkingDirectories(std::string_view log, ReportBuilder& builder);

  /// Removes a task runner's prefix from the line, and returns the directories that the prefix may stand for.
  Strings take_prefix(std::string& line);
  /// Makes this the current line. `of_prefix` is what `take_prefix` has returned for it.
  void follow(std::string_view line, Strings of_prefix);
  /// Returns the directories in which a path in the current line may start. An empty list or name means the root.
  Strings current() const;
  /// Returns the root and every directory that the log has named so far.
  Strings all() const { return {named_.begin(), named_.end()}; }
  /// Returns the number of the file that a path in the current line means.
  FileNumber file(std::string_view path);

private:
  void find_packages();
  /// `name` is a package's name, or the banner of a script whose package has no version.
  Strings directories_of_package(std::string_view name);
  /// Returns whether the line is npm's banner.
  bool follow_banner(std::string_view line);
  /// Returns whether the line changes the directory.
  bool follow_change(std::string_view line);
  Strings entered_directories() const;

  std::string_view log_;
  ReportBuilder& builder_;
  std::optional<std::map<std::string, Strings, std::less<>>> packages_;
  std::set<std::string, std::less<>> pnpm_tasks_;
  Strings of_prefix_;
  Strings of_banner_;
  bool follows_banner_ = false;  ///< npm prints the script's command below its banner, and in the same way.
  std::string of_cd_;
  /// The directories that make has entered and not left, each with its number in `make[1]`.
  std::vector<std::pair<std::string, std::string>> entered_;
  bool make_is_parallel_;
  std::set<std::string> named_{""};
  bool is_order_lost_ = false;
};

}  // namespace fixwright
