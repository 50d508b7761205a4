"""Times a first `verify` of Kattis packages beside problemtools and BAPCtools.

Each tool gets a fresh copy of the package and an empty cache. docs/speed.md has the results.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import repeat
from pathlib import Path
from typing import Any

CPP = ("g++ -O2 -std=gnu++23 -static -o {out}/main {source}", "{out}/main")
# How to compile a source and how to run it. A program in any other language counts as free.
LANGUAGES = {
    ".cpp": CPP,
    ".cc": CPP,
    ".c": ("gcc -O2 -static -o {out}/main {source} -lm", "{out}/main"),
    ".py": ("", "pypy3 {source}"),
    ".java": ("javac -d {out} {source}", "java -XX:+UseSerialGC -Xss64m -cp {out} {class}"),
    ".cs": (
        "mcs -optimize+ -r:System.Numerics -out:{out}/main.exe {source}",
        "mono {out}/main.exe",
    ),
}


def timed(command: list[str], package: Path, options: argparse.Namespace) -> tuple[float, str]:
    """The seconds that it takes in the package, and what it prints."""
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "RINKSIDE_CACHE_DIR": cache, "TMPDIR": cache}
        # A limit on address space would break Java.
        capped = ["prlimit", f"--data={options.memory << 20}", *command]
        started = time.monotonic()
        ended = subprocess.run(
            capped, cwd=package, env=environment, input=b"", capture_output=True, check=False
        )
        seconds = time.monotonic() - started
    said = (ended.stdout + b"\n" + ended.stderr).decode(errors="replace")
    if options.logs:
        (options.logs / f"{package.name}.{Path(command[0]).name}.log").write_text(said)
    return seconds, said


def build(source: Path, folder: Path) -> list[str]:
    """Compiles a program with no sandbox, and returns the command that runs it."""
    parts = sorted(source.iterdir()) if source.is_dir() else [source]
    main = next((str(part) for part in parts if part.suffix in LANGUAGES), "")
    if not main:
        return []
    out = tempfile.mkdtemp(dir=folder)
    names = {"source": main, "out": out, "class": Path(main).stem}
    compiling, running = (
        [word.format_map(names) for word in own.split()] for own in LANGUAGES[Path(main).suffix]
    )
    failed = compiling and subprocess.run(compiling, capture_output=True, check=False).returncode
    return [] if failed else running


def run_bare(command: list[str], test: Path, seconds: float, output: Path) -> None:
    with test.open() as stdin, output.open("w") as stdout, suppress(subprocess.TimeoutExpired):
        subprocess.run(
            command,
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            timeout=seconds,
            check=False,
        )


def unavoidable(package: Path, verified: dict[str, Any], jobs: int) -> float:
    """The seconds for compiling every program, and then running each up to its first failure."""
    tests = sorted([*package.glob("data/sample/**/*.in"), *package.glob("data/secret/**/*.in")])
    validators = sorted(package.glob("input*_validators/*"))
    checkers = sorted(package.glob("output_validators/*")) + sorted(
        package.glob("output_validator")
    )
    solutions = [own for own in verified["submissions"] if own["verdict"]]
    sources = [*validators, *checkers, *(package / own["path"] for own in solutions)]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(jobs) as pool:
        started = time.monotonic()
        commands = dict(zip(sources, pool.map(build, sources, repeat(Path(scratch))), strict=True))

        def run(source: Path, test: Path) -> None:
            output = Path(scratch) / str(threading.get_ident())
            seconds = 60 if source in validators else verified["timing"]["limit_ms"] / 1000
            run_bare(commands[source], test, seconds, output)
            for checker in checkers if source not in validators else []:
                arguments = [str(test), str(test.with_suffix(".ans")), scratch]
                run_bare(commands[checker] + arguments, output, 60, Path(os.devnull))

        runs = [(validator, test) for validator in validators for test in tests]
        for own in solutions:
            failed = [package / "data" / f"{name}.in" for name in own["caught_by"][:1]]
            end = tests.index(failed[0]) + 1 if failed else len(tests)
            runs[:0] = [(package / own["path"], test) for test in tests[:end]]
        for future in [pool.submit(run, *own) for own in runs if commands[own[0]]]:
            future.result()
        return time.monotonic() - started


def measure(original: Path, options: argparse.Namespace) -> tuple[float, float, dict[str, float]]:
    """Rinkside's time, the unavoidable time, and that of each other tool that gets as far as the solutions."""
    with tempfile.TemporaryDirectory() as scratch:
        package = Path(shutil.copytree(original, Path(scratch) / original.name))
        jobs = ["-j", options.jobs]
        ours, said = timed([options.rinkside, "verify", "--json", *jobs], package, options)
        verified = json.loads(said.splitlines()[0])["packages"][0]
        least = unavoidable(package, verified, int(options.jobs))
        limit = f"{verified['timing']['limit_ms'] / 1000:g}"
        theirs = {}
        parts = ["-p", "config", "validators", "data", "submissions"]
        seconds, said = timed([options.verifyproblem, ".", *jobs, *parts], package, options)
        if " OK: AC" in said:
            theirs["problemtools"] = seconds
        timed([options.bt, "upgrade"], package, options)
        # One cache serves both commands, as it would a user.
        common = f"-j {options.jobs} --no-bar"
        both = f'"$0" validate {common}; "$0" run --no-generate -t {limit} {common}'
        seconds, said = timed(["sh", "-c", both, options.bt], package, options)
        if " AC " in said:
            theirs["BAPCtools"] = seconds
    return ours, least, theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", type=Path)
    parser.add_argument("--rinkside", default="rinkside")
    parser.add_argument("--verifyproblem", default="verifyproblem")
    parser.add_argument("--bt", default="bt")
    parser.add_argument("--jobs", default="2")
    parser.add_argument("--memory", type=int, default=12288, help="MiB of data for one process")
    parser.add_argument("--logs", type=Path, help="a folder for what the tools print")
    options = parser.parse_args()
    leads, overheads = [], []
    for package in options.packages:
        ours, least, theirs = measure(package.resolve(), options)
        times = {"Rinkside": ours, "unavoidable": least, **theirs}
        shown = ", ".join(f"{name} {seconds:.1f} s" for name, seconds in times.items())
        print(f"{package.name}: {shown}", flush=True)
        leads += [min(theirs.values()) / ours] if theirs else []
        overheads.append(ours / least)
    lead, overhead = map(statistics.geometric_mean, (leads, overheads))
    print(f"{lead:.2f} times as fast as the faster of the others, on {len(leads)} packages")
    print(f"{overhead:.2f} times the unavoidable time, and at most {max(overheads):.2f}")


if __name__ == "__main__":
    main()
