#include "server/cli/generated_help.hpp"

#include "core/base/error.hpp"
#include "core/exec/shell.hpp"

namespace fixwright::cli {
namespace {

using Commands = std::vector<CommandHelp>;

/// Returns the words that a flag accepts, which its help lists after the last colon. The result is empty if the flag
/// has no fixed set of words.
std::string choices_of(const FlagHelp& flag) {
  if (flag.value != "WORD" && flag.value != "A,B" && flag.name != "--agent") return {};
  return replace_all(replace_all(flag.text.substr(flag.text.rfind(": ") + 2), " or ", " "), ",", "");
}

std::string roff_escaped(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

std::string manual_page(const std::string& version, const Commands& commands) {
  auto page = fmt::format(R"(.TH FIXWRIGHT 1 "" "fixwright {}"
.SH NAME
fixwright \- turn findings reports into checked, single\-purpose commits
.SH SYNOPSIS
.B fixwright
.I COMMAND
.RI [ OPTION ]...
.SH DESCRIPTION
fixwright reads the reports of linters, scanners and reviewers, and makes each chosen fix a commit on the current
branch. A fix is applied to the text that it was written for or not at all, and only after its checks and the repository's
hooks have passed. Staged, unstaged and untracked work is never committed or lost.
.SH COMMANDS
)",
                          version);
  for (const auto& command : commands) {
    page += fmt::format(".SS fixwright {} {}\n{}.\n", command.name, command.operands, roff_escaped(command.text));
    for (const auto& flag : command.flags) {
      if (flag.name != "--help")
        page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff_escaped(flag.name), roff_escaped(flag.value),
                            roff_escaped(flag.text));
    }
    if (!command.examples.empty()) page += fmt::format(".PP\n.EX\n{}\n.EE\n", roff_escaped(command.examples));
  }
  return page + R"(.SH EXIT STATUS
0 if nothing failed. 1 if a fix failed, or doctor found a problem. 2 for bad input or a refusal, with nothing changed.
130 after Ctrl\-C, which keeps what is finished.
.SH FILES
.TP
.IR fixwright.toml ", " fixwright.local.toml
Sources, checks, fixers and policy, in the repository root.
.TP
.I .git/fixwright/
What was fixed and dismissed, and the output of failed commands.
.TP
.I $XDG_CACHE_HOME/fixwright/
Scratch checkouts. They may be deleted between runs.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
.BR git (1)
)";
}

std::string bash_completions(const Commands& commands) {
  Strings names{"--help", "--version"};
  std::string values;
  std::string flags;
  for (const auto& command : commands) {
    names.push_back(command.name);
    Strings flag_names;
    for (const auto& flag : command.flags) {
      flag_names.push_back(flag.name);
      if (!choices_of(flag).empty())
        values += fmt::format("    '{} {}') words='{}' ;;\n", command.name, flag.name, choices_of(flag));
    }
    flags += fmt::format("    '{} '*) [[ $2 != -* ]] || words='{}' ;;\n", command.name, join(flag_names, " "));
  }
  return fmt::format(R"(_fixwright() {{
  local words=
  case "${{COMP_WORDS[1]}} $3" in
{}{}  esac
  ((COMP_CWORD > 1)) || words='{}'
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _fixwright fixwright
)",
                     values, flags, join(names, " "));
}

std::string zsh_completions(const Commands& commands) {
  std::string names;
  std::string cases;
  for (const auto& command : commands) {
    names += "    " + shell_quoted(command.name + ':' + command.text) + '\n';
    cases += fmt::format("  {}) _arguments", command.name);
    for (const auto& flag : command.flags) {
      const auto action = choices_of(flag).empty() ? "_files" : '(' + choices_of(flag) + ')';
      cases += " \\\n    " + shell_quoted(fmt::format("*{}[{}]{}", flag.name, replace_all(flag.text, ":", "\\:"),
                                                      flag.value.empty() ? "" : ":value:" + action));
    }
    cases += " '*:file:_files' ;;\n";
  }
  return fmt::format(
      "#compdef fixwright\nif (( CURRENT == 2 )); then\n  local -a names=(\n{}  )\n  _describe command names\n  "
      "return\nfi\n"
      "shift words\n(( CURRENT-- ))\ncase $words[1] in\n{}esac\n",
      names, cases);
}

std::string fish_completions(const Commands& commands) {
  const auto quoted = [](std::string_view text) { return '\'' + replace_all(text, "'", "\\'") + '\''; };
  std::string script;
  for (const auto& command : commands) {
    script += fmt::format("complete -c fixwright -f -n __fish_use_subcommand -a {} -d {}\n", command.name,
                          quoted(command.text));
    for (const auto& flag : command.flags) {
      const auto value = choices_of(flag).empty() ? " -r" : " -x -a " + quoted(choices_of(flag));
      script += fmt::format("complete -c fixwright -n '__fish_seen_subcommand_from {}' -l {}{} -d {}\n", command.name,
                            flag.name.substr(2), flag.value.empty() ? "" : value, quoted(flag.text));
    }
  }
  return script;
}

}  // namespace

std::string generate_help(const std::string& what, const std::string& version, const Commands& commands) {
  if (what == "man") return manual_page(version, commands);
  if (what == "bash") return bash_completions(commands);
  if (what == "zsh") return zsh_completions(commands);
  if (what != "fish") fail("`generate` takes man, bash, zsh or fish, not `{}`.", what);
  return fish_completions(commands);
}

}  // namespace fixwright::cli
