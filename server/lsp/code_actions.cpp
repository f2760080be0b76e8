#include "server/lsp/code_actions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/unicode.hpp"
#include "core/handoff/summary_output.hpp"
#include "server/lsp/diagnostics.hpp"

namespace fixwright::lsp {
namespace {

using protocol::at_path;
constexpr std::string_view base_kind = "quickfix.fixwright";

/// The findings at a place in a file, by phase.
struct Spot {
  std::shared_ptr<const View> view;
  PlaceFollower follower;
  FindingIndexes findings;
};

std::optional<Spot> spot_at(Client& client, const Workspaces& workspaces, const Json& params,
                            const protocol::Range& asked) {
  constexpr std::size_t max_findings = 50;
  const auto path = client.path_of(params.at("textDocument").at("uri").get<std::string>());
  const auto view = path ? workspaces.view_showing(*path) : nullptr;
  if (!view) return std::nullopt;
  const auto& file = view->files.at(*path);
  const auto buffer = client.buffers().find(*path);
  Spot spot{view,
            PlaceFollower(buffer != client.buffers().end() ? in_checkout_form(buffer->second.text, file.disk)
                                                           : file.disk.value_or(Text()),
                          client.counting()),
            {}};

  std::set<FindingIndex> named;
  for (const auto& diagnostic : at_path(params, "/context/diagnostics")) {
    const auto& id = at_path(diagnostic, "/data/id");
    if (const auto index = id.is_string() ? view->catalog->find(id.get<std::string>()) : std::nullopt)
      named.insert(*index);
  }
  const auto range = from_lsp(spot.follower.lines(), asked);
  for (const auto index : file.findings) {
    const auto own = range_in(spot.follower, view->catalog->findings[index]);
    if ((own.begin <= range.end && range.begin <= own.end) || named.contains(index)) spot.findings.push_back(index);
  }
  std::ranges::stable_sort(
      spot.findings, {}, [&](FindingIndex index) { return view->catalog->phase_of(index) - 1; });  // Phase 0 goes last.
  spot.findings.resize(std::min(spot.findings.size(), max_findings));
  return spot;
}

class ActionList {
public:
  explicit ActionList(Spot& spot) : spot_(spot), view_(*spot.view), catalog_(*view_.catalog) {}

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
    argument["root"] = view_.scope.uri_of(view_.scope.root);
    actions_.push_back({{"title", title},
                        {"kind", base_kind},
                        {"command",
                         {{"title", title},
                          {"command", fmt::format("fixwright.{}", command)},
                          {"arguments", Json::array({std::move(argument)})}}}});
    return actions_.back();
  }

  bool is_offered(FindingIndex index, const Option& option) const {
    return view_.statuses[index] == Status::open && view_.is_usable(catalog_.findings[index], option);
  }

  void add_fixes(FindingIndex index, const Finding& finding) {
    const auto phase = catalog_.phase_of(index);
    const auto first = open_prerequisites(catalog_, view_.statuses, index);
    std::string note;
    if (!first.empty())
      note = fmt::format(" (first fixes {}{})", catalog_.findings[first[0]].id,
                         first.size() > 1 ? fmt::format(" and {} more", first.size() - 1) : "");
    for (const auto& option : finding.options) {
      if (!is_offered(index, option)) continue;
      const auto title = fmt::format("{}{} · {}{}{}", phase == 0 ? "" : fmt::format("Phase {} · ", phase), finding.id,
                                     option.heading(), option.safety == Safety::unsafe ? " (unsafe)" : "", note);
      auto& action = add(title, "apply", {{"id", finding.id}, {"option", std::string(1, option.letter)}});
      if (phase > 0) action["kind"] = fmt::format("{}.phase{}", base_kind, phase);
      action["diagnostics"] = Json::parse(diagnostics_json(view_, {index}, spot_.follower));
    }
  }

  void add_phase(FindingIndex index, const Finding& /*finding*/) {
    const auto phase = catalog_.phase_of(index);
    if (phase == 0 || !seen_.insert(std::to_string(phase)).second) return;
    const auto open = std::ranges::count_if(catalog_.plan.phases[phase - 1], [&](FindingIndex each) {
      return std::ranges::any_of(catalog_.findings[each].options,
                                 [&](const Option& option) { return is_offered(each, option); });
    });
    if (open > 0)
      add(fmt::format("Apply phase {} ({})", phase, counted(static_cast<std::size_t>(open), "finding")), "applyPhase",
          {{"phase", phase}});
  }

