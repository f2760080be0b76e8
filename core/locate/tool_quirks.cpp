#include "core/locate/tool_quirks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text/code_pages.hpp"

namespace fixwright {
namespace {

constexpr std::string_view blanks = " \t\r\n";

/// Returns the offset of the first byte from `from` on that is neither blank nor in a C++ comment, or npos.
std::size_t skip_blanks_and_comments(std::string_view text, std::size_t from) {
  auto at = text.find_first_not_of(blanks, from);
  while (at != std::string_view::npos && (text.substr(at).starts_with("//") || text.substr(at).starts_with("/*"))) {
    const std::string_view terminator = text[at + 1] == '/' ? "\n" : "*/";
    const auto end = text.find(terminator, at + 2);
    if (end == std::string_view::npos) return end;
    at = text.find_first_not_of(blanks, end + terminator.size());
  }
  return at;
}

/// Whether a deletion leaves a stray colon or comma. clang's own fixer removes those, but its report does not say so.
bool leaves_stray_punctuation(const FileFix& fix) {
  const auto text = fix.baseline().view();
  return std::ranges::any_of(fix.change().parts(), [&](const Replacement& part) {
    if (!part.text.empty() || part.range.begin == 0) return false;
    const auto before = text.find_last_not_of(blanks, part.range.begin - 1);
    const auto after = skip_blanks_and_comments(text, part.range.end);
    if (before == std::string_view::npos || after == std::string_view::npos) return false;
    const std::string pair{text[before], text[after]};
    if (pair == ":," || pair == ":{" || pair == ",," || pair == ",{" || pair == ",)" || pair == "(,") return true;

    // A comment may hide the colon or comma before the deletion, so also look for a member initialiser on a new line.
    const auto removed = trim(fix.baseline().view(part.range));
    const bool is_initialiser =
        (removed.ends_with(')') || removed.ends_with('}')) && text[after] == ',' && !removed.starts_with('(');
    return is_initialiser && contains(text.substr(before, part.range.begin - before), "\n");
  });
}

std::optional<Refusal> reason_to_refuse(const Finding& finding, const FileFix& fix) {
  if (fix.path().ends_with(".ipynb") && !finding.review) {
    return Refusal{Code::unsupported,
                   "positions in a notebook count within its cells, not in the file. Use the tool's own fixer"};
  }
  if (finding.tool == "clang-tidy" && leaves_stray_punctuation(fix)) {
    return Refusal{Code::unsupported,
                   "its edit leaves a stray comma or colon that only clang-tidy itself removes. Use `clang-tidy --fix` "
                   "as a fixer"};
  }
  const auto garbled = [&](const Replacement& part) { return is_garbled(part.text, fix.baseline().view()); };
  if (std::ranges::any_of(fix.change().parts(), garbled)) {
    return Refusal{Code::unsupported,
                   "a code page has garbled its new text, as PowerShell's `>` does. Have the tool write the report "
                   "file itself"};
  }
  return std::nullopt;
}

}  // namespace

void refuse_unsafe_edits(Findings& findings) {
  for (auto& finding : findings) {
    for (auto& option : finding.options) {
      for (const auto& fix : option.fix) {
        if (auto refusal = reason_to_refuse(finding, fix))
          option.problem = std::make_shared<Refusal>(std::move(*refusal));
      }
      if (option.problem) option.fix.clear();
    }
  }
}

void warn_of_missing_includes(const Catalog& catalog, const Summary& summary,
                              const std::function<FileText(const std::string&)>& read, const Warn& warn) {
  const auto may_include = [](const Finding& finding) { return finding.tool == "clang-tidy" || finding.tool == "gcc"; };
  if (std::ranges::none_of(catalog.findings, may_include)) return;
  std::map<std::pair<InternedString, InternedString>, const Finding*> first_fixed;  // The key is a path and a rule.
  std::set<const Finding*> fixed;
  for (const auto& outcome : summary.outcomes) {
    const auto& finding = catalog.findings[catalog.find(outcome.id).value()];
    if (!outcome.fixed() || !may_include(finding)) continue;
    first_fixed.try_emplace(std::pair(finding.place.path, finding.rule), &finding);
    fixed.insert(&finding);
  }
  for (const auto& finding : catalog.findings) {
    const auto other = first_fixed.find(std::pair(finding.place.path, finding.rule));
    if (other == first_fixed.end() || fixed.contains(&finding) || finding.options.empty()) continue;
    for (const auto& part : finding.options[0].fix) {
      const auto text = read(part.path());
      for (const auto& edit : part.change().parts()) {
        if (!trim(edit.text).starts_with("#include") || !text || contains(text->view(), trim(edit.text))) continue;
        warn(fmt::format("{} may need `{}`, which only the fix for {} adds.", other->second->id, trim(edit.text),
                         finding.id));
      }
    }
  }
}

}  // namespace fixwright
