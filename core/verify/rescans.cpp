#include "core/verify/rescans.hpp"

#include <algorithm>
#include <set>

#include "core/exec/shell.hpp"

namespace fixwright {
namespace {

bool have_same_message_and_range(const FindingAnchor& one, const FindingAnchor& other) {
  return one.rule == other.rule && one.title == other.title && one.range == other.range;
}

}  // namespace

Result<FindingAnchors> Rescans::run_scan(const Source& source, const Strings& files, const Snapshot& tree,
                                         const Read& read) {
  const auto verdict = scan_(source, files, tree);
  if (verdict.failure) return *verdict.failure;

  std::map<std::string, FindingAnchors> by_path;
  for (const auto& path : files) {
    if (read(path)) by_path[path] = {};
  }
  FindingAnchors anchors;
  for (auto anchor : *verdict.findings) {
    const auto setting = config_.setting_for(anchor.tool, anchor.rule);
    anchor.severity = setting.severity.value_or(anchor.severity);
    if (setting.safety) anchor.has_safe_fix = setting.safety == Safety::safe && !anchor.fixes.empty();
    const auto file = by_path.find(anchor.path);
    if (file != by_path.end()) file->second.push_back(anchor);
    if (file != by_path.end() || !takes_files(source)) anchors.push_back(std::move(anchor));
  }

  auto& cache = caches_[&source];
  for (const auto& [path, findings] : by_path) {
    const auto [cached, inserted] = cache.files[path].try_emplace(read(path).value().id(), findings);
    if (!inserted && !std::ranges::is_permutation(cached->second, findings, have_same_message_and_range))
      cache.context_dependent.insert(path);
  }

  // Whatever the tool could not do counts as a parse error, so that a fix which causes it is refused.
  for (const auto& problem : verdict.unfinished) anchors.push_back({source.name, "parse-error", problem});
  return anchors;
}

Result<FindingAnchors> Rescans::exact(const Source& source, const Strings& files, const Snapshot& tree,
                                      const Read& read) {
  auto& scans = caches_[&source].scans;
  const auto arguments = takes_files(source) ? files : Strings();
  auto key = tree.key + nul_terminated(arguments);
  if (const auto* cached = scans.find(key)) return *cached;
  return scans.insert(std::move(key), run_scan(source, arguments, tree, read));
}

Result<FindingAnchors> Rescans::by_file(const Source& source, const Strings& files, const Strings& upcoming,
                                        const Snapshot& tree, const Read& read) {
  auto& cache = caches_[&source];
  const auto is_context_dependent = [&](const std::string& path) { return cache.context_dependent.contains(path); };
  if (!takes_files(source) || std::ranges::any_of(files, is_context_dependent)) return exact(source, files, tree, read);

  const auto needs_scan = [&](const std::string& path) {
    const auto text = read(path);
    return text && !cache.files[path].contains(text->id());
  };
  if (std::ranges::any_of(files, needs_scan)) {
    std::set<std::string> wanted(files.begin(), files.end());
    std::ranges::copy_if(upcoming, std::inserter(wanted, wanted.end()), needs_scan);
    // If an upcoming file makes the source fail, the fix at hand should still get its proof.
    if (!exact(source, {wanted.begin(), wanted.end()}, tree, read)) return exact(source, files, tree, read);
  }
  // That scan may have contradicted an earlier one.
  if (std::ranges::any_of(files, is_context_dependent)) return exact(source, files, tree, read);

  FindingAnchors anchors;
  for (const auto& path : files) {
    if (const auto text = read(path)) std::ranges::copy(cache.files[path][text->id()], std::back_inserter(anchors));
  }
  return anchors;
}

bool Rescans::ignores_checkout(const Source& source, const FindingAnchor& anchor, const Snapshot& tree) {
  auto& known = caches_[&source].ignores_checkout;
  const auto scan_with = [&](const FileText& text) {
    auto changed = tree;
    changed.overlay[anchor.path] = FileChange::between(std::nullopt, text);
    changed.key += anchor.path + (text ? " emptied" : " deleted");
    const auto anchors = exact(source, {anchor.path}, changed, [&](const std::string&) { return text; });
    return anchors ? *anchors : FindingAnchors();
  };
  if (!known) known = ignores_the_checkout(anchor, scan_with);
  return known.value();
}

bool Rescans::is_known_to_ignore_checkout(const Source& source) const {
  const auto cache = caches_.find(&source);
  return cache != caches_.end() && cache->second.ignores_checkout.value_or(false);
}

}  // namespace fixwright
