#include "core/setup/init/config_draft.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/unicode.hpp"
#include "core/config/toml_file.hpp"
#include "core/exec/shell.hpp"

namespace fixwright {
namespace {

std::string toml_list(Strings items) {
  for (auto& item : items) item = toml_string(item);
  return '[' + join(items, ", ") + ']';
}

/// Formats `tables` under a comment. Without tables it shows `example`, or nothing if there is no example either.
std::string section(std::string_view comment, const Strings& tables, std::string_view example = {}) {
  if (tables.empty() && example.empty()) return {};
  return fmt::format("\n# {}\n{}", comment, tables.empty() ? std::string(example) : join(tables, "\n"));
}

}  // namespace

void ConfigDraft::begin_project(const Project& project, std::string language) {
  project_ = project;
  language_ = std::move(language);
}

void ConfigDraft::share(const std::string& pattern) {
  if (std::ranges::count(share_, pattern) == 0) share_.push_back(pattern);
}

std::string ConfigDraft::in_project(const std::string& command) const {
  const auto& directory = project_.value().directory();
  if (directory.empty()) return command;
  // A merge base may be older than the project.
  return fmt::format("if [ -d {0} ]; then (cd {0} && {1}); fi", shell_quoted("./" + directory), command);
}

void ConfigDraft::add_setup_command(const std::string& command) {
  setup_.push_back(in_project(command));
}

void ConfigDraft::add_install_command(const std::string& command) {
  if (!command.empty()) install_.push_back(in_project(command));
}

void ConfigDraft::add_table(const std::string& kind, Tool tool) {
  const auto& project = project_.value();
  // A missing tool is registered as a different kind, so that it does not displace a workspace member's installed copy.
  const auto registered_kind = tool.missing.empty() ? kind : "missing " + kind;
  const auto registered_name = language_ + ' ' + tool.name;
  registered_.emplace(project.directory(), registered_kind, registered_name);
  if (project.member_of && !tool.overrides_workspace &&
      registered_.contains({*project.member_of, registered_kind, registered_name}))
    return;

  const auto prefix = project.directory().empty() ? "" : project.directory() + ':';
  tool.name = prefix + tool.name;
  if (!tool.replaces.empty()) tool.replaces = prefix + tool.replaces;
  if (std::ranges::any_of(tables_, [&](const Table& each) { return each.kind == kind && each.tool.name == tool.name; }))
    tool.name += '-' + language_;
  if (!tool.files.empty()) tool.files = project.excluding_nested(std::move(tool.files));
  tables_.push_back({kind, project.directory(), std::move(tool)});
}

void ConfigDraft::add_source(Tool tool) {
  if (contains(tool.command, "{files}")) tool.extra_keys += "\nwatch = true  # An editor runs it on each save.";
  add_table("source", std::move(tool));
}

void ConfigDraft::add_formatter(Tool tool) {
  add_table("formatter", std::move(tool));
}

// Test suites are slow, so they run on many fixes at once.
void ConfigDraft::add_check(Tool tool) {
  tool.extra_keys.insert(0, "\nmode = \"batch\"  # Many fixes at once; \"each\" checks every commit.");
  add_table("check", std::move(tool));
}

void ConfigDraft::add_comparing_check(Tool tool) {
  tool.extra_keys += "\ncompare = true  # Only new findings fail it.";
  add_check(std::move(tool));
}

void ConfigDraft::note(const std::string& text) {
  const auto line = printable(one_line(text));
  if (std::ranges::count(notes_, line) == 0) notes_.push_back(line);
}

bool ConfigDraft::wants_trial(const std::string& name) const {
  return std::ranges::any_of(tables_, [&](const Table& table) {
    return table.kind == "source" && table.tool.name == name && !table.tool.builds;
  });
}

void ConfigDraft::record_trial(const std::string& name, const SourceTrial& trial) {
  for (auto& [kind, cwd, tool] : tables_) {
    if (tool.name != name) continue;
    if (!trial.finished && kind == "source")
      tool.notes.emplace_back("It was too slow to try. `fixwright doctor` runs it to the end.");
    if (trial.reason.empty()) continue;
    tool.missing = trial.cure;
    if (kind == "source") tool.notes.push_back("When it was tried, it " + trial.reason);
  }
}

bool ConfigDraft::is_replaced(const Table& table) const {
  return std::ranges::any_of(tables_, [&](const Table& other) {
    return other.kind == table.kind && other.tool.name == table.tool.replaces && other.tool.missing.empty();
  });
}

bool ConfigDraft::has_ready(std::string_view kind) const {
  return std::ranges::any_of(tables_,
                             [&](const Table& each) { return each.kind == kind && each.tool.missing.empty(); });
}

Strings ConfigDraft::format_tables(std::string_view kind, Strings& notes) const {
  Strings texts;
  for (const auto& table : tables_) {
    if (table.kind != kind || is_replaced(table)) continue;
    const auto& tool = table.tool;
    auto text = fmt::format("[[{}]]\nname = {}", kind, toml_string(tool.name));
    if (!table.cwd.empty()) text += "\ncwd = " + toml_string(table.cwd);
    text += "\ncommand = " + toml_string(tool.command);
    if (!tool.files.empty()) text += "\nfiles = " + toml_list(tool.files);
    text += tool.extra_keys;

    notes.push_back(fmt::format("{} {}", kind, one_line(tool.name)));
    if (!tool.missing.empty()) {
      notes.back() += " is commented out: " + tool.missing;
      text = fmt::format("# To use this, {}.\n# {}", tool.missing, replace_all(text, "\n", "\n# "));
    } else if (kind == "check") {
      notes.back() += ": " + printable(one_line(tool.command));
    }
    std::string comments;
    for (const auto& each : tool.notes) {
      const auto line = printable(one_line(each));
      notes.push_back("  " + line);
      comments += "# " + line + '\n';
    }
    texts.push_back(comments + text + '\n');
  }
  return texts;
}

void ConfigDraft::limit_high_severity(const std::string& tool, const Strings& rules) {
  auto tables = fmt::format(
      "[[rule]]\ntool = {0}\nseverity = \"medium\"\n\n[[rule]]\ntool = {0}\nmatch = {1}\nseverity = \"high\"\n",
      toml_string(tool), toml_list(rules));
  if (std::ranges::count(rules_, tables) == 0) rules_.push_back(std::move(tables));
}

StarterConfig ConfigDraft::finish(bool has_policy_file) const {
  StarterConfig starter{
      "# How fixwright finds and checks fixes here. `fixwright doctor` tries it.\n\n"
      "conflicts = \"ranges\"  # Fixes in one file wait for each other only where their edits meet.\n"
      "until_clean = true  # Scan and fix again until nothing more can be fixed.\n",
      {}};
  auto& text = starter.text;
  if (!share_.empty()) {
    text += section("Ignored paths that checks need. They are copied into the checkout in which checks run.",
                    {fmt::format("share = {}\n", toml_list(share_))});
  }
  if (!setup_.empty())
    text +=
        section("Runs once in each new checkout.", {fmt::format("setup = {}\n", toml_string(join(setup_, " && ")))});
  if (!install_.empty()) {
    text += section("If a branch changes dependencies, the gate runs this in its own checkout of the merge base.",
                    {fmt::format("install = {}\n", toml_string(join(install_, " && ")))});
  }
  text += section("Sources print a report. `fixwright fix` runs them, and runs them again to prove a fixer's change.",
                  format_tables("source", starter.notes),
                  "# [[source]]\n# name = \"lint\"\n# command = \"my-linter --format sarif\"\n");
  text += section("Formatters tidy the lines that a fix touches, and no others.",
                  format_tables("formatter", starter.notes));
  text +=
      section("A fix is committed only if it passes the checks that cover its files.",
              format_tables("check", starter.notes), "# [[check]]\n# name = \"tests\"\n# command = \"make test\"\n");
  text += section("`high` is for code that is broken. A later table wins.", rules_);
  if (!rules_.empty() && !has_policy_file) {
    text += section("Without this, a run by policy would leave all that the tables above make `medium`.",
                    {"[policy]\nauto_fix.MEDIUM = \"minimal\"\n"});
  }
  starter.notes.insert(starter.notes.end(), notes_.begin(), notes_.end());
  if (!has_ready("source"))
    starter.notes.emplace_back("no linter is ready to run; add a [[source]], or put a report in .fixwright/");
  if (!has_ready("check")) starter.notes.emplace_back("no tests were found; add a [[check]]");
  return starter;
}

}  // namespace fixwright
