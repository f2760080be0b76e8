#include "server/lsp/findings/hover.hpp"

#include <fmt/core.h>

#include "core/base/unicode.hpp"
#include "core/output/markdown.hpp"
#include "server/lsp/findings/findings_at_cursor.hpp"
#include "server/lsp/hints.hpp"

namespace fixwright::lsp {
namespace {

std::string hover_text(const EditorModel& model, FindingIndex index, bool markdown) {
  const auto& finding = model.catalog->findings[index];
  // A report must not be able to put a link or an image into the editor.
  const auto plain = [&](std::string_view text) {
    return markdown ? replace_all(markdown_escaped(shortened(text, 2000)), "\n", "  \n") : std::string(text);
  };
  const auto bold = [&](std::string_view text) {
    return markdown ? fmt::format("**{}**", plain(text)) : std::string(text);
  };
  const auto phase = model.catalog->phase_of(index);
  Strings parts{fmt::format("{} · {}{}", bold(label_of(finding)), name(finding.severity),
                            phase == 0 ? "" : fmt::format(" · Phase {}", phase)),
                plain(finding.description.empty() ? finding.title : finding.description)};
  const auto add = [&](std::string_view label, const std::string& text) {
    if (!text.empty()) parts.push_back(fmt::format("{} {}", bold(label), plain(text)));
  };
  add("Root cause:", finding.review_or_empty().root_cause);
  add("Suggested fix:", finding.review_or_empty().suggested_fix);
  add("Criterion:", finding.review_or_empty().criterion);
  add("Depends on:", join(finding.dependencies(), ", "));
  Strings options;
  for (const auto& option : finding.options) {
    auto remark = option.problem ? option.problem->message(render) : option.description;
    if (!option.problem && !model.is_usable(finding, option)) remark = "needs a [[fixer]] in fixwright.toml";
    options.push_back(
        fmt::format("- {}{}{}", plain(option.heading()),
                    option.safety == Safety::safe ? "" : fmt::format(" (safety: {})", name(option.safety)),
                    remark.empty() ? "" : " — " + plain(one_line(remark))));
  }
  if (!options.empty()) parts.push_back(join(options, "\n"));
  return join(parts, "\n\n");
}

}  // namespace

Json hover(Client& client, const Workspaces& workspaces, const Json& params) {
  const auto position = params.at("position").get<protocol::Position>();
  const auto at_cursor = findings_at(client, workspaces, params, {position, position});
  if (!at_cursor || at_cursor->findings.empty()) return nullptr;
  const bool markdown = client.capabilities().markdown_hover;
  Strings texts;
  for (const auto index : at_cursor->findings) texts.push_back(hover_text(*at_cursor->model, index, markdown));
  return {{"contents", {{"kind", markdown ? "markdown" : "plaintext"}, {"value", join(texts, "\n\n---\n\n")}}}};
}

}  // namespace fixwright::lsp
