#include "core/reports/report_builder.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/base/characters.hpp"
#include "core/base/digest.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

constexpr std::size_t max_title = 300;
constexpr std::uint64_t text_per_byte = 16;
constexpr std::uint64_t repeats_per_byte = 4;

/// Returns the size of the finding's text. Each place and edit counts its path too, because it gets its own copy of the
/// path when it is located.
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

/// Only the file's name counts, because one line may have an absolute path and another a relative one.
std::uint64_t place_digest(std::string_view path, std::uint32_t line) {
  return Digest().add(path.substr(path.find_last_of("/\\") + 1)).add(std::uint64_t{line}).value();
}

/// Sanitizes `text` in place. Most text is already clean and a large report has a lot of it, so the cheap test comes
/// first.
void make_one_line(auto& text) {
  if (!is_plain_ascii(text) || trim(text).size() < text.size()) text = one_line(without_colours(text));
}

/// Gives each option a unique letter and a label, and sorts the options by letter. A letter that the report chose is
/// kept if it is valid. Options after the 26th are dropped.
void assign_option_letters(std::vector<ReportedOption>& options) {
  constexpr std::size_t letters = 26;
  if (options.size() > letters) options.resize(letters);
  std::string taken;
  for (auto& option : options) {
    if (!is_upper(option.letter) || contains(taken, {&option.letter, 1})) option.letter = '\0';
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

void ReportBuilder::set_directories(Strings directories) {
  if (directories == Strings{""}) directories.clear();
  if (directories == directories_) return;
  directories_ = std::move(directories);
  files_in_directories_.clear();
}

FileNumber ReportBuilder::file(std::string_view path) {
  const bool starts_at_root = directories_.empty() && report_.entered_directories.empty();
  if (starts_at_root || path.empty() || starts_with_any(path, {"/", "\\"}) || contains(path, ":"))
    return file_as_written(path);
  const auto known = files_in_directories_.find(path);
  if (known != files_in_directories_.end()) return known->second;
  return files_in_directories_.emplace(path, file_in_directories(path)).first->second;
}

FileNumber ReportBuilder::file_in_directories(std::string_view path) {
  const auto named_by_log = directories_.empty() ? Strings{""} : directories_;
  auto directories = named_by_log;
  for (const auto& named : named_by_log) {
    for (const auto& entered : report_.entered_directories)
      directories.push_back(normal_path(join_path(entered, named)));
  }
  std::string path_from_cwd;
  Strings fitting;
  std::unordered_set<std::string> distinct;
  for (const auto& directory : directories) {
    const auto joined = normal_path(replace_all(join_path(directory, path), "\\", "/"));
    const auto from_root = normal_path(join_path(report_.cwd, joined));
    // Only the end of a path from another machine can be compared with our files.
    const bool is_foreign = !path_below(root_, joined) && (joined.starts_with('/') || contains(joined, ":"));
    const auto known = repository_.known_end(from_root);
    const bool is_known = is_foreign ? !known.empty() : known == from_root && !directory.empty();
    if (!is_known && (is_foreign || !exists(join_path(root_, from_root)))) continue;
    auto file = is_foreign ? std::string(known) : path_below(root_, from_root).value_or(from_root);
    if (!distinct.insert(file).second) continue;
    path_from_cwd = joined;
    fitting.push_back(std::move(file));
  }
  if (fitting.size() > 1) return file_among(path, fitting);
  if (fitting.size() == 1) return file_as_written(path_from_cwd);
  // A recipe may change the directory again. But a bare name must not be taken for its namesake in the root.
  const bool may_start_elsewhere = contains(path, "/") || std::ranges::count(directories, "") > 0;
  return file_as_written(may_start_elsewhere ? std::string(path) : join_path(directories_.back(), path));
}

FileNumber ReportBuilder::file_as_written(std::string_view path) {
  if (last_file_ < report_.files.size() && report_.files[last_file_].path == path) return last_file_;
  if (path.empty()) fail("it names no file");
  const auto [entry, is_new] =
      file_numbers_.try_emplace(std::string(path), static_cast<FileNumber>(report_.files.size()));
  if (is_new) {
    report_.files.push_back({std::string(path)});
    charge_budget(path.size());
  }
  last_file_ = entry->second;
  return last_file_;
}

FileNumber ReportBuilder::file_with_blob(std::string_view path, const std::string& blob) {
  const auto number = file(path);
  auto& known = report_.files[number].blob;
  if (known.empty()) known = blob;
  if (known.starts_with(blob) || blob.starts_with(known)) return number;
  ReportedFile version{
      .path = report_.files[number].path, .blob = blob, .candidates = report_.files[number].candidates};
  const auto [entry, is_new] =
      file_numbers_.try_emplace(version.path + '\0' + blob, static_cast<FileNumber>(report_.files.size()));
  if (is_new) report_.files.push_back(std::move(version));
  return entry->second;
}

FileNumber ReportBuilder::file_among(std::string_view path, const Strings& candidates) {
  const auto key = '\0' + join(candidates, "\n");
  const auto [entry, is_new] = file_numbers_.try_emplace(key, static_cast<FileNumber>(report_.files.size()));
  if (is_new) report_.files.push_back({.path = std::string(path), .candidates = candidates});
  if (is_new) charge_budget(key.size());
  return entry->second;
}

std::shared_ptr<const RuleInfo> ReportBuilder::rule_info(const std::string& rule,
                                                         const std::function<RuleInfo()>& make) {
  auto& info = rules_[rule];
  if (!info) {
    const auto made = make();
    charge_budget(made.url.size() + made.help.size());
    // Editors open this link on a click, so only web URLs are accepted.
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

void ReportBuilder::try_edits(ReportedOption& option, std::string_view name, const ReadEdits& read) {
  try {
    option.edits = read();
  } catch (const Error& error) {
    option.unsupported_reason = error.what();
    warn(fmt::format("{} cannot be applied: {}", name, error.what()));
  }
}

void ReportBuilder::add(ReportedFinding finding, std::string_view message) {
  message = trim(message);
  const auto first_line = message.substr(0, message.find('\n'));
  if (finding.title.empty()) finding.title = first_line;
  if (finding.description.empty() && (first_line.size() < message.size() || finding.title.size() > max_title))
    finding.description = message;
  for (auto* text : {&finding.id, &finding.title}) make_one_line(*text);
  for (auto* name : {&finding.tool, &finding.rule}) make_one_line(*name);
  if (finding.title.empty()) finding.title = finding.rule.empty() ? "Finding without a message" : finding.rule;
  if (finding.title.size() > max_title) finding.title = shortened(finding.title, max_title);
  if (!finding.description.empty()) finding.description = printable(trim(without_colours(finding.description)));
  assign_option_letters(finding.options);
  charge_budget(text_size(finding, report_.files));
  report_.findings.push_back(std::move(finding));
}

void ReportBuilder::allow_text_for(std::size_t size) {
  text_left_ += text_per_byte * size;
  repeats_left_ += repeats_per_byte * size;
}

void ReportBuilder::allow_text_for_piece(std::size_t size) {
  text_left_ = 0;
  repeats_left_ = 0;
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

void ReportBuilder::record_failure(std::string message) {
  warn(message);
  report_.failures.push_back(std::move(message));
}

void ReportBuilder::count_unread(std::string_view text, std::string_view path, std::uint32_t line,
                                 std::string_view level) {
  has_seen_place_ |= line > 0;
  unread_.push_back(
      {shortened(trim(text), 120), place_digest(path, line), is_at_least(tool_severity(level), Severity::high)});
}

void ReportBuilder::start_again() {
  report_.findings.clear();
  report_.failures.clear();
  unread_.clear();
}

void ReportBuilder::account_for_unread() {
  if (unread_.empty()) return;
  std::unordered_set<std::uint64_t> read;
  for (const auto& finding : report_.findings) {
    for (const auto& place : finding.places)
      read.insert(place_digest(report_.files[place.file].path, place.region.line));
  }
  std::erase_if(unread_, [&](const Unread& each) { return !each.is_error && read.contains(each.place); });
  if (unread_.empty()) return;
  warn(fmt::format("{} but could not be read. The first is: {}",
                   counted(unread_.size(), "line looks like a finding", "lines look like findings"),
                   one_line(unread_[0].text)));
  if (const auto error = std::ranges::find_if(unread_, &Unread::is_error); error != unread_.end())
    report_.failures.push_back("an error could not be read as a finding (a source's `pattern` can read it): " +
                               one_line(error->text));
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
