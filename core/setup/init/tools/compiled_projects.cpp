#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "core/config/command_directory.hpp"
#include "core/exec/process.hpp"
#include "core/setup/init/tools/languages.hpp"
#include "core/setup/init/tools/tool_call.hpp"
#include "core/setup/projects/installed_tools.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

using Nesting = ProjectKind::Nesting;

/// Returns whether the nearest config is for golangci-lint 1, which has different flags. A config for version 2 must
/// have a `version` key.
bool has_golangci_1_settings(const Project& project) {
  for (const auto& each : project.with_ancestors()) {
    for (const auto* path : {".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"}) {
      if (each.has(path)) return !each.settings(path)["version"];
    }
  }
  return false;
}

Nesting crate_nesting(const Project& outer, const Project& inner) {
  const auto workspace = outer.settings("Cargo.toml")["workspace"];
  if (!workspace || inner.settings("Cargo.toml")["workspace"]) return Nesting::separate;
  const auto path = relative_to_cwd(outer.directory(), inner.directory());
  const auto holds_it = [&](const std::string& directory) { return is_within(normal_path(directory), path); };
  return std::ranges::any_of(workspace["exclude"].texts(), holds_it) ? Nesting::separate : Nesting::part;
}

/// A CMake project below a Makefile is separate, because a Makefile in the repository root often only starts the builds
/// of the projects below it.
Nesting build_nesting(const Project& outer, const Project& inner) {
  return outer.has("CMakeLists.txt") || !inner.has("CMakeLists.txt") ? Nesting::part : Nesting::separate;
}

/// Returns whether one of the project's `files` contains one of `phrases`, in any letter case.
bool has_code_with(const Project& project, const Strings& files, const Strings& phrases) {
  return std::ranges::any_of(project.tracked(files), [&](const std::string& path) {
    const auto text = lower(project.read(path));
    return std::ranges::any_of(phrases, [&](const auto& phrase) { return contains(text, phrase); });
  });
}

ConfigDraft::Tool clippy_source(const Project& project) {
  ToolCall clippy(project, "clippy");
  if (!clippy.is_followed()) {
    clippy.add_flag("--workspace");
    clippy.add_flag("--all-targets");
  }
  // cargo stops at a crate with a denied lint, which would hide the findings in the crates that depend on it.
  const auto written = spelled(clippy.forwarded);
  auto lints = ' ' + written;
  for (const auto* deny : {" -D ", " -D", " --deny ", " --deny="}) lints = replace_all(lints, deny, " -W ");
  lints = replace_all(lints, " -W warnings", "");
  const auto parsed = parse_shell_script(lints).commands;
  clippy.forwarded = parsed.empty() ? ShellWords() : parsed[0];
  if (spelled(clippy.forwarded) != written)
    clippy.notes.push_back(
        fmt::format("The lints of `{}` are warnings here, so that every crate is checked.", written));
  auto source = clippy.draft();
  if (!find_program("cargo-clippy")) source.missing = "install clippy";
  return source;
}

/// run-clang-tidy uses every core, but it can export the fixes only if Python has PyYAML.
bool can_use_run_clang_tidy() {
  return find_program("run-clang-tidy") && find_program("python3") &&
         execute({.arguments = {"python3", "-c", "import yaml"}, .directory = "/", .timeout = 20}).ok();
}

/// Returns a command that runs clang-tidy on the files that are built.
std::string clang_tidy_on_database(const std::string& database) {
  if (can_use_run_clang_tidy()) return "run-clang-tidy";
  if (!find_program("python3")) return "git ls-files -z '*.c' '*.cc' '*.cpp' '*.cxx' | xargs -0 clang-tidy";
  return "python3 -c 'import json, os, sys; "
         R"(print(*sorted({os.path.join(e["directory"], e["file"]) for e in json.load(sys.stdin)}), sep="\0", end="")' < )" +
         database + "/compile_commands.json | xargs -0 -r clang-tidy";
}

void add_clang_tidy(const Project& project, ConfigDraft& draft) {
  // The scan has a directory of its own, so that it changes none of the user's builds. That directory ignores itself.
  const std::string scan_directory = ".cache/clang-tidy";
  ConfigDraft::Tool source{.name = "clang-tidy",
                           .command = fmt::format("mkdir -p {0} && echo '*' > {0}/.gitignore && ", scan_directory),
                           .missing = install_hint_if_missing(project, "clang-tidy"),
                           .extra_keys = fmt::format("\noutput = \"{}/fixes.yaml\"\ntimeout = 3600", scan_directory),
                           .builds = true};
  std::string database = project.has("compile_commands.json") ? "." : "build";
  if (project.has("CMakeLists.txt") && project.tracked_at("compile_commands.json").empty()) {
    database = scan_directory;
    source.command += fmt::format("cmake -B {} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON && ", database);
    if (source.missing.empty()) source.missing = install_hint_if_missing(project, "cmake");
  } else if (source.missing.empty() && !project.has(database + "/compile_commands.json")) {
    source.missing = "make a compile_commands.json";
  }
  source.command += fmt::format("{} -quiet -p {} -export-fixes {}/fixes.yaml", clang_tidy_on_database(database),
                                database, scan_directory);
  if (!project.inherits_any({".clang-tidy"})) {
    // From version 22 on, clang-tidy has no checks by default.
    source.command += " '-checks=clang-diagnostic-*,clang-analyzer-*'";
    source.notes.emplace_back(
        "There is no .clang-tidy, so `-checks` names the checks. Remove it when you add that file.");
  }
  draft.add_source(source);
  draft.limit_high_severity("clang-tidy",
                            {"clang-diagnostic-error", "clang-analyzer-core.*", "bugprone-use-after-move"});
}

