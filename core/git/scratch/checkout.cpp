#include "core/git/scratch/checkout.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>

#include "core/base/error.hpp"
#include "core/config/command_directory.hpp"
#include "core/exec/shell.hpp"
#include "core/git/scratch/scratch_config.hpp"
#include "core/git/scratch/scratch_repository.hpp"
#include "core/git/scratch/sharing.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

/// The directory keeps the work tree's name, since some tools name the project after it.
std::string directory_for(const Repository& real, std::size_t slot) {
  const auto top = join_path(user_directory("XDG_CACHE_HOME", ".cache"), Digest().add(real.git_dir()).hex());
  make_directories(top);
  ::chmod(top.c_str(), 0700);
  const auto name = name_of(real.root());
  return fmt::format("{}/{}/{}", real_path(top), slot == Checkout::base_slot ? "base" : std::to_string(slot),
                     name.empty() ? "root" : name);
}

void restore_files(const Repository& real, const std::string& directory, const Head& head, bool first_time);

/// Fills in the submodules that the user has checked out, at the commits that `commit` records.
void restore_submodules(const Repository& real, const std::string& directory, const ObjectId& commit, bool first_time) {
  if (!exists(directory + "/.gitmodules")) return;
  const auto listing = Listing::of_commit(Git(directory), commit);
  for (const auto& [path, entry] : listing.entries()) {
    if (entry.mode != Mode::submodule || !exists(join_path(real.root(), path) + "/.git")) continue;
    const auto module = Repository::find(join_path(real.root(), path));
    if (!module || !module->git().attempt({"cat-file", "-e", entry.id}).ok()) continue;
    const auto copy = join_path(directory, path);
    if (first_time || !exists(copy + "/.git")) make_scratch_repository(*module, copy, {});
    restore_files(*module, copy, {entry.id, {}}, first_time);
  }
}

void restore_files(const Repository& real, const std::string& directory, const Head& head, bool first_time) {
  const auto git = scratch_git(directory);
  set_scratch_head(directory, head);
  const Strings read_tree{"read-tree", "-u", "--reset", head.commit};
  if (!git.attempt(read_tree).ok()) {
    // A filter may be a tracked script that is not there yet.
    git.output(with_filters_required(real, false, read_tree));
    remove_path(directory + "/.git/index");
    git.output(read_tree);
  }
  git.output({"clean", "-ffdq"});
  restore_submodules(real, directory, head.commit, first_time);
}

}  // namespace

Checkout::Checkout(Consent consent, const Repository& real, std::size_t slot, Strings shared, std::string setup,
                   std::stop_token stop, Strings projects)
    : consent_(consent),
      real_(real),
      git_(scratch_git(directory_for(real, slot))),
      shared_(std::move(shared)),
      setup_(std::move(setup)),
      stop_(std::move(stop)),
      projects_(std::move(projects)) {}

void Checkout::check_out(const Head& head) {
  const bool first_time = !created_;
  if (first_time) make_scratch_repository(real_, directory(), shared_);
  restore_files(real_, directory(), head, first_time);
  created_ = true;
}

bool Checkout::is_clean_after_commit(bool files_are_clean) const {
  const auto is_silent = [&](Strings arguments) {
    const auto exit = git_.attempt(std::move(arguments));
    return exit.ok() && exit.out.empty();
  };
  // git makes the commit from the index as pre-commit left it, so only a later hook can make the two differ.
  const bool has_later_hooks = real_.has_hook("prepare-commit-msg") || real_.has_hook("commit-msg");
  return !exists(directory() + "/.gitmodules") &&
         (files_are_clean || is_silent({"ls-files", "--modified", "--others", "--directory", "--exclude-standard"})) &&
         (!has_later_hooks || is_silent({"diff-index", "--cached", "--name-only", "HEAD", "--"}));
}

void Checkout::reset(const Head& head) {
  if (std::exchange(clean_at_, {}) == head.commit && ready_) return set_scratch_head(directory(), head);
  try {
    check_out(head);
  } catch (const Error&) {
    // It is only a cache, and any command may have damaged it.
    remove_path(directory());
    created_ = ready_ = false;
    check_out(head);
  }
  if (!ready_) set_up();
  ready_ = true;
}

void Checkout::set_up() {
  const auto links_record = directory() + "/.git/fixwright/shared";
  for (const auto& path : nul_separated(read_file(links_record).value_or("")))
    remove_path(join_path(directory(), path));
  write_file(links_record, nul_terminated(shared_));
  for (const auto& path : shared_) share_into(real_.root(), directory(), path);

  const auto setup_record = directory() + "/.git/fixwright/setup";
  if (setup_.empty() || read_file(setup_record) == setup_) return;
  constexpr double setup_timeout = 3600;
  auto command = shell({"setup", setup_, setup_timeout});
  command.stop = setup_stop_;
  if (const auto exit = execute(command); !exit.ok()) {
    fail("the `setup` command {} in {}. Mend it in fixwright.toml.\n{}", exit.describe(), directory(), exit.tail());
  }
  write_scratch_config(real_, directory());
  // What it made must outlast each reset, also where the project does not ignore it; what it edited must not.
  git_.output({"read-tree", "-u", "--reset", "HEAD"});
  auto kept = read_file(directory() + "/.git/fixwright/exclude").value_or("");
  for (const auto& path :
       nul_separated(git_.output({"ls-files", "--others", "--exclude-standard", "--directory", "-z"})))
    kept += ignore_pattern(path) + '\n';
  write_file(directory() + "/.git/fixwright/exclude", kept);
  append_file(directory() + "/.git/info/exclude", kept);
  write_file(setup_record, setup_);
}

