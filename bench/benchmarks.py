"""Each benchmark does the same work with fixwright and with a peer, and checks that the results agree."""

import json
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator

from checking import CHECKING
from everyday import EVERYDAY
from language_client import LanguageClient
from shapes import SHAPES
from workbench import (
    FIXWRIGHT,
    SIMPLE_RULES,
    Cost,
    Repository,
    Row,
    finding,
    numbered_files,
    repository,
    ruff,
    standard_library,
)

FIX = f"{FIXWRIGHT} fix ../report --all"
Benchmark = Callable[[], Iterator[Row]]
BENCHMARKS: list[tuple[Benchmark, int]] = []


def benchmark(rounds: int) -> Callable[[Benchmark], None]:
    return lambda body: BENCHMARKS.append((body, rounds))


def git_loop_seconds(repo: Repository) -> float:
    """Makes the new commits again with `git add` and `git commit`, from files prepared beforehand."""
    changes = re.findall(rb"(\w{40}) M\t(.+)", repo.shell("git log --reverse --format= --raw --no-abbrev start..HEAD"))
    wanted = repo.files()
    (repo.side / "changes").write_bytes(b"".join(b"%b %b\n" % change for change in changes))
    repo.shell("mkdir ../blobs; while read id path; do git cat-file blob $id > ../blobs/$id; done < ../changes")
    repo.shell("git reset -q --hard start")
    loop = "while read id path; do cp ../blobs/$id $path; git add $path; git commit -qm fix; done < ../changes"
    seconds = repo.cost(f"sh -ec '{loop}'").seconds
    assert repo.files() == wanted
    return seconds


@benchmark(rounds=3)
def commits_beside_fast_import() -> Iterator[Row]:
    with repository(standard_library()) as repo:
        repo.shell("git clone -q --bare --no-local . ../peer")
        repo.ruff_report(SIMPLE_RULES)
        ours = repo.cost(FIX)
        # fast-import is fastest when each file's versions are adjacent, because it then finds deltas.
        commits = repo.shell("git fast-export --no-data --reference-excluded-parents start..main")
        versions = sorted(re.findall(rb"^M \d+ (\w+) (.+)$", commits, re.MULTILINE), key=lambda version: version[1])
        ids = b"\n".join(version[0] for version in versions)
        blobs = repo.shell("git cat-file '--batch=blob%(rest)\ndata %(objectsize)'", ids)
        (repo.side / "stream").write_bytes(blobs + commits)
        peer = repo.cost("git -C ../peer fast-import --quiet < ../stream")
        assert repo.shell("git -C ../peer rev-parse main") == repo.shell("git rev-parse main")
        yield f"{repo.new_commits():,} commits / `git fast-import` of the same commits", ours.seconds, peer.seconds, "s"
        yield "Peak memory for those commits", ours.mebibytes, None, "MiB"


@benchmark(rounds=1)
def commits_beside_a_git_loop() -> Iterator[Row]:
    with repository(standard_library()) as repo:
        repo.ruff_report(SIMPLE_RULES)
        yield (
            "Those commits / a loop of `git add` and `git commit`",
            repo.cost(FIX).seconds,
            git_loop_seconds(repo),
            "s",
        )


@benchmark(rounds=3)
def commits_with_a_hook() -> Iterator[Row]:
    for name, body in {"an empty hook": "true", "a 0.1 s hook": "sleep 0.1"}.items():
        with repository(standard_library()) as repo:
            repo.ruff_report(SIMPLE_RULES)
            repo.shell(f"printf '#!/bin/sh\\n{body}\\n' > .git/hooks/pre-commit && chmod +x .git/hooks/pre-commit")
            ours = repo.cost(f"{FIX} --limit 100").seconds
            yield (
                f"100 commits through {name} / a loop of `git add` and `git commit`",
                ours,
                git_loop_seconds(repo),
                "s",
            )


@benchmark(rounds=5)
def edits_beside_ruff() -> Iterator[Row]:
    with repository(standard_library()) as repo, repository(standard_library()) as twin:
        repo.ruff_report("Q000")
        ours, peer = repo.cost(f"{FIX} --commit none"), twin.cost(f"{ruff('Q000')} --fix")
        assert repo.files() == twin.files()
        count = len(json.loads((repo.side / "report").read_bytes()))
        yield f"{count:,} edits without commits / `ruff --fix`", ours.seconds, peer.seconds, "s"


