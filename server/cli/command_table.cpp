#include "server/cli/command_table.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/config/jobs.hpp"
#include "server/cli/option_types.hpp"

namespace fixwright::cli {
namespace {

constexpr auto main_examples = R"(Examples:
  fixwright init                    Set up the linters and tests found in this repository
  fixwright fix                     Scan, and choose a fix for each finding
  fixwright fix ruff.json --all     Commit every safe fix in a report, one commit each
  fixwright undo                    Revert the last run's fixes

Run `fixwright COMMAND --help` for a command's options.
Exit status: 0 nothing failed, 1 a fix or a gate failed, 2 bad input or a refusal.)";

constexpr auto fix_examples =
    R"(Without --select, --selections, --all or --auto, it asks about each finding. If there is no terminal, it prints
its questions and changes nothing.

Examples:
  fixwright fix ruff.json --all --dry-run
  fixwright fix scan.sarif --all --allow unknown --check 'make test'
  fixwright fix review.yaml --select RF-001=B --select AG-003=skip
  fixwright fix --all --until-clean --commit per-rule --check-mode batch
  fixwright fix --all --new-since main --commit fixup
  fixwright fix --staged --all --fail-on low          (a whole pre-commit hook))";

constexpr auto list_examples = R"(Examples:
  fixwright list scan.sarif --severity critical,high
  fixwright list --scan --by rule
  fixwright list --scan --new-since origin/main --fail-on low --format github
  ruff check --output-format json | fixwright list - --changed-since main)";

void add_format(CLI::App& app, Arguments& arguments, const Strings& formats) {
  const auto parse = [=](const std::string& word) {
    return std::ranges::count(formats, lower(word)) > 0 ? std::optional(lower(word)) : std::nullopt;
  };
  add_words(app, "--format", join(formats, ", "), "How to print the result", parse,
            [&](const std::string& word) { arguments.format = word; });
}

CLI::Option* add_pull_request(CLI::App& app, Arguments& arguments, const std::string& help) {
  const auto parse = [](const std::string& word) {
    const auto number = parse_integer(word.starts_with('#') ? word.substr(1) : word);
    return number > 0 && number <= INT32_MAX ? number : std::nullopt;
  };
  const auto store = [&](std::int64_t number) { arguments.request.load.pull_request = static_cast<int>(number); };
  return add_words(app, "--pr", "a pull request's number", help, parse, store)->description(help)->type_name("N");
}

void add_fail_on(CLI::App& app, Arguments& arguments, const std::string& help) {
  // In a report, `none` is the lowest severity. Here users would read it as "never fail", so it is rejected.
  const auto parse = [](const std::string& word) {
    return same_name(word, "none") ? std::nullopt : parse_severity(word);
  };
  add_words(app, "--fail-on", "critical, high, medium, low or info", help, parse,
            [&](Severity each) { arguments.request.fail_on = each; });
}

void add_reading_options(CLI::App& app, Arguments& arguments) {
  auto& load = arguments.request.load;
  const auto group = "Reading reports";
  app.add_option("--base", load.base, "The version that the report describes: a revision, or `worktree`")
      ->type_name("REV")
      ->group(group);
  add_words(app, "--map-path", "FROM=TO", "Replace the start of the report's paths", &PathMapping::parse,
            [&](const PathMapping& mapping) { load.mappings.push_back(mapping); })
      ->description("Replace the start of the report's paths")
      ->type_name("FROM=TO")
      ->group(group);
  app.add_flag("--scan", arguments.scan, "Run the linters (sources) in fixwright.toml first")->group(group);
  app.add_flag("--staged", arguments.request.overrides.staged,
               "Scan the staged files, and keep only the findings that the next commit adds")
      ->group(group);
  app.add_option("--feature", load.feature, "Read this feature's evaluation report")->type_name("ID")->group(group);
  add_pull_request(app, arguments, "Read this pull request's unresolved review threads, through gh")->group(group);
}

