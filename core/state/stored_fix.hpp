#pragma once

#include <optional>
#include <string>

#include "core/data/json_writer.hpp"
#include "core/model/file_fix.hpp"

namespace fixwright {

/// A `FileFix` in the form that state files hold, with the id of its baseline in place of the text.
struct StoredFix {
  std::string path;
  Action action = Action::edit;
  std::string baseline;
  Replacements parts;
  std::optional<bool> executable;

  static StoredFix of(const FileFix& fix);
  /// Returns the fix as a change of `text`, or nothing if `text` is not its baseline.
  std::optional<FileFix> bind(const FileText& text) const;

  void write(JsonWriter& out) const;
  /// Throws if the stored fix is damaged.
  static StoredFix read(Node node);
};

/// Writes UTF-8 as a JSON string, and any other bytes as `{"hex": "..."}`.
void write_bytes(JsonWriter& out, std::string_view bytes);
std::string read_bytes(Node node);

/// These two throw on a value that would reach outside the work tree or the state directory, or that git would take for
/// an option.
std::string read_stored_path(Node node);
std::string read_stored_id(Node node);

}  // namespace fixwright
