#include "server/lsp/findings/code_actions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/lsp/findings/diagnostics.hpp"
#include "server/lsp/findings/findings_at_cursor.hpp"

namespace fixwright::lsp {
namespace {

using protocol::at_path;
constexpr std::string_view base_kind = "quickfix.fixwright";

/// The actions besides the fixes, in the order in which a menu shows them.
enum class MenuGroup : std::uint8_t { phase, rule, preview, base, own_fix, dismiss };

/// Returns an action that runs a command. No action has an `edit`, because an editor would apply it to a newer text
/// without checking.
Json command_action(const Scope& scope, const std::string& title, std::string_view command, Json argument) {
  argument["root"] = scope.uri_of(scope.root);
  return {{"title", title},
          {"kind", base_kind},
          {"command",
           {{"title", title},
            {"command", fmt::format("fixwright.{}", command)},
            {"arguments", Json::array({std::move(argument)})}}}};
}

/// Builds a line's menu: every fix, and then the few other actions that are most likely to be wanted.
class ActionList {
public:
  explicit ActionList(FindingsAtCursor& at_cursor)
      : at_cursor_(at_cursor), model_(*at_cursor.model), catalog_(*model_.catalog) {}

  Json build() {
    constexpr std::size_t max_others = 6;
    find_fixes_in_place();
    for (const auto index : at_cursor_.findings) {
      add_fixes(index);
      if (model_.statuses[index] == Status::fixed) add_actions_for_missing_fix(index);
    }
    offer_by_importance();
    if (others_.size() > max_others) others_.erase(others_.begin() + max_others, others_.end());
    std::ranges::stable_sort(others_, {}, &OtherAction::group);
    for (auto& other : others_) actions_.push_back(std::move(other.action));
    return std::move(actions_);
  }

private:
  struct OtherAction {
    MenuGroup group;
    Json action;
  };

  void offer(MenuGroup group, const std::string& title, std::string_view command, Json argument) {
    others_.push_back({group, command_action(model_.scope, title, command, std::move(argument))});
  }

  /// The finding with the narrowest range at the cursor comes first, so the user can reach each finding's actions by
  /// moving the cursor onto it.
  void offer_by_importance() {
    for (const auto* finding : at_cursor_.fixed_by_hand) offer_hand_fix(*finding);
    auto findings = at_cursor_.findings;
    std::erase_if(findings, [&](FindingIndex index) { return model_.statuses[index] == Status::fixed; });
    if (findings.empty()) return;
    std::ranges::stable_sort(findings, {}, [&](FindingIndex index) {
      return range_in(at_cursor_.follower, catalog_.findings[index]).size();
    });
    const auto& nearest = catalog_.findings[findings[0]];
    const auto options = offered_options(findings[0]);
    if (nearest.needs_base())
      offer(MenuGroup::base, "Say which version the report saw…", "setBase", {{"id", nearest.id}});
    // If only uncommitted work has the finding, committing "its fix" would commit all of that work.
    const bool may_commit = options.empty() || !in_place_.contains(options[0]);
    if (may_commit) offer_own_fix(nearest, Hunks::all);
    offer_dismissal(nearest);
    if (!options.empty()) offer_preview(nearest, *options[0]);
    offer_rule(nearest);
    offer_phase();
    for (std::size_t i = 1; i < findings.size(); ++i) offer_dismissal(catalog_.findings[findings[i]]);
    for (std::size_t i = 1; i < options.size(); ++i) offer_preview(nearest, *options[i]);
    const auto& place = nearest.place;
    if (may_commit && place.resolved && place.line > 0 &&
        at_cursor_.follower.lines().text() != model_.snapshot->head_text(place.path))
      offer_own_fix(nearest, Hunks::near);
    offer(MenuGroup::dismiss, "Dismiss for the team: " + label_of(nearest), "dismiss",
          {{"id", nearest.id}, {"shared", true}});
  }

  std::vector<const Option*> offered_options(FindingIndex index) const {
    std::vector<const Option*> options;
    if (model_.statuses[index] != Status::open || !model_.shows(index)) return options;
    for (const auto& option : catalog_.findings[index].options) {
      if (model_.is_usable(catalog_.findings[index], option)) options.push_back(&option);
    }
    return options;
  }

  void find_fixes_in_place() {
    std::vector<Choice> choices;
    for (const auto index : at_cursor_.findings) {
      for (const auto* option : offered_options(index)) choices.push_back({index, option});
    }
    const auto in_place = model_.snapshot->are_in_place(choices);
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (in_place[i]) in_place_.insert(choices[i].option);
    }
  }

  void add_fixes(FindingIndex index) {
    const auto& finding = catalog_.findings[index];
    const auto phase = catalog_.phase_of(index);
    const auto prerequisites = open_prerequisites(catalog_, model_.statuses, index);
    std::string note;
    if (!prerequisites.empty()) {
      note = fmt::format(" (first fixes {}{})", label_of(catalog_.findings[prerequisites[0]]),
                         prerequisites.size() > 1 ? fmt::format(" and {} more", prerequisites.size() - 1) : "");
    }
    for (const auto* option : offered_options(index)) {
      const auto title = fmt::format(
          "{}{} · {}{}{}{}", phase == 0 ? "" : fmt::format("Phase {} · ", phase), label_of(finding), option->heading(),
          option->safety == Safety::unsafe ? " (unsafe)" : "", note, in_place_.contains(option) ? " (no commit)" : "");
      auto action = command_action(model_.scope, title, "apply",
                                   {{"id", finding.id}, {"option", std::string(1, option->letter)}});
      if (phase > 0) action["kind"] = fmt::format("{}.phase{}", base_kind, phase);
      action["diagnostics"] = Json::parse(diagnostics_json(model_, {index}, at_cursor_.follower));
      actions_.push_back(std::move(action));
    }
  }

