#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <random>
#include <set>
#include <thread>

#include "core/app/selection_run.hpp"
#include "core/git/git.hpp"
#include "core/load/loading.hpp"
#include "core/workspace/trust.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"
#include "tests/support/trusting_host.hpp"

namespace fixwright::test {
namespace {

const Files start{{"a.c", numbered(7)}, {"b.c", numbered(7)}, {"c.c", numbered(7)}};
constexpr std::array strategies{CommitStrategy::per_fix, CommitStrategy::per_phase, CommitStrategy::per_rule,
                                CommitStrategy::per_file, CommitStrategy::none};

/// A fix that rewrites one line. Two fixes of one line overlap, and are duplicates if their words are equal too.
struct LineFix {
  std::string file;
  std::size_t line;
  std::string word;
  Strings dependencies;
  std::string rule = "R";

  std::string old() const { return fmt::format("line {};", line); }
};

bool holds(const Files& files, const std::string& word) {
  return std::ranges::any_of(files, [&](const auto& file) { return contains(file.second, word); });
}

/// A check that fails a tree which contains all the words of one of its lists.
struct ScriptedCheck {
  std::string mode;
  std::vector<Strings> forbidden;
  std::string command = "unused";
  std::string output;  ///< What the check prints when it fails. It may name a file, rightly or not.

  bool fails(const Files& files) const {
    return std::ranges::any_of(forbidden, [&](const Strings& words) {
      return std::ranges::all_of(words, [&](const std::string& word) { return holds(files, word); });
    });
  }
};

struct Scenario {
  std::map<std::string, LineFix> fixes;  ///< By id.
  std::vector<ScriptedCheck> checks;
  CommitStrategy strategy = CommitStrategy::per_fix;
  std::size_t jobs = 1;

  std::string report() const {
    Strings items;
    for (const auto& [id, fix] : fixes) {
      Strings needed;
      std::ranges::transform(fix.dependencies, std::back_inserter(needed), json_string);
      items.push_back(finding(id, fix.file, fix.old(), fix.word,
                              fmt::format(R"("rule":"{}","fix_dependencies":[{}])", fix.rule, join(needed, ","))));
    }
    return findings(items);
  }

  Files files() const {
    auto all = start;
    all["fixwright.toml"] = fmt::format("jobs = {}\n", jobs);
    for (std::size_t i = 0; i < checks.size(); ++i) {
      all["fixwright.toml"] +=
          fmt::format("[[check]]\nname = '{}'\ncommand = '{}'\nmode = '{}'\n", i, checks[i].command, checks[i].mode);
    }
    return all;
  }
};

Scenario random_scenario(unsigned seed) {
  constexpr std::size_t fix_count = 10;
  std::mt19937 random(seed);
  const auto below = [&](std::size_t count) -> std::size_t { return random() % count; };
  const auto id = [](std::size_t number) { return fmt::format("F-{}", number); };
  Scenario scenario{.strategy = strategies.at(seed % strategies.size())};
  for (std::size_t i = 0; i < fix_count; ++i) {
    LineFix fix{fmt::format("{}.c", "abc"[below(3)]), 1 + 2 * below(4), fmt::format("fix{};", i)};
    if (i > 0 && below(7) == 0) fix = scenario.fixes.at(id(below(i)));
    if (i > 0 && below(4) == 0) fix.dependencies = {id(below(i))};
    fix.rule = fmt::format("R{}", below(3));
    scenario.fixes[id(i)] = fix;
  }
  const auto word = [&] { return scenario.fixes.at(id(below(fix_count))).word; };
  // The seed picks the mix, so that each strategy meets each mix of checks.
  const std::vector<Strings> mixes{{"each", "batch"}, {"batch"}, {"each"}, {"batch", "each", "batch"}, {}};
  for (const auto& mode : mixes[seed / strategies.size() % mixes.size()]) {
    scenario.checks.push_back(
        {mode, {{word()}, {word(), word()}, {word(), word()}}, below(3) == 0 ? "unused {files}" : "unused"});
  }
  for (auto& check : scenario.checks) check.output = fmt::format("{}.c:1: forbidden", "abcd"[below(4)]);
  return scenario;
}

struct History {
  Codes outcomes;
  std::vector<Files> commits;
  std::map<std::string, std::size_t> commit_of;  ///< By id.
  Files files = start;
};

/// The model: one fix at a time, with every check after each. Only the order and the units are the schedule's.
History serial_history(const Scenario& scenario, const Schedule& schedule) {
  History history;
  const auto attempt = [&](const Strings& ids) -> std::string {
    for (const auto& id : ids) {
      for (const auto& needed : scenario.fixes.at(id).dependencies) {
        if (history.outcomes.contains(needed) && !history.outcomes[needed].ends_with("fixed"))
          return "dependency-failed";
      }
    }
    const auto& fix = scenario.fixes.at(ids[0]);
    auto next = history.files;
    if (!contains(next[fix.file], fix.old())) return contains(next[fix.file], fix.word) ? "already-fixed" : "conflict";
    next[fix.file] = with(next[fix.file], fix.old(), fix.word);
    if (std::ranges::any_of(scenario.checks, [&](const auto& check) { return check.fails(next); }))
      return "check-failed";
    history.files = next;
    return "fixed";
  };
  const bool committing = scenario.strategy != CommitStrategy::none;
  for (const auto& unit : schedule.units) {
    const auto before = history.files;
    for (const auto* task : unit) {
      Strings duplicates;
      for (const auto& target : task->targets) duplicates.push_back(target.finding->id);
      const auto outcome = attempt(duplicates);
      for (const auto& id : duplicates) {
        history.outcomes[id] = outcome;
        if (committing && outcome == "fixed") history.commit_of[id] = history.commits.size();
      }
    }
    if (committing && history.files != before) history.commits.push_back(history.files);
  }
  return history;
}

/// One run of a scenario, in a repository of its own.
class ScenarioRun {
public:
  explicit ScenarioRun(Scenario scenario) : repo(scenario.files()), scenario_(std::move(scenario)) {}

