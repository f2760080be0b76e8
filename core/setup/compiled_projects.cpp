#include <fmt/core.h>

#include <algorithm>

#include "core/config/command_directory.hpp"
#include "core/setup/installed_tools.hpp"
#include "core/setup/languages.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

using Nesting = ProjectKind::Nesting;

/// Version 2 has other flags, and its settings must name it.
bool has_golangci_1_settings(const Project& project) {
  for (const auto& each : project.upwards()) {
    for (const auto* path : {".golangci.yml", ".golangci.yaml", ".golangci.toml"}) {
      if (each.has(path)) return each.section_of(path, "version").empty();
    }
  }
  return false;
}

Nesting crate_nesting(const Project& outer, const Project& inner) {
  const auto workspace = outer.section_of("Cargo.toml", "[workspace");
  if (workspace.empty() || !inner.section_of("Cargo.toml", "[workspace").empty()) return Nesting::apart;
  const auto start = std::min(workspace.find("\nexclude"), workspace.size());
  const auto excluded = workspace.substr(start, workspace.find(']', start) - start);
  const auto is_excluded = [&](const std::string& directory) { return contains(excluded, '"' + directory + '"'); };
  return std::ranges::any_of(directories_up_from(seen_from(outer.directory(), inner.directory())), is_excluded)
             ? Nesting::apart
             : Nesting::part;
}

/// A Makefile at the top of a repository often only starts its projects' own builds.
Nesting build_nesting(const Project& outer, const Project& inner) {
  return outer.has("CMakeLists.txt") || !inner.has("CMakeLists.txt") ? Nesting::part : Nesting::apart;
}

void draft_clang_tidy(const Project& project, ConfigDraft& draft) {
  const std::string database = project.has("compile_commands.json") ? "." : "build";
  const bool configures = database == "build" && project.has("CMakeLists.txt");
  std::string missing =
      configures || project.has(database + "/compile_commands.json") ? "" : "make a compile_commands.json";
  if (!find_program("clang-tidy")) missing = "install clang-tidy";
  // The script uses every core, and keeps to the files that are built.
  const auto* const tidy = find_program("run-clang-tidy")
                               ? "run-clang-tidy -quiet"
                               : "git ls-files -z '*.c' '*.cc' '*.cpp' '*.cxx' | xargs -0 clang-tidy -quiet";
  draft.source({"clang-tidy",
                fmt::format("{0}{1} -p {2} -export-fixes {2}/clang-tidy.yaml",
                            configures ? "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON && " : "", tidy, database),
                missing,
                {},
                fmt::format("\noutput = \"{}/clang-tidy.yaml\"\ntimeout = 3600", database)});
  draft.real_errors("clang-tidy", {"clang-diagnostic-error", "clang-analyzer-core.*", "bugprone-use-after-move"});
}

}  // namespace

void draft_go(const RepoState& state, ConfigDraft& draft) {
  // `./...` stops at each module, also in a workspace.
  const auto nesting = [](const Project&, const Project&) { return Nesting::apart; };
  for (const auto& project : find_projects(state, {{"go.mod"}, {}, nesting})) {
    // A module without code only pins tools, and go fails in it.
    if (!project.directory().empty() && !project.tracks({"*.go"})) continue;
    draft.enter(project, "go");
    const bool wants_golangci = project.inherits_any({".golangci.*"}) || project.mentions({"golangci-lint"});
    const auto missing =
        has_golangci_1_settings(project) ? "move to golangci-lint 2" : unless_installed("golangci-lint");
    // golangci-lint runs go vet too, under other names.
    if (!wants_golangci || !missing.empty()) draft.source({"go-vet", "go vet -json ./...", unless_installed("go")});
    // By default it leaves out findings past a limit or on one line, and a later scan would call those new.
    if (wants_golangci) {
      draft.source({"golangci-lint",
                    "golangci-lint run --fix=false --max-issues-per-linter 0 --max-same-issues 0 --uniq-by-line=false "
                    "--allow-serial-runners --output.json.path stdout --output.text.path /dev/null",
                    missing});
    }
    if (find_program("go")) draft.check("tests", "go test -vet=off ./...", {"*.go"});
  }
}

void draft_rust(const RepoState& state, ConfigDraft& draft) {
  for (const auto& project : find_projects(state, {{"Cargo.toml"}, {}, crate_nesting})) {
    draft.enter(project, "rust");
    draft.source({"clippy", "cargo clippy --workspace --all-targets --message-format json",
                  find_program("cargo-clippy") ? "" : "install clippy"});
    // Only cargo knows the edition that rustfmt needs.
    if (project.inherits_any({"rustfmt.toml", ".rustfmt.toml"}) || project.mentions({"cargo fmt", "rustfmt"}))
      draft.formatter({"rustfmt", "cargo fmt --all", find_program("cargo-fmt") ? "" : "install rustfmt", {"*.rs"}});
    if (find_program("cargo")) draft.check("tests", "cargo test --workspace --quiet", {"*.rs"});
  }
}

void draft_cpp(const RepoState& state, ConfigDraft& draft) {
  const Strings files{"*.[ch]", "*.[ch]pp", "*.cc", "*.cxx", "*.hh"};
  const Strings code{"*.c", "*.cc", "*.cpp", "*.cxx"};
  for (const auto& project : find_projects(state, {{"CMakeLists.txt", "Makefile"}, code, build_nesting})) {
    if (!project.tracks(code)) continue;
    draft.enter(project, "cpp");
    draft_clang_tidy(project, draft);
    if (project.inherits_any({".clang-format", "_clang-format"}))
      draft.formatter({"clang-format", "clang-format -i {files}", unless_installed("clang-format"), files});
    if (project.has("CMakeLists.txt")) {
      // `setup` runs in every checkout, so one project that cannot be configured would stop the others' fixes.
      if (project.directory().empty()) draft.set_up_with("cmake -B build");
      draft.check("build",
                  std::string(project.directory().empty() ? "" : "cmake -B build && ") +
                      "cmake --build build --parallel $(nproc) && ctest --test-dir build --output-on-failure",
                  files);
    } else if (project.has("Makefile")) {
      draft.check("build", "make", files);
    }
  }
}

}  // namespace fixwright
