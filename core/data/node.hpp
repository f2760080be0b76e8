#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/strings.hpp"

namespace fixwright {

inline constexpr std::size_t max_nesting = 200;
[[noreturn]] void fail_on_nesting();

/// A read-only view of a value in a `Document`. It is lenient, since people and models write many of our inputs:
/// a missing value is an empty node, keys match as `same_name` does, and numbers may be written as strings.
class Node {
public:
  Node() = default;

  /// Present and not null.
  explicit operator bool() const;
  bool present() const { return present_; }
  bool is_object() const;
  bool is_array() const;
  bool is_string() const;

  Node operator[](std::string_view key) const;
  Node at(std::size_t index) const;
  Node otherwise(Node fallback) const { return *this ? *this : fallback; }

  /// An array's items. Any other value counts as a list of one, and null as a list of none.
  std::vector<Node> items() const;
  std::vector<std::pair<std::string_view, Node>> members() const;

  /// A string's bytes; empty for every other kind.
  std::string_view view() const;
  /// A string, number or boolean as text; empty for every other kind.
  std::string text() const;
  Strings texts() const;
  std::optional<std::int64_t> integer() const;
  std::optional<double> number() const;
  std::optional<bool> boolean() const;

  /// The value as compact JSON.
  std::string json() const;

private:
  friend struct NodeAccess;
  // Holds a simdjson element, whose header is too costly to include everywhere.
  std::array<std::uintptr_t, 2> element_{};
  bool present_ = false;
};

/// Parsed JSON. Nodes stay valid while it lives, also after it is moved.
class Document {
public:
  /// Empty if `json` is not exactly one valid value. Throws past the nesting limit.
  static std::optional<Document> parse(const std::string& json);

  Node root() const;

private:
  struct Storage;
  std::shared_ptr<Storage> storage_;
};

}  // namespace fixwright
