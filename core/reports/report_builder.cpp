#include "core/reports/report_builder.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

constexpr std::size_t max_title = 300;
constexpr std::uint64_t text_per_byte = 16;
constexpr std::uint64_t repeats_per_byte = 4;

/// Each place counts its path, which it will hold once it is located.
std::size_t text_size(const ReportedFinding& finding, const std::vector<ReportedFile>& files) {
  auto size =
      finding.id.size() + finding.tool.size() + finding.rule.size() + finding.title.size() + finding.description.size();
  for (const auto* places : {&finding.places, &finding.related}) {
    for (const auto& place : *places) size += files[place.file].path.size() + place.snippet.size() + place.note.size();
  }
  for (const auto& option : finding.options) {
    size += option.label.size() + option.description.size() + option.unsupported_reason.size();
    for (const auto& edit : option.edits) size += files[edit.file].path.size() + edit.old.size() + edit.text.size();
  }
  if (const auto& review = finding.review) {
    size += review->suggested_fix.size() + review->root_cause.size() + review->evidence.size() +
            review->feature.size() + review->criterion.size();
    for (const auto& [name, json] : review->plan_fields) size += json.size();
  }
  return size;
}

/// Most text needs no cleaning, and a large report has a great deal of it.
void make_one_line(std::string& text) {
  if (!is_plain_ascii(text) || text.starts_with(' ') || text.ends_with(' ')) text = one_line(without_colours(text));
}

void letter_options(std::vector<ReportedOption>& options) {
  constexpr std::size_t letters = 26;
  if (options.size() > letters) options.resize(letters);
  std::string taken;
  for (auto& option : options) {
    if (option.letter < 'A' || option.letter > 'Z' || contains(taken, {&option.letter, 1})) option.letter = '\0';
    taken += option.letter;
  }
  char next = 'A';
  for (auto& option : options) {
    while (option.letter == '\0' && contains(taken, {&next, 1})) ++next;
    if (option.letter == '\0') option.letter = next++;
    make_one_line(option.label);
    if (option.label.empty()) option.label = "Apply the suggested fix";
    option.description = printable(option.description);
  }
  if (options.size() > 1) std::ranges::sort(options, {}, &ReportedOption::letter);
}

}  // namespace

std::string new_text(Node value) {
  if (value.is_string()) return std::string(value.view());
  // A fraction has lost its spelling: 1.10 was read as 1.1.
  auto text = value.text();
  if (text.empty() || contains(text, ".")) fail("an edit's text is missing, or is not a string");
  return text;
}

void add_alternatives(ReportedOption option, ReportedFinding& finding) {
  const auto stretch = [](const ReportedEdit& edit) {
    const auto& at = edit.region;
    return std::tuple(edit.file, at.line, at.column, at.end_line, at.end_column, at.begin, at.end);
  };
  const auto is_rival = [&](const ReportedEdit& edit) {
    const auto& at = edit.region;
    // Insertions at one point are parts of one fix.
    const bool inserts = at.kind == Region::Kind::offsets
                             ? at.begin == at.end
                             : at.end_line <= at.line && at.end_column == std::max(at.column, 1U);
    return !inserts && stretch(edit) == stretch(option.edits[0]);
  };
  const auto differs = [&](const ReportedEdit& edit) { return edit.text != option.edits[0].text; };
  if (!std::ranges::all_of(option.edits, is_rival) || std::ranges::none_of(option.edits, differs))
    return finding.options.push_back(std::move(option));
  for (auto& edit : option.edits) {
    auto& alternative = finding.options.emplace_back();
    alternative.safety = Safety::manual;
    alternative.label = fmt::format("Replace with `{}`", shortened(one_line(edit.text), 60));
    alternative.unsupported_reason = option.unsupported_reason;
    alternative.edits.push_back(std::move(edit));
  }
}

Severity tool_severity(std::string_view level, Severity fallback) {
  constexpr std::array mild{"info", "information", "notice", "hint", "advice", "convention", "refactor"};
  const bool is_mild = std::ranges::any_of(mild, [&](const char* word) { return same_name(word, level); });
  return is_mild ? Severity::low : parse_severity(level).value_or(fallback);
}

FileNumber ReportBuilder::file(std::string_view path) {
  if (last_file_ < report_.files.size() && report_.files[last_file_].path == path) return last_file_;
  if (path.empty()) fail("it names no file");
  const auto [entry, fresh] =
      file_numbers_.try_emplace(std::string(path), static_cast<FileNumber>(report_.files.size()));
  if (fresh) report_.files.push_back({std::string(path)});
  if (fresh) charge_budget(path.size());
  return last_file_ = entry->second;
}

