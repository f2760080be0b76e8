#pragma once

#include <string>
#include <unordered_map>

#include "core/git/listing.hpp"
#include "core/git/objects.hpp"

namespace fixwright {

/// Converts between blobs and the text that tools and editors see, by the repository's line-end rules and filters.
class WorktreeFilter {
public:
  WorktreeFilter(const Repository& repository, Objects& objects) : repository_(repository), objects_(objects) {}

  /// Asks git about many paths at once. Only a speed-up.
  void look_up(Strings paths);

  /// Whether a program or an encoding stands between the file and its blob.
  bool is_filtered(const std::string& path) { return rule_for(path).filtered; }

  /// The blob as it would be in the work tree. Where git accepts either line end, it follows `like`: the file
  /// on disk, say. A blob that only a scratch repository has is read through `holder`.
  Text text_of(const std::string& path, const ObjectId& blob, const FileText& like, const Git* holder = nullptr);

  Text blob_of(const std::string& path, const Text& text);

private:
  struct Rule {
    bool filtered = false;
    bool normalised = false;  ///< CRLF becomes LF in the blob.
    bool only_if_text = false;
    bool checks_out_crlf = false;
  };
  Rule& rule_for(const std::string& path);

  const Repository& repository_;
  Objects& objects_;
  std::unordered_map<std::string, Rule> rules_;
};

}  // namespace fixwright
