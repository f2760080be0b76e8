"""Creates temporary repositories and their inputs, and times commands in them."""

import json
import os
import resource
import shutil
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

FIXWRIGHT = os.environ["FIXWRIGHT"]
# With these rules, one pass of the reported fixes gives what `ruff check --fix` gives.
SIMPLE_RULES = "COM812,D201,D202,D204,D211,D212,D403,D413,E703,F541,PIE808,PLR2044,RET502,UP004,UP008,UP015,UP024"
# A row holds the description, fixwright's figure, the peer's figure if there is one, and their unit.
Row = tuple[str, float, float | None, str]
PACKAGES = [
    "asyncio",
    "concurrent",
    "email",
    "http",
    "importlib",
    "json",
    "logging",
    "multiprocessing",
    "urllib",
    "xml",
]


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    cpu_seconds: float


@dataclass(frozen=True)
class Repository:
    side: Path
    environment: dict[str, str]

    @property
    def root(self) -> Path:
        return self.side / "work"

    def shell(self, command: str, stdin: bytes = b"") -> bytes:
        return subprocess.run(
            ["sh", "-ec", command], cwd=self.root, env=self.environment, input=stdin, stdout=subprocess.PIPE, check=True
        ).stdout

    def cost(self, command: str) -> Cost:
        """Runs a shell command, and returns the resources that it and its children used."""
        os.sync()
        started, used = time.perf_counter(), children_cpu_seconds()
        self.shell(f"exec /usr/bin/time -f %M -o ../peak {command} >/dev/null 2>../errors")
        seconds, cpu_seconds = time.perf_counter() - started, children_cpu_seconds() - used
        return Cost(seconds, int((self.side / "peak").read_text()) / 1024, cpu_seconds)

    def ruff_report(self, rules: str, form: str = "json") -> None:
        self.shell(f"{ruff(rules)} --output-format {form} > ../report")

    def report(self, findings: list[dict[str, object]]) -> None:
        (self.side / "report").write_text(json.dumps({"findings": findings}))

    def new_commits(self) -> int:
        return int(self.shell("git rev-list --count start..HEAD"))

    def files(self) -> bytes:
        return self.shell("git add -A && git write-tree")


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ruff(rules: str) -> str:
    return f"ruff check --isolated --quiet --no-cache --exit-zero --target-version py311 --select {rules} ."


@contextmanager
def repository(files: Mapping[str, bytes]) -> Iterator[Repository]:
    side = Path(tempfile.mkdtemp(prefix="fixwright-bench-")).resolve()
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "XDG_"))}
    made = Repository(side, {**environment, "HOME": str(side), "GIT_CONFIG_NOSYSTEM": "1"})
    try:
        (side / ".gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n")
        for path, content in files.items():
            (made.root / path).parent.mkdir(parents=True, exist_ok=True)
            (made.root / path).write_bytes(content)
        made.shell("git init -q -b main && git add -A && git commit -qm 'chore: start' && git tag start")
        yield made
    finally:
        shutil.rmtree(side)


def standard_library() -> dict[str, bytes]:
    top = Path(sysconfig.get_path("stdlib"))
    paths = [*top.glob("[!_]*.py"), *(path for package in PACKAGES for path in (top / package).rglob("*.py"))]
    return {str(path.relative_to(top)): path.read_bytes() for path in paths}


def numbered_files(count: int, lines: int) -> dict[str, bytes]:
    text = "".join(f"line {line};\n" for line in range(lines)).encode()
    return {f"d{number % 50}/f{number}.c": text for number in range(count)}


def finding(number: int, path: str, line: int, needs: int | None = None) -> dict[str, object]:
    return {
        "id": f"F-{number}",
        "title": "A problem",
        "location": {"file": path},
        "fix_dependencies": [] if needs is None else [f"F-{needs}"],
        "edits": [{"old": f"line {line};", "new": "fixed;"}],
    }
