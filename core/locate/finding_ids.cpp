#include "core/locate/finding_ids.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/base/characters.hpp"
#include "core/base/parallel.hpp"
#include "core/base/unicode.hpp"
#include "core/identity/match.hpp"
#include "core/identity/titles.hpp"
#include "core/locate/report_locator.hpp"
#include "core/system/paths.hpp"
#include "core/text/enclosing_function.hpp"

namespace fixwright {
namespace {

constexpr std::size_t short_hash_size = 7;

bool is_thread(const FindingInfo& finding) {
  return finding.review && finding.review->is_thread;
}

/// The digest uses the report's own positions, so it does not change when the files do.
Digest identity_digest(const ReportedFinding& finding, const ReportLocator& locator) {
  Digest digest;
  // A pull request's thread stays the same finding when replies are added to it.
  if (is_thread(finding)) return digest.add(finding.id);
  digest.add(finding.id).add(finding.tool).add(finding.rule).add(finding.title).add(finding.distinction);
  digest.add(finding.description);
  for (const auto& place : finding.places) {
    const auto& region = place.region;
    digest.add(locator.reported_path_of(place.file)).add(std::uint64_t{region.line} << 32U | region.column);
    digest.add(std::uint64_t{region.end_line} << 32U | region.end_column);
    if (region.kind == Region::Kind::offsets)
      digest.add(static_cast<std::uint64_t>(region.begin)).add(static_cast<std::uint64_t>(region.end));
  }
  return digest;
}

/// A finding with its own id, as in a review, keeps its key in an edited report if its text and edits are the same.
/// A tool's finding gets another key in each report: once a line has been deleted, the next line's finding may have
/// the very same message and position.
Digest key_digest(Digest identity, const ReportedFinding& finding, const ReportInfo& report) {
  if (finding.id.empty()) return identity.add(report.digest);
  if (is_thread(finding)) return identity;
  for (const auto& option : finding.options) {
    for (const auto& edit : option.edits) identity.add(edit.old).add(edit.text);
  }
  return identity;
}

/// Returns the finding's rule, or else its tool, in a form that is easy to type in a shell.
std::string id_prefix(const Finding& finding) {
  constexpr std::size_t max_size = 32;
  std::string_view rule = finding.rule.empty() ? finding.tool.str() : finding.rule.str();
  if (rule.size() > max_size) rule = rule.substr(rule.find_last_of("./:", rule.size() - 2) + 1).substr(0, 2 * max_size);
  std::string prefix(rule);
  const auto is_plain = [](char c) { return is_letter_or_digit(c) || c == '_' || c == '.'; };
  std::ranges::replace_if(prefix, std::not_fn(is_plain), '-');
  if (contains(prefix, "--")) prefix = replace_all(prefix, "--", "-");
  prefix.erase(0, prefix.find_first_not_of('-'));
  return prefix.empty() ? "finding" : prefix;
}

std::string long_id(const Finding& finding, const Digest& digest) {
  return id_prefix(finding) + '-' + digest.hex();
}

}  // namespace

std::vector<FindingIdentity> identities_of(const Report& report, const ReportLocator& locator) {
  constexpr std::size_t block_size = 256;
  std::vector<FindingIdentity> identities(report.findings.size());
  for_each_index(identities.size() / block_size + 1, [&](std::size_t block) {
    const auto end = std::min(identities.size(), (block + 1) * block_size);
    for (auto i = block * block_size; i < end; ++i) {
      const auto digest = identity_digest(report.findings[i], locator);
      identities[i] = {digest, key_digest(digest, report.findings[i], report)};
    }
  });
  return identities;
}

std::string short_id(const Finding& finding, const Digest& digest) {
  return id_prefix(finding) + '-' + digest.hex().substr(0, short_hash_size);
}

void assign_id_and_key(Finding& finding, const FindingIdentity& identity) {
  finding.key = identity.key;
  finding.has_own_id = !finding.id.empty();
  if (!finding.has_own_id) finding.id = short_id(finding, identity.digest);
}

Digest content_digest(const Finding& finding, const std::string& root) {
  auto anchor = FindingAnchor::of(finding);
  anchor.title = without_root(anchor.title, root);
  if (!finding.place.resolved) anchor.path = path_below(root, anchor.path).value_or(anchor.path);
  auto digest = Digest().add(anchor.essential_words());
  if (!anchor.text || anchor.is_placed_arbitrarily()) return digest;
  const auto text = anchor.text->view();
  // Formatters change white space and quotation marks, and clones may differ in their line ends.
  std::string code(line_around(text, anchor.range.begin));
  std::erase_if(code, [](char c) { return is_white_space(c) || c == '"' || c == '\''; });
  return digest.add(code).add(enclosing_function(text, anchor.range.begin).name);
}

void assign_portable_ids(Findings& findings, const std::vector<Digest>& contents) {
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> by_content(findings.size());
  for (std::size_t i = 0; i < findings.size(); ++i) {
    if (!findings[i].has_own_id) by_content[contents[i].value()].push_back(i);
  }
  for (auto& [content, members] : by_content) {
    auto digest = contents[members[0]];
    if (members.size() == 1) {
      findings[members[0]].id = short_id(findings[members[0]], digest);
      continue;
    }
    // Findings with equal content are numbered. All their lines go into each id, or a finding that is added above the
    // others would get the id that the first of them has kept in another clone.
    std::ranges::stable_sort(members, {}, [&](std::size_t i) { return findings[i].place.range; });
    for (const auto i : members) digest.add(findings[i].place.line);
    for (std::size_t number = 0; number < members.size(); ++number)
      findings[members[number]].id = short_id(findings[members[number]], Digest(digest).add(number));
  }
}

void apply_inherited_ids(LocatedReport& report, const InheritedIds& inherited) {
  if (inherited.empty()) return;
  for (std::size_t i = 0; i < report.findings.size(); ++i) {
    auto& finding = report.findings[i];
    const auto found = inherited.find(report.identities[i].hex());
    if (finding.has_own_id || found == inherited.end()) continue;
    report.other_ids.emplace(finding.id, found->second);
    finding.id = found->second;
  }
}

std::string alternative_id(const Finding& finding, const std::string& taken_id, const Digest& digest) {
  return finding.has_own_id ? taken_id + '-' + digest.hex().substr(0, short_hash_size) : long_id(finding, digest);
}

InheritedIds inherit_ids(const LocatedReport& earlier, const LocatedReport& next) {
  const auto matches = match(anchors_of(earlier.findings), anchors_of(next.findings));
  InheritedIds ids;
  std::unordered_set<std::string_view> taken;
  std::vector<bool> has_inherited(next.findings.size());
  for (const auto [old, now] : matches.kept) {
    const auto& id = earlier.findings[old].id;
    if (has_inherited[now] || !taken.insert(id).second) continue;
    has_inherited[now] = true;
    if (id != next.findings[now].id) ids[next.identities[now].hex()] = id;
  }
  // A new finding may look as a surviving finding did before, and would then get the same id.
  for (std::size_t i = 0; i < next.findings.size(); ++i) {
    if (has_inherited[i] || !taken.contains(next.findings[i].id)) continue;
    auto digest = next.identities[i];
    while (taken.contains(long_id(next.findings[i], digest))) digest.add(next.findings[i].id);
    ids[next.identities[i].hex()] = long_id(next.findings[i], digest);
  }
  return ids;
}

}  // namespace fixwright
