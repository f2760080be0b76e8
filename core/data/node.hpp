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

  /// Returns whether the value is present and not null.
  explicit operator bool() const;
  bool present() const { return present_; }
  /// Returns whether both are views of the very same value in one document.
  bool is_same(Node other) const { return element_ == other.element_; }
  bool is_object() const;
  bool is_array() const;
  bool is_string() const;

  Node operator[](std::string_view key) const;
  /// Returns the value of the first of these keys that is present and not null.
  Node first_of(std::initializer_list<std::string_view> keys) const;
  Node at(std::size_t index) const;
  /// Returns this node, or `fallback` if this node is missing or null.
  Node otherwise(Node fallback) const { return *this ? *this : fallback; }

  /// Returns an array's items. Null or a missing value counts as an empty list, and any other value as a list of one.
  std::vector<Node> items() const;
  std::vector<std::pair<std::string_view, Node>> members() const;

  /// Returns a string's bytes, or an empty view for any other type.
  std::string_view view() const;
  /// Returns a string, a number or a boolean as text, or an empty string for any other type.
  std::string text() const;
  /// Returns the `text` of each of the `items`, except where it is empty.
  Strings texts() const;
  std::optional<std::int64_t> integer() const;
  std::optional<double> number() const;
  std::optional<bool> boolean() const;

  /// Returns the value as compact JSON.
  std::string json() const;

private:
  friend struct NodeAccess;
  // These bytes hold a simdjson element. simdjson's header is too slow to compile to be included everywhere.
  std::array<std::uintptr_t, 2> element_{};
  bool present_ = false;
};

/// Owns parsed JSON. Its nodes stay valid as long as the document or a copy of it exists, even if it is moved.
class Document {
public:
  /// Returns nothing unless `json` is exactly one valid value. Throws if it is nested deeper than `max_nesting`.
  static std::optional<Document> parse(const std::string& json);

  Node root() const;

private:
  struct Storage;
  std::shared_ptr<Storage> storage_;
};

}  // namespace fixwright
