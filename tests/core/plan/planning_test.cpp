#include "core/plan/planning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

struct Planned {
  Catalog catalog;
  Strings warnings;

  void add(const std::string& id, const Strings& files, const Strings& needs = {}, Severity severity = Severity::high) {
    catalog.add_id(id, catalog.findings.size());
    auto& finding = catalog.findings.emplace_back();
    finding.id = id;
    finding.about = std::make_shared<FindingFiles>(FindingFiles{files});
    finding.place.path = files.empty() ? "" : files[0];
    finding.set_dependencies(needs);
    finding.severity = severity;
    finding.options.emplace_back();
  }

  const Plan& plan(std::size_t cap = 4) {
    catalog.plan = make_plan(catalog, cap, {}, false, [&](const std::string& text) { warnings.push_back(text); });
    return catalog.plan;
  }

  std::string ids(const FindingIndexes& indexes) const {
    Strings words;
    for (const auto index : indexes) words.push_back(catalog.findings[index].id);
    return join(words, " ");
  }
  Strings groups() {
    Strings lists;
    for (const auto& group : plan().groups) lists.push_back(ids(group.findings));
    return lists;
  }
  Strings phases(std::size_t cap = 4) {
    Strings lists;
    for (const auto& phase : plan(cap).phases) lists.push_back(ids(phase));
    return lists;
  }
};

TEST_CASE("plan: findings of one file are one group and quick up to five") {
  Planned planned;
  for (const auto* id : {"a", "b", "c", "d", "e"}) planned.add(id, {"one"});
  CHECK(planned.groups() == Strings{"a b c d e"});
  CHECK(is_quick_path(planned.plan()));
  planned.add("f", {"one"});
  CHECK_FALSE(is_quick_path(planned.plan()));
}

TEST_CASE("plan: dependencies merge groups and the most severe group is first") {
  Planned planned;
  planned.add("low", {"x"}, {}, Severity::low);
  planned.add("late", {"y"}, {"early"}, Severity::critical);
  planned.add("tie", {"w"}, {}, Severity::low);
  planned.add("early", {"z"}, {}, Severity::low);
  planned.add("nowhere", {}, {}, Severity::medium);
  planned.add("note", {"x"}, {}, Severity::info);
  CHECK(planned.groups() == Strings{"early late", "nowhere", "low", "tie"});
  CHECK(planned.plan().groups[0].files == Strings{"y", "z"});
  CHECK(planned.plan().groups[1].files == Strings{"_unknown"});
  CHECK(planned.warnings.empty());
}

TEST_CASE("plan: a cycle and its dependents go last with a warning") {
  Planned planned;
  planned.add("behind", {"f"}, {"a"});
  planned.add("a", {"f"}, {"b"});
  planned.add("b", {"f"}, {"a"});
  planned.add("self", {"f"}, {"self"});
  planned.add("free", {"f"});
  CHECK(planned.groups() == Strings{"free behind a b self"});
  CHECK_CONTAINS(planned.warnings.at(0), "behind, a, b, self");
}

TEST_CASE("plan: an unknown dependency is ignored with a warning") {
  Planned planned;
  planned.add("a", {"f"}, {"ghost"});
  planned.add("b", {"g"});
  CHECK(planned.phases() == Strings{"a b"});
  CHECK_CONTAINS(planned.warnings.at(0), "a on ghost");
}

TEST_CASE("plan: phases keep to the cap and a finding without files gets a phase to itself") {
  Planned planned;
  for (const auto* id : {"a", "b", "c"}) planned.add(id, {id});
  planned.add("unknown", {});
  planned.add("d", {"d", "a"});
  CHECK(planned.phases(2) == Strings{"a b", "c d", "unknown"});
  CHECK(planned.phases(0) == Strings{"a b c", "unknown", "d"});
}

Planned random_findings(std::mt19937& random, bool acyclic) {
  Planned planned;
  const auto count = 1 + random() % 40;
  std::vector<std::size_t> rank(count);
  for (auto& each : rank) each = random();
  for (std::size_t i = 0; i < count; ++i) {
    Strings files{fmt::format("f{}", random() % 12)};
    if (random() % 4 == 0) files.push_back(fmt::format("g{}", random() % 3));
    Strings needs;
    while (random() % 3 == 0) {
      if (const auto other = random() % count; !acyclic || rank[other] < rank[i])
        needs.push_back(std::to_string(other));
    }
    planned.add(std::to_string(i), files, needs, static_cast<Severity>(random() % 4));
  }
  return planned;
}

/// A direct, slow implementation of the rule for phases, to compare the real one with.
std::vector<FindingIndexes> slow_phases(const Catalog& catalog, std::size_t cap) {
  std::vector<FindingIndexes> phases;
  std::map<FindingIndex, std::size_t> placed;
  for (const auto& group : catalog.plan.groups) {
    for (const auto index : group.findings) {
      const auto& finding = catalog.findings[index];
      std::size_t phase = 0;
      for (const auto& [earlier, its_phase] : placed) {
        const auto& other = catalog.findings[earlier];
        if (std::ranges::find_first_of(finding.files(), other.files()) != finding.files().end() ||
            std::ranges::count(finding.dependencies(), other.id) > 0)
          phase = std::max(phase, its_phase + 1);
      }
      while (cap > 0 && phase < phases.size() && phases[phase].size() == cap) ++phase;
      phases.resize(std::max(phases.size(), phase + 1));
      placed[index] = phase;
      phases[phase].push_back(index);
    }
  }
  return phases;
}

