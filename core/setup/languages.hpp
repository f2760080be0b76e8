#pragma once

#include "core/setup/config_draft.hpp"
#include "core/setup/projects.hpp"

// Each of these finds the projects of one language, and drafts the tools that they use.
namespace fixwright {

void draft_python(const RepoState& state, ConfigDraft& draft);
void draft_javascript(const RepoState& state, ConfigDraft& draft);
void draft_go(const RepoState& state, ConfigDraft& draft);
void draft_rust(const RepoState& state, ConfigDraft& draft);
void draft_cpp(const RepoState& state, ConfigDraft& draft);

}  // namespace fixwright