@benchmark(rounds=3)
def edits_beside_clang() -> Iterator[Row]:
    files = {f"f{number}.cpp": b"int* p = 0;\n" * 100 for number in range(200)}
    with repository(files) as repo, repository(files) as twin:
        for each in (repo, twin):
            lines = ["MainSourceFile: ''", "Diagnostics:"]
            for path, offset in ((each.root / name, 12 * line + 9) for name in files for line in range(100)):
                edit = f"{{FilePath: '{path}', Offset: {offset}, Length: 1, ReplacementText: nullptr}}"
                message = f"{{Message: use nullptr, FilePath: '{path}', FileOffset: {offset}, Replacements: [{edit}]}}"
                lines += ["  - DiagnosticName: modernize-use-nullptr", f"    DiagnosticMessage: {message}"]
            (each.side / "fixes").mkdir()
            (each.side / "fixes/all.yaml").write_text("\n".join(lines) + "\n")
        ours = repo.cost(f"{FIXWRIGHT} fix ../fixes/all.yaml --all --commit none")
        peer = twin.cost("clang-apply-replacements ../fixes")
        assert repo.files() == twin.files()
        yield "20,000 edits without commits / `clang-apply-replacements`", ours.seconds, peer.seconds, "s"


@benchmark(rounds=3)
def planning_a_large_log() -> Iterator[Row]:
    with repository(standard_library()) as repo:
        repo.ruff_report("ALL", "sarif")
        ours = repo.cost(f"{FIXWRIGHT} plan ../report")
        peer = repo.cost("""node -e 'JSON.parse(require("fs").readFileSync("../report", "utf8"))'""")
        size = (repo.side / "report").stat().st_size / 1e6
        yield f"`plan` on {size:.0f} MB of SARIF / Node's `JSON.parse` of it", ours.seconds, peer.seconds, "s"
        yield "Peak memory for that plan / Node's", ours.mebibytes, peer.mebibytes, "MiB"

        started = time.perf_counter()
        client = LanguageClient(repo, "argparse.py")
        yield (
            "The language server shows its first diagnostics from that SARIF",
            time.perf_counter() - started,
            None,
            "s",
        )
        client.request("fixwright/findings", {})
        before = client.cpu_seconds()
        time.sleep(4)
        yield "That server when it is idle", (client.cpu_seconds() - before) / 4 * 100, None, "% of a core"
        client.close()


