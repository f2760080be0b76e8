#include "core/setup/starter_config.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "core/base/error.hpp"
#include "core/base/glob.hpp"
#include "core/config/toml_file.hpp"
#include "core/exec/shell.hpp"
#include "core/setup/agent_presets.hpp"

namespace fixwright {
namespace {

std::string toml_list(Strings items) {
  for (auto& item : items) item = toml_string(item);
  return '[' + join(items, ", ") + ']';
}

bool is_installed(std::string_view program) {
  const char* path = std::getenv("PATH");
  return std::ranges::any_of(split(path != nullptr ? path : "", ':'),
                             [&](auto folder) { return ::access(join_path(folder, program).c_str(), X_OK) == 0; });
}

class Survey {
public:
  explicit Survey(const RepoState& state) : state_(state) {}

  StarterConfig write() {
    python();
    javascript();
    rust();
    cpp();
    shell();
    std::string text = "# How fixwright finds and checks fixes here. `fixwright doctor` tries it.\n";
    if (!share_.empty())
      text += fmt::format(
          "\n# Ignored folders that checks need. They are linked into the checkout in which checks run.\nshare = {}\n",
          toml_list(share_));
    if (!setup_.empty()) text += fmt::format("\n# Runs once in each new checkout.\nsetup = {}\n", toml_string(setup_));
    text += "\n# Sources print a report. `fixwright fix` runs them.\n";
    text += sources_.empty() ? "# [[source]]\n# name = \"lint\"\n# command = \"my-linter --format sarif\"\n"
                             : join(sources_, "\n");
    text += "\n# A fix is committed only if it passes the checks that cover its files.\n";
    text += checks_.empty() ? "# [[check]]\n# name = \"tests\"\n# command = \"make test\"\n" : join(checks_, "\n");
    if (!has_source_)
      notes_.emplace_back("no linter is ready to run; add a [[source]], or put a report in .fixwright/");
    if (checks_.empty()) notes_.emplace_back("no tests were found; add a [[check]]");
    return {text, notes_};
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

  /// With something `missing`, the table is commented out.
  void source(const std::string& name, const std::string& command, const std::string& missing,
              const std::string& more = {}) {
    const auto table =
        fmt::format("[[source]]\nname = {}\ncommand = {}{}", toml_string(name), toml_string(command), more);
    sources_.push_back(
        (missing.empty() ? table : fmt::format("# To use this, {}.\n# {}", missing, replace_all(table, "\n", "\n# "))) +
        '\n');
    notes_.push_back(missing.empty() ? "source " + name : fmt::format("source {} is commented out: {}", name, missing));
    has_source_ |= missing.empty();
  }

  /// Test suites are slow, so they run on many fixes at once.
  void check(const std::string& name, const std::string& command, const Strings& files) {
    const bool taken = std::ranges::count(check_names_, name) > 0;
    check_names_.push_back(taken ? fmt::format("{}-{}", name, check_names_.size() + 1) : name);
    checks_.push_back(
        fmt::format("[[check]]\nname = {}\ncommand = {}\nfiles = {}\nmode = \"batch\"  # Many fixes at once; \"each\" "
                    "checks every commit.\n",
                    toml_string(check_names_.back()), toml_string(command), toml_list(files)));
    notes_.push_back(fmt::format("check {}: {}", check_names_.back(), command));
  }

  void python() {
    if (!tracks({"*.py"})) return;
    const std::string environment = has("venv/pyvenv.cfg") && !has(".venv") ? "venv" : ".venv";
    if (has(environment)) share_.push_back(environment);
    const auto in_environment = [&](const std::string& tool) { return has(environment + "/bin/" + tool); };
    source("ruff",
           (in_environment("ruff") ? environment + "/bin/" : "") +
               "ruff check --no-fix --no-fix-only --output-format json",
           in_environment("ruff") || is_installed("ruff") ? "" : "install ruff");
    // A cached file that goes by time and size could be taken for the next fix by the tests.
    check("python-syntax", "python3 -m compileall -qf --invalidation-mode checked-hash {files}", {"*.py"});
    if (!tracks({"test_*.py", "*_test.py"})) return;
    const bool has_pytest = in_environment("pytest") || is_installed("pytest");
    // This goes before any installed copy of the project, which would not hold the fix.
    const std::string modules = tracks({"/src/**/*.py"}) ? "PYTHONPATH=src:. " : "PYTHONPATH=. ";
    if (has_pytest) return check("tests", modules + "pytest -q", {"*.py"});
    const std::string pattern = tracks({"test*.py"}) ? "test*.py" : "*_test.py";
    // unittest looks only into packages, so it must start where the tests' own outermost package is.
    auto start = parent_of(shallowest(pattern));
    while (!start.empty() && has(start + "/__init__.py")) start = parent_of(start);
    auto flags = start.empty() ? "" : " -s " + (start == "tests" || start == "test" ? start : shell_quoted(start));
    if (pattern != "test*.py") flags += " -p " + shell_quoted(pattern);
    check("tests", modules + "python3 -m unittest" + (flags.empty() ? "" : " discover" + flags), {"*.py"});
  }

  void javascript() {
    const auto package = Document::parse(read_file(join_path(state_.root(), "package.json")).value_or(""));
    if (!package) return;
    const Strings files{"*.js", "*.[cm][jt]s", "*.jsx", "*.ts", "*.tsx", "*.vue"};
    share_.emplace_back("**/node_modules");
    const bool global = !has("node_modules/.bin/eslint") && is_installed("eslint");
    std::string missing = global || has("node_modules/.bin/eslint") ? "" : "install ESLint";
    // Without settings ESLint prints no report, and that would stop every run.
    if (missing.empty() && !package->root()["eslintConfig"] && expand_glob(state_.root(), "eslint.config.*").empty() &&
        expand_glob(state_.root(), ".eslintrc*").empty())
      missing = "write an eslint.config.js";
    source("eslint", fmt::format("{} --format json .", global ? "eslint" : "node_modules/.bin/eslint"), missing);
    if (has("tsconfig.json") && has("node_modules/.bin/tsc")) check("tsc", "tsc --noEmit", {"*.ts", "*.tsx"});
    const auto test = package->root()["scripts"]["test"].view();
    if (!test.empty() && !contains(test, "no test specified")) check("tests", "CI=true npm test", files);
  }

  void rust() {
    if (!has("Cargo.toml")) return;
    source("clippy", "cargo clippy --workspace --all-targets --message-format json",
           is_installed("cargo-clippy") ? "" : "install clippy");
    check("tests", "cargo test --workspace --quiet", {"*.rs"});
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
    source("clang-tidy",
           fmt::format("{0}{1} -p {2} -export-fixes {2}/clang-tidy.yaml",
                       configures ? "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON && " : "", tidy, database),
           missing, fmt::format("\noutput = \"{}/clang-tidy.yaml\"\ntimeout = 3600", database));
    if (has("CMakeLists.txt")) {
      setup_ = "cmake -B build";
      check("build", "cmake --build build --parallel $(nproc) && ctest --test-dir build --output-on-failure", files);
    } else if (has("Makefile")) {
      check("build", "make", files);
    }
  }

  void shell() {
    if (!tracks({"*.sh", "*.bash"})) return;
    source("shellcheck", "git ls-files -z '*.sh' '*.bash' | xargs -0 shellcheck --format json1",
           is_installed("shellcheck") ? "" : "install ShellCheck");
    check("shell-syntax", R"(for file in {files}; do bash -n "$file" || exit 1; done)", {"*.sh", "*.bash"});
  }

  const RepoState& state_;
  Strings share_;
  std::string setup_;
  Strings sources_;
  Strings checks_;
  Strings check_names_;
  Strings notes_;
  bool has_source_ = false;
};

}  // namespace

StarterConfig starter_config(const RepoState& state, const std::string& agent) {
  auto starter = Survey(state).write();
  if (agent.empty()) return starter;
  starter.text += agent_config(agent);
  starter.notes.push_back("fixer " + agent);
  return starter;
}

}  // namespace fixwright
