#include "tests/support/test_repo.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "core/base/clock.hpp"
#include "core/exec/shell.hpp"

namespace fixwright::test {
namespace {

/// Applies `changes` to this process's environment, and returns the changes that restore it.
Environment change_environment(const Environment& changes) {
  Environment before;
  for (const auto& [name, value] : changes) {
    const char* old = std::getenv(name.c_str());
    before[name] = old == nullptr ? std::nullopt : std::optional<std::string>(old);
    if (value) {
      ::setenv(name.c_str(), value->c_str(), 1);
    } else {
      ::unsetenv(name.c_str());
    }
  }
  return before;
}

/// FIXWRIGHT_TEST_BINARY lets a long run use a copy of the program, which a new build does not replace.
std::string tested_binary() {
  const char* copy = std::getenv("FIXWRIGHT_TEST_BINARY");
  return copy == nullptr ? FIXWRIGHT_BINARY : copy;
}

}  // namespace

Run::Run(Output output) : Output(std::move(output)) {
  const auto summary = (*this)["execution_summary"];
  REQUIRE(summary.is_object());
  for (const std::string list : {"successful_fixes", "failed_fixes", "skipped_fixes"}) {
    for (const auto entry : summary[list].items()) {
      const auto id = entry["finding_id"].text();
      REQUIRE(entries.try_emplace(id, entry).second);
      if (list == "successful_fixes") {
        fixed.push_back(id);
      } else if (list == "failed_fixes") {
        failed[id] = entry["code"].text();
      } else {
        skipped[id] = entry["code"].text();
      }
    }
  }
  REQUIRE(std::ssize(entries) == summary["total_findings"].integer());
  std::ranges::sort(fixed);
}

TestRepo::TestRepo(const Files& files, const Files& config, const Strings& init_flags) {
  side = (std::filesystem::temp_directory_path() / "fixwright-test-XXXXXX").string();
  REQUIRE(::mkdtemp(side.data()) != nullptr);
  side = real_path(side);
  root = side + "/work";
  make_directories(root);
  auto environment = without_git_variables();
  for (const auto* name : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "GIT_CONFIG_GLOBAL",
                           "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL",
                           "GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE", "EMAIL", "VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"}) {
    environment[name] = std::nullopt;
  }
  environment.insert(
      {{"HOME", side + "/home"}, {"SIDE", side}, {"GIT_CONFIG_NOSYSTEM", "1"}, {"FIXWRIGHT", tested_binary()}});
  saved_environment_ = change_environment(environment);
  write_file(side + "/home/.gitconfig",
             "[user]\nname = Dev\nemail = dev@example.com\n[gc]\nauto = 0\n[protocol \"file\"]\nallow = always\n");

  auto setup = "git init -q -b main " + join(init_flags, " ");
  for (const auto& [key, value] : config) setup += fmt::format(" && git config {} {}", key, shell_quoted(value));
  sh(setup);
  for (const auto& [path, bytes] : files) write(path, bytes);
  commit("chore: start");
}

TestRepo::~TestRepo() {
  change_environment(saved_environment_);
  remove_path(side);
}

Exit TestRepo::try_sh(const std::string& command) const {
  return execute({.arguments = {"sh", "-c", command}, .directory = root, .timeout = 240});
}

std::string TestRepo::sh(const std::string& command) const {
  auto exit = try_sh(command);
  INFO(command << '\n' << exit.tail());
  REQUIRE(exit.ok());
  return exit.out;
}

void TestRepo::write(const std::string& path, std::string_view bytes) const {
  const auto file = join_path(root, path);
  write_file(file, bytes, file_info(file).executable() ? 0777 : 0666);
}

std::string TestRepo::read(const std::string& path) const {
  return read_file(join_path(root, path)).value_or("<missing>");
}
std::string TestRepo::head(const std::string& path) const {
  return sh("git cat-file blob " + shell_quoted("HEAD:" + path));
}
std::string TestRepo::staged(const std::string& path) const {
  return sh("git cat-file blob " + shell_quoted(':' + path));
}

Files TestRepo::tree() const {
  Files files;
  for (const auto& path : split_copies(sh("find . -name .git -prune -o -type f -print"), '\n'))
    files[path.substr(2)] = read(path);
  return files;
}

Strings TestRepo::status() const {
  auto lines = split_copies(sh("git status --porcelain"), '\n');
  std::ranges::sort(lines);
  return lines;
}

void TestRepo::commit(const std::string& message) {
  base = trim(sh("git add -A && git commit -q --no-verify --allow-empty -m " + shell_quoted(message) +
                 " >&2 && git rev-parse HEAD"));
}

Strings TestRepo::commits() const {
  return split_copies(sh("git rev-list --reverse " + base + "..HEAD"), '\n');
}

std::string TestRepo::report(std::string_view content, const std::string& name) const {
  write_file(join_path(side, name), content);
  return join_path(side, name);
}

std::string TestRepo::script(const std::string& name, std::string_view body) const {
  write_file(join_path(side, name), fmt::format("#!/bin/sh\n{}\n", body), 0755);
  return join_path(side, name);
}

Strings TestRepo::log(const std::string& name) const {
  return split_copies(read_file(join_path(side, name)).value_or(""), '\n');
}

Command TestRepo::command(Strings arguments) const {
  arguments.insert(arguments.begin(), tested_binary());
  return {.arguments = std::move(arguments), .directory = root, .timeout = 240};
}

Exit TestRepo::fixwright(Strings arguments, int status) const {
  INFO("fixwright " << join(arguments, " "));
  auto exit = execute(command(std::move(arguments)));
  INFO(exit.out.substr(0, 3000) << exit.err);
  REQUIRE(exit.how == Exit::How::exited);
  REQUIRE(exit.status == status);
  return exit;
}

Output TestRepo::json(Strings arguments, int status) const {
  arguments.insert(arguments.end(), {"--format", "json"});
  const auto exit = fixwright(std::move(arguments), status);
  return {Document::parse(exit.out).value(), exit.err};
}

Run TestRepo::fix(Strings arguments, int status) const {
  arguments.insert(arguments.begin(), "fix");
  return Run(json(std::move(arguments), status));
}

Codes TestRepo::listed(Strings arguments, std::string_view key) const {
  arguments.insert(arguments.begin(), "list");
  const auto output = json(std::move(arguments));
  Codes values;
  for (const auto finding : output["findings"].items()) values[finding["id"].text()] = finding[key].text();
  return values;
}

bool available(const std::string& program) {
  if (execute({.arguments = {"sh", "-c", "command -v \"$0\"", program}}).ok()) return true;
  if (std::getenv("CI") != nullptr) FAIL(program << " is not installed, and CI must run every test");
  WARN("SKIPPED for want of " << program);
  return false;
}

void wait_for(const std::string& what, const std::function<bool()>& condition) {
  for (const double deadline = steady_seconds() + 60; !condition(); sleep_ms(5)) {
    if (steady_seconds() > deadline) FAIL("waited in vain for " << what);
  }
}

}  // namespace fixwright::test
