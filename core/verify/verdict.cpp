#include "core/verify/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/exec/file_batches.hpp"
#include "core/locate/scan_anchors.hpp"
#include "core/sources/source_run.hpp"
#include "core/system/disk_space.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

/// `kind` is "check" or "source". A `problem` replaces the description of how the command ended.
Verdict failed_verdict(std::string_view kind, const NamedCommand& named, const Exit& exit, const Checkout& checkout,
                       std::string_view problem = {}) {
  if (exit.how == Exit::How::cancelled) return {Refusal{Code::cancelled, "cancelled"}, false};
  // A command that had no room to write says nothing about the fix.
  fail_if_disk_is_full(checkout.directory());
  auto how = problem.empty() ? exit.describe() : std::string(problem);
  if (exit.how == Exit::How::timed_out) how += fmt::format(" after {} s", named.timeout);
  if (exit.could_not_start())
    how +=
        ". Check that it is installed. It runs in a scratch checkout, so add any untracked file that it needs to "
        "`share` in fixwright.toml";
  return {Refusal{.code = Code::check_failed,
                  .cause = fmt::format("the {} `{}` {}", kind, named.name, how),
                  .excerpt = exit.tail(),
                  .output = fmt::format("$ {}\n{}{}", named.command, exit.out, exit.err),
                  .could_not_start = exit.could_not_start()},
          exit.how == Exit::How::exited};
}

Verdict read_findings(std::string_view kind, const Source& source, const Strings& files, const Checkout& checkout,
                      const Workspace& workspace) {
  const auto& directory = checkout.directory();
  // If the command's directory does not exist in this snapshot, there is nothing to report.
  if (!exists(join_path(directory, source.cwd))) return Verdict::with({});
  const auto run = run_source(source, files, directory, {.source = source.name},
                              [&](const Strings& batch) { return checkout.shell(source, batch); });
  const bool ran = run.exit.how == Exit::How::exited && !run.exit.could_not_start();
  if (!run.result) return failed_verdict(kind, source, run.exit, checkout, ran ? std::string_view(run.problem) : "");
  auto verdict = Verdict::with(anchors_in(run.result->report, checkout.git(), workspace));
  verdict.unfinished = run.result->report.failures_in(directory);
  return verdict;
}

Strings existing_in(const Checkout& checkout, Strings files) {
  std::erase_if(files, [&](const auto& path) { return !exists(join_path(checkout.directory(), path)); });
  return files;
}

}  // namespace

Verdict Verdict::with(FindingAnchors anchors) {
  return {.findings = std::make_shared<const FindingAnchors>(std::move(anchors))};
}

Verdict verify(const Check& check, const Strings& files, const Snapshot& tree, Checkout& checkout,
               const Workspace& workspace) {
  tree.check_out(checkout);
  const auto existing = existing_in(checkout, files);
  if (check.compare) return read_findings("check", {check}, existing, checkout, workspace);
  const auto exit =
      execute_in_batches(check, existing, [&](const Strings& batch) { return checkout.shell(check, batch); });
  if (!exit.ok()) return failed_verdict("check", check, exit, checkout);
  constexpr std::size_t max_kept = 1U << 16U;
  return {.closing_output = exit.out.substr(exit.out.size() - std::min(exit.out.size(), max_kept))};
}

Verdict rescan(const Source& source, const Strings& files, const Snapshot& tree, Checkout& checkout,
               const Workspace& workspace) {
  tree.check_out(checkout);
  return read_findings("source", source, existing_in(checkout, files), checkout, workspace);
}

Verdict rescan_one(const Source& source, const std::string& file, const Snapshot& tree, Checkout& checkout,
                   const Workspace& workspace) {
  tree.check_out(checkout);
  return read_findings("source", source, {file}, checkout, workspace);
}

bool ignores_the_checkout(const FindingAnchor& anchor,
                          const std::function<FindingAnchors(const FileText&)>& scan_with) {
  const auto is_reported_in = [&](const FileText& text) {
    return std::ranges::any_of(scan_with(text), [&](const FindingAnchor& each) {
      return each.path == anchor.path && each.rule == anchor.rule && each.title == anchor.title;
    });
  };
  // A finding on the first line, such as a missing header or docstring, can be true of an empty file too. Such a
  // finding counts only if the source still reports it with the file deleted.
  const bool is_below_first_line = anchor.text && contains(anchor.text->view({0, anchor.range.begin}), "\n");
  return is_reported_in(Text()) && (is_below_first_line || is_reported_in(std::nullopt));
}

}  // namespace fixwright
