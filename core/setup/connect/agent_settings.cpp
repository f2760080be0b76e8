#include "core/setup/connect/agent_settings.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/config/toml_file.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

/// The order of the user's keys is kept.
using AgentJson = nlohmann::ordered_json;

enum class HookLayout : std::uint8_t { nested, cursor, copilot };

/// Where and how one coding agent takes hooks and MCP servers.
struct AgentFiles {
  std::string name;
  std::string hooks_file;
  HookLayout layout;
  Strings events;  ///< The start of a session, a prompt, and the end of a turn.
  int timeout;     ///< Ten minutes, in the agent's own unit.
  bool runs_claude_hooks;
  std::string servers_file;
  std::string server;  ///< The server's entry, in the language of `servers_file`.
  std::string note;
};

const std::vector<AgentFiles>& connectable_agents() {
  const std::string plain_server = R"({"type": "stdio", "command": "fixwright", "args": ["mcp"]})";
  static const std::vector<AgentFiles> agents{
      {"claude",
       ".claude/settings.json",
       HookLayout::nested,
       {"SessionStart", "UserPromptSubmit", "Stop"},
       600,
       false,
       ".mcp.json",
       plain_server,
       "Claude Code asks you to approve the server when it next starts."},
      // Codex passes on few variables by itself, and signing and checks may need these.
      {"codex",
       ".codex/hooks.json",
       HookLayout::nested,
       {"SessionStart", "UserPromptSubmit", "Stop"},
       600,
       false,
       ".codex/config.toml",
       "[mcp_servers.fixwright]\ncommand = \"fixwright\"\nargs = [\"mcp\"]\n"
       "env_vars = [\"SSH_AUTH_SOCK\", \"VIRTUAL_ENV\", \"XDG_CACHE_HOME\", \"XDG_CONFIG_HOME\", \"XDG_STATE_HOME\"]\n",
       "Codex reads these files only in a project that you trust, and asks you to trust each hook."},
      {"cursor",
       ".cursor/hooks.json",
       HookLayout::cursor,
       {"sessionStart", "beforeSubmitPrompt", "stop"},
       600,
       true,
       ".cursor/mcp.json",
       R"({"type": "stdio", "command": "fixwright", "args": ["mcp"], "env": {"FIXWRIGHT_ROOT": "${workspaceFolder}"}})",
       ""},
      {"copilot",
       ".github/hooks/fixwright.json",
       HookLayout::copilot,
       {"sessionStart", "userPromptSubmitted", "agentStop"},
       600,
       true,
       ".mcp.json",
       plain_server,
       ""},
      {"gemini",
       ".gemini/settings.json",
       HookLayout::nested,
       {"SessionStart", "BeforeAgent", "AfterAgent"},
       600'000,
       false,
       ".gemini/settings.json",
       R"({"command": "fixwright", "args": ["mcp"]})",
       ""}};
  return agents;
}

/// Holds new texts for files of the work tree, so that nothing is written until all of them are known.
class PendingFiles {
public:
  explicit PendingFiles(std::string root) : root_(std::move(root)) {}

  std::string read(const std::string& name) const {
    if (const auto pending = texts_.find(name); pending != texts_.end()) return pending->second;
    return read_file(path_of(name)).value_or("");
  }
  void set(const std::string& name, std::string text) { texts_[name] = std::move(text); }

  Strings write() const {
    Strings names;
    for (const auto& [name, text] : texts_) {
      replace_file(path_of(name), text);
      names.push_back(name);
    }
    return names;
  }

private:
  /// A repository could otherwise use a link to have the user's own settings changed.
  std::string path_of(const std::string& name) const {
    auto path = real_path(join_path(root_, name));
    const auto inside = path_below(root_, path);
    if (!inside || inside->starts_with(".git/"))
      fail("{} leads outside the repository through a symbolic link. Nothing was changed.", name);
    return path;
  }

  std::string root_;
  std::map<std::string, std::string> texts_;
};

AgentJson parse_settings(const std::string& text, const std::string& name) {
  if (trim(text).empty()) return AgentJson::object();
  // Copying and printing a value use recursion, so its depth must be limited.
  const auto limit_depth = [&](int depth, AgentJson::parse_event_t, const AgentJson&) {
    if (depth > 100) fail("{} is nested too deeply. Nothing was changed.", name);
    return true;
  };
  auto settings = AgentJson::parse(text, limit_depth, false);
  if (!settings.is_object())
    fail("{} is not a plain JSON object. Correct it, or remove its comments. Nothing was changed.", name);
  return settings;
}

/// Prints the settings with the indentation and the line ends of the file's `old_text`.
std::string settings_text(const AgentJson& settings, const std::string& old_text) {
  std::string text = settings.dump(2);
  if (const auto line = old_text.find('\n'); line != std::string::npos) {
    const auto end = old_text.find_first_not_of(" \t", line + 1);
    if (end != std::string::npos && end > line + 1)
      text = settings.dump(static_cast<int>(end - line - 1), old_text[line + 1]);
  }
  text += '\n';
  return contains(old_text, "\r\n") ? replace_all(text, "\n", "\r\n") : text;
}

/// Lets `change` edit a JSON file. A file whose value stays the same keeps its bytes.
void edit_settings(PendingFiles& files, const std::string& name, const std::function<void(AgentJson&)>& change) {
  const auto text = files.read(name);
  const auto before = parse_settings(text, name);
  auto settings = before;
  change(settings);
  if (settings != before) files.set(name, settings_text(settings, text));
}

