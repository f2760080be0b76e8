#include "core/setup/doctor/test_counts.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace fixwright {
namespace {

/// Regular expressions for the start of a line that a test runner prints.
struct RunnerSummary {
  std::string_view ran_none;
  std::string_view ran_some;
};

constexpr auto runner_summaries = std::to_array<RunnerSummary>({
    {R"(Ran 0 tests)", R"(Ran [1-9]\d* test)"},                                        // unittest
    {R"([= ]*(no tests ran|\d+ (skipped|deselected) in))", R"(.*\b[1-9]\d* passed)"},  // pytest
    {R"(No test(s| files) found)", R"(Tests:? .*\b[1-9]\d* passed)"},                  // Jest and Vitest
    {R"(0 passing)", R"([1-9]\d* passing)"},                                           // Mocha
    {R"(\S+ tests 0$)", R"(\S+ tests [1-9])"},                                         // node --test
    {R"(.*\[no (test files|tests to run)\])", R"(ok\s+\S+\s+\S+(\s+coverage.*)?$)"},   // go test
    {R"(running 0 tests)", R"(running [1-9]\d* test)"},                                // cargo test
    {R"(No tests were found)", R"(\d+% tests passed)"},                                // CTest
});

}  // namespace

bool shows_that_no_test_ran(const std::string& output) {
  static const RE2 colour(R"(\x1b\[[0-9;]*m|\r)");
  auto plain = output;
  RE2::GlobalReplace(&plain, colour, "");
  const auto is_printed = [&](std::string_view line) {
    return RE2::PartialMatch(plain, "(?m)^[ \t]*" + std::string(line));
  };
  return std::ranges::any_of(runner_summaries, is_printed, &RunnerSummary::ran_none) &&
         std::ranges::none_of(runner_summaries, is_printed, &RunnerSummary::ran_some);
}

}  // namespace fixwright
