#include "core/exec/file_batches.hpp"

#include "core/exec/shell.hpp"

namespace fixwright {

std::vector<Strings> file_batches(const NamedCommand& named, const Strings& files) {
  if (!takes_files(named)) return std::vector<Strings>(1);

  // Launchers such as npx join their arguments into one, and Linux limits a single argument to 128 KiB.
  constexpr std::size_t max_bytes = 100'000;
  std::vector<Strings> batches;
  std::size_t bytes = 0;
  for (const auto& file : files) {
    bytes += file.size() + sizeof(char*);
    if (batches.empty() || bytes > max_bytes) {
      batches.emplace_back();
      bytes = file.size();
    }
    batches.back().push_back(file);
  }
  return batches;
}

Exit execute_in_batches(const NamedCommand& named, const Strings& files,
                        const std::function<Command(const Strings& batch)>& make_command) {
  Exit exit;
  for (const auto& batch : file_batches(named, files)) {
    exit = execute(make_command(batch));
    if (!exit.ok()) break;
  }
  return exit;
}

}  // namespace fixwright
