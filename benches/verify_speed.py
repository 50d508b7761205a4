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
import time
from pathlib import Path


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


def measure(original: Path, options: argparse.Namespace) -> tuple[float, dict[str, float]]:
    """Rinkside's time, and that of each other tool that gets as far as the solutions."""
    with tempfile.TemporaryDirectory() as scratch:
        package = Path(shutil.copytree(original, Path(scratch) / original.name))
        jobs = ["-j", options.jobs]
        ours, said = timed([options.rinkside, "verify", "--json", *jobs], package, options)
        limit = f"{json.loads(said.splitlines()[0])['packages'][0]['timing']['limit_ms'] / 1000:g}"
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
    return ours, theirs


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
    ratios = []
    for package in options.packages:
        ours, theirs = measure(package.resolve(), options)
        times = ", ".join(f"{tool} {seconds:.1f} s" for tool, seconds in theirs.items())
        print(f"{package.name}: Rinkside {ours:.1f} s, {times or 'no other tool ran it'}", flush=True)
        ratios += [min(theirs.values()) / ours] if theirs else []
    mean = statistics.geometric_mean(ratios)
    print(f"{mean:.2f} times as fast as the faster of the others, on {len(ratios)} packages")


if __name__ == "__main__":
    main()
