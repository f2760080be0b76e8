#include "core/setup/init/source_trial.hpp"

#include <algorithm>
#include <array>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/exec/shell.hpp"
#include "core/git/work_tree_files.hpp"
#include "core/sources/scanning.hpp"
#include "core/sources/source_run.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

struct Cure {
  std::string_view symptom;  ///< Words of the tool's output, in lower case.
  std::string_view advice;
};

constexpr auto cures = std::to_array<Cure>({
    {"couldn't find an eslint.config", "write an eslint.config.js"},
    {"unsupported version of the configuration", "run `golangci-lint migrate`"},
    {"biome migrate", "run `biome migrate`"},
    {"cannot find package", "install the project's packages"},
    {"cannot find module", "install the project's packages"},
    {"couldn't find the plugin", "install the project's packages"},
    {"no module named", "install the project's packages"},
    {"duplicate module named", "set `files` in mypy's settings"},
    {"source file found twice", "set `files` in mypy's settings"},
    {"unknown flag", "update the tool"},
    {"unexpected argument", "update the tool"},
    {"invalid option", "update the tool"},
    {"unrecognized argument", "update the tool"},
    {": not found", "install what is missing"},
});

/// Returns the line of a tool's output that says best what went wrong.
std::string_view telling_line(std::string_view output, std::string_view symptom) {
  auto lines = split(output, '\n');
  std::erase_if(lines, [](auto line) { return trim(line).empty(); });
  for (const auto word : {symptom, std::string_view("error"), std::string_view("fail")}) {
    const auto found = std::ranges::find_if(lines, [&](auto line) { return contains(lower(line), word); });
    if (!word.empty() && found != lines.end()) return trim(*found);
  }
  return lines.empty() ? "" : trim(lines.back());
}

Strings sample_files(const Workspace& workspace, const Source& source) {
  constexpr std::size_t max_files = 20;
  Strings files;
  if (!takes_files(source)) return files;
  const auto all = work_tree_files(workspace.repository().git());
  Strings covered;
  std::ranges::copy_if(all, std::back_inserter(covered), [&](const auto& path) { return source.covers(path); });
  for (std::size_t i = 0; i < covered.size(); i += 1 + (covered.size() / max_files)) {
    if (file_info(join_path(workspace.root, covered[i])).kind == FileKind::regular) files.push_back(covered[i]);
  }
  return files;
}

}  // namespace

SourceTrial try_source(Consent consent, const Workspace& workspace, Source source, double seconds,
                       const std::stop_token& stop) {
  source.timeout = seconds;
  const auto run = run_source(source, sample_files(workspace, source), workspace.root, {.source = source.name},
                              [&](const Strings& files) {
                                auto command = shell_command(consent, source, workspace.root, files);
                                command.stop = stop;
                                return command;
                              });
  if (run.exit.how == Exit::How::cancelled) fail("the setup was cancelled.");
  if (run.exit.how == Exit::How::timed_out) return {.finished = false};
  if (run.result) return {};

  // The reason goes into a file that the team shares, so it must not name this user's directories.
  const auto output = replace_all(run.exit.err + '\n' + run.exit.out, workspace.root + '/', "");
  const auto words = lower(output);
  const auto* const known =
      std::ranges::find_if(cures, [&](const Cure& each) { return contains(words, each.symptom); });
  const auto cure = known != cures.end() ? *known : Cure{"", "fix what its command reports in a shell"};
  const auto line = telling_line(output, cure.symptom);
  const auto reason = line.empty() ? run.problem : run.exit.describe() + ": " + std::string(line);
  return {.reason = shortened(printable(one_line(reason)), 240), .cure = std::string(cure.advice)};
}

}  // namespace fixwright
