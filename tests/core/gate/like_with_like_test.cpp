#include "tests/support/linted.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

const Strings gate_flags{"--scan", "--new-since", "start", "--fail-on", "low"};

std::string gate_errors(const TestRepo& repo, int exit_status, Strings more_flags = {}) {
  more_flags.insert(more_flags.begin(), gate_flags.begin(), gate_flags.end());
  more_flags.insert(more_flags.begin(), "list");
  return repo.fixwright(more_flags, exit_status).err;
}

/// This source reports each line with a word that an installed package or a generated file lists as gone.
const std::string types_source = R"toml([[source]]
name = "types"
command = '''cat node_modules/dep/gone made/gone 2>/dev/null | grep -HnFf - *.js | sed -E 's/^([^:]*:[0-9]+):.*/\1:1: error: it is gone [T1]/' '''
)toml";

/// Version 2 of the dependency has lost `fetch`.
const std::string install_script =
    "echo >> $SIDE/installs; mkdir -p node_modules/dep; { echo ancient; ! grep -q 2 package.json || echo fetch; } > "
    "node_modules/dep/gone\n";

Files typed_project(const std::string& config = types_source, const std::string& directory = "") {
  return {{".gitignore", "node_modules/\nmade/\n"}, {"fixwright.toml", config},
          {directory + "package.json", "1\n"},      {directory + "install.sh", install_script},
          {directory + "a.js", "fetch();\n"},       {directory + "b.js", "ancient();\n"}};
}

TEST_CASE("gate: during a merge, only what neither parent has is new") {
  TestRepo repo(Files{{"a.txt", "fine\n"}, {"fixwright.toml", bad_word_source}});
  repo.sh(
      "git checkout -qb start && echo bad theirs > theirs.txt && git add . && git commit -qm theirs && git checkout -q "
      "-");
  repo.write("ours.txt", "bad ours\n");
  repo.commit("ours");
  repo.sh("git merge -q --no-commit start && echo bad >> a.txt");
  CHECK(places(repo, gate_flags, 1) == Strings{"a.txt:2"});
  const auto report = repo.report("a.txt:2:1: warning: one\ntheirs.txt:1:1: warning: two\n");
  CHECK(places(repo, {report, "--new-since", "start"}) == Strings{"a.txt:2"});
  repo.commit("merge");
  CHECK(places(repo, gate_flags, 1) == Strings{"a.txt:2", "ours.txt:1"});
}

TEST_CASE("gate: a moved project is scanned at the base in its old directory, with its packages") {
  const auto config = with(types_source, "command = '''", "cwd = \"old\"\ncommand = '''test -d ../old || exit 3; ");
  TestRepo repo(typed_project(config, "old/"));
  repo.sh("git branch start && (cd old && sh install.sh) && git mv old new && sed -i.bak s/old/new/g fixwright.toml");
  CHECK(gate_errors(repo, 0).find("share") == std::string::npos);
  repo.write("new/c.js", "ancient(1);\n");
  CHECK(places(repo, gate_flags, 1) == Strings{"new/c.js:1"});
}

TEST_CASE("gate: a project that moved before the base had a config keeps its old findings") {
  const TestRepo repo(Files{{"old/a.txt", "bad\n"}});
  repo.sh("git branch start && git mv old new");
  repo.write("fixwright.toml", std::string(bad_word_source) + "cwd = \"new\"\n");
  repo.write("new/b.txt", "also bad\n");
  CHECK(places(repo, gate_flags, 1) == Strings{"new/b.txt:1"});
}

TEST_CASE("gate: a finding that depends on an ignored file is new only on a changed line") {
  const TestRepo repo(typed_project());
  repo.sh("git branch start && echo ignored.js >> .git/info/exclude");
  repo.write("made/gone", "fetch\n");
  repo.write("ignored.js", "fetch();\n");
  CHECK_CONTAINS(gate_errors(repo, 0), "`share`");
  repo.write("a.js", "fetch();\nother();\nfetch(2);\n");
  CHECK(places(repo, gate_flags, 1) == Strings{"a.js:3"});
}

TEST_CASE("gate: an uncommitted change may bring a finding to an untouched line") {
  const TestRepo repo(typed_project(with(types_source, "made/gone", "list")));
  repo.sh("git branch start && echo fetch > list");
  CHECK(places(repo, gate_flags, 1) == Strings{"a.js:1"});
  // A scratch checkout does not get an uncommitted link, so its scan must not excuse the finding.
  repo.sh("mv list target && ln -s target list");
  CHECK(places(repo, gate_flags, 1) == Strings{"a.js:1"});
}

TEST_CASE("gate: a finding that takes two files is confirmed with both") {
  const std::string config = R"toml([[source]]
name = "twins"
command = '''test "$(cat {files} | grep -c twin)" -lt 2 || echo 'a.txt:1:1: warning: a copy exists [D1]' '''
files = ["*.txt"]
)toml";
  const TestRepo repo(Files{{"a.txt", "twin\n"}, {"fixwright.toml", config}});
  repo.sh("git branch start && cp a.txt b.txt");
  CHECK(places(repo, gate_flags, 1) == Strings{"a.txt:1"});
}

