#pragma once

#include <cstdint>
#include <map>

#include "tests/support/line_model.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {

/// The lines of each file, by path.
using Tree = std::map<std::string, Lines>;

/// Returns no lines if the tree lacks the file.
const Lines& lines_in(const Tree& tree, const std::string& path);

/// The lines that one command has edited in each of a file's three texts, by id.
struct Edits {
  std::vector<int> head;
  std::vector<int> index;
  std::vector<int> working;
};

enum class Direction : std::uint8_t { fix, undo };

/// What a command printed, and what it did to each file that it changed.
struct CommandEffect {
  std::string log;
  bool was_killed = false;  ///< A first run of the command was killed before it had finished.
  std::map<std::string, Edits> edits;
};

/// A real repository in which a user works at random, and a model that knows which line is which in HEAD, the index and
/// the working tree. It has a linter, and with an even seed also a formatter.
class ModelledRepo {
public:
  explicit ModelledRepo(unsigned seed);

  const TestRepo& repo() const { return repo_; }
  const Tree& head() const { return history_.back(); }
  const Tree& index() const { return index_; }
  const Tree& working() const { return working_; }

  /// All random choices come from one sequence, so that a seed repeats a whole run.
  std::size_t below(std::size_t limit) { return author_.below(limit); }
  bool one_in(std::size_t count) { return below(count) == 0; }
  std::string any_path();

  void edit(const std::string& path, void (Author::*change)(Lines&));
  /// The new file is untracked until the user happens to stage it.
  void create_file();
  void stage(const std::string& path);
  void commit();
  void reset();
  void switch_branch();

  /// Runs the command, and copies its edits into the model. It requires that each is a fix or an undo of one line, and
  /// that nothing else has changed. The caller checks that they are on the right lines.
  CommandEffect run(const Strings& arguments, Direction direction, bool kill_first);

private:
  Lines new_file(int functions);
  /// Models a forced checkout of HEAD, which keeps only the untracked files that are not in its way.
  void discard_changes();
  /// Starts the command and kills it at a random moment. Returns false if it had finished by then.
  bool run_and_kill(const Strings& arguments);
  /// Reads the files that the shell command lists, apart from the config.
  Files read_files(const std::string& listing, std::string (TestRepo::*read)(const std::string&) const) const;
  /// Makes `lines` equal to `text` by fixing or undoing single lines, and returns their ids.
  std::vector<int> copy_edits(Lines& lines, const std::string& text, Direction direction,
                              bool may_skip_formatting) const;

  Author author_;
  bool has_formatter_;
  Tree working_;
  TestRepo repo_;
  Tree index_;
  std::vector<Tree> history_;  ///< The commits of the current branch, oldest first.
  std::vector<Tree> other_branch_;
  bool on_main_ = true;
};

}  // namespace fixwright::test
