#pragma once

#include <stop_token>
#include <vector>

#include "server/mcp/agent_host.hpp"
#include "server/mcp/answer_text.hpp"

namespace fixwright::mcp {

struct ToolCall {
  Engine& engine;
  const std::string& root;
  const Json& arguments;  ///< They have passed `check_arguments`.
  AgentHost& host;
  std::stop_token stop;
};

struct Parameter {
  enum class Type : std::uint8_t { text, texts, flag };
  std::string name;
  Type type;
  std::string description;
  bool is_required = false;
};

struct Tool {
  std::string name;
  std::string description;
  std::vector<Parameter> parameters;
  bool is_read_only;
  /// An answer with the member `error` is a refusal.
  Json (*run)(const ToolCall& call);
};

const std::vector<Tool>& tools();

/// Runs the tool. It does not throw, but answers with an `error`.
Json run_tool(const Tool& tool, const ToolCall& call);

}  // namespace fixwright::mcp
