"""Measures `auto` and `infer` on a folder of packages, and prints the figures by style of validator.

Each package is copied with its samples and without its other tests, as a setter has it on the first
day. The jury's tests are only used to judge the results. docs/auto.md has the method and the figures.
"""

import argparse
import contextlib
import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

DRAWS = 20
DRAW_SECONDS = 10
SPEC_DRAWS = 20
SPEC_SIZES = ["size=1..4 style=small", "size=1..10 style=mixed", "size=30", "size=1..300"]
HEADERS = ["testlib.h", "validation.h", "validate.h", "validator.h"]
LEFT_OUT = ["secret", "generators", "submissions", "invalid_input*", "*_output", "*statement"]
FIGURES = ["20 inputs", "size=max", "infer", "samples only"]

Record = dict[str, Any]


def resident_mib(pid: int) -> int:
    """The sandbox caps the programs. A `ulimit` for Rinkside itself would reach them too."""
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") >> 20


class Runner:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options

    def __call__(self, *words: str | Path) -> tuple[int, bytes]:
        command = [self.options.rinkside, "-j", self.options.jobs, *map(str, words)]
        deadline = time.monotonic() + self.options.seconds
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
        ) as process:
            while time.monotonic() < deadline and resident_mib(process.pid) < self.options.memory:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    output = process.communicate(timeout=0.25)[0]
                    return process.returncode, output
            os.killpg(process.pid, signal.SIGKILL)
            return -1, b""

    def valid_count(self, inputs: list[bytes], *where: str | Path) -> int:
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{number}.in") for number in range(len(inputs))]
            for path, text in zip(paths, inputs, strict=True):
                path.write_bytes(text)
            return self.valid_files(paths, *where)

    def valid_files(self, paths: list[Path], *where: str | Path) -> int:
        said = self("validate", "--json", *where, *paths)[1] if paths else b""
        return sum(own["valid"] for own in json.loads(said or "{}").get("inputs", []))

    def draws(self, recipe: Callable[[int], str], count: int, *where: str | Path) -> list[bytes]:
        runs = (self("gen", recipe(seed), "--seed", str(seed), *where) for seed in range(count))
        return [text for status, text in runs if status == 0]


def is_unseen(package: Path) -> bool:
    """A fifth of the packages, which are kept out of development.

    >>> sum(is_unseen(Path(str(number))) for number in range(1000)) in range(170, 230)
    True
    """
    return hashlib.sha256(package.name.encode()).digest()[0] % 5 == 0


def style_of(package: Path) -> str | None:
    files = [*package.glob("input_*validators/**/*"), *package.glob("verifier.cpp")]
    sources = "".join(
        path.read_text(errors="replace")
        for path in files
        if path.suffix in (".cpp", ".cc") and path.is_file()
    )
    headers = [name for name in HEADERS if re.search(rf'{re.escape(name)}[">]', sources)]
    suffixes = {path.suffix for path in files}
    others = [(".ctd", "checktestdata"), (".py", "Python"), (".cpp", "other"), (".java", "other")]
    return next(iter(headers + [name for suffix, name in others if suffix in suffixes]), None)


def first_day(package: Path, work: Path) -> tuple[Path, list[Path]]:
    """A copy with no tests but the samples, and those."""
    copy = work / "group" / package.name
    if (package / "info.toml").exists():
        shutil.copytree(package, copy, ignore=shutil.ignore_patterns("hash.json"))
        (work / "common").symlink_to(package.resolve().parents[1] / "common")
        info = (copy / "info.toml").read_text()
        entry = r"\[\[tests\]\][^\[]*"
        kept = re.sub(entry, lambda own: own[0] if "example.in" in own[0] else "", info)
        (copy / "info.toml").write_text(kept)
        return copy, sorted(copy.glob("gen/example_*.in"))
    ignore = shutil.ignore_patterns(*LEFT_OUT)
    shutil.copytree(package, copy, symlinks=True, ignore=ignore)
    for link in [path for path in copy.rglob("*") if path.is_symlink()]:
        source = package / link.relative_to(copy)
        if source.is_file():
            link.unlink()
            shutil.copy(source, link)
    for settings in package.glob("data/secret/**/*.yaml"):
        target = copy / settings.relative_to(package)
        if settings.stem in ("testdata", "test_group"):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(settings, target)
    return copy, sorted(copy.glob("data/sample/*.in"))


def jury_tests(package: Path, run: Runner) -> list[Path]:
    if not (package / "info.toml").exists():
        return [path for path in package.glob("data/secret/**/*.in") if path.is_file()]
    folder = run.options.built / package.name
    if run.options.build and not folder.exists():
        run("build", package, "--out", folder)
    return list(folder.glob("*.in"))


def matches_hashes(package: Path, built: Path) -> bool:
    stated = json.loads((package / "hash.json").read_text())
    paths = {name: built / name.replace(".out", ".ans") for name in stated}
    return all(
        path.exists() and hashlib.sha256(path.read_bytes()).hexdigest() == stated[name]
        for name, path in paths.items()
    )


