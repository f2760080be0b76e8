"""Measures what a run spends on checks, and on many fixes in one long line."""

import json
from collections.abc import Collection, Iterator

from workbench import FIXWRIGHT, Cost, Repository, Row, finding, repository


def fix_cost(repo: Repository, flags: str, status: int = 0) -> Cost:
    (repo.side / "fix").write_text(f"{FIXWRIGHT} fix ../report --all {flags}\n[ $? = {status} ]\n")
    return repo.cost("sh ../fix")


def checked(count: int, bad: Collection[int], check: str, flags: str) -> tuple[Cost, int, bytes]:
    """Applies one fix in each file. Returns the cost, the number of check runs, and the commits."""
    with repository({f"f{number}.c": b"line 0;\n" for number in range(count)}) as repo:
        findings = [finding(1000 + number, f"f{number}.c", 0) for number in range(count)]
        for number in bad:
            findings[number]["edits"] = [{"old": "line 0;", "new": "BAD;"}]
        repo.report(findings)
        (repo.side / "check").write_text(f"echo >> {repo.side}/runs\n{check}\n")
        cost = fix_cost(repo, f"--check 'sh {repo.side}/check' {flags}", 1 if bad else 0)
        assert repo.new_commits() == count - len(bad)
        return cost, len((repo.side / "runs").read_text()), repo.shell("git log --format='%T %s' start..HEAD")


def four_jobs_beside_one() -> Iterator[Row]:
    for what, bad in (
        ("40 fixes with a check of 0.3 s each, with 4 jobs / with 1", ()),
        ("Those 40 fixes if two fail the check, with 4 jobs / with 1", (9, 26)),
    ):
        four, one = (checked(40, bad, "sleep 0.3; ! grep -q BAD *.c", f"--jobs {jobs}") for jobs in (4, 1))
        assert four[2] == one[2]
        yield what, four[0].seconds, one[0].seconds, "s"


def bisection_with_hints() -> Iterator[Row]:
    def runs(complaint: str) -> int:
        check = f'for f in $(grep -l BAD *.c); do echo "{complaint}"; exit 1; done'
        return checked(256, (70, 201), check, "--check-mode batch")[1]

    blind = runs("error")
    yield (
        "Batch checks to find 2 bad fixes among 256, if the check names their files / if it names none",
        runs("$f:1:1: error"),
        blind,
        "runs",
    )
    yield (
        "Those batch checks if the check names a wrong file / if it names none",
        runs("f5.c:1:1: error"),
        blind,
        "runs",
    )


def fixes_on_one_long_line() -> Iterator[Row]:
    def mebibytes(count: int, filler: int, flags: str) -> float:
        pieces = [f"var v{number:06}=1;" + "f();" * filler for number in range(count)]
        text = "".join(pieces).encode() + b"\n"
        with repository({"m.js": text}) as repo:
            results = [use_let(number * len(pieces[0]) + 1) for number in range(count)]
            log = {"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "lint"}}, "results": results}]}
            (repo.side / "report").write_text(json.dumps(log))
            cost = fix_cost(repo, f"--allow unknown {flags}")
            assert repo.shell("git show HEAD:m.js") == (text if "--dry-run" in flags else text.replace(b"var", b"let"))
            return cost.mebibytes

    yield "Peak memory to preview 3,000 fixes on one line", mebibytes(3000, 0, "--dry-run"), None, "MiB"
    yield (
        "Peak memory to check 2,000 fixes on one long line as a batch",
        mebibytes(2000, 50, "--check true --check-mode batch"),
        None,
        "MiB",
    )


def use_let(column: int) -> dict[str, object]:
    file, region = {"uri": "m.js"}, {"startLine": 1, "startColumn": column, "endColumn": column + 3}
    replacement = {"deletedRegion": region, "insertedContent": {"text": "let"}}
    return {
        "ruleId": "no-var",
        "message": {"text": "Use let"},
        "locations": [{"physicalLocation": {"artifactLocation": file, "region": region}}],
        "fixes": [{"artifactChanges": [{"artifactLocation": file, "replacements": [replacement]}]}],
    }


CHECKING = [four_jobs_beside_one, bisection_with_hints, fixes_on_one_long_line]
