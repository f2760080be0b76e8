#pragma once

#include <string>
#include <unordered_map>

#include "core/git/listing.hpp"
#include "core/git/objects.hpp"

namespace fixwright {

/// Converts between blobs and working text, which is what tools and editors see. It follows the repository's
/// line-ending settings and its clean and smudge filters. With `*.c text eol=crlf` in .gitattributes, for example:
///
///     filter.text_of("a.c", id, std::nullopt);  // The blob "x\n" is returned as "x\r\n".
///     filter.text_of("a.c", id, Text("y\n"));   // It is returned as "x\n", because the reference uses LF.
///     filter.blob_of("a.c", Text("x\r\n"));     // Returns "x\n".
///
/// Line endings are converted in this process. A file with a filter, `ident` or an encoding is converted by git. The
/// class caches attributes, and is not thread-safe.
class WorktreeFilter {
public:
  WorktreeFilter(const Repository& repository, Objects& objects) : repository_(repository), objects_(objects) {}

  /// Reads the attributes of many paths with a single git call. Calling this is optional, and only saves time.
  void prefetch_attributes(Strings paths);

  /// Returns whether the file has a `filter`, `ident` or `working-tree-encoding` attribute.
  bool is_filtered(const std::string& path) { return rule_for(path).filtered; }

  /// Returns the blob as it would be in the work tree. Where git accepts either line ending, the result follows
  /// `reference`, which is usually the file on disk. Pass `scratch` for a blob that only a scratch repository has.
  Text text_of(const std::string& path, const ObjectId& blob, const FileText& reference, const Git* scratch = nullptr);

  /// Returns the content that git would store for the working text `text`.
  Text blob_of(const std::string& path, const Text& text);

private:
  struct Rule {
    bool filtered = false;
    bool normalises_eol = false;  ///< CRLF becomes LF in the blob.
    bool only_if_text = false;    ///< Content that looks binary is not converted.
    bool checks_out_crlf = false;
  };
  Rule& rule_for(const std::string& path);
  bool should_read_all();

  const Repository& repository_;
  Objects& objects_;
  std::unordered_map<std::string, Rule> rules_;
  std::uint64_t calls_ = 0;
  bool has_read_all_ = false;
};

}  // namespace fixwright
