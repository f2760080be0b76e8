#include "core/git/worktree_filter.hpp"

#include <algorithm>

#include "core/git/scratch/scratch_config.hpp"

namespace fixwright {
namespace {

bool looks_binary(std::string_view bytes) {
  return bytes.find('\0') != std::string_view::npos || contains(with_lf(bytes), "\r");
}

bool has_value(std::string_view attribute) {
  return attribute != "unspecified" && attribute != "unset";
}

}  // namespace

void WorktreeFilter::look_up(Strings paths) {
  std::erase_if(paths, [&](const auto& path) { return rules_.contains(path); });
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  if (paths.empty()) return;
  const auto output = repository_.git().output(
      {"check-attr", "-z", "--stdin", "text", "crlf", "eol", "filter", "ident", "working-tree-encoding"},
      nul_terminated(paths));
  const auto fields = split(output, '\0');
  const bool autocrlf = repository_.config_flag("core.autocrlf");
  const bool input = lower(repository_.config_value("core.autocrlf")) == "input";
  const bool crlf_by_default = autocrlf || (!input && lower(repository_.config_value("core.eol")) == "crlf");

  constexpr std::size_t per_path = 18;  // Path, name and value for each of the six attributes.
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const auto value = [&](std::size_t attribute) { return fields.at(i * per_path + 3 * attribute + 2); };
    const auto text = value(0) == "unspecified" ? value(1) : value(0);
    const auto eol = value(2);
    auto& rule = rules_[paths[i]];
    rule.filtered = has_value(value(3)) || has_value(value(4)) || has_value(value(5));
    rule.normalised = text != "unset" && (has_value(text) || has_value(eol) || autocrlf || input);
    rule.only_if_text = text == "auto" || (!has_value(text) && !has_value(eol));
    rule.checks_out_crlf = eol == "crlf" || (eol != "lf" && crlf_by_default);
  }
}

WorktreeFilter::Rule& WorktreeFilter::rule_for(const std::string& path) {
  if (!rules_.contains(path)) look_up({path});
  return rules_[path];
}

Text WorktreeFilter::text_of(const std::string& path, const ObjectId& blob, const FileText& like, const Git* holder) {
  auto& rule = rule_for(path);
  const auto& git = holder != nullptr ? *holder : repository_.git();
  if (rule.filtered) {
    if (like && git.line({"hash-object", "--stdin", "--path", path}, std::string(like->view())) == blob) return *like;
    return Text(git.output({"cat-file", "--filters", "--path", path, blob}));
  }
  Text content;
  if (like && object_id(repository_.hash_kind(), ObjectType::blob, *like) == blob) {
    content = *like;
  } else {
    content = holder != nullptr ? Text(git.output({"cat-file", "blob", blob})) : objects_.read(ObjectType::blob, blob);
  }
  // A blob that was committed with CRLF keeps it: normalising would change lines that are not part of the fix.
  // Only HEAD's blob has a say in that, not one from before the file was normalised.
  if (rule.normalised && contains(content.view(), "\r\n")) {
    rule.normalised = trim(repository_.git().attempt({"rev-parse", "-q", "--verify", "HEAD:" + path}).out) != blob;
    return content;
  }
  if (!rule.normalised || (rule.only_if_text && looks_binary(content.view()))) return content;
  if (like && blob_of(path, *like) == content) return *like;
  const bool crlf = like && contains(like->view(), "\n") ? uses_crlf(like->view()) : rule.checks_out_crlf;
  return crlf ? Text(with_crlf(content.view())) : content;
}

Text WorktreeFilter::blob_of(const std::string& path, const Text& text) {
  const auto& rule = rule_for(path);
  if (rule.filtered) {
    const auto id = repository_.git().line(
        with_filters_required(repository_, true, {"hash-object", "-w", "--stdin", "--path", path}),
        std::string(text.view()));
    return objects_.read(ObjectType::blob, id);
  }
  if (!rule.normalised || !contains(text.view(), "\r\n") || (rule.only_if_text && looks_binary(text.view())))
    return text;
  return Text(with_lf(text.view()));
}

}  // namespace fixwright
