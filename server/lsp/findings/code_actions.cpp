#include "server/lsp/findings/code_actions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/lsp/findings/diagnostics.hpp"
#include "server/lsp/findings/findings_at_cursor.hpp"

namespace fixwright::lsp {
namespace {

using protocol::at_path;
constexpr std::string_view base_kind = "quickfix.fixwright";

/// Builds the code actions in menu order: the fixes, the bulk fixes, the previews, and then the rest.
class ActionList {
public:
  explicit ActionList(FindingsAtCursor& at_cursor)
      : at_cursor_(at_cursor), model_(*at_cursor.model), catalog_(*model_.catalog) {}

  Json build() {
    find_fixes_in_place();
    for (const auto index : at_cursor_.findings) add_fixes(index);
    for (const auto index : at_cursor_.findings) add_phase(index);
    for (const auto index : at_cursor_.findings) add_rule(catalog_.findings[index]);
    for (const auto index : at_cursor_.findings) add_previews(index);
    for (const auto index : at_cursor_.findings) add_other_actions(catalog_.findings[index]);
    return std::move(actions_);
  }

private:
  /// Adds an action that runs a command. No action has an `edit`, because an editor would apply it to a newer text
  /// without checking.
  Json& add(const std::string& title, std::string_view command, Json argument) {
    argument["root"] = model_.scope.uri_of(model_.scope.root);
    actions_.push_back({{"title", title},
                        {"kind", base_kind},
                        {"command",
                         {{"title", title},
                          {"command", fmt::format("fixwright.{}", command)},
                          {"arguments", Json::array({std::move(argument)})}}}});
    return actions_.back();
  }

  bool is_offered(FindingIndex index, const Option& option) const {
    return model_.statuses[index] == Status::open && model_.is_usable(catalog_.findings[index], option);
  }

  void find_fixes_in_place() {
    std::vector<Choice> choices;
    for (const auto index : at_cursor_.findings) {
      for (const auto& option : catalog_.findings[index].options) {
        if (is_offered(index, option)) choices.push_back({index, &option});
      }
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
    for (const auto& option : finding.options) {
      if (!is_offered(index, option)) continue;
      const auto title = fmt::format(
          "{}{} · {}{}{}{}", phase == 0 ? "" : fmt::format("Phase {} · ", phase), label_of(finding), option.heading(),
          option.safety == Safety::unsafe ? " (unsafe)" : "", note, in_place_.contains(&option) ? " (no commit)" : "");
      auto& action = add(title, "apply", {{"id", finding.id}, {"option", std::string(1, option.letter)}});
      if (phase > 0) action["kind"] = fmt::format("{}.phase{}", base_kind, phase);
      action["diagnostics"] = Json::parse(diagnostics_json(model_, {index}, at_cursor_.follower));
    }
  }

  void add_phase(FindingIndex index) {
    const auto phase = catalog_.phase_of(index);
    // Findings in one file are all in different phases, so only the earliest is offered.
    if (phase == 0 || offered_phase_) return;
    const auto open = std::ranges::count_if(catalog_.plan.phases[phase - 1], [&](FindingIndex each) {
      return std::ranges::any_of(catalog_.findings[each].options,
                                 [&](const Option& option) { return is_offered(each, option); });
    });
    if (open == 0) return;
    offered_phase_ = true;
    add(fmt::format("Apply phase {} ({})", phase, counted(static_cast<std::size_t>(open), "finding")), "applyPhase",
        {{"phase", phase}, {"confirm", true}});
  }

  void add_rule(const Finding& finding) {
    const auto open = model_.open_by_rule.find(finding.rule);
    if (open == model_.open_by_rule.end() || !offered_rules_.insert(finding.rule).second) return;
    add(fmt::format("Apply all of {} ({})", finding.rule, counted(open->second, "finding")), "applyRule",
        {{"rule", finding.rule}, {"confirm", true}});
  }

  void add_previews(FindingIndex index) {
    const auto& finding = catalog_.findings[index];
    for (const auto& option : finding.options) {
      if (is_offered(index, option)) {
        add(fmt::format("Preview {} · {}", label_of(finding), option.letter), "preview",
            {{"id", finding.id}, {"option", std::string(1, option.letter)}});
      }
    }
  }

  void add_other_actions(const Finding& finding) {
    if (finding.needs_base() && !offered_set_base_) {
      offered_set_base_ = true;
      add("Say which version the report saw…", "setBase", {{"id", finding.id}});
    }
    const auto manual_title = "Commit my own fix for " + label_of(finding);
    add(manual_title, "apply", {{"id", finding.id}, {"option", "manual"}});
    if (finding.place.resolved && finding.place.line > 0) {
      add(manual_title + " (only the changes near it)", "apply",
          {{"id", finding.id}, {"option", "manual"}, {"hunks", "near"}});
    }
    add("Dismiss " + label_of(finding), "dismiss", {{"id", finding.id}});
    add("Dismiss for the team: " + label_of(finding), "dismiss", {{"id", finding.id}, {"shared", true}});
  }

  FindingsAtCursor& at_cursor_;
  const EditorModel& model_;
  const Catalog& catalog_;
  Json actions_ = Json::array();
  std::set<const Option*> in_place_;
  bool offered_phase_ = false;
  bool offered_set_base_ = false;
  std::set<std::string> offered_rules_;
};

/// Keeps the actions whose kind `only` asks for. Editors run a single action without showing it, so if only one is
/// left, its preview is added. A fix is then never committed unseen.
Json filter_by_kind(const Json& actions, const Json& only) {
  auto kept = Json::array();
  for (const auto& action : actions) {
    const auto kind = action["kind"].get<std::string>() + '.';
    const bool is_wanted = std::any_of(only.begin(), only.end(), [&](const Json& wanted) {
      return wanted == "" || kind.starts_with(wanted.get<std::string>() + '.');
    });
    if (is_wanted) kept.push_back(action);
  }
  if (kept.size() != 1) return kept;
  auto preview = *std::find_if(actions.begin(), actions.end(), [&](const Json& action) {
    return action["command"]["command"] == "fixwright.preview" &&
           action["command"]["arguments"] == kept[0]["command"]["arguments"];
  });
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
  if (only.is_array()) actions = filter_by_kind(actions, only);
  if (!client.capabilities().code_action_literals) {
    for (auto& action : actions) action = Json(action["command"]);
  }
  return actions;
}

}  // namespace fixwright::lsp
