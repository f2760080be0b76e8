#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/reports/logs/working_directories.hpp"

// Reads the fixes that tools print as text.
namespace fixwright {

/// Reads the lines `fix-it:"FILE":{LINE:COLUMN-LINE:COLUMN}:"text"` of gcc and clang. Those below one message or note
/// form one option.
class FixItReader {
public:
  FixItReader(std::string_view log, WorkingDirectories& directories, ReportBuilder& builder);

  /// Whether the log shows signs of gcc and none of clang.
  bool is_from_gcc() const { return has_gcc_ && !has_clang_; }
  /// Tells the reader of a new message about `file`. If that is a note, its fix-its are manual.
  void start_message(FileNumber file, std::string_view note = {});
  /// Keeps the line if it is a numbered excerpt. That shows whether a fix-it is about to edit the right file, and not a
  /// namesake in another directory.
  void keep_excerpt(std::string_view line);
  void read(std::string_view line, ReportedFinding& finding);

private:
  WorkingDirectories& directories_;
  ReportBuilder& builder_;
  bool has_gcc_;
  bool has_clang_;
  bool has_fix_its_;
  FileNumber file_ = 0;
  std::string note_;
  std::map<std::int64_t, std::string> excerpts_;
  bool has_option_ = false;
};

/// If the message is codespell's `teh ==> the`, attributes the finding to codespell and adds an option for each
/// correction. The options are manual if there are several, or if the correction comes with a reason.
void add_codespell_fixes(std::string_view message, ReportedFinding& finding);

}  // namespace fixwright
