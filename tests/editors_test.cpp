#include "tests/support/test_repo.hpp"

// These tests only start the scenarios, which are in tests/editors, in each editor's own language.
namespace fixwright::test {
namespace {

void require_success(Strings arguments) {
  const auto exit = execute({.arguments = std::move(arguments),
                             .directory = FIXWRIGHT_SOURCE_DIR,
                             .environment = {{"FIXWRIGHT", FIXWRIGHT_BINARY}},
                             .timeout = 600,
                             .merge_errors = true});
  INFO(exit.out);
  REQUIRE(exit.ok());
}

}  // namespace

TEST_CASE("the real Neovim shows, fixes and commits") {
  if (available("nvim") && available("ruff")) {
    require_success({"nvim", "--clean", "--headless", "-l", "tests/editors/nvim/run.lua"});
  }
}

TEST_CASE("the real VS Code shows, fixes and commits") {
  if (available("code-server") && available("chromium") && available("ruff")) {
    require_success({"node", "tests/editors/vscode/run.mjs"});
  }
}

TEST_CASE("the real Emacs commits a fix through Eglot") {
  if (available("emacs")) require_success({"tests/editors/emacs/run"});
}

TEST_CASE("the real Helix commits a fix once the repository is trusted") {
  if (available("hx") && available("tmux")) require_success({"tests/editors/helix/run"});
}

TEST_CASE("the demo runs") {
  require_success({"scripts/demo"});
}

}  // namespace fixwright::test