/// Returns a member that has the type of `empty`, and adds it if it is missing.
AgentJson& member_like(const AgentJson& empty, AgentJson& parent, const std::string& key, const std::string& file) {
  auto& member = parent[key];
  if (member.is_null()) member = empty;
  if (member.type() != empty.type()) fail("{}: `{}` must be an {}. Nothing was changed.", file, key, empty.type_name());
  return member;
}

/// The user may have added a path or flags to the command, and it still counts.
bool runs_our_hook(const AgentJson& value) {
  if (value.is_structured()) return std::any_of(value.begin(), value.end(), runs_our_hook);
  if (!value.is_string()) return false;
  const auto& command = value.get_ref<const std::string&>();
  return contains(command, "fixwright hook") || contains(command, "fixwright\" hook");
}

AgentJson hook_entry(const AgentFiles& agent, const std::string& event) {
  if (agent.layout == HookLayout::cursor) return {{"command", "fixwright hook"}, {"timeout", agent.timeout}};
  if (agent.layout == HookLayout::copilot) {
    // Copilot's events do not say which event they are.
    return {{"type", "command"},
            {"bash", "fixwright hook --agent copilot --event " + event},
            {"timeoutSec", agent.timeout}};
  }
  const AgentJson hook{{"type", "command"}, {"command", "fixwright hook"}, {"timeout", agent.timeout}};
  return {{"hooks", AgentJson::array({hook})}};
}

void add_hooks(PendingFiles& files, const AgentFiles& agent) {
  edit_settings(files, agent.hooks_file, [&](AgentJson& settings) {
    if (agent.layout != HookLayout::nested) settings.emplace("version", 1);
    auto& hooks = member_like(AgentJson::object(), settings, "hooks", agent.hooks_file);
    for (const auto& event : agent.events) {
      auto& entries = member_like(AgentJson::array(), hooks, event, agent.hooks_file);
      if (!runs_our_hook(entries)) entries.push_back(hook_entry(agent, event));
    }
  });
}

bool has_stop_hook(const PendingFiles& files, const AgentFiles& agent) {
  const auto text = files.read(agent.hooks_file);
  if (!contains(text, "fixwright")) return false;
  const auto settings = parse_settings(text, agent.hooks_file);
  const AgentJson::json_pointer stop("/hooks/" + agent.events.back());
  return settings.contains(stop) && runs_our_hook(settings.at(stop));
}

void remove_hooks(PendingFiles& files, const AgentFiles& agent) {
  edit_settings(files, agent.hooks_file, [&](AgentJson& settings) {
    auto& hooks = member_like(AgentJson::object(), settings, "hooks", agent.hooks_file);
    for (const auto& event : agent.events) {
      auto& entries = member_like(AgentJson::array(), hooks, event, agent.hooks_file);
      entries.erase(std::remove_if(entries.begin(), entries.end(), runs_our_hook), entries.end());
      if (entries.empty()) hooks.erase(event);
    }
  });
}

/// The table is appended as text, which keeps the user's comments.
void add_toml_server(PendingFiles& files, const AgentFiles& agent) {
  const auto has_server = [&](const std::string& text) {
    bool found = false;
    read_toml(text, agent.servers_file,
              [&](const Setting& root) { found = static_cast<bool>(root["mcp_servers"]["fixwright"]); });
    return found;
  };
  auto text = files.read(agent.servers_file);
  if (has_server(text)) return;
  if (!text.empty()) text += text.ends_with('\n') ? "\n" : "\n\n";
  text += agent.server;
  try {
    has_server(text);
  } catch (const Error&) {
    fail("{}: no table can be added to `mcp_servers` as it is written. Nothing was changed.", agent.servers_file);
  }
  files.set(agent.servers_file, text);
}

void add_server(PendingFiles& files, const AgentFiles& agent) {
  if (agent.servers_file.ends_with(".toml")) return add_toml_server(files, agent);
  edit_settings(files, agent.servers_file, [&](AgentJson& settings) {
    member_like(AgentJson::object(), settings, "mcpServers", agent.servers_file)
        .emplace("fixwright", AgentJson::parse(agent.server));
  });
}

}  // namespace

ConnectResult connect_agent(const std::string& root, const std::string& agent) {
  const auto& agents = connectable_agents();
  const auto chosen = std::ranges::find(agents, lower(agent), &AgentFiles::name);
  if (chosen == agents.end())
    fail("there is no agent `{}`. The agents are claude, codex, cursor, copilot and gemini.", one_line(agent));
  const auto& claude = agents.front();

  PendingFiles files(root);
  ConnectResult result;
  if (chosen->runs_claude_hooks && has_stop_hook(files, claude)) {
    result.notes.push_back(
        fmt::format("{} also runs the hook in {}, so it needs none of its own.", chosen->name, claude.hooks_file));
  } else {
    add_hooks(files, *chosen);
  }
  for (const auto& other : agents) {
    if (chosen->name != claude.name || !other.runs_claude_hooks || !has_stop_hook(files, other)) continue;
    remove_hooks(files, other);
    result.notes.push_back(fmt::format("{} also runs the hook in {}, so the one in {} was removed.", other.name,
                                       claude.hooks_file, other.hooks_file));
  }
  add_server(files, *chosen);
  if (!chosen->note.empty()) result.notes.push_back(chosen->note);
  result.changed_files = files.write();
  return result;
}

}  // namespace fixwright
