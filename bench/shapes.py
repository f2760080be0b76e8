"""Measures inputs whose cost could grow faster than their size: many files, many fixes in one file, a long ledger."""

import json
import statistics
from collections.abc import Iterator

from workbench import FIXWRIGHT, Row, finding, numbered_files, repository

FIX = f"{FIXWRIGHT} fix ../report --all"
CPU = "CPU s"


def empty_hook_in_small_files() -> Iterator[Row]:
    files = numbered_files(200, 1)
    with repository(files) as repo, repository(files) as twin:
        for each in (repo, twin):
            each.shell("echo '#!/bin/sh' > .git/hooks/pre-commit && chmod +x .git/hooks/pre-commit")
        repo.report([finding(number, path, 0) for number, path in enumerate(files)])
        ours = repo.cost(FIX)
        peer = twin.cost("""sh -ec 'for f in */*.c; do echo "fixed;" > $f; git add $f; git commit -qm fix; done'""")
        assert (repo.new_commits(), repo.files()) == (200, twin.files())
        yield (
            "200 commits of small files through an empty hook / a loop of `git add` and `git commit`",
            ours.cpu_seconds,
            peer.cpu_seconds,
            CPU,
        )


def one_fix_in_a_large_repository() -> Iterator[Row]:
    with repository({f"d{number % 500}/f{number}.c": b"line 0;\n" for number in range(50_000)}) as repo:
        # Without this, git would reread the files that were written in the same second as the index.
        repo.shell("sleep 1.1 && git update-index --really-refresh --force-write-index")
        ours, peer = [], []
        for number in range(5):
            repo.report([finding(number, f"d{number}/f{number}.c", 0)])
            ours.append(repo.cost(FIX).cpu_seconds)
            repo.shell(f"echo 'fixed;' > d{number}/f{number + 500}.c")
            peer.append(repo.cost("git commit -qam fix").cpu_seconds)
        assert repo.new_commits() == 10
        yield "One commit among 50,000 files / `git commit -a`", statistics.median(ours), statistics.median(peer), CPU


def fixes_beside_other_work() -> Iterator[Row]:
    def seconds(other_work: str) -> float:
        with repository(numbered_files(1, 3001)) as repo:
            repo.report([finding(number, "d0/f0.c", number) for number in range(3000)])
            repo.shell(f"{FIXWRIGHT} list ../report && {other_work}")
            cost = repo.cost(FIX)
            assert repo.shell("git show HEAD:d0/f0.c").count(b"fixed;") == 3000
            return cost.cpu_seconds

    clean, edit = seconds("true"), "echo 'mine;' >> d0/f0.c"
    yield "3,000 fixes in a file that has an uncommitted line / in a clean file", seconds(edit), clean, CPU
    yield (
        "3,000 fixes in a file with a commit since the report / in a clean file",
        seconds(f"{edit} && git commit -qam mine"),
        clean,
        CPU,
    )


def undoing() -> Iterator[Row]:
    def seconds(count: int, lines: int, fixes: int) -> tuple[float, float]:
        files = numbered_files(count, lines)
        with repository(files) as repo:
            places = [(path, line) for path in files for line in range(fixes)]
            repo.report([finding(number, *place) for number, place in enumerate(places)])
            costs = repo.cost(FIX).cpu_seconds, repo.cost(f"{FIXWRIGHT} undo").cpu_seconds
            assert (repo.new_commits(), repo.shell("git diff start")) == (2 * len(places), b"")
            return costs

    yield "Undoing 4,000 fixes in one file / undoing 400", seconds(1, 4000, 4000)[1], seconds(1, 4000, 400)[1], CPU
    making, undo = seconds(1500, 1, 1)
    yield "Undoing fixes in 1,500 files / making them", undo, making, CPU


