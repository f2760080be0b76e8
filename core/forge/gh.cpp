#include "core/forge/gh.hpp"

#include <algorithm>

#include "core/base/unicode.hpp"
#include "core/exec/shell.hpp"

namespace fixwright {
namespace {

constexpr double gh_timeout = 120;
constexpr std::uint64_t max_gh_output = std::uint64_t{1} << 30U;

[[noreturn]] void fail_without_gh(std::string_view cause) {
  throw GhError(GhError::Kind::general,
                fmt::format("{}. Pull requests are read through gh, GitHub's command line: install it, put it on PATH, "
                            "and run `gh auth login`.",
                            cause));
}

/// Returns the forge's error messages if it sent any, and otherwise what gh printed on standard error.
std::string error_message_of(const Exit& exit, Node errors) {
  Strings messages;
  for (const auto error : errors.items()) messages.push_back(error["message"].text());
  auto words = one_line(join(messages, " "));
  if (words.empty()) words = one_line(exit.err);
  if (words.starts_with("gh: ")) words.erase(0, 4);
  if (words.ends_with('.')) words.pop_back();
  return words.empty() ? "it " + exit.describe() : shortened(words, 400);
}

/// gh reads GH_TOKEN only for github.com and ghe.com. The host is empty until gh has named the repository.
std::string login_advice(const std::string& host) {
  if (host.empty())
    return "Run `gh auth login`, or in CI set GH_TOKEN (GH_ENTERPRISE_TOKEN for GitHub Enterprise Server)";
  const bool is_cloud = host == "github.com" || host.ends_with(".ghe.com");
  return fmt::format("Run `gh auth login --hostname {}`, or in CI set {}", host,
                     is_cloud ? "GH_TOKEN" : "GH_ENTERPRISE_TOKEN");
}

GhError explain_failure(const Exit& exit, Node errors, const std::string& host) {
  using enum GhError::Kind;
  const auto message = error_message_of(exit, errors);
  const auto words = lower(message);
  const auto has_type = [&](std::string_view type) {
    return std::ranges::any_of(errors.items(), [&](Node error) { return error["type"].view() == type; });
  };
  const auto error = [&](GhError::Kind kind, std::string_view cause, std::string_view next) {
    return GhError(kind, fmt::format("{} ({}). {}.", cause, message, next));
  };
  const auto login = login_advice(host);
  if (has_type("RATE_LIMITED") || contains(words, "rate limit") || contains(words, "too quickly") ||
      contains(words, "http 429"))
    return error(general, "GitHub's rate limit has been reached",
                 "Wait before you try again, or GitHub may block the account");
  if (contains(words, "git remotes"))
    return error(general, "gh finds no repository for this clone", "Check `git remote -v` and `gh auth status`");
  if (exit.status == 4) return error(general, "gh is not logged in", login);
  if (contains(words, "http 401")) return error(general, "GitHub does not accept gh's token", login);
  if (has_type("NOT_FOUND") || contains(words, "could not resolve to"))
    return error(not_found, "GitHub cannot find it", "Check the number, and the repository that `gh repo view` shows");
  if (has_type("FORBIDDEN") || has_type("INSUFFICIENT_SCOPES") || contains(words, "http 403")) {
    return error(
        refused, "GitHub denies access with gh's token",
        "It needs access to pull requests, and write access to contents to resolve a thread; see `gh auth status`");
  }
  if (has_type("RESOURCE_LIMITS_EXCEEDED") || contains(words, "resource limit") || contains(words, "timed out") ||
      contains(words, "timeout") || contains(words, "something went wrong"))
    return error(general, "the request did not finish", "Try again later");
  if (contains(words, "http 5")) return error(general, "GitHub is not answering", "Try again later");
  if (errors) return error(refused, "GitHub refused a request", "See `gh auth status`");
  return error(general, "gh failed", "Check the network, and `gh auth status`");
}

Exit execute_gh(Strings arguments, const std::string& directory, const std::stop_token& stop) {
  arguments.insert(arguments.begin(), "gh");
  auto environment = without_git_variables();
  // The first two put colours into piped JSON, and the last hides the cause of a failure among debug output.
  for (const auto* name : {"GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG"}) environment[name] = std::nullopt;
  environment["GH_NO_UPDATE_NOTIFIER"] = "1";
  try {
    return execute({.arguments = std::move(arguments),
                    .directory = directory,
                    .environment = std::move(environment),
                    .timeout = gh_timeout,
                    .stop = stop,
                    .max_bytes = max_gh_output});
  } catch (const Error& error) {
    fail_without_gh(error.what());
  }
}

}  // namespace

Document run_gh(Strings arguments, const std::string& directory, const std::string& host, const std::stop_token& stop) {
  using enum GhError::Kind;
  const auto exit = execute_gh(std::move(arguments), directory, stop);
  if (exit.could_not_start()) fail_without_gh(fmt::format("cannot run gh ({})", error_message_of(exit, {})));
  if (exit.how == Exit::How::cancelled) throw GhError(general, "gh was cancelled.");
  if (exit.how != Exit::How::exited)
    throw GhError(general, fmt::format("gh {}. Check the network, and try again.", exit.describe()));
  auto reply = Document::parse(exit.out);
  // A reply with errors may hold data too, but that data is incomplete.
  const auto errors = reply ? reply->root()["errors"] : Node();
  if (!exit.ok() || !errors.items().empty()) throw explain_failure(exit, errors, host);
  if (!reply || !reply->root().is_object()) {
    throw GhError(general,
                  fmt::format("gh's response is not JSON: `{}`. Check whether a proxy or a sign-in page intercepts it.",
                              shortened(one_line(exit.out), 80)));
  }
  return std::move(*reply);
}

}  // namespace fixwright
