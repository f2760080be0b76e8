#include "core/setup/starter_config.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "core/base/error.hpp"
#include "core/base/glob.hpp"
#include "core/config/toml_file.hpp"
#include "core/exec/shell.hpp"
#include "core/setup/agent_presets.hpp"
#include "core/setup/config_draft.hpp"

namespace fixwright {
namespace {

bool is_installed(std::string_view program) {
  const char* path = std::getenv("PATH");
  return std::ranges::any_of(split(path != nullptr ? path : "", ':'),
                             [&](auto folder) { return ::access(join_path(folder, program).c_str(), X_OK) == 0; });
}

std::string unless_installed(const std::string& program) {
  return is_installed(program) ? "" : "install " + program;
}

/// Finds out which tools a project uses.
class Survey {
public:
  explicit Survey(const RepoState& state) : state_(state) {}

  StarterConfig write() {
    python();
    javascript();
    go();
    rust();
    cpp();
    shell();
    return draft_.finish(has(".claude/fix-policy.yaml"));
  }

private:
  bool has(std::string_view path) const { return exists(join_path(state_.root(), path)); }
  bool tracks(const Strings& patterns) const {
    return std::ranges::any_of(state_.index().entries(),
                               [&](const auto& entry) { return matches_path(patterns, entry.first); });
  }

  /// The tracked file of such a name that is nearest the top, in tests/ or test/ if there is one there.
  std::string shallowest(const std::string& pattern) const {
    Strings found;
    for (const auto& entry : state_.index().entries()) {
      if (matches_name({pattern}, name_of(entry.first))) found.emplace_back(entry.first);
    }
    const auto order = [](const std::string& path) {
      return std::tuple(!path.starts_with("tests/") && !path.starts_with("test/"), std::ranges::count(path, '/'), path);
    };
    return found.empty() ? "" : std::ranges::min(found, {}, order);
  }

  /// Whether the project's settings, hooks or CI say one of `phrases`. That a formatter is installed shows nothing.
  bool mentions(const Strings& phrases) const {
    static const Strings places{"/*.toml",   "/.pre-commit-config.yaml", "/lefthook.yml", "/.github/workflows",
                                "/Makefile", "/.gitlab-ci.yml",          "/[Jj]ustfile",  "/tox.ini"};
    for (const auto& entry : state_.index().entries()) {
      if (!entry.second.is_file() || !matches_path(places, entry.first)) continue;
      const auto text = read_file(join_path(state_.root(), entry.first)).value_or("");
      for (const auto line : split(text, '\n')) {
        const auto said = line.substr(0, line.find('#'));
        if (std::ranges::any_of(phrases, [&](const auto& phrase) { return contains(said, phrase); })) return true;
      }
    }
    return false;
  }

  bool has_any(const Strings& patterns) const {
    return std::ranges::any_of(patterns, [&](const auto& each) { return !expand_glob(state_.root(), each).empty(); });
  }

  /// The project's own copy in `folder` goes before one on PATH.
  ConfigDraft::Tool tool(const std::string& folder, const std::string& program, const std::string& arguments,
                         const Strings& files) const {
    const bool is_own = has(folder + program);
    return {program, fmt::format("{}{} {}", is_own ? folder : "", program, arguments),
            is_own ? "" : unless_installed(program), files};
  }

  void python() {
    if (!tracks({"*.py"})) return;
    const std::string environment = has("venv/pyvenv.cfg") && !has(".venv") ? "venv" : ".venv";
    if (has(environment)) draft_.share(environment);
    const auto bin = environment + "/bin/";
    // Without --force-exclude, ruff looks at every file that it is given.
    draft_.source(tool(bin, "ruff", "check --no-fix --no-fix-only --force-exclude --output-format json {files}",
                       {"*.py", "*.pyi", "*.ipynb"}));
    draft_.real_errors("ruff", {"*syntax*", "E9*", "F50*", "F63*", "F7*", "F82*", "PLE*"});
    const auto has_format_table = [&](const char* path) {
      return contains('\n' + read_file(join_path(state_.root(), path)).value_or(""), "\n[format]");
    };
    if (mentions({"tool.ruff.format", "ruff-format", "ruff format"}) || has_format_table("ruff.toml") ||
        has_format_table(".ruff.toml"))
      draft_.formatter(tool(bin, "ruff", "format --force-exclude {files}", {"*.py", "*.pyi"}));
    else if (mentions({"[tool.black]", "psf/black", "black --check", "black ."}))
      draft_.formatter(tool(bin, "black", "--quiet {files}", {"*.py", "*.pyi"}));
    python_types(bin);
    python_checks(has(bin + "pytest") || is_installed("pytest"));
  }

