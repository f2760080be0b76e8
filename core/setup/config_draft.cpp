#include "core/setup/config_draft.hpp"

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

void ConfigDraft::share(const std::string& directory) {
  if (std::ranges::count(share_, directory) == 0) share_.push_back(directory);
}

void ConfigDraft::add_install_command(const std::string& command) {
  if (command.empty()) return;
  const auto& directory = project_.value().directory();
  // A merge base may be older than the project.
  install_.push_back(directory.empty() ? command
                                       : fmt::format("if [ -d {0} ]; then (cd {0} && {1}); fi",
                                                     shell_quoted("./" + directory), command));
}

bool ConfigDraft::register_tool(const std::string& kind, const std::string& name) {
  const auto& project = project_.value();
  const auto unique_name = language_ + ' ' + name;
  registered_.emplace(project.directory(), kind, unique_name);
  return !project.member_of || !registered_.contains({*project.member_of, kind, unique_name});
}

std::string ConfigDraft::qualified_name(const std::string& name) const {
  const auto& directory = project_.value().directory();
  return directory.empty() ? name : directory + ':' + name;
}

std::string ConfigDraft::format_table(std::string_view kind, const Tool& tool) const {
  const auto& project = project_.value();
  auto table = fmt::format("[[{}]]\nname = {}", kind, toml_string(tool.name));
  if (!project.directory().empty()) table += "\ncwd = " + toml_string(project.directory());
  table += "\ncommand = " + toml_string(tool.command);
  if (!tool.files.empty()) table += "\nfiles = " + toml_list(project.excluding_nested(tool.files));
  return table + tool.extra_keys;
}

std::string ConfigDraft::format_and_note(std::string_view kind, Tool tool) {
  tool.name = qualified_name(tool.name);
  const auto table = format_table(kind, tool);
  notes_.push_back(fmt::format("{} {}", kind, one_line(tool.name)));
  if (tool.missing.empty()) return table + '\n';
  notes_.back() += " is commented out: " + tool.missing;
  return fmt::format("# To use this, {}.\n# {}\n", tool.missing, replace_all(table, "\n", "\n# "));
}

// A missing tool is registered as a different kind, so that it does not displace a workspace member's installed copy.
void ConfigDraft::add_source(Tool tool) {
  if (!register_tool(tool.missing.empty() ? "source" : "missing source", tool.name)) return;
  if (contains(tool.command, "{files}")) tool.extra_keys += "\nwatch = true  # An editor runs it on each save.";
  sources_.push_back(format_and_note("source", tool));
  has_source_ |= tool.missing.empty();
}

void ConfigDraft::add_formatter(const Tool& tool) {
  if (register_tool(tool.missing.empty() ? "formatter" : "missing formatter", tool.name))
    formatters_.push_back(format_and_note("formatter", tool));
}

// Test suites are slow, so they run on many fixes at once.
void ConfigDraft::add_batch_check(const std::string& name, const std::string& command, const Strings& files,
                                  std::string_view extra_keys) {
  if (!register_tool("check", name)) return;
  auto unique_name = qualified_name(name);
  if (std::ranges::count(check_names_, unique_name) > 0) unique_name += '-' + language_;
  check_names_.push_back(unique_name);
  checks_.push_back(fmt::format("{}\nmode = \"batch\"  # Many fixes at once; \"each\" checks every commit.\n{}",
                                format_table("check", {unique_name, command, {}, files}), extra_keys));
  notes_.push_back(fmt::format("check {}: {}", one_line(unique_name), command));
}

void ConfigDraft::add_check(const std::string& name, const std::string& command, const Strings& files) {
  add_batch_check(name, command, files, {});
}

void ConfigDraft::add_comparing_check(const std::string& name, const std::string& command, const Strings& files) {
  add_batch_check(name, command, files, "compare = true  # Only new findings fail it.\n");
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
      notes_};
  auto& text = starter.text;
  if (!share_.empty()) {
    text += section("Ignored folders that checks need. They are linked into the checkout in which checks run.",
                    {fmt::format("share = {}\n", toml_list(share_))});
  }
  if (!setup_.empty())
    text += section("Runs once in each new checkout.", {fmt::format("setup = {}\n", toml_string(setup_))});
  if (!install_.empty()) {
    text += section("If a branch changes dependencies, the gate runs this in its own checkout of the merge base.",
                    {fmt::format("install = {}\n", toml_string(join(install_, " && ")))});
  }
  text += section("Sources print a report. `fixwright fix` runs them, and asks them again to prove a fixer's change.",
                  sources_, "# [[source]]\n# name = \"lint\"\n# command = \"my-linter --format sarif\"\n");
  text += section("Formatters tidy the lines that a fix touches, and no others.", formatters_);
  text += section("A fix is committed only if it passes the checks that cover its files.", checks_,
                  "# [[check]]\n# name = \"tests\"\n# command = \"make test\"\n");
  text += section("`high` is for code that is broken. A later table wins.", rules_);
  if (!rules_.empty() && !has_policy_file) {
    text += section("Without this, a run by policy would leave all that the tables above make `medium`.",
                    {"[policy]\nauto_fix.MEDIUM = \"minimal\"\n"});
  }
  if (!has_source_)
    starter.notes.emplace_back("no linter is ready to run; add a [[source]], or put a report in .fixwright/");
  if (checks_.empty()) starter.notes.emplace_back("no tests were found; add a [[check]]");
  return starter;
}

}  // namespace fixwright
