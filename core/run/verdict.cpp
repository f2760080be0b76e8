#include "core/run/verdict.hpp"

#include <fmt/core.h>

#include "core/base/files.hpp"
#include "core/base/paths.hpp"
#include "core/base/unicode.hpp"
#include "core/exec/shell.hpp"
#include "core/load/source_run.hpp"
#include "core/locate/scan_marks.hpp"

namespace fixwright {
namespace {

Verdict failed(std::string_view kind, const NamedCommand& named, const Exit& exit, std::string_view what = {}) {
  if (exit.how == Exit::How::cancelled) return {Refusal{Code::cancelled, "cancelled"}, false};
  auto how = what.empty() ? exit.describe() : std::string(what);
  if (exit.how == Exit::How::timed_out) how += fmt::format(" after {} s", named.timeout);
  if (exit.could_not_start()) how += ". It runs in a checkout of HEAD, with no untracked file but those in `share`";
  return {Refusal{.code = Code::check_failed,
                  .cause = fmt::format("the {} `{}` {}", kind, named.name, how),
                  .excerpt = exit.tail(),
                  .output = fmt::format("$ {}\n{}{}", named.command, exit.out, exit.err),
                  .could_not_start = exit.could_not_start()},
          exit.how == Exit::How::exited};
}

Verdict found(Marks marks) {
  return {.findings = std::make_shared<const Marks>(std::move(marks))};
}

Verdict read_findings(std::string_view kind, const Source& source, const Strings& files, const Checkout& checkout) {
  const auto& folder = checkout.folder();
  // A project that this tree does not have yet has no findings.
  if (!exists(join_path(folder, source.cwd))) return found({});
  const auto run =
      run_source(source, files, folder, {}, [&](const Strings& some) { return checkout.shell(source, some); });
  const bool ran = run.exit.how == Exit::How::exited && !run.exit.could_not_start();
  if (!run.result) return failed(kind, source, run.exit, ran ? std::string_view(run.problem) : "");
  auto verdict = found(marks_in(run.result->report, folder, source.cwd));
  // The two trees may be in different checkouts.
  for (const auto& failure : run.result->report.failures)
    verdict.unfinished.push_back(one_line(replace_all(failure, folder, "")));
  return verdict;
}

Strings existing_in(const Checkout& checkout, Strings files) {
  std::erase_if(files, [&](const auto& path) { return !exists(join_path(checkout.folder(), path)); });
  return files;
}

}  // namespace

void Tree::check_out(Checkout& checkout) const {
  checkout.reset(head);
  checkout.stage(overlay);
}

Verdict verify(const Check& check, const Strings& files, const Tree& tree, Checkout& checkout) {
  tree.check_out(checkout);
  const auto existing = existing_in(checkout, files);
  if (check.compare) return read_findings("check", {check}, existing, checkout);
  // With no file left to name, the command would wait for input or check everything.
  const auto exit = takes_files(check) && existing.empty() ? Exit() : execute(checkout.shell(check, existing));
  return exit.ok() ? Verdict() : failed("check", check, exit);
}

Verdict rescan(const Source& source, const Strings& files, const Tree& tree, Checkout& checkout) {
  tree.check_out(checkout);
  return read_findings("source", source, existing_in(checkout, files), checkout);
}

}  // namespace fixwright
