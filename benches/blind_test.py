"""Measures how many of a jury's failing solutions are rejected by tests that `grow` makes without them.

docs/grow.md has the method and the figures.
"""

import argparse
import json
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

from auto_inputs import Record, Runner, add_common_options, first_day, is_unseen

KINDS = {"wrong_answer": "wrong", "run_time_error": "wrong", "time_limit_exceeded": "slow"}
USUAL_TIME_LIMIT = "2"
NO_VERDICT = (None, "CE", "JE")


class Judge:
    def __init__(self, run: Runner, package: Path) -> None:
        texts = [path.read_text() for path in package.glob("domjudge-problem.ini")]
        is_stated = (package / ".timelimit").exists() or "timelimit" in "".join(texts)
        self.run, self.options = run, [] if is_stated else ["--time-limit", USUAL_TIME_LIMIT]

    def __call__(self, *words: str | Path) -> Any:
        return json.loads(self.run(*words, "--json", *self.options)[1] or "{}")

    def rejects(self, package: Path, sources: list[Path]) -> dict[Path, bool | None]:
        """`None` for a source that gets no verdict on the tests."""
        results = self("judge", *sources, "-p", package).get("submissions", []) if sources else []
        if len(results) != len(sources) > 1:
            return {own: self.rejects(package, [own])[own] for own in sources}
        verdicts = dict(zip(sources, (own["verdict"] for own in results), strict=False))
        judged = {own: said != "AC" for own, said in verdicts.items() if said not in NO_VERDICT}
        return {own: judged.get(own) for own in sources}


def with_accepted_only(package: Path, work: Path) -> Path:
    copy, samples = first_day(package, work)
    shutil.copytree(package / "submissions/accepted", copy / "submissions/accepted")
    # `judge` needs a secret test.
    (copy / "data/secret").mkdir(exist_ok=True)
    for path in samples[:1] + [sample.with_suffix(".ans") for sample in samples[:1]]:
        shutil.copy(path, copy / "data/secret")
    return copy


def measure(package: Path, work: Path, run: Runner) -> Record:
    judge, copy = Judge(run, package), with_accepted_only(package, work)
    kinds = {own: KINDS[name] for name in KINDS for own in package.glob(f"submissions/{name}/*")}
    targets = [own for own, fails in judge.rejects(copy, sorted(kinds)).items() if fails is False]
    if not targets:
        return {"targets": []}
    started = time.monotonic()
    grown = judge("grow", copy, "--apply", "--seconds", run.options.grow_seconds)
    record: Record = {"seconds": round(time.monotonic() - started)}
    record["tests"], record["error"] = len(grown.get("tests", [])), grown.get("error")
    record["disputes"] = [Path(own["path"]).name for own in grown.get("disputes", [])]
    accepted = sorted(copy.glob("submissions/accepted/*")) if run.options.rejudge else []
    by_grown = judge.rejects(copy, targets + accepted)
    # Making the jury's tests can take minutes, so they are asked only about a surprise.
    surprises = [own for own, fails in by_grown.items() if bool(fails) == (own in accepted)]
    by_jury = judge.rejects(package, surprises)
    record["targets"] = [
        {"name": own.name, "kind": kinds[own], "caught": bool(by_grown[own])}
        for own in targets
        if by_jury.get(own) is not False
    ]
    record["not judged on the jury's tests"] = [own.name for own in by_jury if by_jury[own] is None]
    record["accepted judged"] = sum(by_grown[own] is not None for own in accepted)
    record["accepted rejected"] = [
        own.name for own in accepted if by_grown[own] and not by_jury[own]
    ]
    return record


def caught(records: list[Record], kind: str) -> str:
    """
    >>> caught([{"targets": [{"kind": "slow", "caught": True}, {"kind": "wrong"}]}], "slow")
    '1 of 1'
    """
    results = [own["caught"] for one in records for own in one["targets"] if own["kind"] == kind]
    return f"{sum(results)} of {len(results)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_options(parser)
    parser.add_argument("--grow-seconds", default="60")
    parser.add_argument(
        "--no-rejudge", dest="rejudge", action="store_false", help="of the accepted"
    )
    parser.add_argument("--keep", type=Path, help="leave the copies in this folder")
    options = parser.parse_args()
    log = options.records
    lines = log.read_text().splitlines() if log and log.exists() else []
    records = {record["package"]: record for record in map(json.loads, lines)}
    for top in options.folders:
        for package in sorted(own.parent for own in top.rglob("problem.yaml")):
            unseen = is_unseen(package)
            has_accepted = (package / "submissions/accepted").is_dir()
            if str(package) in records or (unseen and not options.unseen) or not has_accepted:
                continue
            with tempfile.TemporaryDirectory() as work:
                record = measure(package, options.keep or Path(work), Runner(options))
            records[str(package)] = record = record | {"package": str(package), "unseen": unseen}
            print(package.name, "" if unseen else record, flush=True)
            if log:
                with log.open("a") as file:
                    print(json.dumps(record), file=file)
    for name, unseen in [("seen", False), ("unseen", True)]:
        own = [one for one in records.values() if one["unseen"] == unseen and one["targets"]]
        harmed = sum(len(one["accepted rejected"]) for one in own)
        print(
            f"{len(own)} {name}: wrong {caught(own, 'wrong')}, slow {caught(own, 'slow')},"
            f" accepted {harmed} of {sum(one['accepted judged'] for one in own)}"
        )


if __name__ == "__main__":
    main()
