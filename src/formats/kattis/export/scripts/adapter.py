#!/usr/bin/env python3
"""Runs the interactor and the checker beside it as one legacy Kattis output validator.

Usage: adapter.py 'OPTION=VALUE ...' INPUT ANSWER FEEDBACK_DIR [FLAG...] [[whole=yes|own=N] worth=N]

The options give each program's convention, and what a testlib program's points mean. With a worth,
an accepted output gets a score.txt. With `whole`, the test is all or nothing, and a partial score is
a failure of the judge. With `own`, that many points from the checker stand for the whole worth.
Where a scored problem is judged pass or fail, there is no worth. Part of a test's score is then a
wrong answer, and any number of absolute points above 0 passes.
"""

import re
import subprocess
import sys
from pathlib import Path

ACCEPT, REJECT, FAIL = 42, 43, 1
TESTLIB_POINTS = 7
TESTLIB_STATUS = {0: ACCEPT, TESTLIB_POINTS: ACCEPT, 1: REJECT, 2: REJECT, 4: REJECT, 8: REJECT}
TESTLIB_RESULT = re.compile(
    rb"^(ok|wrong |FAIL|unexpected eof|points |partially correct \().*", re.MULTILINE
)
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
own = None if worth is None else last_flag("own")


def absolute(points: float, full: float) -> float:
    if worth is None and "scored" in options:
        return full if points > 0 else 0
    return points if own is None else points / float(own) * full


def by_share(share: float, full: float) -> tuple[int, float]:
    if not 0 <= share <= 1:
        return FAIL, 0
    return REJECT if share == 0 or (share < 1 and worth is None) else ACCEPT, share * full


def take(name: str) -> "float | None":
    path = feedback / name
    if not path.exists():
        return None
    value = float(path.read_text())
    path.unlink()
    return value


def call(
    role: str, arguments: list[str], stdout: "int | None" = None
) -> "subprocess.CompletedProcess[bytes]":
    command = [str(Path(__file__).parent / role / "run"), *arguments]
    # SIGPIPE stays ignored, so that an interactor outlives a submission that quits.
    return subprocess.run(
        command,
        stdout=stdout,
        stderr=subprocess.PIPE,
        close_fds=False,
        restore_signals=False,
        check=False,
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
    more = flags if role == "checker" else []
    result = call(role, [input_file, str(output_file), answer_file, *more])
    (feedback / "judgemessage.txt").write_bytes(result.stderr)
    if result.returncode == 1 and any(crash in result.stderr for crash in CRASHES):
        return FAIL, 0
    found = TESTLIB_RESULT.search(result.stderr)
    line = found[0] if found else result.stderr
    percent = re.match(rb"partially correct \((\d+)\)", line)
    if percent and (result.returncode - int(percent[1])) % 256 in (0, 50):
        return by_share(int(percent[1]) / 100, full)
    if result.returncode != TESTLIB_POINTS:
        return TESTLIB_STATUS.get(result.returncode, FAIL), full
    words = line.split()
    points = float(words[words.index(b"points") + 1])
    if options["points"] == "absolute":
        return REJECT if points == 0 and full > 0 else ACCEPT, absolute(points, full)
    return by_share(points / {"share": 1, "percent": 100}[options["points"]], full)


def cms(role: str, full: float) -> tuple[int, float]:
    output_file.write_bytes(sys.stdin.buffer.read())
    result = call(role, [input_file, answer_file, str(output_file)], subprocess.PIPE)
    (feedback / "judgemessage.txt").write_bytes(result.stderr)
    return (FAIL, 0) if result.returncode != 0 else by_share(float(result.stdout.split()[0]), full)


def judge() -> int:
    full = 1 if worth is None else worth
    status, points = FAIL, full
    conventions = {"kattis": kattis, "testlib": testlib, "cms": cms}
    for role in ("interactor", "checker"):
        if role in options:
            status, points = conventions[options[role]](role, full)
            if status != ACCEPT or points != full:
                break
    output_file.unlink(missing_ok=True)
    if status != ACCEPT:
        return status
    if worth is None:
        return ACCEPT if points == full else REJECT if "scored" in options else FAIL
    if whole is not None and points != full:
        return FAIL
    if worth > 0 and not 0 <= points <= worth + 1e-6:
        return FAIL
    (feedback / "score.txt").write_text(f"{max(0, min(points, worth))}\n")
    return ACCEPT


sys.exit(judge())
