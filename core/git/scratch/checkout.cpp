#include "core/git/scratch/checkout.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/base/error.hpp"
#include "core/config/command_directory.hpp"
#include "core/exec/project_tools.hpp"
#include "core/exec/shell.hpp"
#include "core/git/objects.hpp"
#include "core/git/scratch/cache_slots.hpp"
#include "core/git/scratch/cargo_directories.hpp"
#include "core/git/scratch/file_times.hpp"
#include "core/git/scratch/python_environments.hpp"
#include "core/git/scratch/scratch_config.hpp"
#include "core/git/scratch/scratch_repository.hpp"
#include "core/git/scratch/sharing.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

std::string name_of_slot(std::size_t slot) {
  switch (slot) {
    case Checkout::base_slot: return "base";
    case Checkout::own_packages_slot: return "base-packages";
    case Checkout::change_slot: return "change";
    case Checkout::sparse_slot: return "sparse";
    default: return std::to_string(slot);
  }
}

/// The checkout has the same directory name as the work tree, because some tools derive the project's name from it.
std::string checkout_directory(const Repository& real, std::size_t slot) {
  const auto name = name_of(real.root());
  return join_path(use_cache_slot(real, name_of_slot(slot)), name.empty() ? "root" : name);
}

void restore_files(const Repository& real, const std::string& directory, const Head& head, bool first_time);

/// Checks out the submodules that the user has checked out, at the commits that `commit` records.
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
  const Strings read_tree{"read-tree", "-u", "--reset", commit_or_empty_tree(real, head.commit)};
  if (!git.attempt(read_tree).ok()) {
    // A filter may be a tracked script that is not checked out yet. So check out once with optional filters, and then
    // write every file again.
    git.output(with_filters_required(real, false, read_tree));
    remove_path(directory + "/.git/index");
    git.output(read_tree);
  }
  git.output({"clean", "-ffdq"});
  restore_submodules(real, directory, head.commit, first_time);
}

/// Redirects the entries of search paths that point into the user's directory `from` to the same directories in its
/// copy `to`. An entry is also kept if the copy does not have that directory.
void redirect_search_paths(const std::string& from, const std::string& to, Environment& variables) {
  for (const auto* variable : {"PATH", "PYTHONPATH", "NODE_PATH"}) {
    const char* inherited = std::getenv(variable);
    if (inherited == nullptr) continue;
    Strings directories;
    for (const auto& entry : split_copies(variables[variable].value_or(inherited), ':')) {
      const auto inside = path_below(from, entry);
      if (inside) directories.push_back(join_path(to, *inside));
      if (!inside || !exists(directories.back())) directories.push_back(entry);
    }
    variables[variable] = join(directories, ":");
  }
}

/// An active Python environment with editable installs would import from the user's work tree. PYTHONPATH takes
/// precedence over those installs, so the same directories of the checkout are added to it.
void override_editable_installs(const Strings& environments, const std::string& root, const std::string& checkout,
                                Environment& variables) {
  for (const auto& python : environments) {
    for (const auto& directory : editable_directories(root, python)) {
      auto& modules = variables["PYTHONPATH"];
      modules = (modules ? *modules + ':' : "") + join_path(checkout, directory);
    }
  }
}

/// `uv run` and `pnpm exec` take packages that were installed in another directory for outdated, and would install them
/// again. That needs the network, and for uv it would change an environment that the user's variable names.
void keep_installed_packages(const Strings& shared, const std::string& checkout, Environment& variables) {
  const char* uv_environment = std::getenv("UV_PROJECT_ENVIRONMENT");
  if (uv_environment != nullptr && *uv_environment == '/') variables["UV_NO_SYNC"] = "1";
  // A conda environment cannot be copied, so pip may install only into a virtualenv, such as one that the command
  // makes.
  if (const char* conda = std::getenv("CONDA_PREFIX"); conda != nullptr && *conda != '\0')
    variables["PIP_REQUIRE_VIRTUALENV"] = "1";
  for (const auto& path : shared) {
    if (name_of(path) == "node_modules") {
      variables["pnpm_config_verify_deps_before_run"] = "false";
    } else if (exists(join_path(checkout, path) + "/pyvenv.cfg")) {
      variables["UV_NO_SYNC"] = "1";
    }
  }
}

}  // namespace

Checkout::Checkout(Consent consent, const Repository& real, std::size_t slot, SharedFiles shared, std::string setup,
                   std::stop_token stop, Strings projects)
    : consent_(consent),
      real_(real),
      git_(scratch_git(checkout_directory(real, slot))),
      shared_(std::move(shared.paths)),
      virtualenvs_(std::move(shared.virtualenvs)),
      setup_(std::move(setup)),
      stop_(std::move(stop)),
      projects_(std::move(projects)) {}

void Checkout::note_clean_at(ObjectId commit) {
  write_file(clean_record(), commit);
  clean_at_ = std::move(commit);
}

