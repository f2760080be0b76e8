#pragma once

#include <optional>
#include <string>

#include "core/data/json_writer.hpp"
#include "core/model/file_fix.hpp"

namespace fixwright {

/// A `FileFix` as state files hold it: its baseline is only named.
struct StoredFix {
  std::string path;
  Action action = Action::edit;
  std::string baseline;
  Replacements parts;
  std::optional<bool> executable;

  static StoredFix of(const FileFix& fix);
  /// Empty unless `text` is the baseline.
  std::optional<FileFix> bind(const FileText& text) const;

  void write(JsonWriter& out) const;
  /// Throws if it is damaged.
  static StoredFix read(Node node);
};

/// Any bytes, in a form that JSON can hold.
void write_bytes(JsonWriter& out, std::string_view bytes);
std::string read_bytes(Node node);

/// These throw on what would reach outside the work tree or the state directory, or be taken for an option by git.
std::string read_stored_path(Node node);
std::string read_stored_id(Node node);

}  // namespace fixwright
