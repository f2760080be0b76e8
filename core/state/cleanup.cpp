#include "core/state/cleanup.hpp"

#include <algorithm>
#include <set>

#include "core/base/clock.hpp"
#include "core/state/dismissals.hpp"
#include "core/state/journal.hpp"
#include "core/state/ledger.hpp"
#include "core/state/scans.hpp"

namespace fixwright {
namespace {

constexpr std::size_t max_snapshots = 500;
constexpr std::uint64_t max_ledger_size = 128U << 20U;

std::int64_t modified_ns_of(const StateDirectory& directory, const std::string& name) {
  return file_info(directory.path(name)).modified_ns;
}

Strings names_in(const StateDirectory& directory, const std::string& subdirectory) {
  auto names = list_directory(directory.path(subdirectory));
  for (auto& name : names) name.insert(0, subdirectory + '/');
  return names;
}

void drop_oldest_snapshots(const StateDirectory& directory) {
  std::vector<std::pair<std::int64_t, std::string>> by_age;
  for (auto& name : names_in(directory, "snapshots")) by_age.emplace_back(modified_ns_of(directory, name), name);
  std::ranges::sort(by_age, std::greater());
  for (auto i = max_snapshots; i < by_age.size(); ++i) directory.remove(by_age[i].second);
}

void drop_older_half_of_ledger(const StateDirectory& directory) {
  if (file_info(directory.path(ledger_file)).size <= max_ledger_size) return;
  const auto lines = directory.read(ledger_file).value_or("");
  directory.write(ledger_file, std::string_view(lines).substr(lines.find('\n', lines.size() / 2) + 1));
}

void drop_unused_texts(const StateDirectory& directory, std::int64_t before_ns) {
  std::set<std::string> unused;
  for (auto& id : list_directory(directory.path("texts"))) {
    // Recent texts are spared, since a running command stores a text before the file that refers to it.
    if (modified_ns_of(directory, "texts/" + id) < before_ns && !contains(id, ".")) unused.insert(std::move(id));
  }
  drop_texts_if_unused(directory, std::move(unused));
}

}  // namespace

bool has_stored_text(const StateDirectory& directory, const std::string& id) {
  return exists(directory.path("texts/" + id));
}

void drop_texts_if_unused(const StateDirectory& directory, std::set<std::string> ids) {
  // Any quoted string in these files that has the length of an id counts as a reference.
  auto referrers = names_in(directory, "snapshots");
  std::ranges::move(names_in(directory, "owed"), std::back_inserter(referrers));
  for (const auto name : {ledger_file, dismissals_file, journal_file, former_findings_file})
    referrers.emplace_back(name);
  for (const auto& name : referrers) {
    if (ids.empty()) break;
    const auto bytes = directory.read(name).value_or("");
    for (const auto word : split(bytes, '"')) {
      if (word.size() == Text().id().size()) ids.erase(std::string(word));
    }
  }
  for (const auto& id : ids) directory.remove("texts/" + id);
}

void tidy(const StateDirectory& directory) {
  const auto yesterday = now_ns() - day_ns;
  // The modification time of the `format` file records the last cleanup.
  const auto marker = directory.path("format");
  if (!directory.writable() || !exists(marker) || modified_ns_of(directory, "format") > yesterday) return;
  const auto lock = directory.lock_briefly();
  directory.write("format", directory.read("format").value_or(""));
  drop_oldest_snapshots(directory);
  drop_older_half_of_ledger(directory);
  drop_unused_texts(directory, yesterday);
}

}  // namespace fixwright
