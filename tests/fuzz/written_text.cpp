#include "core/reports/reviews/contract.hpp"
#include "core/reports/reviews/written_location.hpp"
#include "tests/fuzz/fuzzing.hpp"

namespace fixwright::fuzz {

/// Checks that the ids read from a contract and the path read from a location occur in the input.
void try_input(std::string_view input) {
  for (const auto& [id, text] : read_contract(input)) require(contains(input, id) && !text.empty());
  const auto location = WrittenLocation::parse(input);
  require(contains(input, location.path) && location.region.line <= location.region.end_line);
}

}  // namespace fixwright::fuzz