/// Returns the command that configures the checks' build. Many projects build their tests only if an option says so.
std::string cmake_configure_command(const Project& project) {
  static const RE2 test_option(
      R"((?i)\b(?:option|if)\s*\(\s*((?:\w+_)?(?:BUILD|ENABLE|WITH)_(?:UNIT_?)?TEST(?:S|ING)?)\b)");
  std::string command = "cmake -B build";
  for (const auto& line : split_copies(project.read("CMakeLists.txt"), '\n')) {
    std::string name;
    if (RE2::PartialMatch(line.substr(0, line.find('#')), test_option, &name) && !contains(command, "-D" + name + '='))
      command += " -D" + name + "=ON";
  }
  return command;
}

void add_cmake_check(const Project& project, const Strings& files, ConfigDraft& draft) {
  ConfigDraft::Tool check{
      .name = "build", .command = "cmake --build build --parallel $(getconf _NPROCESSORS_ONLN)", .files = files};
  // Only the root project is configured in `setup`. That command runs in every checkout, so a nested project that
  // fails to configure would block the fixes of all the others.
  if (project.directory().empty()) {
    draft.add_setup_command(cmake_configure_command(project));
  } else {
    check.command.insert(0, cmake_configure_command(project) + " && ");
  }
  if (has_code_with(project, {"CMakeLists.txt", "*.cmake"}, {"add_test", "_discover_tests"})) {
    check.command += " && ctest --test-dir build --output-on-failure";
  } else {
    check.notes.emplace_back("CMake defines no tests, so this only compiles.");
  }
  draft.add_check(check);
}

/// Returns a command that builds the project and runs its tests, if the Makefile has a target for them.
std::string make_command(const Project& project) {
  for (const std::string target : {"test", "check"}) {
    const auto origin = fmt::format("`{}` in {}", target, join_path(project.directory(), "Makefile"));
    if (std::ranges::count(project.commands(), origin, &OwnCommand::origin) > 0) return "make && make " + target;
  }
  return "make";
}

}  // namespace

void add_go_tools(const RepoState& state, ConfigDraft& draft) {
  // Every module is a separate project, because `./...` does not descend into nested modules, even in a Go workspace.
  const auto nesting = [](const Project&, const Project&) { return Nesting::separate; };
  for (const auto& project : find_projects(state, {{"go.mod"}, {}, nesting})) {
    // A module without Go files only pins tool versions, and go commands fail in it.
    if (!project.directory().empty() && !project.tracks({"*.go"})) continue;
    draft.begin_project(project, "go");
    // golangci-lint includes go vet under other rule names, so using both would report findings twice.
    auto vet = ToolCall(project, "go-vet").draft();
    vet.replaces = "golangci-lint";
    draft.add_source(vet);
    if (const ToolCall golangci(project, "golangci-lint"); golangci.is_used()) {
      auto source = golangci.draft();
      if (has_golangci_1_settings(project)) source.missing = "move to golangci-lint 2 with `golangci-lint migrate`";
      draft.add_source(source);
    }
    if (!find_program("go")) continue;
    if (project.tracks({"*_test.go"})) {
      draft.add_check({.name = "tests", .command = "go test -vet=off ./...", .files = {"*.go"}});
    } else {
      draft.add_check({.name = "build", .command = "go build -o /dev/null ./...", .files = {"*.go"}});
    }
  }
}

void add_rust_tools(const RepoState& state, ConfigDraft& draft) {
  for (const auto& project : find_projects(state, {{"Cargo.toml"}, {}, crate_nesting})) {
    draft.begin_project(project, "rust");
    draft.add_source(clippy_source(project));
    // Only cargo knows the edition that rustfmt needs.
    if (ToolCall(project, "rustfmt").is_used())
      draft.add_formatter({"rustfmt", "cargo fmt --all", find_program("cargo-fmt") ? "" : "install rustfmt", {"*.rs"}});
    if (!find_program("cargo")) continue;
    ConfigDraft::Tool check{.name = "tests", .command = "cargo test --workspace --quiet", .files = {"*.rs"}};
    if (!has_code_with(project, {"*.rs"}, {"test]", "test(", "cfg(test)", "```"})) {
      check.command += " --no-run";
      check.notes.emplace_back("There are no tests yet, so this only compiles. Remove `--no-run` when you add one.");
    }
    draft.add_check(check);
  }
}

void add_cpp_tools(const RepoState& state, ConfigDraft& draft) {
  const Strings files{"*.[ch]", "*.[ch]pp", "*.cc", "*.cxx", "*.hh"};
  const Strings code{"*.c", "*.cc", "*.cpp", "*.cxx"};
  for (const auto& project : find_projects(state, {{"CMakeLists.txt", "Makefile"}, code, build_nesting})) {
    if (!project.tracks(code)) continue;
    draft.begin_project(project, "cpp");
    add_clang_tidy(project, draft);
    if (project.inherits_any({".clang-format", "_clang-format"}))
      draft.add_formatter(
          {"clang-format", "clang-format -i {files}", install_hint_if_missing(project, "clang-format"), files});
    if (project.has("CMakeLists.txt")) {
      add_cmake_check(project, files, draft);
    } else if (project.has("Makefile")) {
      draft.add_check({.name = "build", .command = make_command(project), .files = files});
    }
  }
}

}  // namespace fixwright
