#include "core/config/config.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/config/command_directory.hpp"
#include "core/config/jobs.hpp"
#include "core/config/line_pattern.hpp"
#include "core/config/toml_file.hpp"
#include "core/system/files.hpp"
#include "core/system/glob.hpp"

namespace fixwright {
namespace {

bool covers_any(const std::string& cwd, const Strings& patterns, const Strings& paths) {
  return (cwd.empty() && patterns.empty()) ||
         std::ranges::any_of(paths, [&](const auto& path) { return covers_file(cwd, patterns, path); });
}

NamedCommand read_command(const Setting& table) {
  return {table["name"].required_text(), table["command"].required_text(),
          table["timeout"].seconds(NamedCommand().timeout)};
}

Check read_check(const Setting& table) {
  table.allow_only({"name", "command", "files", "timeout", "cwd", "optional", "mode", "compare"});
  const auto mode = table["mode"] ? parse_check_mode(table["mode"].text()) : CheckMode::each;
  if (!mode) table["mode"].reject("must be each or batch.");
  return {read_command(table), table["files"].texts(), table["optional"].flag(false), table["compare"].flag(false),
          *mode};
}

Fixer read_fixer(const Setting& table) {
  table.allow_only({"name", "command", "rules", "files", "timeout", "cwd", "ignore", "group"});
  const auto group = table["group"] ? parse_grouping(table["group"].text()) : Grouping::finding;
  if (!group) table["group"].reject("must be finding, file or rule.");
  return {read_command(table), table["rules"].texts(), table["files"].texts(), table["ignore"].texts(), *group};
}

Source read_source(const Setting& table) {
  table.allow_only({"name", "command", "output", "timeout", "cwd", "files", "prove", "watch", "pattern"});
  const auto pattern = table["pattern"].text();
  if (table["pattern"]) {
    const auto problem = LinePattern(pattern).problem();
    if (!problem.empty()) table["pattern"].reject(problem);
  }
  return {read_command(table),       table["output"].text(),     table["files"].texts(),
          table["prove"].flag(true), table["watch"].flag(false), pattern};
}

Formatter read_formatter(const Setting& table) {
  table.allow_only({"name", "command", "files", "timeout", "cwd"});
  return {read_command(table), table["files"].texts()};
}

RuleSetting read_rule(const Setting& table) {
  table.allow_only({"match", "tool", "severity", "safety"});
  RuleSetting rule{table["match"].texts(), table["tool"].text(), parse_severity(table["severity"].text()),
                   parse_safety(table["safety"].text())};
  if (rule.match.empty() && rule.tool.empty())
    table["match"].reject(R"(is missing. List the rules, such as ["F8*"], or name a `tool`.)");
  if (table["severity"] && !rule.severity) table["severity"].reject("must be critical, high, medium, low or info.");
  if (table["safety"] && !rule.safety) table["safety"].reject("must be safe, unknown, unsafe or manual.");
  if (!rule.severity && !rule.safety) table.reject("sets nothing. Give it a `severity` or a `safety`.");
  return rule;
}

/// Adds the tables in `list` to `entries`. An entry of the local file replaces the shared file's entry of the same
/// name.
template <typename Entry>
void add_entries(std::vector<Entry>& entries, const Setting& list, Entry (*read)(const Setting&),
                 const std::string& root) {
  Strings names;
  for (const auto& table : list.items()) {
    auto entry = read(table);
    entry.cwd = read_cwd(table["cwd"], root);
    if (std::ranges::count(names, entry.name) > 0)
      table["name"].reject(fmt::format("uses \"{}\" twice. Give each entry its own name.", entry.name));
    names.push_back(entry.name);
    std::erase_if(entries, [&](const Entry& earlier) { return earlier.name == entry.name; });
    entries.push_back(std::move(entry));
  }
}

void add_texts(Strings& texts, const Setting& list) {
  std::ranges::move(list.texts(), std::back_inserter(texts));
}

PathMapping read_path_mapping(const Setting& item) {
  const auto mapping = PathMapping::parse(item.node().view());
  if (!mapping) item.reject(R"(must be a list such as ["/ci/src=src"].)");
  return *mapping;
}

std::size_t read_jobs(const Setting& jobs) {
  const auto count = jobs.node().integer();
  if (!count || !is_job_count(*count))
    jobs.reject(fmt::format("must be {}, not {}.", allowed_job_counts, jobs.node().json()));
  return static_cast<std::size_t>(*count);
}

Conflicts read_conflicts(const Setting& conflicts) {
  const auto kind = parse_conflicts(conflicts.text());
  if (!kind) conflicts.reject("must be files, imports or ranges.");
  return *kind;
}

void add_commit_settings(Config& config, const Setting& commit) {
  commit.allow_only({"subject", "signoff", "strategy"});
  config.signoff = commit["signoff"].flag(config.signoff);
  if (commit["subject"]) config.subject = commit["subject"].required_text();
  if (const auto strategy = commit["strategy"].commit_strategy()) config.commit_strategy = strategy;
}

/// Adds one config file to `config`: lists are extended, and single values are replaced.
void add_file(Config& config, const Setting& file, const std::string& root, bool& share_was_set) {
  file.allow_only({"reports", "share", "setup", "install", "protected", "map_path", "max_parallel", "conflicts",
                   "commit", "policy", "check", "fixer", "source", "formatter", "rule", "until_clean", "reviewers",
                   "jobs", "scan_jobs"});
  config.until_clean = file["until_clean"].flag(config.until_clean);
  add_texts(config.reports, file["reports"]);
  if (file["share"] && !share_was_set) {
    config.share.clear();  // The first file that sets `share` replaces the defaults.
    share_was_set = true;
  }
  add_texts(config.share, file["share"]);
  add_texts(config.protected_paths, file["protected"]);
  add_texts(config.reviewers, file["reviewers"]);
  if (file["setup"]) config.setup = file["setup"].text();
  if (file["install"]) config.install = file["install"].text();
  for (const auto& item : file["map_path"].items()) config.path_mappings.push_back(read_path_mapping(item));
  if (file["jobs"]) config.jobs = read_jobs(file["jobs"]);
  if (file["scan_jobs"]) config.scan_jobs = read_jobs(file["scan_jobs"]);
  config.max_parallel = file["max_parallel"].count(config.max_parallel);
  if (file["conflicts"]) config.conflicts = read_conflicts(file["conflicts"]);
  add_commit_settings(config, file["commit"]);
  if (file["policy"]) config.policy = read_policy(file["policy"], config.policy.value_or(Policy()));

  add_entries(config.checks, file["check"], read_check, root);
  add_entries(config.fixers, file["fixer"], read_fixer, root);
  add_entries(config.sources, file["source"], read_source, root);
  add_entries(config.formatters, file["formatter"], read_formatter, root);
  std::ranges::transform(file["rule"].items(), std::back_inserter(config.rules), read_rule);
}

/// Puts back the `shared` entries that the local file has replaced, and returns whether there were any.
template <typename Entry>
bool restore_entries(std::vector<Entry>& entries, const std::vector<Entry>& shared) {
  bool has_restored = false;
  for (const auto& original : shared) {
    auto& entry = *std::ranges::find(entries, original.name, &Entry::name);
    has_restored = has_restored || entry != original;
    entry = original;
  }
  return has_restored;
}

/// Takes back those settings of the local file on which the verdicts of the `shared` sources and checks depend.
void restore_judges(Config& config, const Config& shared) {
  const bool has_restored_sources = restore_entries(config.sources, shared.sources);
  const bool has_restored_checks = restore_entries(config.checks, shared.checks);
  config.has_ignored_local_settings = has_restored_sources || has_restored_checks || config.setup != shared.setup ||
                                      config.share != shared.share || config.rules.size() != shared.rules.size() ||
                                      config.path_mappings.size() != shared.path_mappings.size();
  config.setup = shared.setup;
  config.share = shared.share;
  config.rules = shared.rules;
  config.path_mappings = shared.path_mappings;
}

/// If `.venv` is shared, also shares the `.venv` in each project's directory and in the directories above it.
void share_project_environments(Config& config) {
  if (std::ranges::count(config.share, ".venv") == 0) return;
  for (const auto& project : project_directories(config)) {
    for (const auto& directory : directories_up_from(project)) {
      auto path = join_path(glob_quoted(directory), ".venv");
      if (std::ranges::count(config.share, path) == 0) config.share.push_back(std::move(path));
    }
  }
}

void add_overrides(Config& config, const Overrides& overrides, const std::string& root) {
  const auto unnamed = [](const std::string& command) {
    return NamedCommand{shortened(one_line(command), 60), command};
  };
  for (const auto& command : overrides.checks) {
    Check check{unnamed(command)};
    check.is_from_request = true;
    config.checks.push_back(std::move(check));
  }
  for (auto& check : config.checks) check.mode = overrides.check_mode.value_or(check.mode);
  config.jobs = overrides.jobs.value_or(config.jobs);
  auto& mappings = config.path_mappings;
  mappings.insert(mappings.begin(), overrides.path_mappings.begin(), overrides.path_mappings.end());
  for (const auto& file : overrides.protected_files) {
    if (const auto inside = path_below(root, file)) config.protected_paths.push_back('/' + glob_quoted(*inside));
  }
  if (!overrides.fixer.empty()) {
    const auto named = std::ranges::find(config.fixers, overrides.fixer, &Fixer::name);
    config.fixers = {named != config.fixers.end() ? *named : Fixer{unnamed(overrides.fixer)}};
  }
  for (auto& fixer : config.fixers) fixer.group = overrides.group.value_or(fixer.group);
}

}  // namespace

bool Check::applies(std::string_view evaluation_check, const Strings& paths) const {
  if (!evaluation_check.empty() && !is_from_request) return name == evaluation_check;
  return covers_any(cwd, files, paths);
}

bool Fixer::covers(std::string_view rule, const Strings& paths) const {
  return (rules.empty() || matches_name(rules, rule)) && covers_any(cwd, files, paths);
}

bool Source::covers(const std::string& path) const {
  return covers_file(cwd, files, path);
}

bool Formatter::covers(const std::string& path) const {
  return covers_file(cwd, files, path);
}

RuleSetting Config::setting_for(std::string_view tool, std::string_view rule) const {
  RuleSetting merged;
  for (const auto& each : rules) {
    if (!each.tool.empty() && !same_name(each.tool, tool)) continue;
    if (!each.match.empty() && !matches_name(each.match, rule)) continue;
    if (each.severity) merged.severity = each.severity;
    if (each.safety) merged.safety = each.safety;
  }
  return merged;
}

bool Config::has_batch_checks() const {
  return std::ranges::count(checks, CheckMode::batch, &Check::mode) > 0;
}

const Fixer* Config::fixer_for(std::string_view rule, const Strings& paths) const {
  const auto found = std::ranges::find_if(fixers, [&](const Fixer& fixer) { return fixer.covers(rule, paths); });
  return found == fixers.end() ? nullptr : &*found;
}

std::optional<PathMapping> PathMapping::parse(std::string_view text) {
  const auto equals = text.find('=');
  if (equals == std::string_view::npos) return std::nullopt;
  return PathMapping{std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

Config load_config(const std::string& root, const Overrides& overrides) {
  Config config;
  bool share_was_set = false;
  const auto add = [&](std::string_view name, std::optional<std::string> bytes) {
    if (!bytes) bytes = read_file(join_path(root, name), max_config_size);
    if (!bytes) return;
    read_toml(*bytes, std::string(name), [&](const Setting& file) { add_file(config, file, root, share_was_set); });
  };
  add(config_files[0], overrides.config_text);
  const auto shared = config;
  add(config_files[1], std::nullopt);
  if (overrides.local_config_only_adds) restore_judges(config, shared);
  share_project_environments(config);
  add_overrides(config, overrides, root);
  return config;
}

Config parse_committed_config(const std::string& text) {
  Config config;
  bool share_was_set = false;
  read_toml(text, std::string(config_files[0]),
            [&](const Setting& file) { add_file(config, file, {}, share_was_set); });
  return config;
}

}  // namespace fixwright