bool Checkout::was_left_clean_at(const ObjectId& commit) const {
  return !commit.empty() && read_file(clean_record()) == commit &&
         is_unchanged_since(git_, real_.hash_kind(), file_info(clean_record()).changed_ns);
}

void Checkout::check_out(const Head& head) {
  const bool first_time = !created_;
  if (first_time) make_scratch_repository(real_, directory(), shared_);
  const bool is_clean = first_time && was_left_clean_at(head.commit);
  remove_path(clean_record());
  if (is_clean) {
    set_scratch_head(directory(), head);
    created_ = true;
    return;
  }
  // The last command may have written versions of its own, which a tool may have seen.
  separate_all_versions(git_, real_.hash_kind());
  restore_files(real_, directory(), head, first_time);
  created_ = true;
  has_restored_files_ = true;
}

void Checkout::separate_versions(const Patch& staged) {
  if (std::exchange(has_restored_files_, false)) return separate_all_versions(git_, real_.hash_kind());
  Strings paths;
  for (const auto& file : staged) paths.push_back(file.first);
  separate_versions_of(git_, paths);
}

bool Checkout::is_clean_after_commit(bool files_are_clean) const {
  const auto prints_nothing = [&](Strings arguments) {
    const auto exit = git_.attempt(std::move(arguments));
    return exit.ok() && exit.out.empty();
  };
  // git commits the index as it is after the pre-commit hook, so only a later hook can make the index differ from HEAD.
  const bool has_later_hooks = real_.has_hook("prepare-commit-msg") || real_.has_hook("commit-msg");
  return !exists(directory() + "/.gitmodules") &&
         (files_are_clean ||
          prints_nothing({"ls-files", "--modified", "--others", "--directory", "--exclude-standard"})) &&
         (!has_later_hooks || prints_nothing({"diff-index", "--cached", "--name-only", "HEAD", "--"}));
}

void Checkout::reset(const Head& head) {
  if (must_share_again_.exchange(false)) ready_ = false;
  const bool is_already_clean = ready_ && !clean_at_.empty() && clean_at_ == head.commit;
  clean_at_.clear();
  if (is_already_clean) {
    remove_path(clean_record());
    set_scratch_head(directory(), head);
    return;
  }
  try {
    check_out(head);
  } catch (const Error&) {
    // Any command may have damaged the checkout. It is only a cache, so start again.
    remove_path(directory());
    created_ = false;
    ready_ = false;
    check_out(head);
  }
  if (ready_) return;
  install_shared_paths();
  // Before the first commit there is no file yet that `setup` could read.
  if (!head.commit.empty()) run_setup_if_changed();
  ready_ = true;
}

void Checkout::install_shared_paths() const {
  // The record lists what the previous run shared, which may no longer be shared.
  const auto links_record = directory() + "/.git/fixwright/shared";
  const auto previously_shared = nul_separated(read_file(links_record).value_or(""));
  for (const auto& path : previously_shared) {
    if (std::ranges::count(shared_, path) == 0) remove_path(join_path(directory(), path));
  }
  write_file(links_record, nul_terminated(shared_));
  for (const auto& path : shared_) share_into(real_, directory(), path);
  share_virtualenvs_into(real_, directory(), virtualenvs_);
}

void Checkout::run_setup_if_changed() const {
  const auto setup_record = directory() + "/.git/fixwright/setup";
  if (setup_.empty() || read_file(setup_record) == setup_) return;
  constexpr double setup_timeout = 3600;
  auto command = shell({"setup", setup_, setup_timeout});
  command.stop = setup_stop_;
  auto copies = shared_;
  for (const auto& virtualenv : virtualenvs_) copies.push_back(virtualenv_copy(directory(), virtualenv));
  const auto shared_before = digest_of_shared(directory(), copies);
  if (const auto exit = execute(command); !exit.ok()) {
    fail("the `setup` command {} in {}. Fix it in fixwright.toml.\n{}", exit.describe(), directory(), exit.tail());
  }
  write_scratch_config(real_, directory());
  // The edits that `setup` made to tracked files are discarded, and the files that it created are kept.
  git_.output({"read-tree", "-u", "--reset", "HEAD"});
  ignore_setup_output();
  // What `setup` has written into a shared path is undone before the next run, so such a `setup` must run again then.
  if (digest_of_shared(directory(), copies) == shared_before) write_file(setup_record, setup_);
}

/// Ignores every untracked file, so that `reset` keeps the output of `setup` even if the project does not ignore it.
void Checkout::ignore_setup_output() const {
  auto excluded = read_file(directory() + "/.git/fixwright/exclude").value_or("");
  const auto untracked = git_.output({"ls-files", "--others", "--exclude-standard", "--directory", "-z"});
  for (const auto& path : nul_separated(untracked)) excluded += ignore_pattern(path) + '\n';
  write_file(directory() + "/.git/fixwright/exclude", excluded);
  append_file(directory() + "/.git/info/exclude", excluded);
}

