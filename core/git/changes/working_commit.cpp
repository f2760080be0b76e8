#include "core/git/changes/working_commit.hpp"

#include "core/base/error.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

ObjectId write_work_tree(const Repository& repository, const std::string& temporary_index) {
  // With a copy of the user's index, git reads only the changed files. It needs the index's time to tell which they
  // are.
  const auto modified_ns = file_info(repository.index_file()).modified_ns;
  if (const auto index = read_file(repository.index_file())) {
    write_file(temporary_index, *index);
    set_modified(temporary_index, modified_ns);
  }
  const auto git = repository.git().with_variable("GIT_INDEX_FILE", temporary_index);
  const auto without_side_effects = [](const Strings& command) {
    Strings arguments{"-c", "core.hooksPath=/dev/null", "-c", "core.splitIndex=false", "-c", "core.safecrlf=false"};
    arguments.insert(arguments.end(), command.begin(), command.end());
    return arguments;
  };
  // The status 1 means that some paths were left out, such as an unreadable file or an empty repository.
  const auto added = git.attempt(without_side_effects({"add", "--all", "--ignore-errors"}));
  if (!added.ok() && added.status != 1) fail("`git add` {}: {}", added.describe(), added.tail());
  return git.line(without_side_effects({"write-tree"}));
}

}  // namespace

ObjectId store_work_tree(const Repository& repository, const ObjectId& parent, const std::string& temporary_index) {
  ObjectId tree;
  make_directories(parent_of(temporary_index));
  try {
    tree = write_work_tree(repository, temporary_index);
  } catch (const Error&) {
    remove_path(temporary_index);
    throw;
  }
  remove_path(temporary_index);
  // The user may have no identity, and nobody reads this one.
  Strings arguments{"-c", "user.name=fixwright", "-c", "user.email=fixwright@localhost"};
  arguments.insert(arguments.end(), {"commit-tree", "--no-gpg-sign", "-m", "The work tree before a turn", tree});
  if (!parent.empty()) arguments.insert(arguments.end(), {"-p", parent});
  return repository.git().line(arguments);
}

}  // namespace fixwright
