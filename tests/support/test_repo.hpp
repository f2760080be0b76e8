#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/data/node.hpp"
#include "core/exec/process.hpp"
#include "core/system/files.hpp"
#include "tests/support/catch.hpp"

namespace fixwright::test {

using Files = std::map<std::string, std::string>;
using Codes = std::map<std::string, std::string>;

/// A command's JSON output.
struct Output {
  Document document;
  std::string errors;

  Node operator[](std::string_view key) const { return document.root()[key]; }
};

/// The execution summary of `fix`, by finding id. The constructor checks that each finding is in exactly one of its
/// lists.
struct Run : Output {
  explicit Run(Output output);

  Strings fixed;  ///< Sorted.
  Codes failed;
  Codes skipped;
  std::map<std::string, Node> entries;
};

/// A real repository with one commit. Its root is the directory `work` inside a temporary directory, which scripts know
/// as $SIDE and which also holds $HOME. While the object exists, this process has those environment variables too.
class TestRepo {
public:
  explicit TestRepo(const Files& files, const Files& config = {}, const Strings& init_flags = {});
  TestRepo(const TestRepo&) = delete;
  TestRepo& operator=(const TestRepo&) = delete;
  ~TestRepo();

  std::string side;
  std::string root;
  std::string base;  ///< The user's last commit, from which `commits` counts.

  /// Runs a shell command in `root`, requires it to succeed, and returns its output.
  std::string sh(const std::string& command) const;
  Exit try_sh(const std::string& command) const;

  void write(const std::string& path, std::string_view bytes) const;
  std::string read(const std::string& path) const;
  std::string head(const std::string& path) const;
  std::string staged(const std::string& path) const;
  /// Returns every file in the work tree.
  Files tree() const;
  Strings status() const;
  /// Commits everything as the user.
  void commit(const std::string& message);
  Strings commits() const;
  bool untouched() const { return commits().empty() && status().empty(); }

  /// These write a file below `side`, or at an absolute path, and return its path.
  std::string report(std::string_view content, const std::string& name = "report.json") const;
  std::string script(const std::string& name, std::string_view body) const;
  void hook(const std::string& name, std::string_view body) const { script(root + "/.git/hooks/" + name, body); }
  /// Returns the lines that scripts have appended to "$SIDE/name".
  Strings log(const std::string& name = "log") const;

  Command command(Strings arguments) const;
  /// These run fixwright, and require it to exit with `status`.
  Exit fixwright(Strings arguments, int status = 0) const;
  Output json(Strings arguments, int status = 0) const;
  Run fix(Strings arguments, int status = 0) const;
  /// Runs `list`, and returns each finding's value for `key`, by id.
  Codes listed(Strings arguments, std::string_view key = "status") const;

private:
  Environment saved_environment_;
};

/// Returns whether the program is on PATH. If it is not, the test warns that it is skipped, or fails in CI.
bool available(const std::string& program);

/// Waits until the condition holds, and fails the test after a minute.
void wait_for(const std::string& what, const std::function<bool()>& condition);

}  // namespace fixwright::test
