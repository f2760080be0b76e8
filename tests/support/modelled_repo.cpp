#include "tests/support/modelled_repo.hpp"

#include <fmt/core.h>

#include "core/base/strings.hpp"

namespace fixwright::test {
namespace {

/// This source reports the lines for which `is_reported_by_linter` is true.
constexpr auto linter_config = R"toml([[source]]
name = "speed"
files = ["*.c"]
command = '''LC_ALL=C awk '
  /^void/ { hot = /hot/ }
  hot && (column = index($0, "slow")) {
    range = sprintf("{\"start\":{\"line\":%d,\"column\":%d},\"end\":{\"line\":%d,\"column\":%d}}",
                    FNR, column, FNR, column + 4)
    printf "{\"message\":\"Speed this up\",\"code\":{\"value\":\"S1\"},"
    printf "\"location\":{\"path\":\"%s\",\"range\":%s},", FILENAME, range
    printf "\"suggestions\":[{\"range\":%s,\"text\":\"fast\"}]}\n", range
  }' {files} '''
)toml";

/// This formatter does to every line what `with_formatting` does.
constexpr auto formatter_config = R"toml([[formatter]]
name = "spacing"
files = ["*.c"]
command = '''for file in {files}; do sed 's/);/) ;/' "$file" > "$file.new" && mv "$file.new" "$file"; done'''
)toml";

}  // namespace

const Lines& lines_in(const Tree& tree, const std::string& path) {
  static const Lines none;
  const auto file = tree.find(path);
  return file == tree.end() ? none : file->second;
}

ModelledRepo::ModelledRepo(unsigned seed)
    : author_(seed),
      has_formatter_(seed % 2 == 0),
      working_{{"a.c", new_file(10)}},
      repo_({{"a.c", render(working_.at("a.c"))},
             {"fixwright.toml", std::string(linter_config) + (has_formatter_ ? formatter_config : "")}}),
      index_(working_),
      history_{working_},
      other_branch_{working_} {
  repo_.sh("git branch other");
}

std::string ModelledRepo::any_path() {
  if (one_in(2)) return "a.c";
  return std::next(working_.begin(), static_cast<std::ptrdiff_t>(author_.below(working_.size())))->first;
}

void ModelledRepo::edit(const std::string& path, void (Author::*change)(Lines&)) {
  (author_.*change)(working_.at(path));
  repo_.write(path, render(working_.at(path)));
}

void ModelledRepo::create_file() {
  const std::string path = working_.contains("b.c") ? "c.c" : "b.c";
  if (working_.contains(path)) return;
  working_[path] = new_file(3);
  repo_.write(path, render(working_.at(path)));
}

void ModelledRepo::stage(const std::string& path) {
  repo_.sh("git add " + path);
  index_[path] = working_.at(path);
}

void ModelledRepo::commit() {
  const bool includes_unstaged = one_in(2);
  repo_.sh(fmt::format("git commit -q --allow-empty -m work {}", includes_unstaged ? "--all" : ""));
  if (includes_unstaged) {
    for (auto& [path, lines] : index_) lines = working_.at(path);
  }
  history_.push_back(index_);
}

void ModelledRepo::reset() {
  const bool drops_commit = history_.size() > 1 && one_in(2);
  const bool is_hard = one_in(2);
  repo_.sh(fmt::format("git reset -q {} HEAD~{}", is_hard ? "--hard" : "--mixed", drops_commit ? 1 : 0));
  if (drops_commit) history_.pop_back();
  if (is_hard) discard_changes();
  index_ = head();
}

void ModelledRepo::switch_branch() {
  on_main_ = !on_main_;
  repo_.sh(fmt::format("git switch -qf {}", on_main_ ? "main" : "other"));
  std::swap(history_, other_branch_);
  discard_changes();
}

CommandEffect ModelledRepo::run(const Strings& arguments, Direction direction, bool kill_first) {
  const bool was_killed = kill_first && run_and_kill(arguments);
  const auto exit = execute(repo_.command(arguments));
  CommandEffect effect{
      .log = fmt::format("{}{}\n{}{}", join(arguments, " "), kill_first ? " (after a kill)" : "", exit.out, exit.err),
      .was_killed = was_killed};
  INFO(effect.log);
  REQUIRE(exit.how == Exit::How::exited);

  // The product warns if it cannot format a fix, but the warning of a killed run is lost.
  const bool may_skip_formatting = kill_first || effect.log.find("not formatted") != std::string::npos;
  const auto follow = [&](Tree& tree, const Files& files, std::vector<int> Edits::*layer) {
    REQUIRE(files.size() == tree.size());
    for (auto& [path, lines] : tree) {
      CAPTURE(path);
      const auto edited = copy_edits(lines, files.at(path), direction, may_skip_formatting);
      if (!edited.empty()) effect.edits[path].*layer = edited;
    }
  };
  auto new_head = head();
  follow(new_head, read_files("git ls-tree -r --name-only HEAD", &TestRepo::head), &Edits::head);
  if (!effect.edits.empty()) history_.push_back(std::move(new_head));
  REQUIRE(std::stoul(repo_.sh("git rev-list --count HEAD")) == history_.size());
  follow(index_, read_files("git ls-files", &TestRepo::staged), &Edits::index);
  follow(working_, read_files("ls", &TestRepo::read), &Edits::working);
  return effect;
}

Lines ModelledRepo::new_file(int functions) {
  auto lines = author_.file(functions);
  for (int count = 0; count < functions; ++count) author_.toggle_hot_mark(lines);
  return lines;
}

void ModelledRepo::discard_changes() {
  for (const auto& [path, lines] : index_) working_.erase(path);
  for (const auto& [path, lines] : head()) working_[path] = lines;
  index_ = head();
}

bool ModelledRepo::run_and_kill(const Strings& arguments) {
  const auto exit = repo_.try_sh(
      fmt::format(R"("$FIXWRIGHT" {} & sleep 0.{:03}; kill -9 $!; wait $!)", join(arguments, " "), author_.below(80)));
  constexpr int status_after_kill = 128 + 9;
  return exit.status == status_after_kill;
}

Files ModelledRepo::read_files(const std::string& listing,
                               std::string (TestRepo::*read)(const std::string&) const) const {
  Files files;
  for (const auto& path : split_copies(repo_.sh(listing), '\n')) {
    if (path != "fixwright.toml") files[path] = (repo_.*read)(path);
  }
  return files;
}

std::vector<int> ModelledRepo::copy_edits(Lines& lines, const std::string& text, Direction direction,
                                          bool may_skip_formatting) const {
  INFO("the text was\n" << render(lines) << "and is now\n" << text);
  std::vector<int> edited;
  std::string_view rest = text;
  for (auto& line : lines) {
    if (!rest.starts_with(line.text)) {
      auto expected = direction == Direction::fix ? with_fix(line.text) : without_fix(line.text);
      CAPTURE(line.text);
      REQUIRE(expected != line.text);
      const bool is_left_unformatted = may_skip_formatting && rest.starts_with(expected);
      if (direction == Direction::fix && has_formatter_ && !is_left_unformatted) expected = with_formatting(expected);
      REQUIRE(rest.substr(0, expected.size()) == expected);
      line.text = expected;
      edited.push_back(line.id);
    }
    rest.remove_prefix(line.text.size());
  }
  REQUIRE(rest.empty());
  return edited;
}

}  // namespace fixwright::test
