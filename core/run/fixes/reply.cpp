#include "core/run/fixes/reply.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/data/node.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

constexpr std::size_t max_reply_kib = 256;

std::string reply_text(std::string_view text) {
  constexpr std::size_t max_characters = 1000;
  return shortened(one_line(text), max_characters);
}

/// Models often fill in every key of a form, so `false`, null and an empty text all mean that there is no dispute.
bool is_no_dispute(Node value) {
  if (value.is_string()) return reply_text(value.view()).empty();
  return !value || value.boolean() == false;
}

FixerReply parse_fixer_reply(Node root, const Strings& ids) {
  if (!root.is_object()) return {.problem = "is not a JSON object"};
  const auto summary = root["summary"];
  const auto disputed = root["false_positive"];
  if (!summary.present() && !disputed.present()) return {.problem = "has neither `summary` nor `false_positive`"};
  if (summary && !summary.is_string()) return {.problem = "has a `summary` that is not a string"};

  std::vector<std::pair<std::string_view, Node>> reasons;
  if (disputed.is_object()) {
    reasons = disputed.members();
  } else {
    for (const auto& id : ids) reasons.emplace_back(id, disputed);
  }
  FixerReply reply{.summary = reply_text(summary.view())};
  for (const auto& [id, reason] : reasons) {
    if (is_no_dispute(reason)) continue;
    if (!reason.is_string()) return {.problem = "has a `false_positive` that gives no reason as a string"};
    if (std::ranges::find(ids, id) == ids.end())
      return {.problem = fmt::format("disputes `{}`, which is not a finding of this call", reply_text(id))};
    reply.disputes[std::string(id)] = reply_text(reason.view());
  }
  return reply;
}

}  // namespace

FixerReply read_fixer_reply(const std::string& path, const Strings& ids) {
  const auto file = file_info(path);
  if (file.kind == FileKind::missing) return {};
  if (file.kind != FileKind::regular) return {.problem = "is not a regular file"};
  if (file.size > max_reply_kib * 1024) return {.problem = fmt::format("is larger than {} KiB", max_reply_kib)};
  try {
    const auto bytes = read_file(path, max_reply_kib * 1024).value_or("");
    const std::string json(trim(without_bom(bytes)));
    if (json.empty()) return {};
    const auto document = Document::parse(json);
    if (!document) return {.problem = "is not valid JSON"};
    return parse_fixer_reply(document->root(), ids);
  } catch (const Error& error) {
    return {.problem = fmt::format("cannot be read ({})", error.what())};
  }
}

}  // namespace fixwright
