#include "core/locate/holding_back.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text/line_index.hpp"

namespace fixwright {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view blanks = " \t\r\n";

/// clang's fixer removes the colons and commas that a deletion leaves behind.
bool leaves_stray_punctuation(const FileFix& fix) {
  const auto text = fix.baseline().view();
  return std::ranges::any_of(fix.change().parts(), [&](const Replacement& part) {
    if (!part.text.empty() || part.range.begin == 0) return false;
    const auto before = text.find_last_not_of(blanks, part.range.begin - 1);
    auto after = text.find_first_not_of(blanks, part.range.end);
    while (after != npos && (text.substr(after).starts_with("//") || text.substr(after).starts_with("/*"))) {
      const auto end = text.find(text[after + 1] == '/' ? "\n" : "*/", after + 2);
      after = end == npos ? npos : text.find_first_not_of(blanks, end + (text[end] == '*' ? 2 : 1));
    }
    if (before == npos || after == npos) return false;
    // A comment may hide the colon or comma before the deletion, so an initialiser's own shape counts too.
    const auto removed = trim(fix.baseline().view(part.range));
    const bool initialiser =
        (removed.ends_with(')') || removed.ends_with('}')) && text[after] == ',' && !removed.starts_with('(');
    const std::string pair{text[before], text[after]};
    return pair == ":," || pair == ":{" || pair == ",," || pair == ",{" || pair == ",)" || pair == "(," ||
           (initialiser && contains(text.substr(before, part.range.begin - before), "\n"));
  });
}

/// ruff applies at most one deletion to each block in a pass, lest the block end up empty. Its reports do not say so.
class PythonBlocks {
public:
  explicit PythonBlocks(const Text& text) : lines_(text, {Unit::byte, Breaks::lf_cr}), deleted_(lines_.line_count()) {}

  /// Takes in a deletion of whole lines, unless that would leave a block without a statement.
  bool allow(Range range) {
    const auto first = lines_.position(range.begin);
    const auto end = lines_.position(range.end);
    const auto past = range.end == lines_.text().size() ? lines_.line_count() : end.line;
    if (first.column != 0 || (end.column != 0 && past == end.line) || !is_statement(first.line)) return true;
    auto above = first.line;
    while (above > 0 && !is_statement(above - 1)) --above;
    auto below = past;
    while (below < lines_.line_count() && !is_statement(below)) ++below;
    const auto depth = indent(first.line);
    const bool was_first = above > 0 && indent(above - 1) != depth && code(above - 1).ends_with(':');
    if (was_first && depth > 0 && (below == lines_.line_count() || indent(below) < depth)) return false;
    std::fill(deleted_.begin() + static_cast<std::ptrdiff_t>(first.line),
              deleted_.begin() + static_cast<std::ptrdiff_t>(past), true);
    return true;
  }

private:
  std::string_view line(std::size_t number) const { return lines_.text().view(lines_.line(number)); }
  std::string_view code(std::size_t number) const { return trim(line(number).substr(0, line(number).find('#'))); }
  std::size_t indent(std::size_t number) const { return line(number).find_first_not_of(" \t"); }
  bool is_statement(std::size_t number) const { return !deleted_[number] && !code(number).empty(); }

  LineIndex lines_;
  std::vector<bool> deleted_;
};

class Hazards {
public:
  std::optional<Refusal> of(const Finding& finding, const FileFix& fix) {
    if (fix.path().ends_with(".ipynb") && !finding.review) {
      return Refusal{Code::unsupported,
                     "positions in a notebook count within its cells, not in the file. Use the tool's own fixer"};
    }
    if (finding.tool == "clang-tidy" && leaves_stray_punctuation(fix)) {
      return Refusal{
          Code::unsupported,
          "it leaves a stray comma or colon that only clang's fixer tidies. Use `clang-tidy --fix` as a fixer"};
    }
    if (!same_name(finding.tool, "ruff")) return std::nullopt;
    for (const auto& part : fix.change().parts()) {
      if (!part.text.empty() || !contains(fix.baseline().view(part.range), "\n")) continue;
      if (!blocks_.try_emplace(fix.path() + fix.baseline().id(), fix.baseline()).first->second.allow(part.range)) {
        return Refusal{
            Code::conflict,
            "with the other fixes of its block it would leave that block empty. Apply those, then run ruff again"};
      }
    }
    return std::nullopt;
  }

private:
  std::map<std::string, PythonBlocks> blocks_;
};

}  // namespace

void hold_back_hazards(std::vector<Finding>& findings) {
  Hazards hazards;
  for (auto& finding : findings) {
    for (auto& option : finding.options) {
      for (const auto& fix : option.fix) {
        if (auto hazard = hazards.of(finding, fix)) option.problem = std::make_shared<Refusal>(std::move(*hazard));
      }
      if (option.problem) option.fix.clear();
    }
  }
}

void warn_of_missing_includes(const Catalog& catalog, const Summary& summary,
                              const std::function<FileText(const std::string&)>& read, const Warn& warn) {
  const auto may_include = [](const Finding& finding) { return finding.tool == "clang-tidy" || finding.tool == "gcc"; };
  if (std::ranges::none_of(catalog.findings, may_include)) return;
  std::map<std::string, const Finding*> first_of_kind;
  std::set<const Finding*> landed;
  for (const auto& outcome : summary.outcomes) {
    const auto& finding = catalog.findings[catalog.find(outcome.id).value()];
    if (!outcome.fixed() || !may_include(finding)) continue;
    first_of_kind.try_emplace(finding.place.path + '\n' + finding.rule, &finding);
    landed.insert(&finding);
  }
  for (const auto& finding : catalog.findings) {
    const auto other = first_of_kind.find(finding.place.path + '\n' + finding.rule);
    if (other == first_of_kind.end() || landed.contains(&finding) || finding.options.empty()) continue;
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
