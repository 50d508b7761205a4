#!/usr/bin/env python3
"""A checker for CMS: checker INPUT ANSWER OUTPUT prints a score from 0 to 1.

It compares the tokens itself, or runs the package's own checker, which it holds in its settings.
"""

from __future__ import annotations

import base64
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from decimal import MAX_EMAX, MIN_EMIN, Decimal, DecimalException, getcontext
from pathlib import Path
from typing import NoReturn

SETTINGS = json.loads(base64.b64decode("SETTINGS_IN_BASE64"))
NUMBER = re.compile(rb"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
CRASHES = (b"Traceback (most recent call last)", b"Exception in thread")
TESTLIB_POINTS = 7

input_file, answer_file, output_file = (os.path.abspath(path) for path in sys.argv[1:4])
own = SETTINGS["by_input"].get(hashlib.sha256(Path(input_file).read_bytes()).hexdigest(), {})
arguments: list[str] = own.get("arguments", [])


def fail(why: bytes) -> NoReturn:
    sys.stderr.buffer.write(why)
    sys.exit(1)


def tolerance(flags: list[str], kind: str) -> Decimal | None:
    names = ("float_tolerance", f"float_{kind}_tolerance")
    given = [flags[index + 1] for index, flag in enumerate(flags) if flag in names]
    return Decimal(given[-1]) if given else None


def compare(flags: list[str]) -> bool:
    texts = [Path(path).read_bytes() for path in (answer_file, output_file)]
    if "unordered_lines" in flags:
        lines = [sorted(filter(None, map(bytes.split, text.split(b"\n")))) for text in texts]
        return lines[0] == lines[1]
    if "unordered_tokens" in flags:
        return sorted(texts[0].split()) == sorted(texts[1].split())
    if "case_sensitive" not in flags:
        texts = [text.lower() for text in texts]
    pattern = rb"\S+|\s+" if "space_change_sensitive" in flags else rb"\S+"
    wanted, got = (re.findall(pattern, text) for text in texts)
    absolute, relative = tolerance(flags, "absolute"), tolerance(flags, "relative")
    getcontext().prec, getcontext().Emin, getcontext().Emax = 1000, MIN_EMIN, MAX_EMAX

    def is_close(a: bytes, b: bytes) -> bool:
        if (absolute is None and relative is None) or not all(map(NUMBER.fullmatch, (a, b))):
            return False
        try:
            x, y = Decimal(a.decode()), Decimal(b.decode())
            return abs(x - y) <= max(absolute or 0, (relative or 0) * abs(x))
        except DecimalException:
            return False

    return len(wanted) == len(got) and all(
        token == got[index] or is_close(token, got[index]) for index, token in enumerate(wanted)
    )


def of_points(points: float) -> float:
    return points / float(own["worth"]) if own.get("worth") else 1


def run(folder: Path) -> float:
    program, convention = folder / "checker", SETTINGS["convention"]
    with open(os.open(program, os.O_WRONLY | os.O_CREAT, 0o755), "wb") as file:
        file.write(base64.b64decode(SETTINGS["program"]))
    paths = {
        "testlib": [input_file, output_file, answer_file],
        "kattis": [input_file, answer_file, f"{folder}/"],
        "cms": [input_file, answer_file, output_file],
    }
    with open(output_file, "rb") as output:
        command = [str(program), *paths[convention], *arguments]
        done = subprocess.run(
            command, stdin=output, capture_output=True, close_fds=False, check=False
        )
    code, said = done.returncode, done.stderr
    if convention == "cms" and code == 0:
        return float(done.stdout.split()[0])
    if convention == "kattis" and code in (42, 43):
        share, points = folder / "score_multiplier.txt", folder / "score.txt"
        if code == 42 and share.exists():
            return float(share.read_text())
        return 0 if code == 43 else of_points(float(points.read_text())) if points.exists() else 1
    if convention != "testlib" or any(crash in said for crash in CRASHES):
        fail(said)
    percent = re.search(rb"^partially correct \((\d+)\)", said, re.MULTILINE)
    given = re.search(rb"^points (\S+)", said, re.MULTILINE)
    if percent and (code - int(percent[1])) % 256 in (0, 50):
        return int(percent[1]) / 100
    if given and code == TESTLIB_POINTS:
        full: int | None = SETTINGS["full_points"]
        return of_points(float(given[1])) if full is None else float(given[1]) / full
    return 1 if code == 0 else 0 if code in (1, 2, 4, 8) else fail(said)


if SETTINGS["convention"] == "built-in":
    score = float(compare(SETTINGS["flags"] + arguments))
else:
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        score = run(Path(scratch).resolve())
if not 0 <= score <= 1 + 1e-6:
    fail(f"the checker gives {score} of a test's worth\n".encode())
score = min(score, 1) if SETTINGS["is_scored"] or score >= 1 else 0
print(f"{score:.12f}")
print("translate:" + {0.0: "wrong", 1.0: "success"}.get(score, "partial"), file=sys.stderr)
