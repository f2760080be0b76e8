#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

TEST_CASE("connect: each agent gets three hooks and the server, and a second run changes nothing") {
  const std::string agent = GENERATE("claude", "codex", "cursor", "copilot", "gemini");
  TestRepo repo(Files{{"a", "a\n"}});
  repo.fixwright({"connect", agent});
  repo.commit("connect");
  CHECK(split_copies(repo.sh("git grep 'fixwright hook'"), '\n').size() == 3);
  CHECK(split_copies(repo.sh("git grep '\"mcp\"'"), '\n').size() == 1);
  CHECK_CONTAINS(repo.fixwright({"connect", agent}).out, "already connected");
  CHECK(repo.untouched());
}

TEST_CASE("connect: the user's keys, their order, indentation and comments stay") {
  const TestRepo repo(Files{{".gemini/settings.json", "{\n\t\"z\": 1,\n\t\"a\": \"é\"\n}\n"},
                            {".codex/config.toml", "# Mine.\nmodel = \"m\""}});
  repo.fixwright({"connect", "gemini"});
  repo.fixwright({"connect", "codex"});
  CHECK(repo.read(".gemini/settings.json").starts_with("{\n\t\"z\": 1,\n\t\"a\": \"é\",\n\t\"hooks\""));
  CHECK(repo.read(".codex/config.toml").starts_with("# Mine.\nmodel = \"m\"\n\n[mcp_servers.fixwright]\n"));
}

TEST_CASE("connect: a file that cannot be understood stops every write") {
  const auto [agent, file, text] = GENERATE(table<std::string, std::string, std::string>(
      {{"claude", ".mcp.json", "{ // A comment.\n}"},
       {"claude", ".mcp.json", R"({"mcpServers": []})"},
       {"cursor", ".cursor/hooks.json", R"({"hooks": {"stop": 1}})"},
       {"codex", ".codex/config.toml", "no toml ["},
       {"codex", ".codex/config.toml", "mcp_servers = { other = { command = 'x' } }\n"}}));
  const TestRepo repo(Files{{file, text}});
  CHECK_CONTAINS(repo.fixwright({"connect", agent}, 2).err, file);
  CHECK(repo.untouched());
}

TEST_CASE("connect: it does not write through a link that leaves the work tree") {
  const TestRepo repo(Files{{"a", "a\n"}});
  repo.sh("mkdir \"$SIDE/mine\" && ln -s \"$SIDE/mine\" .claude");
  CHECK_CONTAINS(repo.fixwright({"connect", "claude"}, 2).err, "link");
  CHECK(list_directory(repo.side + "/mine").empty());
}

TEST_CASE("connect: agents that read Claude's settings get the hook only once, in either order") {
  const auto order = GENERATE(Strings{"claude", "cursor", "copilot"}, Strings{"copilot", "cursor", "claude"});
  const TestRepo repo(Files{{".cursor/hooks.json", R"({"version": 1, "hooks": {"stop": [{"command": "mine"}]}})"}});
  for (const auto& agent : order) repo.fixwright({"connect", agent});
  CHECK(repo.sh("git grep --untracked -l 'fixwright hook'") == ".claude/settings.json\n");
  CHECK_CONTAINS(repo.read(".cursor/hooks.json"), "mine");
}

}  // namespace
}  // namespace fixwright::test
