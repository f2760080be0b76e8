#include <algorithm>
#include <filesystem>

#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

/// One `$ command` of a page's `console` blocks.
struct Example {
  std::string command;
  int status = 0;            ///< It is 1 if the page marks the command with "# exits with 1".
  std::string shown_output;  ///< The lines below the command, in which "…" stands for what is left out.
};

std::vector<Example> examples_in(std::string_view page) {
  std::vector<Example> examples;
  std::string_view language;
  for (const auto line : split(page, '\n')) {
    if (line.starts_with("```")) {
      language = line.substr(3);
    } else if (language == "console" && line.starts_with("$ ")) {
      examples.push_back({std::string(line.substr(2)), line.ends_with("# exits with 1") ? 1 : 0, ""});
    } else if (language == "console") {
      REQUIRE(!examples.empty());
      examples.back().shown_output += std::string(line) + ' ';
    }
  }
  return examples;
}

/// Hashes, paths and times differ from run to run, and wording differs between versions of git, ruff and Python. So
/// this asks for three quarters of the words that the page shows.
bool resembles(std::string_view output, std::string_view shown_output) {
  auto words = split_copies(shown_output, ' ');
  std::erase_if(words, [](const std::string& word) { return word.empty() || contains(word, "…"); });
  const auto found = std::ranges::count_if(words, [&](const std::string& word) { return contains(output, word); });
  return static_cast<std::size_t>(found) * 4 >= words.size() * 3;
}

Files sample_project() {
  Files files;
  for (const auto& entry : std::filesystem::directory_iterator(FIXWRIGHT_SOURCE_DIR "/examples/prices")) {
    if (entry.is_regular_file()) files[entry.path().filename()] = read_file(entry.path()).value();
  }
  return files;
}

/// Runs the page's examples in order, in the sample project. A page that does not run `init` itself starts after it.
void run_examples(const std::string& name) {
  if (!available("ruff") || !available("python3")) return;
  const auto page = read_file(FIXWRIGHT_SOURCE_DIR "/docs/" + name).value();
  TestRepo repo(sample_project());
  if (!contains(page, "\n$ fixwright init")) {
    repo.fixwright({"init"});
    repo.commit("chore: set up fixwright");
  }
  const auto examples = examples_in(page);
  REQUIRE(!examples.empty());
  for (const auto& [command, status, shown_output] : examples) {
    const auto exit = repo.try_sh("PATH=$(dirname $FIXWRIGHT):$PATH; exec 2>&1; " + command);
    INFO("$ " << command << '\n' << exit.out << "The page shows: " << shown_output);
    REQUIRE(exit.status == status);
    CHECK(resembles(exit.out, shown_output));
  }
}

TEST_CASE("guide: getting started") {
  run_examples("getting-started.md");
}
TEST_CASE("guide: before a commit") {
  run_examples("pre-commit.md");
}
TEST_CASE("guide: fixing a finding yourself") {
  run_examples("own-fixes.md");
}
TEST_CASE("guide: with a coding agent") {
  run_examples("agents.md");
}
TEST_CASE("guide: clearing a backlog") {
  run_examples("backlog.md");
}
TEST_CASE("guide: gating a branch in CI") {
  run_examples("ci.md");
}
TEST_CASE("guide: checks and formatters") {
  run_examples("checks.md");
}
TEST_CASE("guide: fixers") {
  run_examples("fixers.md");
}
TEST_CASE("guide: monorepos") {
  run_examples("monorepos.md");
}

}  // namespace
}  // namespace fixwright::test
