#include "core/reports/logs/duplicate_findings.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/reports/logs/line_patterns.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

void drop_duplicate_printed_findings(Report& report, std::size_t first_embedded) {
  auto& findings = report.findings;
  if (first_embedded == 0 || first_embedded == findings.size()) return;
  // The key uses only the file's name, because one form may have an absolute path and the other a relative one.
  const auto key_of = [&](const ReportedFinding& finding) {
    return std::pair(std::string(name_of(report.files[finding.places[0].file].path)), finding.places[0].region.line);
  };
  const auto same_file = [&](const ReportedFinding& left, const ReportedFinding& right) {
    return may_be_same_file(report.files[left.places[0].file].path, report.files[right.places[0].file].path);
  };
  // A minified file has all its findings on one line, and comparing every pair would take long.
  constexpr std::size_t max_compared = 64;
  std::map<std::pair<std::string, std::uint32_t>, std::vector<const ReportedFinding*>> embedded;
  for (auto i = first_embedded; i < findings.size(); ++i) {
    if (findings[i].places.empty()) continue;
    if (auto& same_line = embedded[key_of(findings[i])]; same_line.size() < max_compared)
      same_line.push_back(&findings[i]);
  }
  const auto is_dropped = [&](const ReportedFinding& printed) {
    if (printed.tool == "diff") return false;
    if (is_dependency_path(report.files[printed.places[0].file].path)) return true;
    const auto same_line = embedded.find(key_of(printed));
    return same_line != embedded.end() && std::ranges::any_of(same_line->second, [&](const ReportedFinding* other) {
             // A review's prose repeats its findings in other words. But an error does not repeat a milder comment.
             const bool is_prose =
                 other->review && (printed.severity != Severity::high || is_at_least(other->severity, Severity::high));
             return same_file(printed, *other) &&
                    (is_prose || contains(printed.title, other->title) || contains(other->title, printed.title));
           });
  };
  const auto end = findings.begin() + static_cast<std::ptrdiff_t>(first_embedded);
  findings.erase(std::remove_if(findings.begin(), end, is_dropped), end);
}

}  // namespace fixwright
