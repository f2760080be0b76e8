#include "core/locate/cataloguing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/base/parallel.hpp"
#include "core/locate/holding_back.hpp"
#include "core/locate/report_locator.hpp"

namespace fixwright {
namespace {

constexpr std::size_t short_hash = 7;

/// Equal for duplicates. It uses the report's own positions, so that it is the same whatever the files hold now.
Digest identity_of(const ReportedFinding& finding, const ReportLocator& locator) {
  Digest digest;
  digest.add(finding.id).add(finding.tool).add(finding.rule).add(finding.title).add(finding.distinction);
  digest.add(finding.description);
  for (const auto& place : finding.places) {
    const auto& region = place.region;
    digest.add(locator.path_of(place.file)).add(std::uint64_t{region.line} << 32U | region.column);
    digest.add(std::uint64_t{region.end_line} << 32U | region.end_column);
    if (region.kind == Region::Kind::offsets)
      digest.add(static_cast<std::uint64_t>(region.begin)).add(static_cast<std::uint64_t>(region.end));
  }
  return digest;
}

/// A reviewer's finding is the same one in an edited report, if it says and offers the same. A tool's finding is
/// not: once one line has gone, the next may get the very same words and position.
Digest key_of(Digest identity, const ReportedFinding& finding, const ReportInfo& report) {
  if (finding.id.empty()) return identity.add(report.digest);
  for (const auto& option : finding.options) {
    for (const auto& edit : option.edits) identity.add(edit.old).add(edit.text);
  }
  return identity;
}

struct Names {
  Digest identity;
  Digest key;
};

std::vector<Names> names_of(const Report& report, const ReportLocator& locator) {
  constexpr std::size_t block = 256;
  std::vector<Names> names(report.findings.size());
  for_each_index(names.size() / block + 1, [&](std::size_t number) {
    for (auto i = number * block; i < std::min(names.size(), (number + 1) * block); ++i) {
      const auto identity = identity_of(report.findings[i], locator);
      names[i] = {identity, key_of(identity, report.findings[i], report)};
    }
  });
  return names;
}

/// The rule as part of an id that is easy to type in a shell.
std::string id_prefix(const Finding& finding) {
  constexpr std::size_t max_size = 32;
  std::string_view rule = finding.rule.empty() ? finding.tool : finding.rule;
  if (rule.size() > max_size) rule = rule.substr(rule.find_last_of("./:", rule.size() - 2) + 1).substr(0, 2 * max_size);
  std::string prefix(rule);
  const auto is_plain = [](unsigned char c) { return c < 0x80 && (std::isalnum(c) != 0 || c == '_' || c == '.'); };
  std::ranges::replace_if(prefix, std::not_fn(is_plain), '-');
  prefix = replace_all(prefix, "--", "-");
  prefix.erase(0, prefix.find_first_not_of('-'));
  return prefix.empty() ? "finding" : prefix;
}

void add_worded_options(Finding& finding) {
  const auto add = [&](char letter, const char* label, const char* complexity, const char* description) {
    finding.options.push_back({{letter, Safety::safe, label, description, complexity}});
  };
  add('A', "Minimal fix", "LOW", "Make the smallest change that resolves the finding.");
  add('B', "Balanced fix", "MEDIUM", "Resolve the finding at its cause, with the related changes that this needs.");
  add('C', "Comprehensive fix", "HIGH",
      "Resolve the finding and prevent others of its kind in the code that it touches.");
}

class Cataloguer {
public:
  Cataloguer(Project& project, const LocateOptions& options) : project_(project), options_(options) {}

