#include "core/app/engine.hpp"

#include <fmt/core.h>

#include <future>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"
#include "tests/support/trusting_host.hpp"

// These tests call `Engine` in this process, as a front end does.
namespace fixwright::test {
namespace {

const std::string text = numbered(9);

class RecordingHost : public TrustingHost {
public:
  void warn(const std::string& warning) override { warnings.push_back(warning); }
  BulkQuestion::Reply confirm(const BulkQuestion& /*question*/) override { return reply; }

  Strings warnings;
  BulkQuestion::Reply reply = BulkQuestion::Reply::cancel;
};

FixRequest request_to_fix_all(const TestRepo& repo, const Strings& items) {
  FixRequest request{.selecting = FixRequest::Selecting::all};
  request.load.directory = repo.root;
  request.load.reports = {repo.report(findings(items))};
  return request;
}

Strings fixed_ids(const FixResult& result) {
  Strings ids;
  for (const auto& outcome : result.summary.value().outcomes) {
    if (outcome.fixed()) ids.push_back(outcome.id);
  }
  return ids;
}

}  // namespace

TEST_CASE("engine: a watch frees the index lock that a killed run has left since the last look") {
  const TestRepo repo({{"a.c", text}});
  const auto request = request_to_fix_all(repo, {});
  Engine engine(repo.root);
  engine.watch(request.load, Refresh::all);
  repo.write(".git/index.lock", "held by fixwright\n");
  engine.watch(request.load, Refresh::if_changed);
  CHECK_FALSE(exists(repo.root + "/.git/index.lock"));
}

TEST_CASE("engine: several threads may list, preview and fix at once") {
  const Strings names{"a", "b", "c", "d"};
  Files files;
  Strings items;
  for (const auto& name : names) {
    files[name + ".c"] = text;
    items.push_back(fmt::format(
        R"({{"id":"{0}","file":"{0}.c","line":1,"severity":"high","title":"Fix it","options":[{{"label":"Append"}}]}})",
        name));
  }
  const TestRepo repo(files);
  auto shared_request = request_to_fix_all(repo, items);
  shared_request.overrides.fixer = R"(echo call >> "$SIDE/log"; for file in {files}; do echo more >> $file; done)";

  Engine engine(repo.root);
  // Catch2's assertions are not thread-safe, so each thread only returns what it has fixed.
  const auto preview_and_fix = [&](const std::string& id) {
    TrustingHost host;
    auto request = shared_request;
    engine.watch(request.load, Refresh::all);
    const auto snapshot = engine.list(request, Severity::low, host, {}).snapshot;
    const auto& catalog = *snapshot->catalog();
    engine.preview(request, *snapshot, {choice_by_letter(catalog, finding_with_id(catalog, id), "A")}, host, {});
    request.scope = FindingScope{.ids = Strings{id}};
    return fixed_ids(engine.fix(request, host, {}));
  };
  std::vector<std::future<Strings>> threads;
  for (const auto& name : names) threads.push_back(std::async(std::launch::async, preview_and_fix, name));

  for (std::size_t i = 0; i < names.size(); ++i) {
    CHECK(threads[i].get() == Strings{names[i]});
    CHECK(repo.head(names[i] + ".c") == text + "more\n");
  }
  CHECK(repo.commits().size() == names.size());
  CHECK(repo.status().empty());
  // Each fix reused the change of its preview.
  CHECK(repo.log().size() == names.size());
}

TEST_CASE("engine: a warning raised after the request has returned is kept in the snapshot") {
  const TestRepo repo(Files{{"a.c", text}});
  const auto request = request_to_fix_all(repo, {finding("A-1", "a.c", "line 5;", "five;")});
  RecordingHost host;
  const auto snapshot = Engine(repo.root).load(request, host, {});

  repo.write(".git/fixwright/dismissals.json", "{garbage");
  snapshot->statuses();
  CHECK(host.warnings.empty());
  CHECK_CONTAINS(join(snapshot->take_warnings(), "\n"), "is damaged");
  CHECK(snapshot->take_warnings().empty());
}

TEST_CASE("engine: the host's reply cancels, accepts or widens a selection") {
  const TestRepo repo(Files{{"a.c", text}, {"b.c", text}});
  const std::string unsafe =
      R"({"id":"B-1","file":"b.c","line":5,"severity":"high","title":"Fix it",)"
      R"("options":[{"label":"Do it","safety":"unsafe","edits":[{"old":"line 5;","new":"five;"}]}]})";
  auto request = request_to_fix_all(repo, {finding("A-1", "a.c", "line 5;", "five;"), unsafe});
  request.asking = FixRequest::Asking::confirm_all;
  Engine engine(repo.root);
  RecordingHost host;

  CHECK_FALSE(engine.fix(request, host, {}).summary.has_value());
  CHECK(repo.untouched());
  host.reply = BulkQuestion::Reply::apply_selected;
  CHECK(fixed_ids(engine.fix(request, host, {})) == Strings{"A-1"});
  host.reply = BulkQuestion::Reply::apply_unsafe_too;
  CHECK(fixed_ids(engine.fix(request, host, {})) == Strings{"B-1"});
}

}  // namespace fixwright::test
