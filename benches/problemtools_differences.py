"""Lists each verdict and score on which Rinkside and problemtools differ.

Both tools judge the same Kattis packages, one package at a time, with the time limit that Rinkside
reads or infers. docs/foreign.md has the results.
"""

import argparse
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

SOLUTION = r"(\w+/\S+) \(.*?\)"
VERDICT = r"([A-Z]+)(?: \((-?\d+)\))?"
RESULT = re.compile(rf"{SOLUTION} (?:OK:|got|was fully accepted:) {VERDICT}(?: \[|$)", re.MULTILINE)
# The first of its two results is the one under the time limit itself.
LIMIT_SENSITIVE = re.compile(rf"{SOLUTION} sensitive to time limit: .*? -> {VERDICT}")
NO_COMPILE = re.compile(rf"Compile error for {SOLUTION}(.*)")
# problemtools limits address space, so to it running out of memory is a crash.
VERDICTS = {"RE": "RTE", "MLE": "RTE"}
PROBLEMTOOLS_USUAL_MIB = "1024"
# problemtools passes its environment on, and unbuffered output makes a Python solution slow.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}

Results = dict[str, str]


class StoppedError(Exception):
    """A tool passed the cap on memory or on time."""


def family(pid: int) -> list[int]:
    members = [pid]
    for member in members:
        for children in Path(f"/proc/{member}/task").glob("*/children"):
            members += map(int, children.read_text().split())
    return members


def resident_mib(pid: int) -> int:
    try:
        pages = [Path(f"/proc/{own}/statm").read_text().split()[1] for own in family(pid)]
    except OSError:
        return 0
    return sum(map(int, pages)) * os.sysconf("SC_PAGE_SIZE") >> 20