TEST_CASE("gate: without install, it excuses no finding after the dependencies have changed") {
  const TestRepo repo(typed_project());
  repo.sh("git branch start && echo 2 > package.json && sh install.sh");
  CHECK_CONTAINS(gate_errors(repo, 2), "`install`");
  CHECK_CONTAINS(repo.fixwright({"list", "--new-since", "start"}).err, "`install`");
  CHECK(places(repo, {"--new-since", "start", "--fail-on", "critical"}).empty());
}

TEST_CASE("gate: a manifest counts only without a lock file, and another project's never does") {
  auto files = typed_project();
  files["package-lock.json"] = "1\n";
  files["site/package.json"] = "1\n";
  const TestRepo repo(files);
  repo.sh("git branch start && sh install.sh && echo scripts | tee -a package.json site/package.json");
  CHECK(places(repo, gate_flags).empty());
  repo.write("package-lock.json", "2\n");
  CHECK_CONTAINS(gate_errors(repo, 2), "package-lock.json has changed");
}

TEST_CASE("gate: install gives the base its own packages once, and leaves the user's alone") {
  const TestRepo repo(typed_project("install = 'sh install.sh'\n" + types_source));
  repo.sh("git branch start && sh install.sh");
  CHECK(places(repo, gate_flags).empty());
  CHECK(repo.log("installs").size() == 1);
  repo.sh("echo 2 > package.json && sh install.sh");
  CHECK(places(repo, gate_flags, 1) == Strings{"a.js:1"});
  CHECK(places(repo, gate_flags, 1) == Strings{"a.js:1"});
  CHECK(repo.log("installs").size() == 3);
  CHECK(repo.read("node_modules/dep/gone") == "ancient\nfetch\n");

  repo.write("fixwright.toml", "install = 'exit 9'\n" + types_source);
  CHECK_CONTAINS(gate_errors(repo, 2), "the `install` command");
  repo.write("fixwright.toml", "install = 'true'\n" + types_source);
  CHECK_CONTAINS(gate_errors(repo, 2), "did not create node_modules");
}

TEST_CASE("gate: install does not see the user's active virtualenv") {
  const TestRepo repo(
      typed_project("install = 'echo \"$VIRTUAL_ENV $PATH\" > $SIDE/seen; sh install.sh'\n" + types_source));
  repo.sh(
      "git branch start && echo 2 > package.json && sh install.sh && mkdir -p $SIDE/active/bin && touch "
      "$SIDE/active/pyvenv.cfg");
  auto arguments = gate_flags;
  arguments.insert(arguments.begin(), "list");
  auto command = repo.command(arguments);
  command.environment["VIRTUAL_ENV"] = repo.side + "/active";
  command.environment["PATH"] = repo.side + "/active/bin:" + search_path();
  CHECK(execute(command).status == 1);
  CHECK(repo.log("seen").at(0).find("/active") == std::string::npos);
}

TEST_CASE("gate: the base is scanned again when a file deep in a shared directory changes") {
  const TestRepo repo(typed_project());
  repo.sh("git branch start && sh install.sh");
  CHECK(places(repo, gate_flags).empty());
  repo.sh("echo fetch >> node_modules/dep/gone");
  CHECK(places(repo, gate_flags).empty());
}

TEST_CASE("gate: it does not pass a changed file outside a sparse checkout") {
  TestRepo repo(Files{{"in/a.txt", "fine\n"}, {"out/b.txt", "bad\n"}, {"fixwright.toml", bad_word_source}});
  repo.sh("git branch start && git sparse-checkout set in");
  CHECK(places(repo, gate_flags).empty());
  repo.sh("git sparse-checkout add out && echo bad too >> out/b.txt");
  repo.commit("more");
  CHECK(places(repo, gate_flags, 1) == Strings{"out/b.txt:2"});
  repo.sh("git sparse-checkout set in");
  CHECK_CONTAINS(gate_errors(repo, 2), "out/b.txt");
  gate_errors(repo, 0, {"--path", "in"});
}

TEST_CASE("gate: init writes an install command for each project") {
  const TestRepo repo(Files{{"uv.lock", ""},
                            {"pyproject.toml", ""},
                            {"a.py", ""},
                            {"web/package.json", R"({"dependencies": {}})"},
                            {"web/package-lock.json", "{}"}});
  repo.fixwright({"init"});
  CHECK_CONTAINS(repo.read("fixwright.toml"), "install = ");
  CHECK_CONTAINS(repo.read("fixwright.toml"), "uv sync && if [ -d './web' ]; then (cd './web' && npm ci); fi");
}

}  // namespace
}  // namespace fixwright::test
