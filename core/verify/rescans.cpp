#include "core/verify/rescans.hpp"

#include <algorithm>
#include <set>

#include "core/exec/shell.hpp"

namespace fixwright {
namespace {

bool are_alike(const FindingAnchor& one, const FindingAnchor& other) {
  return one.rule == other.rule && one.title == other.title && one.range == other.range;
}

}  // namespace

Result<FindingAnchors> Rescans::of(const Source& source, const Strings& files, const Snapshot& tree, const Read& read) {
  constexpr std::size_t max_kept = 6;
  auto& memory = memories_[&source];
  const auto named = takes_files(source) ? files : Strings();
  const auto key = tree.key + nul_terminated(named);
  if (const auto known = std::ranges::find(memory.trees, key, [](const auto& entry) { return entry.first; });
      known != memory.trees.end()) {
    memory.trees.splice(memory.trees.begin(), memory.trees, known);
    return known->second;
  }
  if (memory.trees.size() == max_kept) memory.trees.pop_back();
  const auto verdict = scan_(source, named, tree);
  if (verdict.failure) return memory.trees.emplace_front(key, *verdict.failure).second;

  std::map<std::string, FindingAnchors> by_file;
  for (const auto& path : named) {
    if (read(path)) by_file[path] = {};
  }
  FindingAnchors anchors;
  for (auto anchor : *verdict.findings) {
    anchor.severity = config_.setting_for(anchor.tool, anchor.rule).severity.value_or(anchor.severity);
    const auto file = by_file.find(anchor.path);
    if (file != by_file.end()) file->second.push_back(anchor);
    if (file != by_file.end() || !takes_files(source)) anchors.push_back(std::move(anchor));
  }
  for (const auto& [path, own] : by_file) {
    const auto [known, fresh] = memory.files[path].try_emplace(read(path).value().id(), own);
    if (!fresh && !std::ranges::is_permutation(known->second, own, are_alike)) memory.context_dependent.insert(path);
  }
  // What a tool could not do counts as a finding that stops it.
  for (const auto& trouble : verdict.unfinished) anchors.push_back({source.name, "parse-error", trouble});
  return memory.trees.emplace_front(key, std::move(anchors)).second;
}

Result<FindingAnchors> Rescans::recalled(const Source& source, const Strings& files, const Strings& upcoming,
                                         const Snapshot& tree, const Read& read) {
  const auto is_context_dependent = [&](const std::string& path) {
    return memories_[&source].context_dependent.contains(path);
  };
  if (!takes_files(source) || std::ranges::any_of(files, is_context_dependent)) return of(source, files, tree, read);
  auto& known = memories_[&source].files;
  const auto is_unknown = [&](const std::string& path) {
    const auto text = read(path);
    return text && !known[path].contains(text->id());
  };
  if (std::ranges::any_of(files, is_unknown)) {
    std::set<std::string> wanted(files.begin(), files.end());
    std::ranges::copy_if(upcoming, std::inserter(wanted, wanted.end()), is_unknown);
    // One file on which the source fails must not cost the others their proof.
    if (!of(source, {wanted.begin(), wanted.end()}, tree, read)) return of(source, files, tree, read);
  }
  if (std::ranges::any_of(files, is_context_dependent)) return of(source, files, tree, read);
  FindingAnchors anchors;
  for (const auto& path : files) {
    if (const auto text = read(path)) std::ranges::copy(known[path][text->id()], std::back_inserter(anchors));
  }
  return anchors;
}

}  // namespace fixwright
