#include "core/plan/imports.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "core/base/unicode.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

constexpr auto npos = std::string_view::npos;

/// The module that an import names, in the form that `modules_of` returns.
struct ImportTarget {
  std::string module;
  bool rooted;  ///< Whether `module` starts at the repository root. Otherwise it may be any suffix of a module's path.
};
using ImportTargets = std::vector<ImportTarget>;

enum class Language : std::uint8_t { other, c, python, script };

Language language_of(std::string_view path) {
  const auto extension = ' ' + lower(path.substr(path.rfind('.') + 1)) + ' ';
  if (contains(" c h cc cpp cxx hh hpp hxx ipp inl ", extension)) return Language::c;
  if (contains(" py pyi ", extension)) return Language::python;
  return contains(" js jsx mjs cjs ts tsx mts cts vue svelte ", extension) ? Language::script : Language::other;
}

/// Returns the names by which other files can import this file. Python and scripts leave out the extension.
Strings modules_of(const std::string& path) {
  if (language_of(path) == Language::c || language_of(path) == Language::other) return {path};
  auto stem = path.substr(0, path.rfind('.'));
  if (stem.ends_with(".d")) stem.resize(stem.size() - 2);
  if (name_of(stem) == "index" || name_of(stem) == "__init__") return {stem, parent_of(stem)};
  return {stem};
}

void read_include(std::string_view line, const std::string& directory, ImportTargets& targets) {
  const auto open = line.find_first_of("\"<");
  if (!line.starts_with('#') || !trim(line.substr(1)).starts_with("include") || open == npos) return;
  const auto name = line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1);
  targets.push_back({normal_path(join_path(directory, name)), true});
  targets.push_back({normal_path(name), false});
}

void read_python(std::string_view statement, const std::string& directory, ImportTargets& targets) {
  const auto add = [&](std::string_view dotted) {
    const auto dots = std::min(dotted.find_first_not_of('.'), dotted.size());
    auto start = dots > 0 ? directory : std::string();
    for (std::size_t up = 1; up < dots; ++up) start = parent_of(start);
    targets.push_back({join_path(start, replace_all(dotted.substr(dots), ".", "/")), dots > 0});
  };
  const auto keyword = statement.starts_with("import ") ? 0 : statement.find(" import ");
  if (keyword == npos || (keyword > 0 && !statement.starts_with("from "))) return;
  const std::string package(keyword > 4 ? trim(statement.substr(4, keyword - 4)) : "");
  if (!package.empty()) add(package);
  for (auto name : split(statement.substr(keyword + 7), ',')) {
    name.remove_prefix(std::min(name.find_first_not_of(" \t\r\n(\\"), name.size()));
    name = name.substr(0, name.find_first_of(" \r\n)#;"));
    if (!name.empty()) add(package + (package.empty() || package.ends_with('.') ? "" : ".") + std::string(name));
  }
}

void read_script(std::string_view line, const std::string& directory, ImportTargets& targets) {
  for (auto open = line.find_first_of("'\""); open != npos;) {
    const auto close = line.find(line[open], open + 1);
    if (close == npos) return;
    auto before = trim(line.substr(0, open));
    if (before.ends_with('(')) before = trim(before.substr(0, before.size() - 1));
    if (before.ends_with("from") || before.ends_with("import") || before.ends_with("require")) {
      auto name = line.substr(open + 1, close - open - 1);
      if (language_of(name) == Language::script) name = name.substr(0, name.rfind('.'));
      if (name.starts_with('.')) targets.push_back({normal_path(join_path(directory, name)), true});
      if (name.starts_with("@/") || name.starts_with("~/")) name.remove_prefix(2);
      if (!name.starts_with('.') && contains(name, "/")) targets.push_back({std::string(name), false});
    }
    open = line.find_first_of("'\"", close + 1);
  }
}

ImportTargets targets_of(const std::string& path, std::string_view text) {
  ImportTargets targets;
  const auto language = language_of(path);
  const auto directory = parent_of(path);
  for (const auto whole : split(without_bom(text), '\n')) {
    auto line = trim(whole);
    if (language == Language::c) read_include(line, directory, targets);
    if (language == Language::script) read_script(line, directory, targets);
    if (language != Language::python) continue;
    // A list of names in parentheses can span several lines.
    const auto at = static_cast<std::size_t>(line.data() - text.data());
    if (line.starts_with("from ") && contains(line, "(")) line = text.substr(at, text.find(')', at) - at);
    read_python(line, directory, targets);
  }
  return targets;
}

/// Finds the files that an import can mean.
class ModuleIndex {
public:
  /// Only the modules with the name of one of `files` are indexed, since no other import matters.
  ModuleIndex(const Strings& files, const Strings& other_files) {
    std::unordered_set<std::string> names;
    for (const auto& file : files) {
      for (const auto& module : modules_of(file)) names.emplace(name_of(module));
    }
    for (const auto* list : {&files, &other_files}) {
      for (const auto& file : *list) {
        for (const auto& module : modules_of(file)) {
          if (names.contains(std::string(name_of(module)))) add(module, file);
        }
      }
    }
  }

  /// Of several files that `target` could name, this returns the one from the repository root and those that share the
  /// longest directory with `importer`. So each project of a monorepo means its own `utils`.
  Strings files_named(const ImportTarget& target, const std::string& importer) const {
    Strings found;
    const auto add_below = [&](const FilesByName& index, const std::string& directory) {
      const auto files = index.find(target.module);
      if (files == index.end()) return false;
      const auto count = found.size();
      const auto prefix = directory.empty() ? "" : directory + '/';
      for (auto file = files->second.lower_bound(prefix); file != files->second.end() && file->starts_with(prefix);
           ++file) {
        // An import without an extension names a file of the same language.
        if (language_of(*file) == language_of(importer) || file->ends_with(target.module)) found.push_back(*file);
      }
      return found.size() > count;
    };
    add_below(by_module_, "");
    auto directory = importer;
    while (!target.rooted && !directory.empty()) {
      directory = parent_of(directory);
      if (add_below(by_suffix_, directory)) break;
    }
    return found;
  }

private:
  using FilesByName = std::unordered_map<std::string, std::set<std::string>>;

  void add(const std::string& module, const std::string& file) {
    by_module_[module].insert(file);
    by_suffix_[module].insert(file);
    for (auto slash = module.find('/'); slash != npos; slash = module.find('/', slash + 1))
      by_suffix_[module.substr(slash + 1)].insert(file);
  }

  FilesByName by_module_;
  FilesByName by_suffix_;
};

}  // namespace

ImportLinks find_import_links(const Strings& files, const Strings& other_files,
                              const std::function<FileText(const std::string&)>& read) {
  const ModuleIndex modules(files, other_files);
  const std::unordered_set<std::string_view> wanted(files.begin(), files.end());
  ImportLinks links;
  for (const auto& file : files) {
    const auto text = language_of(file) == Language::other ? std::nullopt : read(file);
    if (!text) continue;
    std::set<std::string> imported;
    for (const auto& target : targets_of(file, text->view())) {
      for (auto& other : modules.files_named(target, file)) {
        if (other != file && wanted.contains(other)) imported.insert(std::move(other));
      }
    }
    for (const auto& other : imported) {
      const auto reason = file + (language_of(file) == Language::c ? " includes " : " imports ") + other;
      links[file].push_back({other, reason});
      links[other].push_back({file, reason});
    }
  }
  return links;
}

}  // namespace fixwright