TEST_CASE("plan: random findings get sound groups and the earliest phases") {
  for (unsigned seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const bool acyclic = seed % 2 == 0;
    auto planned = random_findings(random, acyclic);
    const std::size_t cap = random() % 5;
    const auto& plan = planned.plan(cap);
    REQUIRE(plan.phases == slow_phases(planned.catalog, cap));
    REQUIRE(std::ranges::is_sorted(plan.groups, {}, &Group::max_severity));

    std::map<FindingIndex, const Group*> group_of;
    std::set<std::string> files;
    for (const auto& group : plan.groups) {
      for (const auto& file : group.files) REQUIRE(files.insert(file).second);
      for (const auto index : group.findings) REQUIRE(group_of.emplace(index, &group).second);
    }
    REQUIRE(group_of.size() == planned.catalog.findings.size());
    for (const auto& [index, group] : group_of) {
      for (const auto dependency : plan.slots[index].dependencies) {
        REQUIRE(group_of[dependency] == group);
        if (acyclic) REQUIRE(plan.slots[dependency].phase < plan.slots[index].phase);
      }
    }
  }
}

TEST_CASE("plan: a chain of 100000 findings needs no deep recursion") {
  constexpr std::size_t count = 100'000;
  Planned planned;
  for (std::size_t i = 0; i < count; ++i)
    planned.add(std::to_string(i), {fmt::format("f{}", i)}, i + 1 < count ? Strings{std::to_string(i + 1)} : Strings());
  const auto& plan = planned.plan();
  REQUIRE(plan.groups.size() == 1);
  CHECK(plan.phases.size() == count);
  CHECK(plan.slots[0].phase == count);
  CHECK(plan.groups[0].findings.front() == count - 1);
}

TEST_CASE("plan: direct imports link files in each language") {
  const auto [importer, text, imported] = GENERATE(
      table<std::string, std::string, std::string>({{"src/a.cpp", "#include \"b.hpp\"\n", "src/b.hpp"},
                                                    {"src/a.c", "# include <lib/b.h>\n", "include/lib/b.h"},
                                                    {"app/a.py", "from . import (\n  c,\n  b,\n)\n", "app/b.py"},
                                                    {"app/sub/a.py", "from ..b import name\n", "app/b.py"},
                                                    {"a.py", "import os, app.b as b\n", "src/app/b/__init__.py"},
                                                    {"web/a.ts", "import {\n  x\n} from './b.js';\n", "web/b.ts"},
                                                    {"web/a.js", "const b = require(\"../b\");\n", "b/index.js"}}));
  CAPTURE(text);
  const Files files{{importer, text}, {imported, ""}, {"far/b.txt", ""}};
  auto links = find_import_links({importer, imported, "far/b.txt"}, {},
                                 [&](const std::string& path) { return FileText(Text(files.at(path))); });
  REQUIRE(links.size() == 2);
  CHECK(links[imported].at(0).other == importer);
}

TEST_CASE("plan: an ambiguous import means the nearest module of its name") {
  const auto read = [](const std::string& path) {
    return FileText(Text(path.ends_with("main.py") ? "import utils\n" : ""));
  };
  const auto links =
      find_import_links({"a/main.py", "a/src/utils.py", "b/main.py", "c/utils.py"}, {"b/utils.py"}, read);
  REQUIRE(links.size() == 2);
  CHECK(links.at("a/main.py").at(0).other == "a/src/utils.py");
}

TEST_CASE("plan: the command prints text and JSON and Mermaid") {
  const TestRepo repo(Files{{"a", "x\n"}, {"b", "x\n"}});
  const auto report =
      repo.report(findings({prose_finding("ONE", "a"), prose_finding("TWO", "a", R"("title":"Say \"<hi>\"")"),
                            prose_finding("THREE", "b", R"("fix_dependencies":["ONE"],"severity":"low")"),
                            prose_finding("LEFT", "b", R"("fix_strategy":"skip")")}));
  CHECK(repo.fixwright({"plan", report}).out.ends_with("Fix plan: 1 groups, 3 findings, path=quick\n"));
  const auto plan = repo.json({"plan", report});
  CHECK(plan["dependency_graph"]["TWO"]["conflicts_with"].texts() == Strings{"ONE"});
  CHECK(plan["phase_assignment"]["phases"].at(1).json() ==
        R"({"phase_id":2,"findings":["TWO","THREE"],"max_parallel":2,"depends_on":[1]})");
  const auto chart = repo.fixwright({"plan", report, "--format", "mermaid"}).out;
  CHECK_CONTAINS(chart, "f0 --> f2");
  CHECK_CONTAINS(chart, "Say #34;#60;hi#62;#34;");

  const auto narrowed = repo.json({"plan", report, "--severity", "low"});
  CHECK(narrowed["phase_assignment"]["phases"].at(0)["phase_id"].integer() == 2);
  CHECK(repo.fixwright({"plan", repo.report("[]")}).out == "Fix plan: 0 groups, 0 findings, path=quick\n");
}

}  // namespace
}  // namespace fixwright::test
