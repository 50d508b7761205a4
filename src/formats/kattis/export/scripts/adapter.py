#!/usr/bin/env python3
"""Runs the interactor and the checker beside it as one legacy Kattis output validator.

Usage: adapter.py 'OPTION=VALUE ...' INPUT ANSWER FEEDBACK_DIR [FLAG...] [[whole=[OWN]] worth=POINTS]

The options give each program's convention, and what a testlib program's points mean. With a worth,
an accepted output gets a score.txt. With `whole`, the test is all or nothing: a partial score is a
failure of the judge, and so is any number of points but the test's OWN.
"""

import math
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
feedback = Path(feedback_dir)
output_file = feedback / "output"


def last_flag(name: str) -> "str | None":
    return flags.pop().split("=")[1] if flags and flags[-1].startswith(f"{name}=") else None


stated_worth = last_flag("worth")
worth = None if stated_worth is None else float(stated_worth)
whole = None if worth is None else last_flag("whole")


def absolute(points: float, full: float) -> float:
    if whole is None:
        return points
    return full if whole and points == float(whole) else math.nan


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
        return result.returncode, share * full
    return result.returncode, full if points is None else absolute(points, full)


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
    points = float(words[words.index(b"points") + 1])
    if options["points"] == "absolute":
        return ACCEPT, absolute(points, full)
    return ACCEPT, points / {"share": 1, "percent": 100}[options["points"]] * full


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
    if whole is not None and points != full:
        return FAIL
    if worth > 0 and not 0 <= points <= worth + 1e-6:
        return FAIL
    (feedback / "score.txt").write_text(f"{max(0, min(points, worth))}\n")
    return ACCEPT


sys.exit(judge())