@benchmark(rounds=3)
def chained_fixes() -> Iterator[Row]:
    def seconds(count: int) -> float:
        files = numbered_files(count // 100, 100)
        with repository(files) as repo:
            paths = list(files)
            repo.report([finding(n, paths[n // 100], n % 100, n - 1 if n else None) for n in range(count)])
            cost = repo.cost(FIX)
            assert repo.new_commits() == count
            return cost.seconds

    yield "50,000 fixes that each depend on the one before / 5,000 such fixes", seconds(50_000), seconds(5_000), "s"


@benchmark(rounds=1)
def scans_for_each_proof() -> Iterator[Row]:
    body = b"".join(b"try:\n    step%d()\nexcept:\n    pass\n" % number for number in range(5))
    for kind, files in {"the changed files": "{files}", "the whole tree": "."}.items():
        scan = f"echo >> ~/scans; {ruff('E722').removesuffix('.')} --output-format json {files}"
        config = f'[[source]]\nname = "ruff"\ncommand = "{scan}"\nfiles = ["*.py"]\n'
        with repository({"fixwright.toml": config.encode(), **{f"m{n}.py": body for n in range(40)}}) as repo:
            repo.cost(f"{FIXWRIGHT} fix --all --group file --fixer 'sed -i \"s/except:/except OSError:/\" {{files}}'")
            assert repo.new_commits() == 40
            assert repo.shell("git log --format=%b").count(b"Proved by a rescan") == 40
            yield (
                f"Scans for each of 40 proved commits, with a source that scans {kind}",
                len((repo.side / "scans").read_bytes()) / 40,
                None,
                "scans each",
            )


@benchmark(rounds=1)
def code_actions_after_a_keystroke() -> Iterator[Row]:
    def milliseconds(rules: str) -> float:
        with repository(standard_library()) as repo:
            repo.ruff_report(rules)
            client = LanguageClient(repo, "argparse.py")
            client.request("fixwright/findings", {})
            times = []
            for number in range(200):
                client.type_a_key()
                started = time.perf_counter()
                assert client.actions_at(client.diagnostics[number % len(client.diagnostics)])
                times.append(1000 * (time.perf_counter() - started))
                time.sleep(0.01)
            client.close()
            return statistics.quantiles(times, n=20)[-1]

    yield (
        "A code action (95th percentile) with all of ruff's rules on / with 17 rules",
        milliseconds("ALL"),
        milliseconds(SIMPLE_RULES),
        "ms",
    )


@benchmark(rounds=1)
def save_to_fresh_diagnostics() -> Iterator[Row]:
    command = ruff("ALL").removesuffix(".") + "--output-format json "
    config = f"conflicts = 'ranges'\n[[source]]\nname = 'ruff'\nfiles = ['*.py']\nwatch = true\ncommand = '{command}{{files}}'\n"
    with repository({**standard_library(), "fixwright.toml": config.encode()}) as repo:
        client = LanguageClient(repo, "argparse.py")
        count = len(client.request("fixwright/findings", {})["workspaces"][0]["findings"])
        saves, actions = [], []
        for number in range(9):
            time.sleep(1)
            started = time.perf_counter()
            client.save_with(f"import unused{number}\n")
            assert client.actions_at(client.diagnostics[0])
            actions.append(1000 * (time.perf_counter() - started))
            while not any(f"unused{number}" in each["message"] for each in client.next_diagnostics()):
                pass
            saves.append(time.perf_counter() - started)
        client.close()
        alone = repo.cost(f"{command}argparse.py").seconds
        yield (
            f"From a save to new diagnostics, among {count:,} findings / ruff on that file",
            statistics.median(saves),
            alone,
            "s",
        )
        yield "A code action during that scan", statistics.median(actions), None, "ms"


@benchmark(rounds=1)
def long_log() -> Iterator[Row]:
    def cost(megabytes: int) -> Cost:
        with repository({"a.c": b"int a;\n" * 1000}) as repo:
            stamp = "2026-01-01T00:00:00.0000000Z "
            noise = f"{stamp}[ 42%] Building the next of very many objects\n"
            with (repo.side / "report").open("w") as log:
                for number in range(1, 1001):
                    log.write(noise * (megabytes * 1000 // len(noise)) + f"{stamp}a.c:{number}:5: warning: unused\n")
            spent = repo.cost(f"{FIXWRIGHT} list ../report")
            assert len(json.loads(repo.shell(f"{FIXWRIGHT} list ../report --format json"))["findings"]) == 1000
            return spent

    long, short = cost(100), cost(10)
    yield "Reading a CI log of 100 MB / one of 10 MB", long.seconds, short.seconds, "s"
    yield "Peak memory for that log / the log's size", long.mebibytes, 100e6 / 2**20, "MiB"


@benchmark(rounds=1)
def log_of_findings_alone() -> Iterator[Row]:
    files = {f"src/module{number % 20}/file{number}.py": b"x = 1\n" * 600 for number in range(500)}
    with repository(files) as repo:
        report = repo.side / "report"
        with report.open("w") as log:
            for path in files:
                log.writelines(f"{path}:{line}:1: E501 line too long (99 > 79 characters)\n" for line in range(1, 601))
        peak = repo.cost(f"{FIXWRIGHT} list ../report").mebibytes
        yield "Peak memory to list a log of 300,000 findings / the log's size", peak, report.stat().st_size / 2**20, "MiB"


BENCHMARKS += [(body, 1) for body in EVERYDAY + CHECKING] + [(body, 3) for body in SHAPES]


def main() -> None:
    print("| Work / peer | fixwright | Peer | Ratio |\n|---|---|---|---|")
    for body, rounds in BENCHMARKS:
        if sys.argv[1:] and not any(part in body.__name__ for part in sys.argv[1:]):
            continue
        for rows in zip(*(list(body()) for _ in range(rounds))):
            what, _, _, unit = rows[0]
            ours = statistics.median(row[1] for row in rows)
            peers = [row[2] for row in rows if row[2] is not None]
            peer = statistics.median(peers) if peers else None
            beside = f"{peer:.3g} {unit} | {ours / peer:.2f}" if peer else " | "
            print(f"| {what} | {ours:.3g} {unit} | {beside} |", flush=True)


main()