def run(command: list[str], options: argparse.Namespace, stderr: int) -> str:
    """A limit on address space would break Java, so resident memory is watched instead."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            command, stdout=output, stderr=stderr, env=ENVIRONMENT, start_new_session=True
        )
        deadline = time.monotonic() + options.seconds
        try:
            while process.poll() is None:
                if resident_mib(process.pid) > options.memory:
                    raise StoppedError(f"{command[0]} took over {options.memory} MiB")
                if time.monotonic() > deadline:
                    raise StoppedError(f"{command[0]} took over {options.seconds} s")
                time.sleep(0.1)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        output.seek(0)
        return output.read().decode(errors="replace")


def by_rinkside(package: Path, options: argparse.Namespace) -> tuple[Results, float]:
    command = [options.rinkside, "verify", str(package), "--json", "-j", options.jobs]
    if not re.search(r"(?m)^[^#\n]*\bmemory:", (package / "problem.yaml").read_text()):
        command += ["--memory-limit", PROBLEMTOOLS_USUAL_MIB]
    verified = json.loads(run(command, options, subprocess.DEVNULL))["packages"][0]
    results = {}
    for solution in verified["submissions"]:
        verdict = solution["graded"] or solution["verdict"] or "skipped"
        has_score = verdict == "AC" and solution["score"] is not None
        name = "/".join(Path(solution["path"]).parts[-2:])
        results[name] = shown(verdict, f"{solution['score']:.0f}" if has_score else "")
    if not verified["timing"]:
        raise StoppedError("Rinkside ran no accepted solution")
    return results, verified["timing"]["limit_ms"] / 1000


def shown(verdict: str, score: str) -> str:
    return f"{VERDICTS.get(verdict, verdict)} {score}".strip()


def read_problemtools(said: str) -> Results:
    """
    >>> read_problemtools("  partially_accepted/a.py (Python 3 (w/PyPy3)) OK: AC (30) [CPU: 1s]")
    {'partially_accepted/a.py': 'AC 30'}
    >>> read_problemtools("ERROR accepted/b.c (C) got WA\\nERROR Compile error for accepted/c.c (C)")
    {'accepted/b.c': 'WA', 'accepted/c.c': 'CE'}
    """
    found = RESULT.findall(said) + LIMIT_SENSITIVE.findall(said)
    for name, why in NO_COMPILE.findall(said):
        found.append((name, "skipped" if "is it installed" in why else "CE", ""))
    return {name: shown(*result) for name, *result in found}


def spread(tests: list[Path], most: int) -> list[Path]:
    """
    >>> [path.name for path in spread([Path(name) for name in "abcdefg"], 3)]
    ['c', 'e', 'g']
    """
    return [tests[-1 - len(tests) * step // most] for step in reversed(range(most))]


def prepare(package: Path, work: Path, options: argparse.Namespace) -> Path:
    """A copy that stores its tests, since problemtools runs no generators."""
    copy = work / package.name

    def broken_links(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if not Path(folder, name).exists()]

    shutil.copytree(package, copy, ignore=broken_links)
    config = (copy / "problem.yaml").read_text()
    if "problem_format_version" not in config:
        # BAPCtools allows a name in each language and flags with no value, and problemtools neither.
        config = re.sub(r"(?m)^name:\s*\n(?: .*\n)+", "name: A\n", config)
        (copy / "problem.yaml").write_text(re.sub(r"(?m)^validator_flags: *$", "", config))
    if (copy / "generators/generators.yaml").exists():
        if not any(copy.glob("data/secret/**/*.in")):
            build = ["build", str(package), "--out", str(work / ".built"), "-j", options.jobs]
            run([options.rinkside, *build], options, subprocess.DEVNULL)
            source = work / ".built/secret"
            if not source.exists():
                print(f"{package.name}: its tests cannot be made, so the samples stand in for them")
                source = copy / "data/sample"
            shutil.copytree(source, copy / "data/secret", dirs_exist_ok=True)
        shutil.rmtree(copy / "generators")
    folders = {test.parent for test in copy.glob("data/**/*.in")} if options.most_tests else set()
    for folder in folders:
        tests = sorted(folder.glob("*.in"))
        dropped = {test.stem for test in set(tests) - set(spread(tests, options.most_tests))}
        for path in list(folder.iterdir()):
            if path.stem in dropped and path.is_file():
                path.unlink()
    return copy


def compare(package: Path, options: argparse.Namespace) -> list[bool]:
    """Whether each solution that both tools judged gets the same result."""
    said = run([options.verifyproblem, str(package), "-p", "config"], options, subprocess.STDOUT)
    if "Failed loading" in said or "validation error" in said:
        raise StoppedError(f"problemtools cannot load it: {said.strip()[:300]!r}")
    ours, limit = by_rinkside(package, options)
    command = [options.verifyproblem, str(package), "-p", "submissions", "-j", options.jobs]
    said = run([*command, "-t", f"{limit:g}"], options, subprocess.STDOUT)
    theirs = read_problemtools(said)
    if not theirs:
        raise StoppedError(f"problemtools judged nothing: {said.strip()[-200:]!r}")
    for name in sorted(ours.keys() | theirs.keys()):
        here, there = ours.get(name, "not run"), theirs.get(name, "not run")
        if here != there:
            print(f"{package.name}/{name}: Rinkside {here}, problemtools {there}", flush=True)
    both = [(ours[name], theirs[name]) for name in ours.keys() & theirs.keys()]
    return [here == there for here, there in both if "skipped" not in (here, there)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="packages, or folders of them")
    parser.add_argument("--rinkside", default="rinkside")
    parser.add_argument("--verifyproblem", default="verifyproblem")
    parser.add_argument("--jobs", default="2")
    parser.add_argument("--memory", type=int, default=8192, help="MiB for one tool on one package")
    parser.add_argument("--seconds", type=float, default=1800, help="for one tool on one package")
    parser.add_argument("--most-tests", type=int, help="keep only so many in each folder of tests")
    options = parser.parse_args()
    agreements: list[bool] = []
    for marker in (path for top in options.folders for path in sorted(top.rglob("problem.yaml"))):
        try:
            with tempfile.TemporaryDirectory() as work:
                own = compare(prepare(marker.parent.resolve(), Path(work), options), options)
        except StoppedError as stopped:
            print(f"{marker.parent.name}: not compared: {stopped}", flush=True)
            continue
        print(f"{marker.parent.name}: {sum(own)} of {len(own)} agree", flush=True)
        agreements += own
    print(f"in all: {sum(agreements)} of {len(agreements)} agree")


if __name__ == "__main__":
    main()