void add_reports_and_filters(CLI::App& app, Arguments& arguments) {
  auto& load = arguments.request.load;
  auto& filter = arguments.request.filter;
  app.add_option("report", load.reports,
                 "Report files, or - for standard input. Default: those of fixwright.toml, or *.sarif and .fixwright/*")
      ->type_name("");
  add_reading_options(app, arguments);
  const auto filters = "Filters";
  add_words(
      app, "--severity", "critical, high, medium, low, info", "Only these", &parse_severity,
      [&](Severity each) { filter.severities.push_back(each); }, ',')
      ->group(filters);
  add_list(app, "--rule", filter.rules, "GLOB", "Only these rules", ',')->group(filters);
  add_list(app, "--path", filter.paths, "GLOB", "Only these files or directories")->group(filters);
  app.add_option("--changed-since", filter.changed_since, "Only files changed since this revision")
      ->type_name("REV")
      ->group(filters);
  // An unset variable in a CI script must not turn the comparison off.
  const auto is_given = [](const std::string& revision) { return trim(revision).empty() ? "needs a revision" : ""; };
  auto* new_since = app.add_option("--new-since", filter.new_since,
                                   "Only findings that are new since the merge base with this revision")
                        ->check(is_given)
                        ->type_name("REV")
                        ->group(filters);
  app.add_flag_callback(
         "--no-merge-base", [&] { arguments.request.uses_merge_base = false; },
         "Make --new-since compare with that very revision")
      ->needs(new_since)
      ->group(filters);

  const auto planning = "Planning";
  add_count(app, "--max-parallel", "The most findings in one phase: 4 by default, 0 for no limit",
            [&](std::int64_t count) { load.max_parallel = count; })
      ->group(planning);

  add_words(app, "--conflicts", "files, imports or ranges", "What two findings may not share within a phase",
            &parse_conflicts, [&](Conflicts kind) { load.conflicts = kind; })
      ->group(planning);
  app.add_option("--out", arguments.request.results_directory,
                 "Write fix-plan.json and a run's results to this directory")
      ->type_name("DIR")
      ->group(planning);
}

void add_checking_options(CLI::App& app, Arguments& arguments) {
  const auto group = "Checking and committing";
  app.add_flag("--dry-run", arguments.dry_run, "Print the diffs, but run no check and change nothing")->group(group);
  add_list(app, "--check", arguments.request.overrides.checks, "CMD",
           "A command that each fix must pass; {files} stands for its files")
      ->group(group);
  add_words(app, "--check-mode", "each or batch", "Check every commit, or many at once", &parse_check_mode,
            [&](CheckMode mode) { arguments.request.overrides.check_mode = mode; })
      ->group(group);
  const auto parse_jobs = [](const std::string& word) {
    const auto count = parse_integer(word);
    return count && is_job_count(*count) ? count : std::nullopt;
  };
  add_words(app, "--jobs", std::string(allowed_job_counts), "", parse_jobs,
            [&](std::int64_t count) { arguments.request.overrides.jobs = count; })
      ->description("Check this many fixes at once, each in its own checkout: 1 by default")
      ->type_name("N")
      ->group(group);
}

void add_fix_options(CLI::App& app, Arguments& arguments) {
  const auto choosing = "Choosing fixes";
  add_list(app, "--select", arguments.select, "ID=OPTION",
           "Choose a finding's option: a letter, `skip`, or `manual` for your own changes")
      ->group(choosing);
  app.add_option("--selections", arguments.request.selections_file,
                 "Read such choices from `user_selections` in this file")
      ->type_name("FILE")
      ->group(choosing);
  app.add_flag("--all", arguments.all, "Apply each finding's first safe fix")->group(choosing);
  app.add_flag("--auto", arguments.automatic, "Let the policy choose a fix for each finding")->group(choosing);
  app.add_option("--policy", arguments.request.policy_file, "The policy for --auto")
      ->type_name("FILE")
      ->group(choosing);
  const auto parse_allowed = [](const std::string& word) {
    if (parse_safety(word) == Safety::manual)
      fail(
          "--allow does not accept `manual`, since each such fix needs a person's choice. Choose them with --select "
          "ID=LETTER.");
    return parse_safety(word);
  };
  add_words(
      app, "--allow", "unknown, unsafe", "Let --all and --auto also apply fixes of this safety level", parse_allowed,
      [&](Safety each) { arguments.request.allow.push_back(each); }, ',')
      ->group(choosing);
  add_count(app, "--limit", "At most this many fixes, the most severe first", [&](std::int64_t count) {
    arguments.request.limit = count;
  })->group(choosing);
  app.add_flag("--until-clean", arguments.request.until_clean, "Scan and fix again until nothing more can be fixed")
      ->group(choosing);

  add_checking_options(app, arguments);
  add_words(app, "--commit", std::string(commit_strategy_names), "How to group fixes into commits",
            &parse_commit_strategy, [&](CommitStrategy each) { arguments.request.strategy = each; })
      ->group("Checking and committing");

  const auto fixers = "Fixers";
  app.add_option("--fixer", arguments.request.overrides.fixer,
                 "A fixer's name or a command, such as a coding agent, for findings with no safe fix")
      ->type_name("NAME|CMD")
      ->group(fixers);
  add_words(app, "--group", "finding, file or rule", "How to group findings into fixer calls", &parse_grouping,
            [&](Grouping each) { arguments.request.overrides.group = each; })
      ->group(fixers);
  add_count(app, "--max-calls", "At most this many calls of fixers, retries included", [&](std::int64_t count) {
    arguments.request.max_calls = count;
  })->group(fixers);
  add_count(app, "--retries", "Retries for a fixer after a failed check or proof: 2 by default",
            [&](std::int64_t count) { arguments.request.retries = static_cast<int>(count); })
      ->group(fixers);
  app.add_option("--propose", arguments.request.proposal_file,
                 "Commit nothing; save the chosen fixes' checked diffs as a report")
      ->type_name("FILE")
      ->group(fixers);
  app.add_flag("-y,--yes", arguments.yes, "Do not ask before committing a fixer's diff")->group(fixers);
}

