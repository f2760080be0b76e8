#include "core/reports/logs/working_directories.hpp"

#include <algorithm>
#include <utility>

#include "core/base/regex_search.hpp"
#include "core/reports/logs/line_patterns.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

WorkingDirectories::WorkingDirectories(std::string_view log, ReportBuilder& builder)
    : log_(log),
      builder_(builder),
      make_is_parallel_(matches(log, BytePattern(R"(make\b.* (?:-j|--jobs)|unfinished jobs)"))) {}

void WorkingDirectories::find_packages() {
  static const BytePattern script_banner(R"((> \S+)\r?\n[^\n]*> )");
  auto& packages = packages_.emplace();
  for (const auto& path : builder_.repository().paths()) {
    const auto text = name_of(path) == "package.json" ? builder_.read_beside(path) : std::nullopt;
    const auto document = text ? Document::parse(*text) : std::nullopt;
    const auto manifest = document ? document->root() : Node();
    const auto directory = join_path(builder_.root(), parent_of(path));
    if (manifest["name"]) packages[manifest["name"].text()].push_back(directory);
    if (manifest["name"] && manifest["version"]) continue;
    for (const auto& script : manifest["scripts"].members())
      packages["> " + std::string(script.first)].push_back(directory);
  }
  // If several packages have a script that ran only once, it ran where npm was started. Paths start there anyway.
  std::map<std::string_view, int> runs;
  for (Search run(log_, script_banner); run; run = Search(run.after, script_banner)) ++runs[run[1]];
  for (const auto& [banner, count] : runs) {
    if (const auto found = packages.find(banner); count == 1 && found != packages.end() && found->second.size() > 1)
      packages.erase(found);
  }
}

Strings WorkingDirectories::directories_of_package(std::string_view name) {
  if (!packages_) find_packages();
  const auto found = packages_.value().find(name);
  return found == packages_.value().end() ? Strings() : found->second;
}

Strings WorkingDirectories::take_prefix(std::string& line) {
  // Ant, concurrently, MSBuild and Docker Compose only name the task.
  static const BytePattern tag(R"(^(?: *\[([a-z][a-z\d]+|\d+)\] | {2,}\[[a-z]+\]$| *\d+>|[\w.-]+[-_]\d+ +\| ))");
  static const BytePattern pnpm(R"(^(([\w@./-]+) [a-z][\w:-]*)([:$])(?: |$))");
  static const BytePattern turbo(R"(^([\w@./-]+):[a-z][\w:-]*:(?: |$))");
  if (const Search tagged(line, tag); tagged && !is_level(tagged[1])) line.erase(0, tagged[0].size());
  if (const Search task(line, pnpm); task) {
    if (task[3] == "$") pnpm_tasks_.emplace(task[1]);
    Strings directory{std::string(task[2])};
    if (!pnpm_tasks_.contains(task[1]) &&
        !(contains(task[2], "/") && exists(join_path(builder_.root(), directory[0] + "/package.json"))))
      return {};
    line.erase(0, task[0].size());
    return directory;
  }
  const Search task(line, turbo);
  auto directories = task ? directories_of_package(task[1]) : Strings();
  if (!directories.empty()) line.erase(0, task[0].size());
  return directories;
}

bool WorkingDirectories::follow_banner(std::string_view line) {
  static const BytePattern banner(R"(^> (\S+)@\S* \S+(?: (/.*|[A-Za-z]:\\.*))?$)");
  const bool is_command = std::exchange(follows_banner_, line.starts_with("> "));
  if (is_command || !line.starts_with("> ")) return false;
  if (const Search npm(line, banner); npm) {
    of_banner_ = npm[2].empty() ? directories_of_package(npm[1]) : Strings{std::string(npm[2])};
    return true;
  }
  // Other programs also print a word after `>`, so that is a banner only if a package has such a script.
  auto directories = contains(line.substr(2), " ") ? Strings() : directories_of_package(line);
  if (directories.empty()) return false;
  of_banner_ = std::move(directories);
  return true;
}

void WorkingDirectories::follow(std::string_view line, Strings of_prefix) {
  is_order_lost_ |= line == end_of_standard_output;
  of_prefix_ = std::move(of_prefix);
  if (!of_prefix_.empty() || !follow_change(line)) return;
  const auto entered = entered_directories();
  named_.insert(entered.begin(), entered.end());
  if (!of_cd_.empty()) named_.insert(join_path(entered.empty() ? "" : entered.back(), of_cd_));
}

bool WorkingDirectories::follow_change(std::string_view line) {
  static const BytePattern change(R"(^(\S+): (Entering|Leaving) directory (?:[`'"]|‘)(.+?)(?:['"]|’)$)");
  static const BytePattern cd(
      R"re(^(?:##\[group\]Run |[+$>]+ )?\(?cd +(?:"([^"]+)"|'([^']+)'|([^\s&;|]+)) *(?:[&;|]|$))re");
  constexpr std::size_t max_entered = 64;
  constexpr std::size_t max_size = 4096;
  if (line.size() > max_size) return false;
  if (starts_with_any(line, {"##[group]", "$ ", "+ ", "ninja: build stopped", "ninja: no work"})) of_banner_.clear();
  const bool is_banner = follow_banner(line);
  const Search moved(line, change);
  if (is_banner || moved || line.starts_with("##[group]")) of_cd_.clear();
  const Search command(line, cd);
  if (command) of_cd_ = command.either({1, 2, 3});
  if (!moved) return is_banner || command;
  of_banner_.clear();
  const std::pair<std::string, std::string> entry(moved[1], moved[3]);
  if (moved[1] == "ninja") {
    of_banner_ = {entry.second};
  } else if (moved[2] == "Entering") {
    // Two makes of one depth are at work together.
    make_is_parallel_ |= std::ranges::any_of(entered_, [&](const auto& other) { return other.first == entry.first; });
    if (entered_.size() == max_entered) entered_.erase(entered_.begin());
    entered_.push_back(entry);
  } else if (const auto left = std::ranges::find(entered_, entry); left != entered_.end()) {
    entered_.erase(left);
  }
  return true;
}

Strings WorkingDirectories::entered_directories() const {
  if (!of_banner_.empty() || entered_.empty()) return of_banner_;
  if (!make_is_parallel_) return {entered_.back().second};
  // The first make names its directory only if it was started elsewhere.
  Strings all(contains(entered_[0].first, "[") ? 1 : 0);
  for (const auto& [make, directory] : entered_) all.push_back(directory);
  return all;
}

Strings WorkingDirectories::current() const {
  if (!of_prefix_.empty()) return of_prefix_;
  if (is_order_lost_) return all();
  auto directories = entered_directories();
  if (of_cd_.empty()) return directories;
  if (directories.empty()) directories.emplace_back();
  directories.insert(directories.begin(), join_path(directories.back(), of_cd_));
  return directories;
}

FileNumber WorkingDirectories::file(std::string_view path) {
  builder_.set_directories(current());
  return builder_.file(path);
}

bool may_name_directory(std::string_view log) {
  static const BytePattern pattern(R"((?m): Entering directory |^> \S|\bcd )");
  return matches(log, pattern);
}

}  // namespace fixwright