  void add(Report report) {
    auto paths = resolver_for(report);
    ReportLocator locator(project_, report, paths, options_.base);

    const auto first = catalog_.findings.size();
    std::vector<ReportedFinding*> fresh;
    std::vector<Names> names;
    seen_.reserve(first + report.findings.size());
    auto* reported = report.findings.data();
    for (const auto& each : names_of(report, locator)) {
      if (seen_.insert(each.identity.value()).second) {
        fresh.push_back(reported);
        names.push_back(each);
      }
      ++reported;
    }
    catalog_.duplicates += report.findings.size() - fresh.size();

    catalog_.findings.resize(first + fresh.size());
    locator.locate_all(fresh, [&](std::size_t i, Finding finding) {
      complete(finding, names[i]);
      catalog_.findings[first + i] = std::move(finding);
    });
    std::unordered_map<std::string, std::string> renamed;
    catalog_.by_id.reserve(catalog_.findings.size());
    for (std::size_t i = 0; i < fresh.size(); ++i) claim_id(first + i, names[i].identity, first, renamed);
    for (auto i = first; i < catalog_.findings.size() && !renamed.empty(); ++i) {
      for (auto& id : catalog_.findings[i].dependencies) id = renamed.contains(id) ? renamed[id] : id;
    }
    locator.save_baselines();
    catalog_.hidden += report.hidden;
    catalog_.reports.push_back(std::move(static_cast<ReportInfo&>(report)));
  }

  Catalog finish() {
    hold_back_hazards(catalog_.findings);
    return std::move(catalog_);
  }

private:
  PathResolver resolver_for(const Report& report) const {
    auto mappings = options_.mappings;
    std::ranges::copy(project_.config().path_mappings, std::back_inserter(mappings));
    const auto is_subfolder = [&](const std::string& folder) {
      return !path_below(project_.root(), folder).value_or("").empty();
    };
    Strings starts{options_.folder, parent_of(report.path)};
    std::erase_if(starts, std::not_fn(is_subfolder));
    // Linters name files from where they ran. Sources run at the top, and reviews count from there.
    const auto folder = path_below(project_.root(), report.path) ? parent_of(report.path) : options_.folder;
    const bool from_linter = !report.scanned && !report.findings.empty() && !report.findings[0].review;
    return {project_, std::move(mappings), std::move(starts), from_linter && is_subfolder(folder) ? folder : ""};
  }

  /// Changes nothing but the finding, so it may run on any thread.
  void complete(Finding& finding, const Names& names) const {
    finding.key = names.key.hex();
    finding.report = catalog_.reports.size();
    finding.has_own_id = !finding.id.empty();
    if (!finding.has_own_id) finding.id = id_prefix(finding) + '-' + names.identity.hex().substr(0, short_hash);
    if (finding.options.empty() && project_.config().fixer_for(finding.rule, finding.files) != nullptr)
      add_worded_options(finding);
  }

  /// `first` is this report's first finding. Its dependencies mean its own findings, even if those were `renamed`.
  void claim_id(FindingIndex index, const Digest& identity, FindingIndex first,
                std::unordered_map<std::string, std::string>& renamed) {
    auto& finding = catalog_.findings[index];
    const auto [holder, free] = catalog_.by_id.try_emplace(finding.id, index);
    if (free) return;
    const auto wanted = finding.id;
    const bool other_report = holder->second < first;
    for (auto digest = identity; !catalog_.by_id.try_emplace(finding.id, index).second; digest.add(wanted)) {
      finding.id = finding.has_own_id ? wanted + '-' + digest.hex().substr(0, short_hash)
                                      : id_prefix(finding) + '-' + digest.hex();
    }
    if (!finding.has_own_id) return;
    if (other_report) renamed.try_emplace(wanted, finding.id);
    project_.warn()(
        fmt::format("two different findings have the id {}. The later one is called {}.", wanted, finding.id));
  }

  Project& project_;
  const LocateOptions& options_;
  Catalog catalog_;
  std::unordered_set<std::uint64_t> seen_;
};

}  // namespace

Catalog make_catalog(Project& project, std::vector<Report> reports, const LocateOptions& options) {
  Cataloguer cataloguer(project, options);
  for (auto& report : reports) cataloguer.add(std::move(report));
  return cataloguer.finish();
}

}  // namespace fixwright
