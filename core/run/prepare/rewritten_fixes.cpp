#include "core/run/prepare/rewritten_fixes.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/text/diff.hpp"

namespace fixwright {
namespace {

/// What one fix does to one file.
struct Contribution {
  std::size_t position;
  FileFix fix;
  Change placed;  ///< The fix as a change of the text that the patch starts from.
};
using Contributions = std::vector<Contribution>;

class RewriteDivider {
public:
  explicit RewriteDivider(std::size_t count) : leaders_(count), whole_files_(count), edits_(count) {
    std::iota(leaders_.begin(), leaders_.end(), std::size_t{0});
  }

  void add_file(const std::string& path, const FileChange& file, const Contributions& contributions) {
    EditSet edits(file.before.value_or(Text()));
    std::optional<bool> executable;
    bool exists = file.before.has_value();
    for (const auto& each : contributions) {
      if (edits.accepts(each.placed)) edits.add(each.placed);
      if (each.fix.executable()) executable = each.fix.executable();
      exists = each.fix.action() != Action::remove;
    }
    const auto made = edits.change();
    const auto after = file.after.value_or(Text());
    if (made.produces(after) && exists == file.after.has_value() && executable == file.executable) {
      for (const auto& each : contributions) whole_files_[each.position].push_back(each);
    } else if (contributions.empty() || made.empty() || !file.before || !file.after || file.executable) {
      const auto owner = contributions.empty() ? 0 : contributions[0].position;
      for (const auto& each : contributions) unite(owner, each.position);
      whole_files_[owner].push_back({owner, FileFix::of(path, file), file.change});
    } else {
      divide_edits(path, made.compose(diff(made.apply(), after, Granularity::words)), contributions);
    }
  }

  std::vector<RewrittenFix> finish(const Patch& patch) {
    unite_cancelled_fixes();
    std::map<std::size_t, std::vector<std::size_t>> groups;
    for (std::size_t i = 0; i < leaders_.size(); ++i) groups[leader_of(i)].push_back(i);
    std::vector<RewrittenFix> shares;
    shares.reserve(groups.size());
    for (const auto& [leader, members] : groups) shares.push_back({members, share_of(members, patch)});
    return shares;
  }

private:
  std::size_t leader_of(std::size_t position) {
    while (leaders_[position] != position) {
      leaders_[position] = leaders_[leaders_[position]];
      position = leaders_[position];
    }
    return position;
  }

  void unite(std::size_t first, std::size_t second) { leaders_[leader_of(second)] = leader_of(first); }

  /// Gives each edit of `whole` to the fixes whose own edits it has absorbed.
  void divide_edits(const std::string& path, const Change& whole, const Contributions& contributions) {
    std::multimap<Range, std::pair<const Replacement*, std::size_t>> originals;
    for (const auto& each : contributions) {
      for (const auto& edit : each.placed.parts()) originals.emplace(edit.range, std::pair(&edit, each.position));
    }
    for (const auto& edit : whole.parts()) {
      const auto first = originals.lower_bound({edit.range.begin, edit.range.begin});
      auto next = first;
      for (; next != originals.end() && next->first.end <= edit.range.end; ++next) {
        const auto [original, position] = next->second;
        auto& own = edits_[position][path];
        if (own.empty() || own.back().range != edit.range) own.push_back(edit);
        // Fixes that still have the very same edit, such as an import, can be undone one at a time.
        if (original->range != edit.range || original->text != edit.text) unite(first->second.second, position);
      }
      if (next != first) continue;
      const auto distance = [&](auto original) {
        const auto range = original->first;
        return std::max(range.begin, edit.range.begin) - std::min(range.end, edit.range.end);
      };
      const bool previous_is_nearer =
          next == originals.end() || (next != originals.begin() && distance(std::prev(next)) <= distance(next));
      const auto nearest = previous_is_nearer ? std::prev(next) : next;
      edits_[nearest->second.second][path].push_back(edit);
    }
  }

  /// A fix of which the rewrite has left nothing is undone along with another, since it has no edit to take back.
  void unite_cancelled_fixes() {
    std::set<std::size_t> with_edits;
    for (std::size_t i = 0; i < leaders_.size(); ++i) {
      if (!whole_files_[i].empty() || !edits_[i].empty()) with_edits.insert(leader_of(i));
    }
    const auto keeper = with_edits.empty() ? 0 : *with_edits.begin();
    for (std::size_t i = 0; i < leaders_.size(); ++i) {
      if (!with_edits.contains(leader_of(i))) unite(keeper, i);
    }
  }

  Fix share_of(const std::vector<std::size_t>& members, const Patch& patch) const {
    std::map<std::string, Contributions> by_path;
    for (const auto member : members) {
      for (const auto& each : whole_files_[member]) by_path[each.fix.path()].push_back(each);
      for (const auto& [path, edits] : edits_[member]) {
        const auto change = Change::from_sorted_unchecked(patch.at(path).before.value(), edits);
        by_path[path].push_back({member, FileFix(path, Action::edit, change), change});
      }
    }
    Fix share;
    for (const auto& [path, contributions] : by_path) share.push_back(as_one_file_fix(contributions));
    return share;
  }

  static FileFix as_one_file_fix(const Contributions& contributions) {
    const auto& first = contributions[0];
    if (contributions.size() == 1) return first.fix;
    EditSet edits(first.placed.base());
    for (const auto& each : contributions) edits.add(each.placed);
    return {first.fix.path(), first.fix.action(), edits.change(), first.fix.executable()};
  }

  std::vector<std::size_t> leaders_;        ///< The fixes that get one share together lead to the same position.
  std::vector<Contributions> whole_files_;  ///< For each fix, its files whose edits need no dividing.
  std::vector<std::map<std::string, Replacements>> edits_;
};

}  // namespace

std::vector<RewrittenFix> divide_rewrite(const std::vector<const Fix*>& fixes, const Patch& patch, Tracker& tracker,
                                         Layer layer) {
  std::map<std::string, Contributions> by_path;
  for (std::size_t i = 0; i < fixes.size(); ++i) {
    for (const auto& fix : *fixes[i]) {
      const auto file = patch.find(fix.path());
      if (file == patch.end()) continue;
      const auto& before = file->second.before;
      auto placed = tracker.place(fix, before, layer);
      if (placed.fits()) by_path[fix.path()].push_back({i, fix, std::move(placed.change)});
    }
  }
  RewriteDivider divider(fixes.size());
  for (const auto& [path, file] : patch) divider.add_file(path, file, by_path[path]);
  return divider.finish(patch);
}

}  // namespace fixwright
