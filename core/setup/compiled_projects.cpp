#include <fmt/core.h>

#include <algorithm>

#include "core/config/command_directory.hpp"
#include "core/setup/installed_tools.hpp"
#include "core/setup/languages.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

using Nesting = ProjectKind::Nesting;

/// Returns whether the nearest config is for golangci-lint 1, which has different flags. A config for version 2 must
/// have a `version` key.
bool has_golangci_1_settings(const Project& project) {
  for (const auto& each : project.with_ancestors()) {
    for (const auto* path : {".golangci.yml", ".golangci.yaml", ".golangci.toml"}) {
      if (each.has(path)) return each.section_of(path, "version").empty();
    }
  }
  return false;
}

Nesting crate_nesting(const Project& outer, const Project& inner) {
  const auto workspace = outer.section_of("Cargo.toml", "[workspace");
  if (workspace.empty() || !inner.section_of("Cargo.toml", "[workspace").empty()) return Nesting::separate;
  const auto start = std::min(workspace.find("\nexclude"), workspace.size());
  const auto excluded = workspace.substr(start, workspace.find(']', start) - start);
  const auto is_excluded = [&](const std::string& directory) { return contains(excluded, '"' + directory + '"'); };
  const auto ancestors = directories_up_from(relative_to_cwd(outer.directory(), inner.directory()));
  return std::ranges::any_of(ancestors, is_excluded) ? Nesting::separate : Nesting::part;
}

/// A CMake project below a Makefile is separate, because a Makefile in the repository root often only starts the builds
/// of the projects below it.
Nesting build_nesting(const Project& outer, const Project& inner) {
  return outer.has("CMakeLists.txt") || !inner.has("CMakeLists.txt") ? Nesting::part : Nesting::separate;
}

void add_clang_tidy(const Project& project, ConfigDraft& draft) {
  const std::string database = project.has("compile_commands.json") ? "." : "build";
  const bool configures = database == "build" && project.has("CMakeLists.txt");
  std::string missing =
      configures || project.has(database + "/compile_commands.json") ? "" : "make a compile_commands.json";
  if (!find_program("clang-tidy")) missing = "install clang-tidy";
  // run-clang-tidy is preferred, because it uses every core and checks only the files that are built.
  const auto* const tidy = find_program("run-clang-tidy")
                               ? "run-clang-tidy -quiet"
                               : "git ls-files -z '*.c' '*.cc' '*.cpp' '*.cxx' | xargs -0 clang-tidy -quiet";
  draft.add_source(
      {"clang-tidy",
       fmt::format("{0}{1} -p {2} -export-fixes {2}/clang-tidy.yaml",
                   configures ? "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON && " : "", tidy, database),
       missing,
       {},
       fmt::format("\noutput = \"{}/clang-tidy.yaml\"\ntimeout = 3600", database)});
  draft.limit_high_severity("clang-tidy",
                            {"clang-diagnostic-error", "clang-analyzer-core.*", "bugprone-use-after-move"});
}

}  // namespace

void add_go_tools(const RepoState& state, ConfigDraft& draft) {
  // Every module is a separate project, because `./...` does not descend into nested modules, even in a Go workspace.
  const auto nesting = [](const Project&, const Project&) { return Nesting::separate; };
  for (const auto& project : find_projects(state, {{"go.mod"}, {}, nesting})) {
    // A module without Go files only pins tool versions, and go commands fail in it.
    if (!project.directory().empty() && !project.tracks({"*.go"})) continue;
    draft.begin_project(project, "go");
    const bool wants_golangci = project.inherits_any({".golangci.*"}) || project.mentions({"golangci-lint"});
    const auto missing =
        has_golangci_1_settings(project) ? "move to golangci-lint 2" : install_hint_if_missing("golangci-lint");
    // golangci-lint includes go vet under other rule names, so using both would report findings twice.
    if (!wants_golangci || !missing.empty())
      draft.add_source({"go-vet", "go vet -json ./...", install_hint_if_missing("go")});
    // By default golangci-lint omits findings beyond a limit or on the same line. A later scan would report those as
    // new.
    if (wants_golangci) {
      draft.add_source(
          {"golangci-lint",
           "golangci-lint run --fix=false --max-issues-per-linter 0 --max-same-issues 0 --uniq-by-line=false "
           "--allow-serial-runners --output.json.path stdout --output.text.path /dev/null",
           missing});
    }
    if (find_program("go")) draft.add_check("tests", "go test -vet=off ./...", {"*.go"});
  }
}

void add_rust_tools(const RepoState& state, ConfigDraft& draft) {
  for (const auto& project : find_projects(state, {{"Cargo.toml"}, {}, crate_nesting})) {
    draft.begin_project(project, "rust");
    draft.add_source({"clippy", "cargo clippy --workspace --all-targets --message-format json",
                      find_program("cargo-clippy") ? "" : "install clippy"});
    // Only cargo knows the edition that rustfmt needs.
    if (project.inherits_any({"rustfmt.toml", ".rustfmt.toml"}) || project.mentions({"cargo fmt", "rustfmt"}))
      draft.add_formatter({"rustfmt", "cargo fmt --all", find_program("cargo-fmt") ? "" : "install rustfmt", {"*.rs"}});
    if (find_program("cargo")) draft.add_check("tests", "cargo test --workspace --quiet", {"*.rs"});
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
      draft.add_formatter({"clang-format", "clang-format -i {files}", install_hint_if_missing("clang-format"), files});
    if (project.has("CMakeLists.txt")) {
      // Only the root project is configured in `setup`. That command runs in every checkout, so a nested project that
      // fails to configure would block the fixes of all the others.
      if (project.directory().empty()) draft.set_setup_command("cmake -B build");
      draft.add_check("build",
                      std::string(project.directory().empty() ? "" : "cmake -B build && ") +
                          "cmake --build build --parallel $(nproc) && ctest --test-dir build --output-on-failure",
                      files);
    } else if (project.has("Makefile")) {
      draft.add_check("build", "make", files);
    }
  }
}

}  // namespace fixwright