void add_verify_options(CLI::App& app, Arguments& arguments) {
  add_format(app, arguments, {"text", "json", "yaml"});
  app.add_option("--since", arguments.since,
                 "Verify all changes since the merge base with this revision. Default: HEAD")
      ->check([](const std::string& revision) { return trim(revision).empty() ? "needs a revision" : ""; })
      ->type_name("REV");
  app.add_flag("--staged", arguments.request.overrides.staged, "Verify the staged changes instead of the working tree");
  app.add_flag("--no-checks", arguments.no_checks, "Run only the linters (sources), and not the checks");
}

void add_commit_options(CLI::App& app, Arguments& arguments) {
  app.add_option("id", arguments.ids, "Findings that the change must fix. Default: those that it removes")
      ->type_name("");
  add_format(app, arguments, {"text", "json", "yaml", "markdown"});
  add_list(app, "-m,--message", arguments.messages, "TEXT",
           "The commit's message. Repeat the option to add paragraphs");
  app.add_flag("-a,--all", arguments.all, "Commit the changes to all tracked files, staged or not");
  app.add_flag("-y,--yes", arguments.yes, "Commit without showing the diff or asking");
  add_list(app, "--report", arguments.request.load.reports, "FILE",
           "The report that holds the findings, if it is not found automatically");
}

}  // namespace

