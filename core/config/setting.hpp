#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>

#include "core/data/node.hpp"
#include "core/model/vocabulary.hpp"

namespace fixwright {

/// A value in a settings file. Unlike a report, such a file is read strictly: an invalid value throws an `Error` that
/// names the file, the line and the key.
class Setting {
public:
  using LineFinder = std::function<int(const Strings& path)>;
  Setting(Node root, std::string file, LineFinder line_of);

  /// Parses a YAML or JSON file, in any form that `parse_saved` accepts.
  static Setting load(const std::string& path);

  explicit operator bool() const { return static_cast<bool>(node_); }
  Node node() const { return node_; }
  int line() const { return origin_->line_of(path_); }

  Setting operator[](std::string_view key) const;
  std::vector<Setting> items() const;
  /// Throws if the value is not a table, or has a key that is not in `keys`. A missing value is accepted.
  void allow_only(std::initializer_list<std::string_view> keys) const;

  /// For a missing value these return the fallback or an empty result, except that `required_text` throws.
  std::string text() const;
  std::string required_text() const;
  Strings texts() const;
  std::size_t count(std::size_t fallback) const;
  double seconds(double fallback) const;
  bool flag(bool fallback) const;
  std::optional<CommitStrategy> commit_strategy() const;

  /// Throws an `Error` with the file, the line and the key. `problem` continues the sentence, as in "must be a string."
  [[noreturn]] void reject(std::string_view problem) const;

private:
  struct Origin {
    std::string file;
    LineFinder line_of;
    Document document;
  };
  Setting child(Node node, std::string step) const;

  Node node_;
  Strings path_;
  std::shared_ptr<Origin> origin_;
};

inline constexpr std::uint64_t max_config_size = 1U << 20U;

}  // namespace fixwright