  /// What a settings file holds from `heading` to the next one. Empty if it has no such section.
  std::string section_of(const std::string& path, const std::string& heading) const {
    const auto text = '\n' + read_file(join_path(state_.root(), path)).value_or("");
    const auto start = text.find('\n' + heading);
    return start == std::string::npos ? "" : text.substr(start, text.find("\n[", start + 1) - start);
  }

  /// A change in one file can break the types of another, so these take no `{files}`.
  void python_types(const std::string& bin) {
    const auto settings = section_of("mypy.ini", "[mypy]") + section_of(".mypy.ini", "[mypy]") +
                          section_of("pyproject.toml", "[tool.mypy]") + section_of("setup.cfg", "[mypy]");
    if (!settings.empty() || mentions({"mirrors-mypy", "mypy .", "mypy -", "mypy src", "run mypy", "-m mypy"})) {
      const bool names_targets =
          contains(settings, "\nfiles") || contains(settings, "\npackages") || contains(settings, "\nmodules");
      // Its JSON needs version 1.11, and turns to text at a syntax error.
      draft_.source(
          tool(bin, "mypy", std::string("--show-column-numbers --no-pretty") + (names_targets ? "" : " ."), {}));
    }
    if (has("pyrightconfig.json") || mentions({"[tool.pyright]", "pyright-action", "pyright-python", "run pyright"}))
      draft_.source(tool(bin, "pyright", "--outputjson", {}));
  }

  void python_checks(bool has_pytest) {
    // A cached file that goes by time and size could be taken for the next fix by the tests.
    draft_.check("python-syntax", "python3 -m compileall -qf --invalidation-mode checked-hash {files}", {"*.py"});
    if (!tracks({"test_*.py", "*_test.py"})) return;
    // This goes before any installed copy of the project, which would not hold the fix.
    const std::string modules = tracks({"/src/**/*.py"}) ? "PYTHONPATH=src:. " : "PYTHONPATH=. ";
    if (has_pytest) return draft_.check("tests", modules + "pytest -q", {"*.py"});
    const std::string pattern = tracks({"test*.py"}) ? "test*.py" : "*_test.py";
    // unittest looks only into packages, so it must start where the tests' own outermost package is.
    auto start = parent_of(shallowest(pattern));
    while (!start.empty() && has(start + "/__init__.py")) start = parent_of(start);
    auto flags = start.empty() ? "" : " -s " + (start == "tests" || start == "test" ? start : shell_quoted(start));
    if (pattern != "test*.py") flags += " -p " + shell_quoted(pattern);
    draft_.check("tests", modules + "python3 -m unittest" + (flags.empty() ? "" : " discover" + flags), {"*.py"});
  }

  void javascript() {
    const auto package = Document::parse(read_file(join_path(state_.root(), "package.json")).value_or(""));
    if (!package) return;
    const Strings files{"*.js", "*.[cm][jt]s", "*.jsx", "*.ts", "*.tsx", "*.vue"};
    const std::string bin = "node_modules/.bin/";
    draft_.share("**/node_modules");
    // An older ESLint cannot be told to keep quiet about a named file that it ignores.
    const auto installed =
        Document::parse(read_file(join_path(state_.root(), "node_modules/eslint/package.json")).value_or(""));
    const bool is_old = installed && installed->root()["version"].view().starts_with("8.");
    const bool is_flat = has_any({"eslint.config.*"});
    const bool has_old_settings = package->root()["eslintConfig"] || has_any({".eslintrc*"});
    auto linted = files;
    linted.insert(linted.end(), {"*.svelte", "*.astro"});
    auto eslint = is_old || (has_old_settings && !is_flat)
                      ? tool(bin, "eslint", "--format json .", {})
                      : tool(bin, "eslint", "--no-warn-ignored --format json {files}", linted);
    if (!eslint.missing.empty()) eslint.missing = "install ESLint";
    // Without settings ESLint prints no report, and that would stop every run.
    if (eslint.missing.empty() && !is_flat && !has_old_settings) eslint.missing = "write an eslint.config.js";
    draft_.source(eslint);
    draft_.real_errors("eslint", {"parse-error", "no-undef", "no-const-assign", "no-import-assign", "no-dupe-*",
                                  "no-obj-calls", "no-this-before-super", "no-unsafe-*", "use-isnan", "valid-typeof"});
    if (has_any({"biome.json", "biome.jsonc"}))
      draft_.source(tool(bin, "biome", "lint --reporter json --max-diagnostics none .", {}));
    if (has("tsconfig.json")) draft_.source(tool(bin, "tsc", "--noEmit --pretty false", {}));
    const auto scripts = package->root()["scripts"] ? package->root()["scripts"].json() : "";
    if (package->root()["prettier"] || contains(scripts, "prettier") || has_any({".prettierrc*", "prettier.config.*"}))
      draft_.formatter(tool(bin, "prettier", "--write {files}", files));
    if (has("tsconfig.json") && has("node_modules/.bin/tsc"))
      draft_.comparing_check("tsc", "tsc --noEmit --pretty false", {"*.ts", "*.tsx"});
    const auto test = package->root()["scripts"]["test"].view();
    if (!test.empty() && !contains(test, "no test specified")) draft_.check("tests", "CI=true npm test", files);
  }