def measure(package: Path, work: Path, run: Runner) -> Record:
    copy, samples = first_day(package, work)
    record: Record = {}
    # Compiling is not timed. What is inferred depends on the samples, so none of that is kept from here.
    hidden = {sample: sample.read_bytes() for sample in samples}
    for sample, text in hidden.items():
        sample.write_bytes(text + b"0\n")
    run("gen", "auto size=1", "--seed", "0", "-p", copy)
    for sample, text in hidden.items():
        sample.write_bytes(text)
    if samples and not run.valid_files(samples, "-p", copy):
        return {"unusable": True}
    inputs: set[bytes] = set()
    started = time.monotonic()
    for seed in range(5 * DRAWS):
        status, text = run("gen", f"auto size=1..{10 + seed}", "--seed", str(seed), "-p", copy)
        inputs |= {text} if status == 0 else set()
        record["seconds"] = round(time.monotonic() - started, 1)
        if len(inputs) == DRAWS or record["seconds"] > DRAW_SECONDS:
            break
    record["different"] = run.valid_count(list(inputs), "-p", copy)
    record["20 inputs"] = record["different"] == DRAWS and record["seconds"] <= DRAW_SECONDS

    folder = work / "samples"
    folder.mkdir()
    for sample in samples:
        shutil.copy(sample, folder)
    guessed = run.draws(lambda seed: "auto", DRAWS, "-p", folder)
    record["guessed valid"] = run.valid_count(guessed, "-p", copy)
    record["samples only"] = 2 * record["guessed valid"] > DRAWS

    tests = [] if run.options.small_only else jury_tests(package, run)
    if not tests:
        return record
    if (package / "hash.json").exists():
        record["hashes"] = matches_hashes(package, run.options.built / package.name)
    started = time.monotonic()
    largest = run.draws(lambda seed: "auto size=max", 1, "-p", copy)
    record["max seconds"] = round(time.monotonic() - started, 1)
    record["share"] = round(sum(map(len, largest)) / max(own.stat().st_size for own in tests), 2)
    record["size=max"] = record["share"] >= 0.5 and run.valid_count(largest, "-p", copy) == 1

    spec = work / "inferred.spec"
    spec.write_bytes(run("infer", copy)[1])
    record["spec"] = spec.read_text()
    record["tests refused"] = len(tests) - run.valid_files(tests, "--validator", spec)
    drawn = run.draws(
        lambda seed: f"spec {SPEC_SIZES[seed % len(SPEC_SIZES)]}", SPEC_DRAWS, "--validator", spec
    )
    record["draws refused"] = SPEC_DRAWS - run.valid_count(drawn, "-p", copy)
    record["infer"] = record["tests refused"] == record["draws refused"] == 0
    return record


def share(records: list[Record], figure: str) -> str:
    """
    >>> share([{"a": True}, {"a": False}, {}], "a")
    '1 of 2, 50%'
    """
    results = [record[figure] for record in records if figure in record]
    return f"{sum(results)} of {len(results)}, {sum(results) / max(len(results), 1):.0%}"


def print_table(records: list[Record]) -> None:
    print("| Validator | " + " | ".join(FIGURES) + " |")
    seen = [record for record in records if not record["unseen"]]
    styles = sorted({record["style"] for record in seen})
    rows = [(style, [own for own in seen if own["style"] == style]) for style in styles]
    rows += [("all seen", seen), ("unseen", [own for own in records if own["unseen"]])]
    for name, own in rows:
        print(f"| {name} | " + " | ".join(share(own, figure) for figure in FIGURES) + " |")
    print(
        "left out, as the validator accepts no sample here:",
        sum("unusable" in own for own in records),
    )
    print("tests that match hash.json:", share(records, "hashes"))


def add_common_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="*", type=Path, help="packages, or folders of them")
    parser.add_argument("--rinkside", default="rinkside")
    parser.add_argument("--jobs", default="2")
    parser.add_argument("--memory", type=int, default=8192, help="MiB for one command")
    parser.add_argument("--seconds", type=float, default=300, help="for one command")
    parser.add_argument("--records", type=Path, help="a file to add results to, and go on from")
    parser.add_argument("--unseen", action="store_true", help="take the unseen fifth too")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_options(parser)
    parser.add_argument("--built", type=Path, default=Path("built"), help="Library Checker's tests")
    parser.add_argument("--small-only", action="store_true", help="skip what needs large inputs")
    parser.add_argument("--build", action="store_true", help="make those that are missing")
    options = parser.parse_args()
    log = options.records
    lines = log.read_text().splitlines() if log and log.exists() else []
    records = {record["package"]: record for record in map(json.loads, lines)}
    for top in options.folders:
        for package in sorted(own.parent for own in top.rglob("*") if is_marker(own)):
            style, unseen = style_of(package), is_unseen(package)
            if not style or str(package) in records or (unseen and not options.unseen):
                continue
            with tempfile.TemporaryDirectory() as work:
                record = measure(package, Path(work), Runner(options))
            record |= {"package": str(package), "style": style, "unseen": unseen}
            records[str(package)] = record
            shown = {key: value for key, value in record.items() if key != "spec"}
            print(package.name, "" if unseen else shown, flush=True)
            if log:
                with log.open("a") as file:
                    print(json.dumps(record), file=file)
    print_table(list(records.values()))


def is_marker(path: Path) -> bool:
    return path.name in ("problem.yaml", "info.toml")


if __name__ == "__main__":
    main()
