#!/usr/bin/env python3
"""Accepts the answer's lines, or its tokens, in any order, or else only its lines as they are.

The last argument says which: `lines`, `tokens` or `in-order`.
"""

import sys
from pathlib import Path


def items(text: bytes) -> list[list[bytes]]:
    if sys.argv[-1] == "in-order":
        return [line.split() for line in text.rstrip().split(b"\n")]
    parts = text.split(b"\n") if sys.argv[-1] == "lines" else text.split()
    return sorted(part.split() for part in parts if part.split())


if items(Path(sys.argv[2]).read_bytes()) == items(sys.stdin.buffer.read()):
    sys.exit(42)
message = f"the {sys.argv[-1].replace('in-order', 'lines')} are not those of the answer\n"
(Path(sys.argv[3]) / "judgemessage.txt").write_text(message)
sys.exit(43)
