#include "core/workspace/hook_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/error.hpp"
#include "core/data/node.hpp"
#include "core/exec/command_words.hpp"
#include "core/git/configured_hooks.hpp"
#include "core/git/hooks.hpp"
#include "core/system/files.hpp"
#include "core/workspace/committed_files.hpp"

namespace fixwright {
namespace {

constexpr std::uint64_t max_script_size = 1U << 20U;

/// Returns the config files of the usual hook managers. Do not reorder them: stored consent depends on the order.
Strings manager_configs() {
  Strings names{".pre-commit-config.yaml", "lefthook.yml",          ".lefthook.yml",
                "lefthook.yaml",           ".lintstagedrc",         ".lintstagedrc.json",
                ".lintstagedrc.yaml",      "lint-staged.config.js", "lint-staged.config.mjs"};
  for (const auto* stem :
       {".pre-commit-config", "prek", "lefthook", ".lefthook", ".config/lefthook", "lefthook-local", ".lefthook-local",
        ".lintstagedrc", "lint-staged.config", ".nano-staged", ".huskyrc", "husky.config", ".simple-git-hooks",
        "simple-git-hooks", ".commitlintrc", "commitlint.config", ".overcommit"}) {
    for (const auto* extension : {".yml", ".yaml", ".json", ".toml", ".js", ".cjs", ".mjs", ".ts"}) {
      if (auto name = std::string(stem) + extension; std::ranges::count(names, name) == 0)
        names.push_back(std::move(name));
    }
  }
  names.insert(names.end(), {".huskyrc", ".commitlintrc", "hk.pkl", ".config/hk.pkl", "hk.local.pkl"});
  return names;
}

/// Returns whether a file in a hooks directory is documentation, or belongs to a hook that our commits never trigger.
bool never_runs(std::string_view name) {
  return name.ends_with(".md") || name.ends_with(".sample") || name == ".gitignore" ||
         is_one_of(
             " pre-push pre-rebase pre-merge-commit post-merge post-checkout post-rewrite pre-auto-gc "
             "applypatch-msg pre-applypatch post-applypatch ",
             name.substr(0, name.find('.')));
}

std::optional<Document> parse_package(std::string_view text) {
  try {
    return Document::parse(std::string(text));
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Follows hooks to the files in the work tree that they run. It reads scripts heuristically, and never runs them. It
/// reads HEAD's version of each file too, because that is the one which a scratch checkout has.
class HookInputSearch {
public:
  HookInputSearch(const Repository& repository, HookInputs& inputs) : repository_(repository), inputs_(inputs) {}
  /// Makes a search for a command that is no hook, and so runs nothing that the hook settings of a package.json name.
  HookInputSearch(const Repository& repository, HookInputs& inputs, const std::string& revision)
      : repository_(repository), inputs_(inputs), committed_(repository, revision), follows_hook_settings_(false) {}

  /// `cwd` is the directory that the command runs in, relative to the repository root.
  void read_command(const std::string& command, const std::string& cwd) {
    const auto directory = join_path(repository_.root(), cwd);
    read_commands(command, directory);
    const auto words = shell_words(command);
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (words[i] == "make") read_script(join_path(directory, "Makefile"));
      // `python -m tools.lint` runs tools/lint.py.
      if (i > 0 && words[i - 1] == "-m") add_script(join_path(directory, replace_all(words[i], ".", "/") + ".py"));
    }
    add_package(join_path(cwd, "package.json"));
  }

  void add(const std::string& path) {
    if (std::ranges::count(inputs_.files, path) == 0) inputs_.files.push_back(path);
    read_script(join_path(repository_.root(), path));
  }

  void add_directory(const std::string& path) {
    if (path == ".husky/_") return;  // husky generates this directory, and its hooks only forward the call.
    auto names = list_directory(join_path(repository_.root(), path));
    std::ranges::copy(committed_.names_in(path), std::back_inserter(names));
    for (const auto& name : names) {
      if (never_runs(name)) continue;
      const auto child = join_path(path, name);
      if (file_info(join_path(repository_.root(), child)).kind == FileKind::directory ||
          committed_.is_directory(child)) {
        add_directory(child);
      } else {
        add(child);
      }
    }
  }

  void read_script(const std::string& file) {
    if (!visited_.insert(file).second) return;
    const auto directory = parent_of(real_path(file));
    read_commands(text_of(file), directory);
    const auto path = path_below(repository_.root(), file);
    const auto committed = path ? committed_.differing_text(*path) : std::nullopt;
    if (!committed) return;
    inputs_.committed_texts[path.value()] = *committed;
    read_commands(*committed, directory);
  }

  void read_configured_hook(const std::string& command) {
    read_command(command, "");
    // A script outside the work tree is the user's own, but it may run those of the repository.
    for (const auto& each : simple_commands(command)) {
      for (const auto& file : possible_paths(each.program, repository_.root(), repository_.root())) {
        if (!path_below(repository_.root(), file)) read_script(file);
      }
    }
  }

  void add_package(const std::string& path) {
    const auto file = join_path(repository_.root(), path);
    const auto settings = read_package(path, text_of(file));
    if (!settings.empty()) inputs_.package_settings[path] = settings;
    const auto committed = committed_.differing_text(path);
    const auto committed_settings = committed ? read_package(path, *committed) : settings;
    if (!committed_settings.empty() && committed_settings != settings)
      inputs_.committed_package_settings[path] = committed_settings;
  }

  bool runs_lint_staged() const { return runs_lint_staged_; }
  const auto& package_scripts() const { return package_scripts_; }

private:
  /// Follows the hook settings in the text of a package.json, and returns them with the scripts that they run.
  std::string read_package(const std::string& path, const std::string& text) {
    const auto directory = parent_of(join_path(repository_.root(), path));
    auto settings = follows_hook_settings_ ? hook_settings_in(text) : "";
    read_commands(replace_all(settings, "\"", "\n"), directory);
    const auto package = parse_package(text);
    auto scripts = (package ? package->root()["scripts"] : Node()).members();
    // One script may run another, so repeat until no more scripts are found.
    const auto record_if_run = [&](const auto& script) {
      if (!runs_package_script(script.first)) return false;
      settings += fmt::format("script {}: {}\n", script.first, script.second.json());
      package_scripts_[path].emplace(script.first);
      read_commands(script.second.text(), directory);
      return true;
    };
    for (bool found_more = true; found_more;) found_more = std::erase_if(scripts, record_if_run) > 0;
    return settings;
  }

  static std::string text_of(const std::string& file) {
    const auto info = file_info(file, Links::follow);
    return info.kind == FileKind::regular && info.size <= max_script_size ? read_file(file).value_or("") : "";
  }

  bool runs_package_script(std::string_view name) const {
    return std::ranges::any_of(package_manager_words_, [&](const std::string& word) {
      return name == word || name == "pre" + word || name == "post" + word;
    });
  }

  void read_commands(std::string text, const std::string& directory) {
    runs_lint_staged_ = runs_lint_staged_ || contains(text, "lint-staged");
    for (const auto& [program, words] : simple_commands(std::move(text))) {
      if (is_one_of(" npm pnpm yarn bun run-s run-p npm-run-all ", program))
        package_manager_words_.insert(words.begin(), words.end());
      for (const auto& file : possible_paths(program, repository_.root(), directory)) add_script(file);
    }
  }

  void add_script(const std::string& file) {
    const auto path = path_below(repository_.root(), file);
    if (!path || path->empty()) return;
    if (file_info(file, Links::follow).kind != FileKind::regular && !committed_.is_file(*path)) return;
    const auto is_third_party = [](std::string_view name) {
      return is_one_of(" .git _ node_modules .venv venv ", name);
    };
    if (std::ranges::none_of(split(*path, '/'), is_third_party)) add(*path);
  }

  const Repository& repository_;
  HookInputs& inputs_;
  CommittedFiles committed_{repository_};
  bool follows_hook_settings_ = true;
  std::set<std::string> visited_;
  std::map<std::string, std::set<std::string>> package_scripts_;
  std::set<std::string> package_manager_words_;  ///< The words of every command that calls a package manager.
  bool runs_lint_staged_ = false;
};

}  // namespace

CommandScripts scripts_run_by(const Repository& repository, const std::string& command, const std::string& cwd,
                              const std::string& revision) {
  HookInputs inputs;
  HookInputSearch search(repository, inputs, revision);
  search.read_command(command, cwd);
  const bool runs_make = std::ranges::count(shell_words(command), "make") > 0;
  return {std::move(inputs.files), runs_make ? join_path(cwd, "Makefile") : "", search.package_scripts()};
}

std::string package_script(std::string_view package, std::string_view name) {
  const auto document = parse_package(package);
  return document ? document->root()["scripts"][name].text() : "";
}

std::string hook_settings_in(std::string_view package) {
  const auto document = parse_package(package);
  std::string settings;
  if (!document) return settings;
  for (const auto& [key, value] : document->root().members()) {
    if (is_one_of(" lint-staged nano-staged husky simple-git-hooks gitHooks pre-commit commitlint ", key))
      settings += fmt::format("{}: {}\n", key, value.json());
  }
  return settings;
}

HookInputs::HookInputs(const Repository& repository) {
  auto hooks = hooks_before_commit;
  hooks.insert(hooks.end(), hooks_on_publishing.begin(), hooks_on_publishing.end());
  const auto tracked_hooks = hook_files(repository, hooks);
  const auto configs = manager_configs();
  files = tracked_hooks;
  files.insert(files.end(), configs.begin(), configs.end());
  std::ranges::copy(included_config_files(repository), std::back_inserter(files));
  const auto commands = configured_hook_commands(repository, hooks);
  std::erase_if(hooks, [&](const std::string& hook) { return !repository.has_hook_file(hook); });
  any_installed = !hooks.empty() || !commands.empty();
  if (!any_installed) return;

  HookInputSearch search(repository, *this);
  const auto initial_files = files;  // The search appends to `files`.
  for (const auto& path : initial_files) search.add(path);
  for (const auto& hook : hooks) search.read_script(join_path(repository.hooks_dir(), hook));
  for (const auto& command : commands) search.read_configured_hook(command);
  for (const auto& hook : tracked_hooks) search.add_directory(hook + ".d");
  // A directory that is dedicated to hooks also holds their shared helpers, so all of it is included. A general
  // directory such as `scripts` is not.
  const auto directory = path_below(repository.root(), real_path(repository.hooks_dir())).value_or("");
  if (contains(lower(directory), "hook") && !directory.starts_with(".git/")) search.add_directory(directory);
  for (const auto* name : {".husky", ".lefthook", ".lefthook-local"}) search.add_directory(name);
  search.add_package("package.json");
  if (!search.runs_lint_staged()) return;
  // lint-staged uses the config that is nearest to each file, so the configs in all directories matter.
  for (const auto& path : nul_separated(repository.git().output({"ls-files", "-z"}))) {
    const auto name = name_of(path);
    if (name == "package.json" && name != path) search.add_package(path);
    if (name.starts_with(".lintstagedrc") || name.starts_with("lint-staged.config.")) search.add(path);
  }
}

}  // namespace fixwright