void Checkout::stage(const Patch& patch) const {
  const bool is_sparse = real_.config_flag("core.sparsecheckout");
  Strings paths;
  for (const auto& [path, file] : patch) {
    const auto target = join_path(directory(), path);
    // A file outside a sparse checkout comes in first, so that git reads it and it keeps its mode.
    if (is_sparse && !exists(target) && git_.attempt({"update-index", "--no-skip-worktree", "--", path}).ok())
      git_.output({"checkout-index", "--", path});
    if (file.after) {
      write_file(target, file.after->view(), file.executable.value_or(file_info(target).executable()) ? 0777 : 0666);
    } else {
      remove_path(target);
    }
    paths.push_back(path);
  }
  if (!paths.empty()) git_.output({"update-index", "--add", "--remove", "-z", "--stdin"}, nul_terminated(paths));
}

Environment Checkout::environment(const std::string& cwd) const {
  // Python trusts a cached file whose source has the same size and second, as two fixes in a row can.
  Environment environment{{"PYTHONDONTWRITEBYTECODE", "1"}, {"PWD", directory()}};
  // cargo tells old from new by file times, so in a shared target directory it would take the user's build for ours.
  environment["CARGO_TARGET_DIR"] = std::nullopt;
  // Its cache goes by content but holds paths, so each tree would be told of the other's files.
  environment["GOLANGCI_LINT_CACHE"] = directory() + "/.git/fixwright/golangci-lint";
  std::string tools;
  for (const auto& path : shared_) {
    const auto is_anothers = [&](const auto& project) { return is_within(project, path) && !is_within(project, cwd); };
    if (std::ranges::any_of(projects_, is_anothers)) continue;
    const auto shared = join_path(directory(), path);
    for (const auto* bin : {"/bin", "/.bin"}) tools += exists(shared + bin) ? shared + bin + ':' : "";
    if (exists(shared + "/pyvenv.cfg")) environment["VIRTUAL_ENV"] = shared;
  }
  // Where a search path leads into the work tree, the same place in this checkout is searched first.
  for (const auto* variable : {"PATH", "PYTHONPATH", "NODE_PATH"}) {
    const char* value = std::getenv(variable);
    if (value == nullptr) continue;
    Strings directories;
    for (const auto each : split(value, ':')) {
      const auto inside = path_below(real_.root(), each);
      if (inside) directories.push_back(join_path(directory(), *inside));
      if (!inside || !exists(directories.back())) directories.emplace_back(each);
    }
    environment[variable] = join(directories, ":");
  }
  // An active Python environment that is not shared would import from the user's tree.
  for (const auto& python : environment.contains("VIRTUAL_ENV") ? Strings() : python_environments()) {
    for (const auto& each : editable_directories(real_.root(), python)) {
      auto& modules = environment["PYTHONPATH"];
      modules = (modules ? *modules + ':' : "") + join_path(directory(), each);
    }
  }
  environment["PATH"] = tools + environment["PATH"].value_or(search_path());
  return environment;
}

Command Checkout::shell(const NamedCommand& named, const Strings& files) const {
  // To its callers, a command whose directory is not in this tree is one that cannot start.
  static const NamedCommand no_directory{{}, R"(printf 'the folder %s is not in this checkout\n' {files}; exit 127)"};
  auto command = exists(join_path(directory(), named.cwd))
                     ? shell_command(consent_, named, directory(), files, environment(named.cwd))
                     : shell_command(consent_, no_directory, directory(), {named.cwd});
  command.stop = stop_;
  return command;
}

ObjectId Checkout::staged_tree() const {
  return git_.line({"write-tree"});
}

Strings Checkout::changed_submodules() const {
  if (!exists(directory() + "/.gitmodules")) return {};
  return nul_separated(git_.output({"diff", "--name-only", "-z", "--no-ext-diff", "--ignore-submodules=untracked"}));
}

EntryChanges Checkout::changes_since(const ObjectId& tree) const {
  git_.output(real_.config_flag("core.sparsecheckout") ? Strings{"add", "--all", "--sparse"} : Strings{"add", "--all"});
  return parse_raw_diff(git_.output({"diff-index", "--cached", "--raw", "-z", "--no-renames", tree}));
}

}  // namespace fixwright
