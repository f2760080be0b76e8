"""Measures what runs many times a day: the pre-commit hook, a coding agent's turn, and one fix in an editor."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from language_client import LanguageClient
from workbench import FIXWRIGHT, Repository, Row, repository, standard_library

PEERS = Path(__file__).resolve().parent / "node_modules"
HOOK = f"{FIXWRIGHT} fix --staged --all --fail-on low"
SETTINGS = {
    ".gitignore": b".ruff_cache\n",
    "ruff.toml": b"[lint]\nselect = ['F401', 'F541']\n",
    ".lintstagedrc.json": b'{"*.py": "ruff check --fix --exit-zero"}',
    ".pre-commit-config.yaml": b"repos: [{repo: local, hooks: [{id: ruff, name: ruff, language: system, "
    b"entry: ruff check --fix --exit-zero, types: [python]}]}]\n",
    "fixwright.toml": b"[[source]]\nname = 'ruff'\nfiles = ['*.py']\nwatch = true\n"
    b"command = 'ruff check --no-fix --output-format json {files}'\n",
}
FORMATTER = b"[[formatter]]\nname = 'ruff'\nfiles = ['*.py']\ncommand = 'ruff format -q {files}'\n"
NEW_FINDING = 'mine = f"mine"\n'


def generated_project(count: int) -> dict[str, bytes]:
    """Every file has one old finding."""
    return {f"a{number // 2500}/m{number // 50}/f{number}.py": b"import os\n" for number in range(count)}


@contextmanager
def project(files: dict[str, bytes], more_config: bytes = b"") -> Iterator[Repository]:
    with repository({**files, **SETTINGS, "fixwright.toml": SETTINGS["fixwright.toml"] + more_config}) as repo:
        # Without this, git would reread the files that were written in the same second as the index.
        repo.shell("git repack -adq && sleep 1.1 && git update-index --really-refresh --force-write-index")
        yield repo


def add_finding(repo: Repository, path: str) -> None:
    with (repo.root / path).open("a") as file:
        file.write(NEW_FINDING)


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def hook_seconds(repo: Repository, paths: list[str], command: str) -> list[float]:
    """Runs the command before each of six commits, so that no run finds HEAD's scan in the cache."""
    seconds = []
    for _ in range(6):
        for path in paths:
            add_finding(repo, path)
        repo.shell("git add -u")
        seconds.append(seconds_of(lambda: repo.shell(f"{command} >/dev/null 2>&1 || true")))
        assert all((repo.root / path).read_text().endswith('mine = "mine"\n') for path in paths)
        repo.shell("git commit -qam work")
    return seconds


