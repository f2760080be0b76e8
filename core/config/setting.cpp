#include "core/config/setting.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/data/saved_text.hpp"
#include "core/data/yaml.hpp"
#include "core/system/files.hpp"

namespace fixwright {

Setting::Setting(Node root, std::string file, LineFinder line_of)
    : node_(root), origin_(std::make_shared<Origin>(Origin{std::move(file), std::move(line_of), {}})) {}

Setting Setting::load(const std::string& path) {
  constexpr std::uint64_t max_size = 64 * max_config_size;  // Selections may name every finding of a large report.
  const auto bytes = read_file(path, max_size);
  if (!bytes) fail("{}: no such file. Check the path.", path);
  try {
    if (trim(decoded(*bytes)).empty()) fail("it is empty. Fill it in, or remove it");
    const auto values = parse_saved(*bytes);
    if (values.roots.size() > 1) fail("it contains {} documents. Keep only one", values.roots.size());
    Setting setting(values.roots.empty() ? Node() : values.roots[0], path,
                    [text = decoded(*bytes)](const Strings& keys) { return line_of_key(text, keys); });
    setting.origin_->document = values.document;
    return setting;
  } catch (const Error& error) {
    fail("{}: {}", path, error.what());
  }
}

Setting Setting::child(Node node, std::string step) const {
  auto child = *this;
  child.node_ = node;
  child.path_.push_back(std::move(step));
  return child;
}

Setting Setting::operator[](std::string_view key) const {
  return child(node_[key], std::string(key));
}

std::vector<Setting> Setting::items() const {
  if (node_ && !node_.is_array()) return {*this};
  std::vector<Setting> items;
  for (const auto item : node_.items()) items.push_back(child(item, std::to_string(items.size())));
  return items;
}

void Setting::reject(std::string_view problem) const {
  auto keys = path_;
  std::erase_if(keys, [](const auto& step) { return parse_integer(step).has_value(); });
  fail("{}:{}: {} {}", origin_->file, line(), keys.empty() ? "the file" : '`' + join(keys, ".") + '`', problem);
}

void Setting::allow_only(std::initializer_list<std::string_view> keys) const {
  const auto known = join(Strings(keys.begin(), keys.end()), ", ");
  if (node_ && !node_.is_object()) reject(fmt::format("must be a table. Its keys are: {}.", known));
  Strings seen;
  for (const auto& member : node_.members()) {
    const auto is_this_key = [&](std::string_view key) { return same_name(key, member.first); };
    if (std::ranges::none_of(keys, is_this_key))
      (*this)[member.first].reject(fmt::format("is not a known key. Use one of: {}.", known));
    if (std::ranges::any_of(seen, is_this_key)) (*this)[member.first].reject("is given twice. Keep one.");
    seen.emplace_back(member.first);
  }
}

std::string Setting::text() const {
  if (node_.is_object() || node_.is_array()) reject("must be a string.");
  return node_.text();
}

std::string Setting::required_text() const {
  auto value = text();
  if (trim(value).empty()) reject(node_ ? "is empty. Fill it in." : "is missing. Add it.");
  return value;
}

Strings Setting::texts() const {
  Strings texts;
  for (const auto& item : items()) {
    if (!item.node_.is_string()) item.reject("must be a list of strings.");
    texts.push_back(item.text());
  }
  return texts;
}

std::size_t Setting::count(std::size_t fallback) const {
  if (!node_) return fallback;
  const auto value = node_.integer();
  if (!value || *value < 0) reject(fmt::format("must be a whole number, 0 or more, not {}.", node_.json()));
  return static_cast<std::size_t>(*value);
}

double Setting::seconds(double fallback) const {
  if (!node_) return fallback;
  const auto value = node_.number();
  if (!value || !(*value > 0)) reject(fmt::format("must be a number of seconds above 0, not {}.", node_.json()));
  return *value;
}

bool Setting::flag(bool fallback) const {
  if (!node_) return fallback;
  const auto value = node_.boolean();
  if (!value) reject(fmt::format("must be true or false, not {}.", node_.json()));
  return *value;
}

std::optional<CommitStrategy> Setting::commit_strategy() const {
  const auto strategy = parse_commit_strategy(text());
  if (node_ && !strategy) reject(fmt::format("must be {}, not {}.", commit_strategy_names, node_.json()));
  return strategy;
}

}  // namespace fixwright
