#pragma once

#include "core/setup/init/config_draft.hpp"
#include "core/setup/projects/projects.hpp"

// Each function finds the projects of one language, and adds the tools that they use to the draft.
namespace fixwright {

void add_python_tools(const RepoState& state, ConfigDraft& draft);
void add_javascript_tools(const RepoState& state, ConfigDraft& draft);
void add_go_tools(const RepoState& state, ConfigDraft& draft);
void add_rust_tools(const RepoState& state, ConfigDraft& draft);
void add_cpp_tools(const RepoState& state, ConfigDraft& draft);

}  // namespace fixwright