def pre_commit_hook() -> Iterator[Row]:
    prek = next(PEERS.glob("@j178/prek-*/prek"))
    for size, files in (("300", standard_library()), ("50,000", generated_project(50_000))):
        paths = sorted(files)[:: len(files) // 5][:5]
        with project(files) as repo:
            first, *later = hook_seconds(repo, paths, HOOK)
            lint_staged = statistics.median(hook_seconds(repo, paths, f"{PEERS}/.bin/lint-staged --quiet"))
            prek_seconds = statistics.median(hook_seconds(repo, paths, f"{prek} run"))
        ours = statistics.median(later)
        yield f"The hook fixes 5 staged files among {size} / lint-staged runs `ruff --fix`", ours, lint_staged, "s"
        yield f"The hook fixes 5 staged files among {size} / prek runs `ruff --fix`", ours, prek_seconds, "s"
        yield f"The hook's first run in a fresh clone of {size} files / lint-staged", first, lint_staged, "s"


def mcp_call_seconds(repo: Repository, tool: str, arguments: dict[str, object], expected: str) -> float:
    with subprocess.Popen(
        [FIXWRIGHT, "mcp"], cwd=repo.root, env=repo.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:

        def request(method: str, params: object) -> str:
            assert server.stdin and server.stdout
            server.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode())
            server.stdin.write(b"\n")
            server.stdin.flush()
            return server.stdout.readline().decode()

        def call() -> None:
            answer = request("tools/call", {"name": tool, "arguments": arguments})
            assert expected in answer, answer

        request("initialize", {"protocolVersion": "2025-06-18"})
        return statistics.median(seconds_of(call) for _ in range(3))


def agent_turn_seconds(repo: Repository, paths: list[str]) -> list[float]:
    """Returns the time of the stop hook in each turn, in which the agent brings a finding into one file."""

    def hook(name: str, session: str) -> bytes:
        event = {"hook_event_name": name, "session_id": session, "cwd": str(repo.root)}
        return repo.shell(f"{FIXWRIGHT} hook", json.dumps(event).encode())

    def turn(path: str) -> float:
        hook("UserPromptSubmit", path)
        add_finding(repo, path)
        started = time.perf_counter()
        assert json.loads(hook("Stop", path))["decision"] == "block"
        return time.perf_counter() - started

    return [turn(path) for path in paths]


def coding_agent() -> Iterator[Row]:
    for size, files in (("300", standard_library()), ("50,000", generated_project(50_000))):
        with project(files) as repo:
            first, *later = agent_turn_seconds(repo, sorted(files)[:5])
            yield f"An agent's stop hook among {size} files, the first time", first, None, "s"
            yield f"An agent's stop hook among {size} files, later", statistics.median(later), None, "s"
            repo.shell(f"{FIXWRIGHT} trust --yes >/dev/null 2>&1")
            verify = mcp_call_seconds(repo, "verify_changes", {}, "F541")
            yield f"MCP's `verify_changes` on 5 changed files among {size}", verify, None, "s"
            listing = mcp_call_seconds(repo, "list_findings", {"new_since": "HEAD"}, "F541")
            alone = repo.cost("ruff check --no-fix --exit-zero --output-format json .").seconds
            yield f"MCP's `list_findings` of what is new among {size} files / ruff on them", listing, alone, "s"


def quick_fix_on_a_new_line() -> Iterator[Row]:
    for what, config in (("without a formatter", b""), ("with `ruff format`", FORMATTER)):
        with project({**standard_library(), "mine.py": b"import os\n"}, config) as repo:
            client = LanguageClient(repo, "mine.py")
            milliseconds = []
            for _ in range(7):
                client.save_with(NEW_FINDING)
                finding = client.wait_for_finding("F541")
                milliseconds.append(1000 * client.seconds_until_edit(finding))
                assert client.text.endswith('mine = "mine"\n')
                client.save_with("")
                client.wait_until_gone("F541")
            client.close()
        yield (
            f"A quick fix of an uncommitted line edits the buffer, {what}",
            statistics.median(milliseconds),
            None,
            "ms",
        )


def editor_fix_through_a_hook() -> Iterator[Row]:
    files = {path: b"x = 1\n" for path in generated_project(50_000)}
    with project({**files, "mine.py": b"".join(b"import m%d\n" % number for number in range(7))}) as repo:
        repo.shell("echo '#!/bin/sh' > .git/hooks/pre-commit && chmod +x .git/hooks/pre-commit")
        client = LanguageClient(repo, "mine.py")
        ours = []
        for number in range(6):
            finding = client.wait_for_finding(f"m{number}")
            time.sleep(1.1)
            started = time.perf_counter()
            client.apply(finding)
            ours.append(time.perf_counter() - started)
            client.save_with("")
            client.wait_until_gone(f"m{number}")
        client.close()
        assert repo.new_commits() == 6
        peer = statistics.median(repo.cost("sh -c 'echo >> mine.py; git commit -qam fix'").seconds for _ in range(5))
        yield "An editor's first commit through a hook among 50,000 files / `git commit -a`", ours[0], peer, "s"
        yield "Its later commits / `git commit -a`", statistics.median(ours[1:]), peer, "s"


def many_projects() -> Iterator[Row]:
    files = {f"p{number}/{name}.py": b"import utils\n" for number in range(40) for name in ("utils", "main")}
    source = "[[source]]\nname = 'p{0}:ruff'\ncwd = 'p{0}'\ncommand = 'ruff check --no-fix --output-format json .'\n"
    config = "".join(source.format(number) for number in range(40)).encode()
    with repository({**files, **SETTINGS, "fixwright.toml": config}) as repo:
        repo.shell(f"{FIXWRIGHT} list --scan")
        loop = repo.cost("sh -c 'for p in p*/; do (cd $p; ruff check --no-fix --exit-zero .); done'").seconds
        every = repo.cost(f"{FIXWRIGHT} list --scan").seconds
        yield "`list --scan` in 40 projects / a loop that runs ruff in each", every, loop, "s"
        one = repo.cost(f"{FIXWRIGHT} list --scan --path p1").seconds
        yield "`list --scan --path` in one of them / in all", one, every, "s"


EVERYDAY = [pre_commit_hook, coding_agent, quick_fix_on_a_new_line, editor_fix_through_a_hook, many_projects]
