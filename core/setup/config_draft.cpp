#include "core/setup/config_draft.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/config/toml_file.hpp"

namespace fixwright {
namespace {

std::string toml_list(Strings items) {
  for (auto& item : items) item = toml_string(item);
  return '[' + join(items, ", ") + ']';
}

std::string section(std::string_view comment, const Strings& tables, std::string_view example = {}) {
  if (tables.empty() && example.empty()) return {};
  return fmt::format("\n# {}\n{}", comment, tables.empty() ? std::string(example) : join(tables, "\n"));
}

}  // namespace

std::string ConfigDraft::table_of(std::string_view kind, const Tool& tool) {
  const auto table =
      fmt::format("[[{}]]\nname = {}\ncommand = {}{}{}", kind, toml_string(tool.name), toml_string(tool.command),
                  tool.files.empty() ? "" : "\nfiles = " + toml_list(tool.files), tool.more);
  notes_.push_back(fmt::format("{} {}", kind, tool.name));
  if (tool.missing.empty()) return table + '\n';
  notes_.back() += " is commented out: " + tool.missing;
  return fmt::format("# To use this, {}.\n# {}\n", tool.missing, replace_all(table, "\n", "\n# "));
}

void ConfigDraft::source(Tool tool) {
  if (contains(tool.command, "{files}")) tool.more += "\nwatch = true  # An editor runs it on each save.";
  sources_.push_back(table_of("source", tool));
  has_source_ |= tool.missing.empty();
}

void ConfigDraft::formatter(const Tool& tool) {
  formatters_.push_back(table_of("formatter", tool));
}

// Test suites are slow, so they run on many fixes at once.
void ConfigDraft::check(const std::string& name, const std::string& command, const Strings& files) {
  const bool taken = std::ranges::count(check_names_, name) > 0;
  check_names_.push_back(taken ? fmt::format("{}-{}", name, check_names_.size() + 1) : name);
  checks_.push_back(
      fmt::format("[[check]]\nname = {}\ncommand = {}\nfiles = {}\nmode = \"batch\"  # Many fixes at once; \"each\" "
                  "checks every commit.\n",
                  toml_string(check_names_.back()), toml_string(command), toml_list(files)));
  notes_.push_back(fmt::format("check {}: {}", check_names_.back(), command));
}

void ConfigDraft::comparing_check(const std::string& name, const std::string& command, const Strings& files) {
  check(name, command, files);
  checks_.back() += "compare = true  # Only new findings fail it.\n";
}

void ConfigDraft::real_errors(const std::string& tool, const Strings& rules) {
  rules_.push_back(fmt::format(
      "[[rule]]\ntool = {0}\nseverity = \"medium\"\n\n[[rule]]\ntool = {0}\nmatch = {1}\nseverity = \"high\"\n",
      toml_string(tool), toml_list(rules)));
}

StarterConfig ConfigDraft::finish(bool has_policy_file) const {
  StarterConfig starter{
      "# How fixwright finds and checks fixes here. `fixwright doctor` tries it.\n\n"
      "conflicts = \"ranges\"  # Fixes in one file wait for each other only where their edits meet.\n"
      "until_clean = true  # Scan and fix again until nothing more can be fixed.\n",
      notes_};
  auto& text = starter.text;
  if (!share_.empty())
    text += section("Ignored folders that checks need. They are linked into the checkout in which checks run.",
                    {fmt::format("share = {}\n", toml_list(share_))});
  if (!setup_.empty())
    text += section("Runs once in each new checkout.", {fmt::format("setup = {}\n", toml_string(setup_))});
  text += section("Sources print a report. `fixwright fix` runs them, and asks them again to prove a fixer's change.",
                  sources_, "# [[source]]\n# name = \"lint\"\n# command = \"my-linter --format sarif\"\n");
  text += section("Formatters tidy the lines that a fix touches, and no others.", formatters_);
  text += section("A fix is committed only if it passes the checks that cover its files.", checks_,
                  "# [[check]]\n# name = \"tests\"\n# command = \"make test\"\n");
  text += section("`high` is for code that is broken. A later table wins.", rules_);
  if (!rules_.empty() && !has_policy_file)
    text += section("Without this, a run by policy would leave all that the tables above make `medium`.",
                    {"[policy]\nauto_fix.MEDIUM = \"minimal\"\n"});
  if (!has_source_)
    starter.notes.emplace_back("no linter is ready to run; add a [[source]], or put a report in .fixwright/");
  if (checks_.empty()) starter.notes.emplace_back("no tests were found; add a [[check]]");
  return starter;
}

}  // namespace fixwright