  TestRepo repo;
  std::size_t verdicts_of_workers = 0;
  /// This is called before each verdict, with the number of that verdict.
  std::function<void(std::size_t)> before_verdict = [](std::size_t) {};

  History run() {
    const auto workspace = Workspace::open(repo.root, [](const std::string& warning) { FAIL(warning); });
    const WriteLock lock(workspace, {});
    const auto state = lock.read();
    LoadRequest request;
    request.directory = repo.root;
    request.reports = {repo.report(scenario_.report())};
    const auto catalog = load_catalog(state, request);
    Selection selection;
    for (FindingIndex i = 0; i < catalog.findings.size(); ++i)
      selection.choices.push_back({i, &catalog.findings[i].options.at(0)});
    model_ =
        serial_history(scenario_, make_schedule(catalog, selection, *workspace, unit_size_for(scenario_.strategy)));

    TrustingHost host;
    RunOptions options;
    options.verify = [&](const Check& check, const Strings& files, const Snapshot& tree) {
      const std::lock_guard turn(mutex_);
      return verdict(check, files, content_of(tree));
    };
    const auto consent = lazy_consent(*workspace, [](const Strings&) { return true; });
    const auto result =
        run_selection(catalog, selection, {scenario_.strategy}, options, {state, &lock, consent, host, {}}, nullptr);
    // Other runs may repeat a check: speculative work can be cancelled, and a later check may need an earlier one's
    // build.
    if (scenario_.jobs == 1 && scenario_.checks.size() < 2) CHECK(asked_.size() == verdicts_);
    return history_of(state, result.summary);
  }

  History run_as_modelled() {
    INFO(name(scenario_.strategy) << '\n' << scenario_.report());
    auto history = run();
    CHECK(history.outcomes == model_.outcomes);
    CHECK(history.commits == model_.commits);
    CHECK(history.commit_of == model_.commit_of);
    CHECK(history.files == model_.files);
    return history;
  }

private:
  static Files files_at(const RepoState& state, const ObjectId& commit) {
    auto files = start;
    for (auto& [path, bytes] : files) bytes = state.text_at(commit, path).value().view();
    return files;
  }

  /// Worker threads call these two functions, so they use neither the state's objects nor assertions.
  Files content_of(const Snapshot& tree) {
    auto& committed = committed_[tree.head.commit];
    if (committed.empty()) {
      const auto lines = Git(repo.root).output({"grep", "-e", "", tree.head.commit, "--", "*.c", "notes"});
      for (const auto& line : split_copies(lines, '\n')) {
        const auto fields = split_copies(line, ':');
        committed[fields.at(1)] += fields.at(2) + '\n';
      }
    }
    auto files = committed;
    for (const auto& [path, file] : tree.overlay) files[path] = file.after.value().view();
    return files;
  }

  Verdict verdict(const Check& check, const Strings& files, const Files& content) {
    before_verdict(verdicts_++);
    if (std::this_thread::get_id() != driver_) ++verdicts_of_workers;
    asked_.emplace(check.name, files, content);
    const auto& scripted = scenario_.checks.at(std::stoul(check.name));
    if (!scripted.fails(content)) return {};
    return {Refusal{.code = Code::check_failed, .cause = "it is forbidden", .output = scripted.output}};
  }

