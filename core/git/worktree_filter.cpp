#include "core/git/worktree_filter.hpp"

#include <algorithm>

#include "core/git/scratch/scratch_config.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

bool looks_binary(std::string_view bytes) {
  return bytes.find('\0') != std::string_view::npos || contains(with_lf(bytes), "\r");
}

bool is_attribute_set(std::string_view attribute) {
  return attribute != "unspecified" && attribute != "unset";
}

}  // namespace

/// Each call of git reads the whole index, so after some calls it is cheaper to ask about every tracked file.
bool WorktreeFilter::should_read_all() {
  constexpr std::uint64_t index_bytes_per_call = 256U << 10U;
  constexpr std::uint64_t max_calls = 16;
  const auto calls_worth_one_for_all = 3 + file_info(repository_.index_file()).size / index_bytes_per_call;
  if (has_read_all_ || ++calls_ < std::min(calls_worth_one_for_all, max_calls)) return false;
  has_read_all_ = true;
  return true;
}

void WorktreeFilter::prefetch_attributes(Strings paths) {
  const auto is_known = [&](const std::string& path) { return rules_.contains(path); };
  if (std::ranges::all_of(paths, is_known)) return;
  if (should_read_all())
    std::ranges::move(nul_separated(repository_.git().output({"ls-files", "-z"})), std::back_inserter(paths));
  std::erase_if(paths, is_known);
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  const auto output = repository_.git().output(
      {"check-attr", "-z", "--stdin", "text", "crlf", "eol", "filter", "ident", "working-tree-encoding"},
      nul_terminated(paths));
  const auto fields = split(output, '\0');
  const bool autocrlf = repository_.config_flag("core.autocrlf");
  const bool autocrlf_input = lower(repository_.config_value("core.autocrlf")) == "input";
  const bool crlf_by_default = autocrlf || (!autocrlf_input && lower(repository_.config_value("core.eol")) == "crlf");

  constexpr std::size_t fields_per_path = 18;  // Path, name and value for each of the six attributes.
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const auto value = [&](std::size_t attribute) { return fields.at(i * fields_per_path + 3 * attribute + 2); };
    // `crlf` is the old name of the `text` attribute.
    const auto text = value(0) == "unspecified" ? value(1) : value(0);
    const auto eol = value(2);
    auto& rule = rules_[paths[i]];
    rule.filtered = is_attribute_set(value(3)) || is_attribute_set(value(4)) || is_attribute_set(value(5));
    rule.normalises_eol =
        text != "unset" && (is_attribute_set(text) || is_attribute_set(eol) || autocrlf || autocrlf_input);
    rule.only_if_text = text == "auto" || (!is_attribute_set(text) && !is_attribute_set(eol));
    rule.checks_out_crlf = eol == "crlf" || (eol != "lf" && crlf_by_default);
  }
}

WorktreeFilter::Rule& WorktreeFilter::rule_for(const std::string& path) {
  if (!rules_.contains(path)) prefetch_attributes({path});
  return rules_[path];
}

Text WorktreeFilter::text_of(const std::string& path, const ObjectId& blob, const FileText& reference,
                             const Git* scratch) {
  auto& rule = rule_for(path);
  const auto& git = scratch != nullptr ? *scratch : repository_.git();
  if (rule.filtered) {
    if (reference && git.line({"hash-object", "--stdin", "--path", path}, std::string(reference->view())) == blob)
      return *reference;
    return Text(git.output({"cat-file", "--filters", "--path", path, blob}));
  }
  Text content;
  if (reference && object_id(repository_.hash_kind(), ObjectType::blob, *reference) == blob) {
    content = *reference;
  } else if (scratch != nullptr) {
    content = Text(git.output({"cat-file", "blob", blob}));
  } else {
    content = objects_.read(ObjectType::blob, blob);
  }
  // A file that was committed with CRLF keeps it, because normalising would change lines that are not part of the fix.
  // Only HEAD's blob decides this. An older blob may date from before the file was normalised.
  if (rule.normalises_eol && contains(content.view(), "\r\n")) {
    rule.normalises_eol = trim(repository_.git().attempt({"rev-parse", "-q", "--verify", "HEAD:" + path}).out) != blob;
    return content;
  }
  if (!rule.normalises_eol || (rule.only_if_text && looks_binary(content.view()))) return content;
  if (reference && blob_of(path, *reference) == content) return *reference;
  const bool crlf =
      reference && contains(reference->view(), "\n") ? uses_crlf(reference->view()) : rule.checks_out_crlf;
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
  if (!rule.normalises_eol || !contains(text.view(), "\r\n") || (rule.only_if_text && looks_binary(text.view())))
    return text;
  return Text(with_lf(text.view()));
}

}  // namespace fixwright
