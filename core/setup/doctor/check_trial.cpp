#include "core/setup/doctor/check_trial.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <span>

#include "core/base/unicode.hpp"
#include "core/config/command_directory.hpp"
#include "core/run/checks/checker.hpp"
#include "core/setup/doctor/test_counts.hpp"
#include "core/setup/projects/projects.hpp"
#include "core/system/files.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

/// Returns whether a file is code other than a test or a tool's config. Breaking a test or a config proves little: that
/// fails a check even if the check loads the wrong copy of the code.
bool is_production_source(const std::string& path) {
  static const Strings sources{"*.py", "*.[cm]js", "*.js", "*.jsx", "*.ts",   "*.tsx", "*.[ch]", "*.[ch]pp",
                               "*.cc", "*.cxx",    "*.rs", "*.go",  "*.java", "*.sh",  "*.rb",   "*.lua"};
  static const Strings tests_and_config{"*test*",   "*spec*", "*.config.*", "setup.py", "noxfile.py",
                                        "build.rs", "*.d.ts", "*bench*",    ".*"};
  return matches_path(sources, path) && !matches_path(tests_and_config, path);
}

/// Sorts the files so that every combination of top-level directory (below `cwd`) and extension appears once before any
/// appears twice. Only the first few files are tried, and they should be varied.
void interleave_by_kind(Strings& files, const std::string& cwd) {
  std::ranges::sort(files);
  std::map<std::pair<std::string, std::string>, std::size_t> count_by_kind;
  std::map<std::string, std::size_t> rank;
  for (const auto& path : files) {
    const auto directory = path.substr(0, path.find('/', cwd.size() + 1) + 1);
    const auto extension = path.substr(std::min(path.rfind('.'), path.size()));
    auto& count = count_by_kind[{directory, extension}];
    rank[path] = count;
    ++count;
  }
  std::ranges::stable_sort(files, {}, [&](const std::string& path) { return rank[path]; });
}

/// Runs the check for `files` on HEAD, with a syntax error added to each file if `broken` is set. Returns the refusal
/// if the check fails.
std::optional<Refusal> run_check_on_head(const RepoState& state, Checker& checker, const Check& check,
                                         const Strings& files, bool broken) {
  Patch overlay;
  if (broken) {
    for (const auto& path : files) {
      const auto original = state.head_text(path).value_or(Text());
      overlay[path].after.emplace(")}]\"\n#error broken on purpose\n" + std::string(original.view()));
    }
  }
  const BeforeAfter trees{{state.head(), {}, "HEAD"},
                          {state.head(), overlay, broken ? "broken " + join(files, " ") : "HEAD"}};
  return checker.evaluate({.check = check, .files = files, .trees = trees, .is_evaluation_check = true});
}

/// Returns the ignored files, such as generated ones, that the check would cover and that a scratch checkout lacks.
Strings unshared_code(const RepoState& state, const Check& check) {
  const auto& workspace = state.workspace();
  auto paths = nul_separated(workspace.repository().git().output(
      {"ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z"}));
  std::erase_if(paths, [&](const std::string& path) {
    const auto shares = [&](const std::string& pattern) { return matches_from_root(pattern, path); };
    return path.ends_with('/') || check.files.empty() || !check.applies("", {path}) ||
           std::ranges::any_of(workspace.config.share, shares);
  });
  return paths;
}

std::string advice_for_failure(const RepoState& state, const Check& check) {
  for (const auto& [path, entry] : state.committed().entries()) {
    if (entry.mode == Mode::submodule && !exists(join_path(state.root(), path) + "/.git"))
      return fmt::format("The submodule {} is not checked out, so try `git submodule update --init` first", path);
  }
  if (auto lacking = unshared_code(state, check); !lacking.empty()) {
    return fmt::format("git ignores {}, so the scratch checkout lacks that. If the check needs it, add it to `share`",
                       one_line(first_few(std::move(lacking))));
  }
  return "Fix what fails, or have its command leave that out";
}