  void go() {
    if (!has("go.mod")) return;
    draft_.source({"go-vet", "go vet -json ./...", unless_installed("go")});
    if (has_any({".golangci.*"}) || mentions({"golangci-lint"})) {
      // By default it leaves out findings past a limit, and a later scan would call those new.
      draft_.source({"golangci-lint",
                     "golangci-lint run --fix=false --max-issues-per-linter 0 --max-same-issues 0 "
                     "--output.json.path stdout --output.text.path /dev/null",
                     has_golangci_1_settings() ? "move to golangci-lint 2" : unless_installed("golangci-lint")});
    }
    if (is_installed("go")) draft_.check("tests", "go test -vet=off ./...", {"*.go"});
  }

  /// Version 2 has other flags, and its settings must name it.
  bool has_golangci_1_settings() const {
    return std::ranges::any_of(Strings{".golangci.yml", ".golangci.yaml", ".golangci.toml"},
                               [&](const auto& path) { return has(path) && section_of(path, "version").empty(); });
  }

  void rust() {
    if (!has("Cargo.toml")) return;
    draft_.source({"clippy", "cargo clippy --workspace --all-targets --message-format json",
                   is_installed("cargo-clippy") ? "" : "install clippy"});
    // Only cargo knows the edition that rustfmt needs.
    if (has_any({"rustfmt.toml", ".rustfmt.toml"}) || mentions({"cargo fmt", "rustfmt"}))
      draft_.formatter({"rustfmt", "cargo fmt --all", is_installed("cargo-fmt") ? "" : "install rustfmt", {"*.rs"}});
    draft_.check("tests", "cargo test --workspace --quiet", {"*.rs"});
  }

  void cpp() {
    const Strings files{"*.[ch]", "*.[ch]pp", "*.cc", "*.cxx", "*.hh"};
    if (!tracks({"*.c", "*.cc", "*.cpp", "*.cxx"})) return;
    const std::string database = has("compile_commands.json") ? "." : "build";
    const bool configures = database == "build" && has("CMakeLists.txt");
    std::string missing = configures || has(database + "/compile_commands.json") ? "" : "make a compile_commands.json";
    if (!is_installed("clang-tidy")) missing = "install clang-tidy";
    // The script uses every core, and keeps to the files that are built.
    const auto* const tidy = is_installed("run-clang-tidy")
                                 ? "run-clang-tidy -quiet"
                                 : "git ls-files -z '*.c' '*.cc' '*.cpp' '*.cxx' | xargs -0 clang-tidy -quiet";
    draft_.source(
        {"clang-tidy",
         fmt::format("{0}{1} -p {2} -export-fixes {2}/clang-tidy.yaml",
                     configures ? "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON && " : "", tidy, database),
         missing,
         {},
         fmt::format("\noutput = \"{}/clang-tidy.yaml\"\ntimeout = 3600", database)});
    draft_.real_errors("clang-tidy", {"clang-diagnostic-error", "clang-analyzer-core.*", "bugprone-use-after-move"});
    if (has_any({".clang-format", "_clang-format"}))
      draft_.formatter({"clang-format", "clang-format -i {files}", unless_installed("clang-format"), files});
    if (has("CMakeLists.txt")) {
      draft_.set_up_with("cmake -B build");
      draft_.check("build", "cmake --build build --parallel $(nproc) && ctest --test-dir build --output-on-failure",
                   files);
    } else if (has("Makefile")) {
      draft_.check("build", "make", files);
    }
  }

  void shell() {
    if (!tracks({"*.sh", "*.bash"})) return;
    // Otherwise what it says of a script depends on whether the scripts that it reads in are named too.
    draft_.source({"shellcheck",
                   "shellcheck --external-sources --format json1 {files}",
                   is_installed("shellcheck") ? "" : "install ShellCheck",
                   {"*.sh", "*.bash"}});
    draft_.check("shell-syntax", R"(for file in {files}; do bash -n "$file" || exit 1; done)", {"*.sh", "*.bash"});
  }

  const RepoState& state_;
  ConfigDraft draft_;
};

}  // namespace

StarterConfig starter_config(const RepoState& state, const std::string& agent) {
  auto starter = Survey(state).write();
  if (state.index().entries().empty())
    starter.notes.emplace_back("git tracks no file yet; `git add` yours, remove fixwright.toml and do this again");
  if (agent.empty()) return starter;
  starter.text += agent_config(agent);
  starter.notes.push_back("fixer " + agent);
  return starter;
}

}  // namespace fixwright
