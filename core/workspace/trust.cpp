#include "core/workspace/trust.hpp"

#include <fmt/core.h>

#include "core/base/digest.hpp"
#include "core/base/unicode.hpp"
#include "core/system/paths.hpp"
#include "core/workspace/hook_inputs.hpp"

namespace fixwright {
namespace {

std::string with_content_hash(const std::string& shown, const std::string& content) {
  return fmt::format("{} (content {:.16})", shown, to_hex(secure_hash(HashKind::sha256, {content})));
}

}  // namespace

std::string display_command(const std::string& command) {
  const auto shown = printable(replace_all(command, "\n", "; "));
  return shown == command ? shown : with_content_hash(shown, command);
}

Strings repository_commands(const Workspace& workspace) {
  const auto& config = workspace.config;
  Strings lines;
  const auto add = [&](std::string_view kind, const auto& commands) {
    for (const NamedCommand& each : commands) {
      // The directory comes first, so that a crafted command name cannot imitate it.
      const auto directory = each.cwd.empty() ? "" : fmt::format("in {}/, ", display_command(each.cwd));
      lines.push_back(fmt::format("{}{} {}: {}", directory, kind, one_line(each.name), display_command(each.command)));
    }
  };
  if (!config.setup.empty()) lines.push_back("setup: " + display_command(config.setup));
  if (!config.install.empty()) lines.push_back("install: " + display_command(config.install));
  add("check", config.checks);
  add("fixer", config.fixers);
  add("source", config.sources);
  add("formatter", config.formatters);
  if (!workspace.git) return lines;
  const HookInputs hooks(*workspace.git);
  if (!hooks.any_installed) return lines;
  for (const auto& path : hooks.files) {
    const auto file = join_path(workspace.root, path);
    if (file_info(file, Links::follow).kind != FileKind::regular) continue;
    lines.push_back(with_content_hash("hook " + path, read_file(file).value_or("")));
  }
  for (const auto& [path, settings] : hooks.package_settings)
    lines.push_back(with_content_hash("hook settings in " + path, settings));
  for (const auto& [path, text] : hooks.committed_texts)
    lines.push_back(with_content_hash("committed hook " + path, text));
  for (const auto& [path, settings] : hooks.committed_package_settings)
    lines.push_back(with_content_hash("committed hook settings in " + path, settings));
  return lines;
}

AskConsent lazy_consent(const Workspace& workspace, AskToTrust ask) {
  const auto answer = std::make_shared<std::optional<Result<Consent>>>();
  return [&workspace, ask = std::move(ask), answer]() -> const Result<Consent>& {
    if (!*answer) *answer = ask_consent(repository_commands(workspace), ask);
    return **answer;
  };
}

}  // namespace fixwright