void Checkout::keep_untracked(Strings tool_directories) {
  ignore_setup_output();
  tool_directories_ = std::move(tool_directories);
}

void Checkout::stage(const Patch& patch) const {
  const bool is_sparse = real_.config_flag("core.sparsecheckout");
  Strings paths;
  // Files are removed first, because a new file may need the name of one for its directory.
  for (const auto& [path, file] : patch) {
    if (!file.after) remove_path(join_path(directory(), path));
  }
  for (const auto& [path, file] : patch) {
    const auto target = join_path(directory(), path);
    // A file outside a sparse checkout is checked out first, so that git notices our edit and the file keeps its mode.
    if (is_sparse && !exists(target) && git_.attempt({"update-index", "--no-skip-worktree", "--", path}).ok())
      git_.output({"checkout-index", "--", path});
    if (file.after) {
      if (file_info(target).kind == FileKind::directory) remove_path(target);
      write_file(target, file.after->view(), file.executable.value_or(file_info(target).executable()) ? 0777 : 0666);
    } else if (file_info(target).kind != FileKind::directory) {
      remove_path(target);
    }
    paths.push_back(path);
  }
  if (!paths.empty())
    git_.output({"update-index", "--add", "--remove", "--replace", "-z", "--stdin"}, nul_terminated(paths));
}

std::string Checkout::activate_shared_tools(const std::string& cwd, Environment& variables) const {
  std::string tools;
  for (const auto& path : tool_directories_) {
    const auto is_other_project = [&](const auto& project) {
      return is_within(project, path) && !is_within(project, cwd);
    };
    if (std::ranges::any_of(projects_, is_other_project)) continue;
    const auto shared = join_path(directory(), path);
    for (const auto* bin : {"/bin", "/.bin"}) {
      if (exists(shared + bin)) tools += shared + bin + ':';
    }
    if (exists(shared + "/pyvenv.cfg")) variables["VIRTUAL_ENV"] = shared;
  }
  return tools;
}

void Checkout::use_virtualenv_copies(Environment& variables) const {
  for (const auto& virtualenv : virtualenvs_) {
    const auto copy = virtualenv_copy(directory(), virtualenv);
    redirect_search_paths(virtualenv, copy, variables);
    for (const auto* variable : virtualenv_variables) {
      if (virtualenv_named_by(variable) == virtualenv) variables.try_emplace(variable, copy);
    }
  }
}

Environment Checkout::environment(const std::string& cwd) const {
  // Python reuses cached bytecode if the source has the same size and the same time in seconds. A fixer that edits and
  // tests in quick turns can produce such a source.
  Environment variables{{"PYTHONDONTWRITEBYTECODE", "1"}, {"PWD", directory()}};
  keep_cargo_in_checkout(directory(), cwd, variables);
  keep_installed_packages(shared_, directory(), variables);
  // golangci-lint's cache is keyed by content but stores paths, so a shared cache would report the other tree's paths.
  variables["GOLANGCI_LINT_CACHE"] = directory() + "/.git/fixwright/golangci-lint";
  auto tools = activate_shared_tools(cwd, variables);
  const bool has_shared_virtualenv = variables.contains("VIRTUAL_ENV");
  use_virtualenv_copies(variables);
  redirect_search_paths(real_.root(), directory(), variables);
  // The editable installs of a shared virtualenv have been redirected by `share_into`.
  if (!has_shared_virtualenv) {
    auto environments = python_environments();
    // Poetry finds its environment by the project's path, so in a checkout it would create an empty one.
    if (const auto external = external_virtualenv(real_.root(), cwd); !external.empty()) {
      const bool is_copied = std::ranges::count(virtualenvs_, external) > 0;
      const auto used = is_copied ? virtualenv_copy(directory(), external) : external;
      variables["VIRTUAL_ENV"] = used;
      tools += used + "/bin:";
      environments.push_back(external);
    }
    // So have those of the copies.
    std::erase_if(environments, [&](const std::string& each) { return std::ranges::count(virtualenvs_, each) > 0; });
    override_editable_installs(environments, real_.root(), directory(), variables);
  }
  variables["PATH"] = tools + variables["PATH"].value_or(search_path());
  return variables;
}

Command Checkout::shell(const NamedCommand& named, const Strings& files) const {
  // If the command's directory is missing from this commit, a substitute exits with 127, so that callers see a command
  // that cannot start.
  static const NamedCommand no_directory{{},
                                         R"(printf 'the directory %s is not in this checkout\n' {files}; exit 127)"};
  auto command = exists(join_path(directory(), named.cwd))
                     ? shell_command(consent_, named, directory(), files, environment(named.cwd))
                     : shell_command(consent_, no_directory, directory(), {named.cwd});
  command.stop = stop_;
  // This waits until a command is due, so that versions which no tool sees push no file's time into the future.
  separate_all_versions(git_, real_.hash_kind());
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