  void add_rule(FindingIndex /*index*/, const Finding& finding) {
    const auto open = view_.open_by_rule.find(finding.rule);
    if (open == view_.open_by_rule.end() || !seen_.insert("rule " + finding.rule).second) return;
    add(fmt::format("Apply all of {} ({})", finding.rule, counted(open->second, "finding")), "applyRule",
        {{"rule", finding.rule}});
  }

  void add_previews(FindingIndex index, const Finding& finding) {
    for (const auto& option : finding.options) {
      if (is_offered(index, option))
        add(fmt::format("Preview {} · {}", finding.id, option.letter), "preview",
            {{"id", finding.id}, {"option", std::string(1, option.letter)}});
    }
  }

  void add_rest(FindingIndex /*index*/, const Finding& finding) {
    const auto lacks_base = [](const Option& option) {
      return option.problem && contains(option.problem->reason, "--base");
    };
    if (std::ranges::any_of(finding.options, lacks_base) && seen_.insert("base").second)
      add("Say which version the report saw…", "setBase", {{"id", finding.id}});
    add("Commit my own fix for " + finding.id, "apply", {{"id", finding.id}, {"option", "manual"}});
    add("Dismiss " + finding.id, "dismiss", {{"id", finding.id}});
  }

  Spot& spot_;
  const View& view_;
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

std::string hover_text(const View& view, FindingIndex index, bool markdown) {
  const auto& finding = view.catalog->findings[index];
  // A report must not be able to put a link or an image into the editor.
  const auto plain = [&](std::string_view text) {
    return markdown ? replace_all(markdown_escaped(shortened(text, 2000)), "\n", "  \n") : std::string(text);
  };
  const auto bold = [&](std::string_view text) {
    return markdown ? fmt::format("**{}**", plain(text)) : std::string(text);
  };
  const auto phase = view.catalog->phase_of(index);
  Strings parts{fmt::format("{} · {}{}", bold(finding.id), name(finding.severity),
                            phase == 0 ? "" : fmt::format(" · Phase {}", phase)),
                plain(finding.description.empty() ? finding.title : finding.description)};
  const auto add = [&](std::string_view label, const std::string& text) {
    if (!text.empty()) parts.push_back(fmt::format("{} {}", bold(label), plain(text)));
  };
  add("Root cause:", finding.review_or_empty().root_cause);
  add("Suggested fix:", finding.review_or_empty().suggested_fix);
  add("Criterion:", finding.review_or_empty().criterion);
  add("Depends on:", join(finding.dependencies, ", "));
  Strings options;
  for (const auto& option : finding.options) {
    auto remark = option.problem ? option.problem->reason : option.description;
    if (!option.problem && !view.is_usable(finding, option)) remark = "needs a [[fixer]] in fixwright.toml";
    options.push_back(
        fmt::format("- {}{}{}", plain(option.heading()),
                    option.safety == Safety::safe ? "" : fmt::format(" (safety: {})", name(option.safety)),
                    remark.empty() ? "" : " — " + plain(one_line(remark))));
  }
  if (!options.empty()) parts.push_back(join(options, "\n"));
  return join(parts, "\n\n");
}

}  // namespace

FindingIndexes open_prerequisites(const Catalog& catalog, const Statuses& statuses, FindingIndex finding) {
  FindingIndexes found{finding};
  std::unordered_set<FindingIndex> seen{finding};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const auto dependency : catalog.plan.slots[found[next]].dependencies) {
      const bool waits = statuses[dependency] == Status::open || statuses[dependency] == Status::stale;
      if (waits && !catalog.findings[dependency].options.empty() && seen.insert(dependency).second)
        found.push_back(dependency);
    }
  }
  found.erase(found.begin());
  return found;
}

Json code_actions(Client& client, const Workspaces& workspaces, const Json& params) {
  constexpr int automatic_trigger = 2;
  auto spot = spot_at(client, workspaces, params, params.at("range").get<protocol::Range>());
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

Json hover(Client& client, const Workspaces& workspaces, const Json& params) {
  const auto position = params.at("position").get<protocol::Position>();
  const auto spot = spot_at(client, workspaces, params, {position, position});
  if (!spot || spot->findings.empty()) return nullptr;
  const bool markdown = client.can().markdown_hover;
  Strings texts;
  for (const auto index : spot->findings) texts.push_back(hover_text(*spot->view, index, markdown));
  return {{"contents", {{"kind", markdown ? "markdown" : "plaintext"}, {"value", join(texts, "\n\n---\n\n")}}}};
}

}  // namespace fixwright::lsp
