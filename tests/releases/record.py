"""Records what a release does, for tests/cli/releases.rs: record.py BINARY FOLDER.

FOLDER holds `files/` to work on and `commands.txt` to run. The release itself writes the locks
and the results of a bulk run into `files/`.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# These values depend on the host, on time or on wording, so only their types are promised.
VARYING = re.compile(
    r".*_ms|memory_kib|message|replay|cached|cache|script|about|job|tried|origin|unresolved"
    r"|findings|warnings|languages|tiers|sandbox|mutants"
)
SEEDS = [0, 1, 2**64 - 1]
RECIPES = [
    "arrays.spec",
    "arrays.spec size=20 style=small",
    "arrays.spec size=max style=mixed",
    "arrays.spec t=3 a=sorted",
    "everything.spec",
    "everything.spec group=tiny",
    "rink.planted rows=1..60 cols=1..60 cells=100..400",
]


def run(binary: Path, folder: Path, arguments: str) -> subprocess.CompletedProcess[bytes]:
    command = [str(binary), *shlex.split(arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, check=False)


def stable(value: object, varies: bool = False) -> object:
    """Replaces each value that may vary with the name of its type, such as "<number>"."""
    if isinstance(value, dict):
        return {
            key: stable(inner, varies or bool(VARYING.fullmatch(key)))
            for key, inner in value.items()
        }
    if isinstance(value, list):
        items = [stable(inner, varies) for inner in value]
        return {"<each>": items[:1]} if varies else items
    if not varies:
        return value
    names = {bool: "<boolean>", str: "<string>", int: "<number>", float: "<number>"}
    return names.get(type(value), "<any>")


def options(binary: Path, files: Path) -> dict[str, list[str]]:
    """Each command's options and arguments, as its help lists them."""
    listed = run(binary, files, "--help").stdout.decode().split("Commands:\n")[1].split("\n\n")[0]
    names = [name for name in re.findall(r"^  (\w+)", listed, re.MULTILINE) if name != "help"]
    option = re.compile(r"^ {2,6}((?:-\w, )?--[\w-]+(?: <\S+>)?|[<\[][A-Z]+[>\]]\.*)", re.MULTILINE)
    return {
        name: option.findall(run(binary, files, f"{name} -h").stdout.decode()) for name in names
    }


def seeds(binary: Path, files: Path) -> str:
    families = json.loads(run(binary, files, "gen --list --json").stdout)["families"]
    lines = []
    for recipe in [family["name"] for family in families] + RECIPES:
        for seed in SEEDS:
            made = run(binary, files, f"gen {recipe} --seed {seed}")
            made.check_returncode()
            lines.append(f"{hashlib.sha256(made.stdout).hexdigest()[:16]} {seed} {recipe}\n")
    return "".join(lines)


def record(binary: Path, folder: Path, scratch: Path) -> None:
    files = folder / "files"
    run(binary, files, "verify packages").check_returncode()
    # One source in the list is missing, so the run keeps its journal beside its results.
    run(binary, files, "judge --list submissions.csv -p packages --out judged")
    (folder / "options.json").write_text(json.dumps(options(binary, files), indent=1) + "\n")
    (folder / "seeds.txt").write_text(seeds(binary, files))
    copy = shutil.copytree(files, scratch / "files")
    lines = []
    for command in (folder / "commands.txt").read_text().splitlines():
        ran = run(binary, copy, f"{command} --json")
        printed = stable(json.loads(ran.stdout))
        lines.append(json.dumps({"command": command, "status": ran.returncode, "json": printed}))
    (folder / "runs.jsonl").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RINKSIDE_CACHE_DIR"] = f"{scratch}/cache"
        # On the PATH, the commands that it prints call it `rinkside` and hold no path of this host.
        link = Path(scratch, "rinkside")
        link.symlink_to(Path(sys.argv[1]).resolve())
        os.environ["PATH"] = f"{scratch}:{os.environ['PATH']}"
        record(link, Path(sys.argv[2]), Path(scratch))
