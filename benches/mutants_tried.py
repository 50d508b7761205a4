"""Counts the mutants of C++ solutions that two builds of `harden` try in the same time.

Each gets a copy of the Kattis package with only its accepted C++ solutions, and an empty cache.
docs/harden.md has the results.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path


def tried(rinkside: str, package: Path, seconds: str) -> tuple[int, int]:
    """With how many there are."""
    with tempfile.TemporaryDirectory() as work:
        copy = Path(work, package.name)
        left_out = shutil.ignore_patterns("submissions")
        shutil.copytree(package, copy, ignore=left_out, ignore_dangling_symlinks=True)
        (copy / "submissions/accepted").mkdir(parents=True)
        for source in package.glob("submissions/accepted/*"):
            if source.suffix in (".cc", ".cpp"):
                shutil.copy(source, copy / "submissions/accepted")
        command = [rinkside, "harden", str(copy), "--json", "--seconds", seconds]
        environment = {**os.environ, "RINKSIDE_CACHE_DIR": f"{work}/.cache"}
        ended = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=False)
    result = json.loads(ended.stdout)
    if "mutants" not in result:
        raise SystemExit(f"{rinkside} failed on {package}: {result}")
    counts = result["mutants"]
    return counts["total"], counts["total"] + counts["untried"] + counts["dropped"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", type=Path)
    parser.add_argument("--rinkside", default="rinkside")
    parser.add_argument("--against", required=True, help="the other build")
    parser.add_argument("--seconds", default="60")
    options = parser.parse_args()
    for package in options.packages:
        (ours, our_total), (theirs, their_total) = (
            tried(build, package, options.seconds) for build in (options.rinkside, options.against)
        )
        counts = f"{ours} of {our_total} against {theirs} of {their_total}"
        print(f"{package.name}: {counts}, {ours / max(theirs, 1):.1f} times as many", flush=True)


if __name__ == "__main__":
    main()
