#include "core/state/cleanup.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/base/clock.hpp"
#include "core/state/dismissals.hpp"
#include "core/state/journal.hpp"
#include "core/state/ledger.hpp"

namespace fixwright {
namespace {

constexpr std::int64_t day_ns = std::int64_t{24} * 3600 * 1'000'000'000;
constexpr std::size_t max_snapshots = 500;
constexpr std::uint64_t max_ledger_size = 128U << 20U;

std::int64_t time_of(const StateFolder& folder, const std::string& name) {
  return file_info(folder.path(name)).modified_ns;
}

Strings names_in(const StateFolder& folder, const std::string& subfolder) {
  auto names = list_folder(folder.path(subfolder));
  for (auto& name : names) name.insert(0, subfolder + '/');
  return names;
}

void drop_oldest_snapshots(const StateFolder& folder) {
  std::vector<std::pair<std::int64_t, std::string>> by_age;
  for (auto& name : names_in(folder, "snapshots")) by_age.emplace_back(time_of(folder, name), name);
  std::ranges::sort(by_age, std::greater());
  for (auto i = max_snapshots; i < by_age.size(); ++i) folder.remove(by_age[i].second);
}

void drop_older_half_of_ledger(const StateFolder& folder) {
  if (file_info(folder.path(ledger_file)).size <= max_ledger_size) return;
  const auto lines = folder.read(ledger_file).value_or("");
  folder.write(ledger_file, std::string_view(lines).substr(lines.find('\n', lines.size() / 2) + 1));
}

void drop_unused_texts(const StateFolder& folder, std::int64_t before_ns) {
  std::unordered_set<std::string> unused;
  for (auto& id : list_folder(folder.path("texts"))) {
    // A run that is under way keeps a text before it writes what refers to it.
    if (time_of(folder, "texts/" + id) < before_ns && !contains(id, ".")) unused.insert(std::move(id));
  }
  auto users = names_in(folder, "snapshots");
  std::ranges::move(names_in(folder, "owed"), std::back_inserter(users));
  for (const auto name : {ledger_file, dismissals_file, journal_file}) users.emplace_back(name);
  for (const auto& name : users) {
    const auto bytes = unused.empty() ? "" : folder.read(name).value_or("");
    for (const auto word : split(bytes, '"')) {
      if (word.size() == Text().id().size()) unused.erase(std::string(word));
    }
  }
  for (const auto& id : unused) folder.remove("texts/" + id);
}

}  // namespace

void tidy(const StateFolder& folder) {
  const auto yesterday = now_ns() - day_ns;
  const auto marker = folder.path("format");
  if (!folder.writable() || !exists(marker) || time_of(folder, "format") > yesterday) return;
  const auto lock = folder.lock_briefly();
  folder.write("format", folder.read("format").value_or(""));
  drop_oldest_snapshots(folder);
  drop_older_half_of_ledger(folder);
  drop_unused_texts(folder, yesterday);
}

}  // namespace fixwright