  /// A fixed finding has a diagnostic only while its fix is missing from the text.
  void add_actions_for_missing_fix(FindingIndex index) {
    const auto& finding = catalog_.findings[index];
    const Json argument{{"id", finding.id}};
    actions_.push_back(command_action(
        model_.scope, fmt::format("Put the fix for {} back (no commit)", label_of(finding)), "putBack", argument));
    if (model_.snapshot->commit_of(index).empty()) {
      offer_dismissal(finding);
    } else {
      offer(MenuGroup::own_fix, fmt::format("Undo the fix for {} in a new commit", label_of(finding)), "undo",
            argument);
    }
  }

  /// Findings in one file are all in different phases, so only the earliest is offered.
  void offer_phase() {
    for (const auto index : at_cursor_.findings) {
      const auto phase = catalog_.phase_of(index);
      if (phase == 0) continue;
      const auto open = std::ranges::count_if(catalog_.plan.phases[phase - 1],
                                              [&](FindingIndex each) { return !offered_options(each).empty(); });
      if (open == 0) continue;
      offer(MenuGroup::phase,
            fmt::format("Apply phase {} ({})", phase, counted(static_cast<std::size_t>(open), "finding")), "applyPhase",
            {{"phase", phase}, {"confirm", true}});
      return;
    }
  }

  void offer_rule(const Finding& finding) {
    const auto open = model_.open_by_rule.find(finding.rule);
    if (open == model_.open_by_rule.end()) return;
    offer(MenuGroup::rule, fmt::format("Apply all of {} ({})", finding.rule, counted(open->second, "finding")),
          "applyRule", {{"rule", finding.rule}, {"confirm", true}});
  }

  void offer_preview(const Finding& finding, const Option& option) {
    offer(MenuGroup::preview, fmt::format("Preview {} · {}", label_of(finding), option.letter), "preview",
          {{"id", finding.id}, {"option", std::string(1, option.letter)}});
  }

  void offer_own_fix(const Finding& finding, Hunks hunks) {
    Json argument{{"id", finding.id}, {"option", "manual"}};
    if (hunks == Hunks::near) argument["hunks"] = "near";
    offer(MenuGroup::own_fix,
          fmt::format("Commit my own fix for {}{}", label_of(finding),
                      hunks == Hunks::near ? " (only the changes near it)" : ""),
          "apply", std::move(argument));
  }

  void offer_hand_fix(const Finding& finding) {
    offer_own_fix(finding, Hunks::all);
    offer(MenuGroup::preview, "Preview my own fix for " + label_of(finding), "preview",
          {{"id", finding.id}, {"option", "manual"}});
    if (at_cursor_.findings.empty() && at_cursor_.fixed_by_hand.size() <= 2) offer_own_fix(finding, Hunks::near);
  }

  void offer_dismissal(const Finding& finding) {
    offer(MenuGroup::dismiss, "Dismiss " + label_of(finding), "dismiss", {{"id", finding.id}});
  }

  FindingsAtCursor& at_cursor_;
  const EditorModel& model_;
  const Catalog& catalog_;
  Json actions_ = Json::array();
  std::vector<OtherAction> others_;  ///< The most important comes first.
  std::set<const Option*> in_place_;
};

/// Keeps the actions whose kind `only` asks for. Editors run a single action without showing it, so if only one is
/// left, its preview is added. A fix is then never committed unseen.
Json filter_by_kind(const Json& actions, const Json& only, const Scope& scope) {
  auto kept = Json::array();
  for (const auto& action : actions) {
    const auto kind = action["kind"].get<std::string>() + '.';
    const bool is_wanted = std::any_of(only.begin(), only.end(), [&](const Json& wanted) {
      return wanted == "" || kind.starts_with(wanted.get<std::string>() + '.');
    });
    if (is_wanted) kept.push_back(action);
  }
  if (kept.size() != 1) return kept;
  auto preview = command_action(scope, "Preview " + kept[0]["title"].get<std::string>(), "preview",
                                kept[0]["command"]["arguments"][0]);
  preview["kind"] = kept[0]["kind"];
  kept.push_back(std::move(preview));
  return kept;
}

}  // namespace

Json code_actions(Client& client, const Workspaces& workspaces, const Json& params) {
  constexpr int automatic_trigger = 2;
  auto at_cursor = findings_at(client, workspaces, params, params.at("range").get<protocol::Range>());
  const auto& only = at_path(params, "/context/only");
  // An automatic request with a filter is an editor's "actions on save", which would apply every option in turn.
  if (!at_cursor || (only.is_array() && at_path(params, "/context/triggerKind") == automatic_trigger))
    return Json::array();
  auto actions = ActionList(*at_cursor).build();
  if (only.is_array()) actions = filter_by_kind(actions, only, at_cursor->model->scope);
  if (!client.capabilities().code_action_literals) {
    for (auto& action : actions) action = Json(action["command"]);
  }
  return actions;
}

}  // namespace fixwright::lsp
