"""Usage: manager.py FROM_0 TO_0 FROM_1 TO_1 < INPUT. Prints a score from 0 to 1."""

import contextlib
import sys
from typing import NoReturn


def finish(score: float, why: str) -> NoReturn:
    print(score)
    print(why, file=sys.stderr)
    sys.exit(0)


# CMS needs them opened in this order: first to a process, and then from it.
pipes = [(open(sys.argv[i + 1], "wb", 0), open(sys.argv[i], "rb")) for i in (1, 3)]  # noqa: SIM115


def ask(process: int, line: bytes) -> bytes:
    to_it, from_it = pipes[process]
    with contextlib.suppress(BrokenPipeError):
        to_it.write(line + b"\n")
    # Bytes, and only so many, because a reply can be anything at all.
    return from_it.readline(100).strip()


x = sys.stdin.buffer.read().strip()
bits = ask(0, x)
if not 1 <= len(bits) <= 64 or bits.strip(b"01"):
    finish(0, "copy 0 did not print from 1 to 64 bits")
if ask(1, bits) != x:
    finish(0, "copy 1 printed another number")
finish(1 if len(bits) <= 30 else 0.5, f"it took {len(bits)} bits")
