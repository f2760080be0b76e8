#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

struct Tutorial {
  std::string script;       ///< The page's `sh` blocks, joined.
  Strings expected_output;  ///< The lines of the page's `text` blocks.
};

/// A command that the page marks with "# exits with 1" must exit with exactly that status.
std::string script_line(std::string_view line) {
  const auto remark = line.find("  # exits with 1");
  if (remark == std::string_view::npos) return std::string(line) + '\n';
  return "status=0; " + std::string(line.substr(0, remark)) + " || status=$?; test $status = 1\n";
}

Tutorial read_tutorial() {
  const auto page = read_file(FIXWRIGHT_SOURCE_DIR "/docs/tutorial.md").value();
  Tutorial tutorial;
  std::string_view language;
  for (const auto line : split(page, '\n')) {
    if (line.starts_with("```")) {
      language = line.substr(3);
    } else if (language == "sh") {
      tutorial.script += script_line(line);
    } else if (language == "text") {
      tutorial.expected_output.emplace_back(line);
    }
  }
  return tutorial;
}

TEST_CASE("the tutorial's commands work, and print what it shows") {
  if (!available("ruff") || !available("python3")) return;
  const auto [script, expected_output] = read_tutorial();
  const TestRepo repo(Files{{"unused", ""}});
  const auto output =
      repo.sh("cd $SIDE && PATH=$(dirname $FIXWRIGHT):$PATH bash -e " + repo.report(script, "tutorial") + " 2>&1");
  REQUIRE(expected_output.size() > 10);
  std::size_t at = 0;
  for (const auto& line : expected_output) {
    // An ellipsis matches text that differs from run to run.
    for (const auto& piece : split_copies(replace_all(line, "…", "\n"), '\n')) {
      INFO(piece << "\nis missing from:\n" << output.substr(at));
      at = output.find(trim(piece), at);
      REQUIRE(at != std::string::npos);
    }
  }
}

}  // namespace
}  // namespace fixwright::test
