#include "server/lsp/findings/code_actions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/lsp/findings/diagnostics.hpp"
#include "server/lsp/findings/findings_at_cursor.hpp"

namespace fixwright::lsp {
namespace {

using protocol::at_path;
constexpr std::string_view base_kind = "quickfix.fixwright";

class ActionList {
public:
  explicit ActionList(FindingsAtCursor& spot) : spot_(spot), display_(*spot.model), catalog_(*display_.catalog) {}

  Json build() {
    for (const auto add : {&ActionList::add_fixes, &ActionList::add_phase, &ActionList::add_rule,
                           &ActionList::add_previews, &ActionList::add_rest}) {
      for (const auto index : spot_.findings) (this->*add)(index, catalog_.findings[index]);
    }
    return std::move(actions_);
  }

private:
  /// There is never an `edit`: an editor would apply it to a newer text without checking.
  Json& add(const std::string& title, std::string_view command, Json argument) {
    argument["root"] = display_.scope.uri_of(display_.scope.root);
    actions_.push_back({{"title", title},
                        {"kind", base_kind},
                        {"command",
                         {{"title", title},
                          {"command", fmt::format("fixwright.{}", command)},
                          {"arguments", Json::array({std::move(argument)})}}}});
    return actions_.back();
  }

  bool is_offered(FindingIndex index, const Option& option) const {
    return display_.statuses[index] == Status::open && display_.is_usable(catalog_.findings[index], option);
  }

  void add_fixes(FindingIndex index, const Finding& finding) {
    const auto phase = catalog_.phase_of(index);
    const auto first = open_prerequisites(catalog_, display_.statuses, index);
    std::string note;
    if (!first.empty())
      note = fmt::format(" (first fixes {}{})", label_of(catalog_.findings[first[0]]),
                         first.size() > 1 ? fmt::format(" and {} more", first.size() - 1) : "");
    for (const auto& option : finding.options) {
      if (!is_offered(index, option)) continue;
      const auto title =
          fmt::format("{}{} · {}{}{}", phase == 0 ? "" : fmt::format("Phase {} · ", phase), label_of(finding),
                      option.heading(), option.safety == Safety::unsafe ? " (unsafe)" : "", note);
      auto& action = add(title, "apply", {{"id", finding.id}, {"option", std::string(1, option.letter)}});
      if (phase > 0) action["kind"] = fmt::format("{}.phase{}", base_kind, phase);
      action["diagnostics"] = Json::parse(diagnostics_json(display_, {index}, spot_.follower));
    }
  }

  void add_phase(FindingIndex index, const Finding& /*finding*/) {
    const auto phase = catalog_.phase_of(index);
    // Findings in one file are all in different phases, so only the earliest is offered.
    if (phase == 0 || seen_.contains("phase")) return;
    const auto open = std::ranges::count_if(catalog_.plan.phases[phase - 1], [&](FindingIndex each) {
      return std::ranges::any_of(catalog_.findings[each].options,
                                 [&](const Option& option) { return is_offered(each, option); });
    });
    if (open > 0 && seen_.insert("phase").second)
      add(fmt::format("Apply phase {} ({})", phase, counted(static_cast<std::size_t>(open), "finding")), "applyPhase",
          {{"phase", phase}, {"confirm", true}});
  }

  void add_rule(FindingIndex /*index*/, const Finding& finding) {
    const auto open = display_.open_by_rule.find(finding.rule);
    if (open == display_.open_by_rule.end() || !seen_.insert("rule " + finding.rule).second) return;
    add(fmt::format("Apply all of {} ({})", finding.rule, counted(open->second, "finding")), "applyRule",
        {{"rule", finding.rule}, {"confirm", true}});
  }

  void add_previews(FindingIndex index, const Finding& finding) {
    for (const auto& option : finding.options) {
      if (is_offered(index, option))
        add(fmt::format("Preview {} · {}", label_of(finding), option.letter), "preview",
            {{"id", finding.id}, {"option", std::string(1, option.letter)}});
    }
  }

  void add_rest(FindingIndex /*index*/, const Finding& finding) {
    if (finding.needs_base() && seen_.insert("base").second)
      add("Say which version the report saw…", "setBase", {{"id", finding.id}});
    const auto own = "Commit my own fix for " + label_of(finding);
    add(own, "apply", {{"id", finding.id}, {"option", "manual"}});
    if (finding.place.resolved && finding.place.line > 0)
      add(own + " (only the changes near it)", "apply", {{"id", finding.id}, {"option", "manual"}, {"hunks", "near"}});
    add("Dismiss " + label_of(finding), "dismiss", {{"id", finding.id}});
    add("Dismiss for the team: " + label_of(finding), "dismiss", {{"id", finding.id}, {"shared", true}});
  }

  FindingsAtCursor& spot_;
  const EditorModel& display_;
  const Catalog& catalog_;
  Json actions_ = Json::array();
  std::set<std::string> seen_;
};

/// Editors run a lone action without showing it, so a filter that leaves one also gets its preview.
Json of_kinds(const Json& actions, const Json& only) {
  auto kept = Json::array();
  for (const auto& action : actions) {
    const auto kind = action["kind"].get<std::string>() + '.';
    if (std::any_of(only.begin(), only.end(), [&](const Json& wanted) {
          return wanted == "" || kind.starts_with(wanted.get<std::string>() + '.');
        }))
      kept.push_back(action);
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
  auto spot = findings_at(client, workspaces, params, params.at("range").get<protocol::Range>());
  const auto& only = at_path(params, "/context/only");
  // Actions on save would run every option, one after another.
  if (!spot || (only.is_array() && at_path(params, "/context/triggerKind") == automatic_trigger)) return Json::array();
  auto actions = ActionList(*spot).build();
  if (only.is_array()) actions = of_kinds(actions, only);
  if (!client.can().code_action_literals) {
    for (auto& action : actions) action = Json(action["command"]);
  }
  return actions;
}

}  // namespace fixwright::lsp
