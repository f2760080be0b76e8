#include "core/git/scratch/cargo_directories.hpp"

#include <unistd.h>

#include <cstdlib>

#include "core/system/files.hpp"

namespace fixwright {
namespace {

/// Returns the config files that cargo reads in `directory`. An earlier one takes precedence.
Strings cargo_config_files(std::string directory) {
  Strings cargo_homes;
  for (; directory.size() > 1; directory = parent_of(directory)) cargo_homes.push_back(directory + "/.cargo");
  cargo_homes.emplace_back("/.cargo");
  if (const char* home = std::getenv("CARGO_HOME")) cargo_homes.emplace_back(home);
  if (const char* home = std::getenv("HOME")) cargo_homes.push_back(join_path(home, ".cargo"));
  Strings files;
  for (const auto& cargo_home : cargo_homes) {
    for (const auto* name : {"/config", "/config.toml"}) {
      const auto file = cargo_home + name;
      if (file_info(file, Links::follow).kind == FileKind::regular && ::access(file.c_str(), R_OK) == 0)
        files.push_back(file);
    }
  }
  return files;
}

/// A relative path in one of the checkout's own files stays as it is, because the project's scripts may rely on it.
bool is_set_to_outside(std::string_view key, const Strings& config_files, const std::string& checkout) {
  for (const auto& file : config_files) {
    const auto text = read_file(file).value_or("");
    for (const auto line : split(text, '\n')) {
      if (trim(line).starts_with('#') || !contains(line, key)) continue;
      const bool is_absolute = contains(line, "\"/") || contains(line, "'/") || contains(line, "{cargo-cache-home}");
      return is_absolute || !path_below(checkout, file);
    }
  }
  return false;
}

}  // namespace

void keep_cargo_in_checkout(const std::string& checkout, const std::string& cwd, Environment& variables) {
  for (const auto* name : {"CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"})
    variables[name] = std::nullopt;
  const auto files = cargo_config_files(normal_path(join_path(checkout, cwd)));
  // A project that never builds in `target` may not ignore it, so the directory is where git does not look.
  const auto own = checkout + "/.git/fixwright/cargo-target";
  if (is_set_to_outside("target-dir", files, checkout)) variables["CARGO_TARGET_DIR"] = own;
  if (is_set_to_outside("build-dir", files, checkout)) variables["CARGO_BUILD_BUILD_DIR"] = own;
}

}  // namespace fixwright