std::string any_one_of(const Strings& files) {
  return files.size() <= 2 ? join(files, " or ") : fmt::format("{} or any of {} others", files[0], files.size() - 1);
}

}  // namespace

Strings files_to_try(const RepoState& state, const Check& check) {
  constexpr std::size_t max_files = 200;
  Strings files;
  for (const auto& [name, entry] : state.committed().entries()) {
    const std::string path(name);
    if (entry.is_file() && check.applies({}, {path}) && !name_of(path).starts_with(".git") && path != config_files[0])
      files.push_back(path);
  }
  const auto is_production = [&](const std::string& path) {
    return is_production_source(relative_to_cwd(check.cwd, path));
  };
  if (std::ranges::any_of(files, is_production)) std::erase_if(files, std::not_fn(is_production));
  const auto is_supporting = [&](const std::string& path) {
    return is_supporting_directory(parent_of(relative_to_cwd(check.cwd, path)));
  };
  if (!std::ranges::all_of(files, is_supporting)) std::erase_if(files, is_supporting);
  interleave_by_kind(files, check.cwd);
  files.resize(std::min(files.size(), max_files));
  return files;
}

Diagnosis diagnose_check(const RepoState& state, Checkouts& checkouts, const Check& check, const ShowActivity& show,
                         const std::stop_token& stop) {
  using enum Diagnosis::Level;
  std::string output;
  const auto verify_in_checkout = checkouts.verifier();
  Checker checker(
      state.workspace().config.checks, Layer::head,
      [&](const Check& each, const Strings& paths, const Snapshot& tree) {
        auto verdict = verify_in_checkout(each, paths, tree);
        output = verdict.closing_output;
        return verdict;
      },
      nullptr);
  const auto subject = "check " + check.name;
  const auto files = files_to_try(state, check);
  if (files.empty()) return {note, subject, "it covers no committed file"};
  if (const auto refusal = run_check_on_head(state, checker, check, files, false)) {
    if (check.optional && refusal->could_not_start)
      return {note, subject, "it cannot start here, so fixes are committed without it"};
    return {problem, subject,
            fmt::format("it fails on HEAD, so no fix can be committed. {}: {}", advice_for_failure(state, check),
                        refusal->message())};
  }
  if (shows_that_no_test_ran(output))
    return {problem, subject,
            "it passes, but it ran no test, so it would pass a fix that breaks one. Correct its command"};
  // The files are broken one at a time, as fixes change them. If all were broken at once, a single file that the check
  // does load would hide the ones that it misses.
  constexpr std::size_t min_tries = 3;
  constexpr std::size_t max_tries = 8;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  Strings caught;
  Strings missed;
  for (const auto& path : std::span(files).first(std::min(files.size(), max_tries))) {
    show(fmt::format("trying {} with {} broken", subject, path));
    if (run_check_on_head(state, checker, check, {path}, true)) {
      caught.push_back(path);
    } else {
      missed.push_back(path);
    }
    const bool knows_enough = !caught.empty() || missed.size() >= min_tries;
    const bool is_late = knows_enough && std::chrono::steady_clock::now() > deadline;
    if (stop.stop_requested() || is_late) break;
  }
  if (missed.empty())
    return {ok, subject, fmt::format("it passes on HEAD, and fails with {} broken", any_one_of(caught))};
  // A check that notices one broken file does test the scratch checkout.
  if (!caught.empty()) {
    return {note, subject,
            fmt::format("it fails with {} broken, but it still passes with {} broken, which it does not load",
                        any_one_of(caught), join(missed, " or "))};
  }
  const auto warning = fmt::format(
      "it still passes with {} broken. Either it never loads that code, or it tests your work tree and not the scratch "
      "checkout: use relative paths, and see `share` and `setup`",
      join(missed, " or "));
  if (missed.size() < files.size() && run_check_on_head(state, checker, check, files, true)) {
    return {note, subject,
            fmt::format("it fails with {} broken at once, but {}", counted(files.size(), "file"), warning)};
  }
  return {problem, subject, warning};
}

}  // namespace fixwright
