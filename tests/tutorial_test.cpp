#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

TEST_CASE("the tutorial's commands work, and print what it shows") {
  if (!available("ruff") || !available("python3")) return;
  const auto page = read_file(FIXWRIGHT_SOURCE_DIR "/docs/tutorial.md").value();
  std::string script;
  std::vector<std::string_view> shown;
  std::string_view fence;
  for (const auto line : split(page, '\n')) {
    if (line.starts_with("```")) {
      fence = line.substr(3);
    } else if (fence == "sh") {
      // Where the page expects a failure, nothing else will do.
      const auto remark = line.find("  # exits with 1");
      script += remark == std::string_view::npos
                    ? std::string(line) + '\n'
                    : "status=0; " + std::string(line.substr(0, remark)) + " || status=$?; test $status = 1\n";
    } else if (fence == "text") {
      shown.push_back(line);
    }
  }
  const TestRepo repo(Files{{"unused", ""}});
  const auto output =
      repo.sh("cd $SIDE && PATH=$(dirname $FIXWRIGHT):$PATH bash -e " + repo.report(script, "tutorial") + " 2>&1");
  REQUIRE(shown.size() > 10);
  std::size_t at = 0;
  for (const auto line : shown) {
    // An ellipsis stands for what differs from run to run.
    for (const auto& piece : split_copies(replace_all(line, "…", "\n"), '\n')) {
      INFO(piece << "\nis missing from:\n" << output.substr(at));
      REQUIRE((at = output.find(trim(piece), at)) != std::string::npos);
    }
  }
}

}  // namespace
}  // namespace fixwright::test