  History history_of(const RepoState& state, const Summary& summary) const {
    History history;
    for (const auto& outcome : summary.outcomes) {
      CHECK(history.outcomes.emplace(outcome.id, outcome.fixed() ? "fixed" : name(outcome.refusal->code)).second);
      if (outcome.commit.empty()) continue;
      history.commit_of[outcome.id] =
          static_cast<std::size_t>(std::ranges::find(summary.commits, outcome.commit) - summary.commits.begin());
    }
    for (const auto& commit : summary.commits) history.commits.push_back(files_at(state, commit));
    for (auto& [path, bytes] : history.files) bytes = repo.read(path);
    CHECK(split_copies(repo.sh("git rev-list --reverse --grep=^Fixwright- HEAD"), '\n') == summary.commits);
    if (scenario_.strategy != CommitStrategy::none) CHECK(repo.status().empty());
    return history;
  }

  Scenario scenario_;
  History model_;
  std::thread::id driver_ = std::this_thread::get_id();
  std::mutex mutex_;
  std::map<ObjectId, Files> committed_;
  std::size_t verdicts_ = 0;
  std::set<std::tuple<std::string, Strings, Files>> asked_;
};

}  // namespace

TEST_CASE("driver: what failed only on top of a dropped fix gets another try") {
  const auto strategy = GENERATE(CommitStrategy::per_fix, CommitStrategy::per_rule, CommitStrategy::none);
  ScenarioRun scenario_run({{{"A", {"a.c", 1, "first;"}},
                             {"B", {"a.c", 3, "second;"}},
                             {"C", {"a.c", 1, "rival;"}},
                             {"D", {"a.c", 5, "fourth;", {"B"}}},
                             {"E", {"a.c", 7, "last;", {"A"}}}},
                            {{"each", {{"first;", "second;"}}}, {"batch", {{"first;"}}}},
                            strategy});
  CHECK(scenario_run.run_as_modelled().outcomes ==
        Codes{{"A", "check-failed"}, {"B", "fixed"}, {"C", "fixed"}, {"D", "fixed"}, {"E", "dependency-failed"}});
}

TEST_CASE("driver: random runs end as the serial model does") {
  std::set<std::string> seen;
  for (unsigned seed = 0; seed < 25; ++seed) {
    CAPTURE(seed);
    for (const auto& [id, outcome] : ScenarioRun(random_scenario(seed)).run_as_modelled().outcomes)
      seen.insert(outcome);
  }
  CHECK(seen == std::set<std::string>{"check-failed", "conflict", "dependency-failed", "fixed"});
}

TEST_CASE("driver: random runs with several jobs end as the serial model does") {
  std::size_t verdicts_of_workers = 0;
  for (unsigned seed = 25; seed < 45; ++seed) {
    CAPTURE(seed);
    auto scenario = random_scenario(seed);
    scenario.jobs = 2 + seed % 3;
    ScenarioRun scenario_run(std::move(scenario));
    scenario_run.run_as_modelled();
    verdicts_of_workers += scenario_run.verdicts_of_workers;
  }
  CHECK(verdicts_of_workers > 100);
}

TEST_CASE("driver: a commit elsewhere in mid-run changes no outcome") {
  for (unsigned seed = 100; seed < 105; ++seed) {
    CAPTURE(seed);
    ScenarioRun scenario_run(random_scenario(seed));
    scenario_run.before_verdict = [&](std::size_t number) {
      if (number == seed % 4) scenario_run.repo.sh("echo mine > notes && git add notes && git commit -q -m mine notes");
    };
    scenario_run.run_as_modelled();
    CHECK(scenario_run.repo.head("notes") == "mine\n");
  }
}

TEST_CASE("driver: when the branch moves the fixes are judged again on the new commit") {
  const std::string mode = GENERATE("each", "batch");
  const std::size_t jobs = GENERATE(1U, 3U);
  ScenarioRun scenario_run({{{"A", {"a.c", 1, "first;"}}, {"B", {"b.c", 1, "second;"}}, {"C", {"c.c", 1, "third;"}}},
                            {{mode, {{"first;", "mine;"}}}},
                            CommitStrategy::per_fix,
                            jobs});
  const auto mine = with(start.at("b.c"), "line 1;", "mine;");
  scenario_run.before_verdict = [&](std::size_t number) {
    if (number > 0) return;
    write_file(scenario_run.repo.root + "/b.c", mine);
    Git(scenario_run.repo.root).output({"commit", "-q", "-a", "-m", "mine"});
  };
  const auto history = scenario_run.run();
  CHECK(history.outcomes == Codes{{"A", "check-failed"}, {"B", "stale"}, {"C", "fixed"}});
  const Files expected{{"a.c", start.at("a.c")}, {"b.c", mine}, {"c.c", with(start.at("c.c"), "line 1;", "third;")}};
  CHECK(history.commits == std::vector{expected});
  CHECK(history.files == expected);
}

}  // namespace fixwright::test
