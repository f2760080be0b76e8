#include "core/run/verdict.hpp"

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/paths.hpp"
#include "core/base/unicode.hpp"
#include "core/exec/shell.hpp"
#include "core/locate/scan_marks.hpp"
#include "core/reports/command_report.hpp"

namespace fixwright {
namespace {

Verdict failed(const Check& check, const Exit& exit, std::string_view what = {}) {
  if (exit.how == Exit::How::cancelled) return {Refusal{Code::cancelled, "cancelled"}, false};
  auto how = what.empty() ? exit.describe() : std::string(what);
  if (exit.how == Exit::How::timed_out) how += fmt::format(" after {} s", check.timeout);
  if (exit.could_not_start()) how += ". It runs in a checkout of HEAD, with no untracked file but those in `share`";
  return {Refusal{.code = Code::check_failed,
                  .cause = fmt::format("the check `{}` {}", check.name, how),
                  .excerpt = exit.tail(),
                  .output = fmt::format("$ {}\n{}{}", check.command, exit.out, exit.err),
                  .could_not_start = exit.could_not_start()},
          exit.how == Exit::How::exited};
}

Verdict found(Marks marks) {
  return {.findings = std::make_shared<const Marks>(std::move(marks))};
}

Verdict read_findings(const Check& check, Command command, const std::string& folder) {
  command.merge_errors = false;
  command.keep_bytes = UINT64_MAX;
  const auto exit = execute(command);
  if (exit.how != Exit::How::exited || exit.could_not_start()) return failed(check, exit);
  try {
    const auto report = read_command_report(exit, std::nullopt, {}, folder).report;
    auto verdict = found(marks_in(report, folder));
    // The two trees may be in different checkouts.
    for (const auto& failure : report.failures)
      verdict.unfinished.push_back(one_line(replace_all(failure, folder, "")));
    return verdict;
  } catch (const Error& error) {
    return failed(check, exit, error.what());
  }
}

}  // namespace

void Tree::check_out(Checkout& checkout) const {
  checkout.reset(head);
  checkout.stage(overlay);
}

Verdict verify(const Check& check, const Strings& files, const Tree& tree, Checkout& checkout) {
  tree.check_out(checkout);
  auto existing = files;
  std::erase_if(existing, [&](const auto& path) { return !exists(join_path(checkout.folder(), path)); });
  // With no file left to name, the command would wait for input or check everything.
  if (takes_files(check) && existing.empty()) return found({});
  if (check.compare) return read_findings(check, checkout.shell(check, existing), checkout.folder());
  const auto exit = execute(checkout.shell(check, existing));
  return exit.ok() ? Verdict() : failed(check, exit);
}

}  // namespace fixwright
