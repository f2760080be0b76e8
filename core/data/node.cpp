#include "core/data/node.hpp"

#include <simdjson.h>

#include <bit>
#include <charconv>
#include <cmath>

#include "core/base/error.hpp"

namespace fixwright {
namespace dom = simdjson::dom;

struct NodeAccess {
  static dom::element element(const Node& node) { return std::bit_cast<dom::element>(node.element_); }
  static Node node(dom::element element) {
    Node node;
    node.element_ = std::bit_cast<decltype(node.element_)>(element);
    node.present_ = true;
    return node;
  }
};

namespace {

template <typename T>
std::optional<T> as(const Node& node) {
  T value{};
  if (!node.present() || NodeAccess::element(node).get(value) != simdjson::SUCCESS) return std::nullopt;
  return value;
}

}  // namespace

void fail_on_nesting() {
  fail("it is nested deeper than the limit of {} levels", max_nesting);
}

Node::operator bool() const {
  return present_ && !NodeAccess::element(*this).is_null();
}
bool Node::is_object() const {
  return present_ && NodeAccess::element(*this).is_object();
}
bool Node::is_array() const {
  return present_ && NodeAccess::element(*this).is_array();
}
bool Node::is_string() const {
  return present_ && NodeAccess::element(*this).is_string();
}

Node Node::operator[](std::string_view key) const {
  const auto object = as<dom::object>(*this);
  if (!object) return {};
  for (auto member = object->begin(), end = object->end(); member != end; ++member) {
    if (member.key_length() == key.size() && same_name(member.key(), key)) return NodeAccess::node(member.value());
  }
  return {};
}

Node Node::first_of(std::initializer_list<std::string_view> keys) const {
  for (const auto key : keys) {
    if (const auto value = (*this)[key]) return value;
  }
  return {};
}

Node Node::at(std::size_t index) const {
  dom::element item;
  const auto array = as<dom::array>(*this);
  return array && array->at(index).get(item) == simdjson::SUCCESS ? NodeAccess::node(item) : Node();
}

std::vector<Node> Node::items() const {
  std::vector<Node> items;
  if (const auto array = as<dom::array>(*this)) {
    items.reserve(array->size());
    for (const auto item : *array) items.push_back(NodeAccess::node(item));
  } else if (*this) {
    items.push_back(*this);
  }
  return items;
}

std::vector<std::pair<std::string_view, Node>> Node::members() const {
  std::vector<std::pair<std::string_view, Node>> members;
  if (const auto object = as<dom::object>(*this)) {
    for (const auto member : *object) members.emplace_back(member.key, NodeAccess::node(member.value));
  }
  return members;
}

std::string_view Node::view() const {
  return as<std::string_view>(*this).value_or("");
}

std::string Node::text() const {
  if (is_string()) return std::string(view());
  return *this && !is_object() && !is_array() ? json() : std::string();
}

Strings Node::texts() const {
  Strings texts;
  for (const auto item : items()) {
    if (auto text = item.text(); !text.empty()) texts.push_back(std::move(text));
  }
  return texts;
}

std::optional<std::int64_t> Node::integer() const {
  if (const auto value = as<std::int64_t>(*this)) return value;
  constexpr double largest_exact = 9e15;
  const auto value = number();
  if (!value || *value != std::floor(*value) || std::abs(*value) > largest_exact) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

std::optional<double> Node::number() const {
  if (!is_string()) return as<double>(*this);
  const auto text = trim(view());
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<bool> Node::boolean() const {
  if (const auto value = as<bool>(*this)) return value;
  const auto word = lower(trim(text()));
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  return std::nullopt;
}

std::string Node::json() const {
  return present_ ? simdjson::to_string(NodeAccess::element(*this)) : "null";
}

struct Document::Storage {
  dom::document document;
};

std::optional<Document> Document::parse(const std::string& json) {
  Document result;
  result.storage_ = std::make_shared<Storage>();
  dom::parser parser;
  auto error = parser.allocate(json.size(), max_nesting + 1);
  if (error == simdjson::SUCCESS) error = parser.parse_into_document(result.storage_->document, json).error();
  if (error == simdjson::DEPTH_ERROR) fail_on_nesting();
  if (error == simdjson::MEMALLOC || error == simdjson::CAPACITY) fail("there is not enough memory to read it");
  if (error != simdjson::SUCCESS) return std::nullopt;
  return result;
}

Node Document::root() const {
  return storage_ ? NodeAccess::node(storage_->document.root()) : Node();
}

}  // namespace fixwright
