#include "core/config/policy.hpp"

#include <fmt/core.h>

namespace fixwright {
namespace {

std::optional<char> read_letter(const Setting& setting) {
  const auto word = lower(trim(setting.text()));
  if (word == "minimal" || word == "a") return 'A';
  if (word == "balanced" || word == "b") return 'B';
  if (word == "comprehensive" || word == "c") return 'C';
  if (word != "skip")
    setting.reject(fmt::format("must be minimal, balanced, comprehensive or skip, not {}.", setting.node().json()));
  return std::nullopt;
}

}  // namespace

Policy read_policy(const Setting& setting, Policy policy) {
  if (setting.node()["fix_policy"].present()) {
    setting.allow_only({"fix_policy"});
    return read_policy(setting["fix_policy"], policy);
  }
  setting.allow_only({"auto_fix", "constraints", "commit_strategy"});

  const auto auto_fix = setting["auto_fix"];
  auto_fix.allow_only({"CRITICAL", "HIGH", "MEDIUM", "LOW", "INFO"});
  for (std::size_t i = 0; i < policy.letters.size(); ++i) {
    if (const auto level = auto_fix[upper(name(static_cast<Severity>(i)))]) policy.letters.at(i) = read_letter(level);
  }

  const auto constraints = setting["constraints"];
  constraints.allow_only({"max_files_per_fix", "max_total_fixes", "require_tests"});
  policy.max_files_per_fix = constraints["max_files_per_fix"].count(policy.max_files_per_fix);
  policy.max_total_fixes = constraints["max_total_fixes"].count(policy.max_total_fixes);
  policy.require_tests = constraints["require_tests"].flag(policy.require_tests);
  if (const auto strategy = setting["commit_strategy"].commit_strategy()) policy.commit_strategy = strategy;
  return policy;
}

}  // namespace fixwright