def long_ledger() -> Iterator[Row]:
    with repository(numbered_files(1000, 101)) as repo:
        paths = list(numbered_files(1000, 0))

        def listing(first_id: int) -> float:
            repo.report([finding(first_id + number, path, 100) for number, path in enumerate(paths[:100])])
            return statistics.median(repo.cost(f"{FIXWRIGHT} list ../report").cpu_seconds for _ in range(5))

        before = listing(200_000)
        repo.report([finding(number, paths[number // 100], number % 100) for number in range(100_000)])
        repo.cost(FIX)
        assert repo.new_commits() == 100_000
        yield "Listing 100 new findings after 100,000 fixes / before any fix", listing(300_000), before, CPU
        yield (
            "Listing 100 findings that are older than 100,000 fixes in their files / before any fix",
            listing(200_000),
            before,
            CPU,
        )


def text_that_results_share() -> Iterator[Row]:
    with repository(numbered_files(1, 5000)) as repo:
        places = [{"artifactLocation": {"uri": "d0/f0.c"}, "region": {"startLine": n + 1}} for n in range(5000)]
        results = [{"ruleId": "R", "message": {"id": "m"}, "locations": [{"physicalLocation": at}]} for at in places]
        driver = {"name": "lint", "rules": [{"id": "R", "messageStrings": {"m": {"text": "word " * 40_000}}}]}
        log = {"version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": results}]}
        (repo.side / "report").write_text(json.dumps(log))
        cost = repo.cost(f"sh -c '{FIXWRIGHT} list ../report 2>&1 | grep -q -e limit -e \"5000 findings\"'")
        yield "Peak memory for 5,000 SARIF results that share a text of 200 kB", cost.mebibytes, None, "MiB"


def previews_and_searches() -> Iterator[Row]:
    with repository(numbered_files(1, 5000)) as repo:
        repo.report([finding(number, "d0/f0.c", number) for number in range(5000)])
        preview, commits = repo.cost(f"{FIX} --dry-run").cpu_seconds, repo.cost(FIX).cpu_seconds
        assert repo.new_commits() == 5000
        yield "Previewing 5,000 fixes in one file / committing them", preview, commits, CPU
    with repository(numbered_files(1, 20_000)) as repo:
        findings = [finding(number, "d0/f0.c", number) for number in range(20_000)]
        repo.report(findings)
        searched = repo.cost(f"{FIXWRIGHT} list ../report").cpu_seconds
        for number, each in enumerate(findings):
            each["edits"] = [{"old": f"line {number};", "new": "fixed;", "line": number + 1}]
        repo.report(findings)
        placed = repo.cost(f"{FIXWRIGHT} list ../report").cpu_seconds
        yield "Listing 20,000 edits that give no line / that give one", searched, placed, CPU


def imports_of_one_name() -> Iterator[Row]:
    def seconds(count: int) -> float:
        paths = [f"p{number}/{name}.py" for number in range(count) for name in ("utils", "main")]
        with repository(dict.fromkeys(paths, b"import utils\nline 0;\n")) as repo:
            repo.report([finding(number, path, 0) for number, path in enumerate(paths)])
            return repo.cost(f"{FIXWRIGHT} plan ../report --conflicts imports").cpu_seconds

    yield "`plan --conflicts imports` in 1,000 projects with a `utils` each / in 100", seconds(1000), seconds(100), CPU


def installed_packages() -> Iterator[Row]:
    with repository({**numbered_files(1, 2), ".gitignore": b"node_modules\n"}) as repo:
        for number in range(40_000):
            path = repo.root / f"node_modules/p{number // 20}/f{number}.js"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"x" * 2000)
        seconds = []
        for number in range(2):
            repo.report([finding(number, "d0/f0.c", number)])
            seconds.append(repo.cost(f"{FIX} --check true").cpu_seconds)
        look = repo.cost("du -s node_modules").cpu_seconds
        yield "The first checked fix beside a `node_modules` of 40,000 files / `du` on it", seconds[0], look, CPU
        yield "A later checked fix there / `du`", seconds[1], look, CPU


SHAPES = [
    previews_and_searches,
    imports_of_one_name,
    installed_packages,
    empty_hook_in_small_files,
    one_fix_in_a_large_repository,
    fixes_beside_other_work,
    undoing,
    long_ledger,
    text_that_results_share,
]