FileNumber ReportBuilder::file_with_blob(std::string_view path, const std::string& blob) {
  const auto number = file(path);
  auto& known = report_.files[number].blob;
  if (known.empty()) known = blob;
  if (known.starts_with(blob) || blob.starts_with(known)) return number;
  const auto [entry, fresh] =
      file_numbers_.try_emplace(std::string(path) + '\0' + blob, static_cast<FileNumber>(report_.files.size()));
  if (fresh) report_.files.push_back({.path = std::string(path), .blob = blob});
  return entry->second;
}

std::shared_ptr<const RuleInfo> ReportBuilder::rule_info(const std::string& rule,
                                                         const std::function<RuleInfo()>& make) {
  auto& info = rules_[rule];
  if (!info) {
    const auto made = make();
    charge_budget(made.url.size() + made.help.size());
    // Editors open the link on a click, so it may only be a web page.
    const bool web = made.url.starts_with("https://") || made.url.starts_with("http://");
    info = std::make_shared<RuleInfo>(
        RuleInfo{web ? one_line(made.url) : "", printable(made.help), made.is_about_security});
  }
  return info;
}

std::shared_ptr<const RuleInfo> ReportBuilder::rule_link(const std::string& rule, std::string_view url) {
  return rule_info(rule, [&] { return RuleInfo{std::string(url), {}}; });
}

void ReportBuilder::each(const std::vector<Node>& items, const std::function<void(Node)>& read) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    try {
      if (!items[i].is_object()) fail("it is {}, and not an object", shortened(items[i].json(), 40));
      read(items[i]);
    } catch (const OverLimit&) {
      throw;
    } catch (const Error& error) {
      if (first_fault_.empty()) first_fault_ = error.what();
      warn(fmt::format("entry {} is left out: {}", i + 1, error.what()));
    }
  }
}

void ReportBuilder::add(ReportedFinding finding, std::string_view message) {
  message = trim(message);
  const auto first_line = message.substr(0, message.find('\n'));
  if (finding.title.empty()) finding.title = first_line;
  if (finding.description.empty() && (first_line.size() < message.size() || finding.title.size() > max_title))
    finding.description = message;
  for (auto* text : {&finding.id, &finding.tool, &finding.rule, &finding.title}) make_one_line(*text);
  for (auto& id : finding.dependencies) make_one_line(id);
  if (finding.title.empty()) finding.title = finding.rule.empty() ? "Finding without a message" : finding.rule;
  if (finding.title.size() > max_title) finding.title = shortened(finding.title, max_title);
  if (!finding.description.empty()) finding.description = printable(trim(without_colours(finding.description)));
  letter_options(finding.options);
  charge_budget(text_size(finding, report_.files));
  report_.findings.push_back(std::move(finding));
}

void ReportBuilder::allow_text_for(std::size_t size) {
  text_left_ += text_per_byte * size;
  repeats_left_ += repeats_per_byte * size;
}

void ReportBuilder::allow_text_for_piece(std::size_t size) {
  text_left_ = repeats_left_ = 0;
  allow_text_for(size);
}

void ReportBuilder::charge_budget(std::size_t size) {
  if (size > text_left_) {
    throw OverLimit(
        "its findings repeat a long path, name or text past the limit of 32 MiB plus 16 times the report's size. "
        "Split the report, or shorten that text");
  }
  text_left_ -= size;
}

bool ReportBuilder::may_repeat(std::size_t size) {
  if (size <= max_title) return true;
  if (size > repeats_left_) {
    warn("long texts that its results share are cut short, past the limit of 2 MiB plus 4 times the report's size");
    return false;
  }
  repeats_left_ -= size;
  return true;
}

std::string ReportBuilder::repeated(std::string_view text) {
  return may_repeat(text.size()) ? std::string(text) : shortened(text, max_title);
}

void ReportBuilder::warn(const std::string& problem) {
  constexpr std::size_t max_warnings = 20;
  if (warned_.size() > max_warnings || std::ranges::count(warned_, problem) > 0) return;
  warned_.push_back(problem);
  warn_(fmt::format("{}: {}", report_.name, warned_.size() > max_warnings ? "more warnings are not shown" : problem));
}

std::optional<std::string> ReportBuilder::read_beside(const std::string& path, const std::string& directory) {
  constexpr std::uint64_t max_size = std::uint64_t{1} << 30U;
  const auto file = real_path(join_path(root_, path));
  const bool allowed = path_below(root_, file) || (!directory.empty() && path_below(real_path(directory), file));
  if (!allowed || contains(file, "/.git/") || file_info(file).kind != FileKind::regular) return std::nullopt;
  report_.joined_files.push_back(file);
  auto bytes = read_file(file, max_size);
  if (bytes) allow_text_for(bytes->size());
  return bytes;
}

}  // namespace fixwright
