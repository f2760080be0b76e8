#include "core/uncommitted/confirmation.hpp"

#include <fmt/core.h>

#include <map>
#include <set>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/gate/base_scans.hpp"
#include "core/run/schedule/schedule.hpp"
#include "core/text/diff.hpp"
#include "core/tracking/applied_fixes.hpp"
#include "core/tracking/place_follower.hpp"

namespace fixwright {
namespace {

/// One file at HEAD.
struct CommittedLines {
  explicit CommittedLines(const Text& text) : follower(text) {
    for (const auto line : lines_of(text.view())) ++counts[trim(line)];
  }

  std::size_t line_at(std::size_t offset) const { return follower.lines().position(offset).line; }
  bool is_repeated(std::size_t line) {
    const auto& lines = follower.lines();
    return counts[trim(lines.text().view(lines.line(line)))] > 1;
  }

  PlaceFollower follower;
  std::unordered_map<std::string_view, std::size_t> counts;
};

class Confirmation {
public:
  Confirmation(const RepoState& state, const Catalog& catalog, BaseCheckout& checkout)
      : state_(state), catalog_(catalog), checkout_(checkout) {}

  std::vector<bool> find_denied(std::span<const Choice> choices) {
    std::map<const Source*, std::vector<Question>> questions;
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const auto& finding = catalog_.findings[choices[i].finding];
      const auto* option = choices[i].option;
      const bool is_saved = catalog_.reports[finding.report].source.empty();
      if (!is_saved || option == nullptr || option->fix.empty() || !finding.place.resolved) continue;
      const auto* source = source_to_ask(state_.workspace().config, catalog_, finding);
      const auto line = source == nullptr ? std::nullopt : doubtful_line(finding.place);
      if (line) questions[source].push_back({i, &finding, *line});
    }
    std::vector<bool> denied(choices.size());
    for (const auto& [source, about] : questions) ask(*source, about, denied);
    return denied;
  }

private:
  struct Question {
    std::size_t position;
    const Finding* finding;
    std::size_t line;
  };

  bool has_changed_since(const Place& place, const Text& head) {
    const auto [known, is_new] = has_changed_.try_emplace({place.path, place.text.id()});
    if (is_new) known->second = !applied_fixes_.committed_change(place.path, place.text).produces(head);
    return known->second;
  }

  /// Returns the line at HEAD that the place is taken to be on, if it might be another line.
  std::optional<std::size_t> doubtful_line(const Place& place) {
    const auto& head = state_.head_text(place.path);
    if (!head || place.line == 0) return std::nullopt;
    auto& file = files_.try_emplace(place.path, *head).first->second;
    const auto line = file.line_at(file.follower.range_of(place).begin);
    if (file.is_repeated(line) || has_changed_since(place, *head)) return line;
    return std::nullopt;
  }

  FindingAnchors findings_at_head(const Source& source, const std::set<std::string>& paths) {
    try {
      return BaseScans(state_, state_.head().commit, checkout_).of(source, paths).findings;
    } catch (const Error& error) {
      if (checkout_.stop().stop_requested()) throw;
      const std::string_view message = error.what();
      state_.workspace().warn(
          fmt::format("`{}` could not be run to confirm that the report's lines are still right: {}", source.name,
                      message.substr(0, message.find('\n'))));
      return {};
    }
  }

  void ask(const Source& source, const std::vector<Question>& questions, std::vector<bool>& denied) {
    std::set<std::string> paths;
    for (const auto& question : questions) paths.insert(question.finding->place.path);
    std::set<std::string> rules;
    std::set<std::tuple<std::string, std::string, std::size_t>> reported;
    for (const auto& anchor : findings_at_head(source, paths)) {
      if (!paths.contains(anchor.path) || !anchor.text || anchor.text != state_.head_text(anchor.path)) continue;
      rules.insert(anchor.rule);
      reported.emplace(anchor.rule, anchor.path, files_.at(anchor.path).line_at(anchor.range.begin));
    }
    for (const auto& [position, finding, line] : questions)
      denied[position] =
          rules.contains(finding->rule) && !reported.contains({finding->rule, finding->place.path, line});
  }

  const RepoState& state_;
  const Catalog& catalog_;
  BaseCheckout& checkout_;
  AppliedFixes applied_fixes_{state_, catalog_.findings};
  std::map<std::string, CommittedLines> files_;
  std::map<std::pair<std::string, std::string>, bool> has_changed_;  ///< The key is a path and the id of a baseline.
};

}  // namespace

std::vector<bool> denied_by_sources(const RepoState& state, const Catalog& catalog, std::span<const Choice> choices,
                                    BaseCheckout& checkout) {
  return Confirmation(state, catalog, checkout).find_denied(choices);
}

}  // namespace fixwright
