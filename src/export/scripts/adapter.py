#!/usr/bin/env python3
"""Runs the interactor and the checker beside it as one legacy Kattis output validator.

Usage: adapter.py 'OPTION=VALUE ...' INPUT ANSWER FEEDBACK_DIR [FLAG...] [worth=POINTS]

The options give each program's convention, and what a testlib program's points mean. With a worth,
an accepted output gets a score.txt.
"""

import subprocess
import sys
from pathlib import Path

ACCEPT, REJECT, FAIL = 42, 43, 1
TESTLIB_POINTS = 7
TESTLIB_STATUS = {0: ACCEPT, TESTLIB_POINTS: ACCEPT, 1: REJECT, 2: REJECT, 4: REJECT, 8: REJECT}
# An uncaught exception exits with 1, which testlib would take for a wrong answer.
CRASHES = (b"Traceback (most recent call last)", b"Exception in thread", b"\n    at ")

options = dict(option.split("=") for option in sys.argv[1].split())
input_file, answer_file, feedback_dir, *flags = sys.argv[2:]
worth = float(flags.pop().split("=")[1]) if flags and flags[-1].startswith("worth=") else None
feedback = Path(feedback_dir)
output_file = feedback / "output"


def take(name: str) -> "float | None":
    path = feedback / name
    if not path.exists():
        return None
    value = float(path.read_text())
    path.unlink()
    return value


def call(role: str, arguments: list[str]) -> "subprocess.CompletedProcess[bytes]":
    command = [str(Path(__file__).parent / role / "run"), *arguments]
    # SIGPIPE stays ignored, so that an interactor outlives a submission that quits.
    return subprocess.run(
        command, stderr=subprocess.PIPE, close_fds=False, restore_signals=False, check=False
    )


def kattis(role: str, full: float) -> tuple[int, float]:
    result = call(role, [input_file, answer_file, feedback_dir, *flags])
    sys.stderr.buffer.write(result.stderr)
    share, points = take("score_multiplier.txt"), take("score.txt")
    if share is not None:
        points = share * full
    return result.returncode, full if points is None else points


def testlib(role: str, full: float) -> tuple[int, float]:
    if "interactor" not in options:
        output_file.write_bytes(sys.stdin.buffer.read())
    output_file.touch()
    result = call(role, [input_file, str(output_file), answer_file])
    (feedback / "judgemessage.txt").write_bytes(result.stderr)
    if result.returncode == 1 and any(crash in result.stderr for crash in CRASHES):
        return FAIL, 0
    if result.returncode != TESTLIB_POINTS:
        return TESTLIB_STATUS.get(result.returncode, FAIL), full
    words = result.stderr.split()
    unit = {"share": full, "percent": full / 100, "absolute": 1}[options["points"]]
    return ACCEPT, float(words[words.index(b"points") + 1]) * unit


def judge() -> int:
    full = 1 if worth is None else worth
    status, points = FAIL, full
    for role in ("interactor", "checker"):
        if role in options:
            status, points = (kattis if options[role] == "kattis" else testlib)(role, full)
            if status != ACCEPT or points != full:
                break
    output_file.unlink(missing_ok=True)
    if status != ACCEPT:
        return status
    if worth is None:
        return ACCEPT if points == full else FAIL
    if worth > 0 and not 0 <= points <= worth + 1e-6:
        return FAIL
    (feedback / "score.txt").write_text(f"{max(0, min(points, worth))}\n")
    return ACCEPT


sys.exit(judge())