void define_commands(CLI::App& app, Arguments& arguments) {
  app.footer(main_examples)->set_version_flag("--version", "fixwright " FIXWRIGHT_VERSION);
  app.get_formatter()->column_width(28);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.require_subcommand(0, 1);
  const auto command = [&](const std::string& name, const std::string& help, const std::string& examples) -> CLI::App& {
    return *app.add_subcommand(name, help)
                ->footer(examples)
                ->group("Commands")
                ->parse_complete_callback([&arguments, name] { arguments.command = name; });
  };

  auto& list = command("list", "Show the findings and their state", list_examples);
  add_format(list, arguments, {"text", "json", "yaml", "sarif", "github", "gitlab", "rdjson"});
  add_words(
      list, "--by", "rule", "Count the findings instead of listing them, grouped by",
      [](const std::string& word) { return same_name(word, "rule") ? std::optional(true) : std::nullopt; },
      [&](bool by_rule) { arguments.by_rule = by_rule; });
  add_fail_on(list, arguments, "Exit with 1 if a finding is at least this severe");
  add_reports_and_filters(list, arguments);

  auto& plan = command("plan", "Show the groups and phases in which fixes would be applied",
                       "Example:\n  fixwright plan review.json --format mermaid");
  add_format(plan, arguments, {"text", "json", "yaml", "mermaid"});
  add_reports_and_filters(plan, arguments);

  auto& fix = command("fix", "Select fixes, check them and commit them", fix_examples);
  add_format(fix, arguments, {"text", "json", "yaml", "markdown"});
  add_fail_on(fix, arguments, "Exit with 1 if a remaining finding is at least this severe");
  add_fix_options(fix, arguments);
  add_reports_and_filters(fix, arguments);
  fix.add_flag("--no-scan", arguments.no_scan, "Use the last scan instead of scanning again")->group("Reading reports");

  auto& show = command("show", "Show one finding with its code and the diffs of its fixes",
                       "Example:\n  fixwright show F401-3f9a2c1");
  show.add_option("id", arguments.ids, "The finding")->required()->expected(1)->type_name("");
  add_format(show, arguments, {"text", "json", "yaml"});
  add_list(show, "--report", arguments.request.load.reports, "FILE",
           "The report that holds it, if it is not found automatically");
  add_reading_options(show, arguments);

  add_verify_options(command("verify", "Check your changes for new findings, suppressions and failing checks",
                             "Examples:\n  fixwright verify\n  fixwright verify --since origin/main"),
                     arguments);
  add_commit_options(
      command("commit", "Check that your staged change fixes a finding, and commit it",
              "Examples:\n  fixwright commit -m 'fix: catch only OSError'\n  fixwright commit RF-001 -a"),
      arguments);

  add_format(command("log", "List the fixes on this branch, newest first", "Example:\n  fixwright log"), arguments,
             {"text", "json", "yaml"});

  auto& undo =
      command("undo", "Revert fixes and reopen their findings", "Examples:\n  fixwright undo\n  fixwright undo RF-001");
  undo.add_option("id", arguments.ids, "Findings whose fixes to revert. Default: the last run's")->type_name("");
  add_format(undo, arguments, {"text", "json", "yaml", "markdown"});
  undo.add_flag("--no-verify", arguments.request.skips_hooks, "Skip the commit hooks, which may reject the finding");
  add_checking_options(undo, arguments);

  auto& dismiss = command("dismiss", "Hide findings, also in later reports",
                          "Example:\n  fixwright dismiss F401-3f9a2c1 --reason 'exported on purpose'");
  dismiss.add_option("id", arguments.ids, "The findings")->required()->type_name("");
  add_format(dismiss, arguments, {"text", "json", "yaml"});
  dismiss.add_option("--reason", arguments.reason, "Why they need no fix")->type_name("TEXT");
  dismiss.add_flag("--shared", arguments.shared, "Dismiss them for the whole team, in fixwright.dismissed.toml");
  dismiss.add_flag("--undo", arguments.undo, "Undo the dismissal, and show them again");
  add_list(dismiss, "--report", arguments.request.load.reports, "FILE",
           "The report that holds them, if it is not found automatically");
  add_reading_options(dismiss, arguments);

  auto& reply = command("reply", "Answer and resolve the review threads whose fixes are pushed",
                        "Example:\n  git push && fixwright reply --pr 7");
  add_pull_request(reply, arguments, "The pull request")->required();
  add_format(reply, arguments, {"text", "json", "yaml"});
  reply.add_flag("--dry-run", arguments.dry_run, "Say what would be written, and write nothing");

  auto& init = command("init", "Write fixwright.toml for the linters and tests found here",
                       "Example:\n  fixwright init --agent claude");
  init.add_option("--agent", arguments.agent, "Add a coding agent as a fixer: claude, codex, gemini, aider or opencode")
      ->type_name("NAME");

  auto& doctor =
      command("doctor", "Test the setup: git, the linters, the commit hooks, and that each check can fail", "");
  doctor
      .add_option("report", arguments.request.load.reports,
                  "Reports to test. Default: those that are found automatically")
      ->type_name("");
  add_format(doctor, arguments, {"text", "json", "yaml"});
  add_list(doctor, "--check", arguments.request.overrides.checks, "CMD", "Test this check too");
  add_reading_options(doctor, arguments);
  doctor.add_flag("--quick", arguments.quick, "Only look for the programs, and run no source, check or hook")
      ->excludes("--scan");

  auto& trust =
      command("trust", "Let editors and the MCP server run this repository's commands, until they change", "");
  trust.add_flag("--revoke", arguments.revoke, "Withdraw the permission")
      ->excludes(trust.add_flag("-y,--yes", arguments.yes, "Show the commands, but do not ask"));

  command("connect", "Add the hook and the MCP server to a coding agent's project settings",
          "Example:\n  fixwright connect claude")
      .add_option("agent", arguments.agent, "claude, codex, cursor, copilot or gemini")
      ->required()
      ->type_name("");

  auto& hook = command("hook", "Make a coding agent continue if its turn added findings or suppressions",
                       "It reads the agent's event from standard input, and always exits with 0.");
  hook.add_flag("--checks", arguments.hook_runs_checks, "Run the checks too");
  hook.add_option("--agent", arguments.agent, "Answer in the form that `vscode` or `copilot` needs")->type_name("NAME");
  hook.add_option("--event", arguments.event, "The event's name, if the agent does not send it")->type_name("NAME");

  add_count(command("mcp", "Run the MCP server for coding agents on standard input and output", ""), "--answer-within",
            "After this many seconds, tell the agent to ask again for a call's answer: 45 by default",
            [&](std::int64_t seconds) { arguments.answer_within_seconds = seconds; });

  command("generate", "Print the manual page or a shell's completions",
          "Example:\n  fixwright generate bash > ~/.local/share/bash-completion/completions/fixwright")
      .add_option("what", arguments.generate, "man, bash, zsh or fish")
      ->required()
      ->type_name("");

  command("lsp", "Run the language server on standard input and output", "")
      .add_flag("--stdio")
      ->description("Accepted for clients that pass it");

  const auto* const verbose = "Show each command that is run, with its directory and time";
  app.add_flag("-v,--verbose", arguments.verbose, verbose);
  for (auto* each : app.get_subcommands({})) each->add_flag("-v,--verbose", arguments.verbose, verbose);
}

}  // namespace fixwright::cli
