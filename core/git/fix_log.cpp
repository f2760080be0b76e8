#include "core/git/fix_log.hpp"

#include <fmt/core.h>

#include <set>

#include "core/git/history.hpp"
#include "core/git/message_lines.hpp"

namespace fixwright {
namespace {

/// Returns the values of a trailer. A squash leaves trailers in the middle of a message, so any line counts.
Strings trailer_values(const Strings& lines, std::string_view trailer) {
  const auto prefix = fmt::format("{}: ", trailer);
  Strings values;
  for (const auto& line : lines) {
    if (line.starts_with(prefix)) values.emplace_back(trim(std::string_view(line).substr(prefix.size())));
  }
  return values;
}

/// `selection` has the arguments that tell `git log` which commits to list.
FixLog fixes_in_log(const Git& git, const Strings& selection) {
  Strings arguments{"log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H%n%s%n%b"};
  arguments.insert(arguments.end(), selection.begin(), selection.end());
  const auto messages = git.output(arguments);
  FixLog fixes;
  std::set<std::string> reverted_hashes;
  std::set<std::string> undone_ids;  // Each of these undos belongs to the next older fix of its finding.
  for (const auto& message : nul_separated(messages)) {
    const auto lines = split_copies(message, '\n');
    if (lines.size() < 2) continue;
    const bool is_reverted = reverted_hashes.contains(lines[0]);
    // An undo or a revert that has itself been reverted has no effect.
    if (!is_reverted) {
      for (auto& id : trailer_values(lines, undo_trailer)) undone_ids.insert(std::move(id));
      for (const auto& line : lines) {
        if (const auto commit = commit_reverted_by(line)) reverted_hashes.emplace(*commit);
      }
    }
    const auto shared_message = std::make_shared<const std::string>(message);
    for (const auto& id : trailer_values(lines, finding_trailer)) {
      const bool has_undo = undone_ids.erase(id) > 0;
      fixes.push_back({id, lines[0], lines[1], is_reverted || has_undo, shared_message});
    }
  }
  return fixes;
}

}  // namespace

FixLog read_fix_log(const Git& git) {
  const auto head = resolve_commit(git, "HEAD");
  if (!head) return {};
  return fixes_in_log(
      git, {"--date-order", "--basic-regexp", fmt::format("--grep=^{}: ", finding_trailer),
            fmt::format("--grep=^{}: ", undo_trailer), fmt::format("--grep=^{}", revert_prefix), *head, "--"});
}

FixLog read_recent_fix_log(const Git& git, const ObjectId& head, std::size_t max_commits) {
  // With `--grep` or an order, git would walk the whole history before it applied the limit.
  return fixes_in_log(git, {fmt::format("--max-count={}", max_commits), head, "--"});
}

}  // namespace fixwright
