"""Usage: checker.py INPUT ANSWER FEEDBACK_DIR < OUTPUT. Exits with 42 to accept, 43 to reject."""

import sys
from pathlib import Path
from typing import NoReturn

input_path, answer_path, feedback = map(Path, sys.argv[1:4])


def reject(why: str) -> NoReturn:
    (feedback / "judgemessage.txt").write_text(why)
    sys.exit(43)


n = int(input_path.read_text())
# Bytes, because an output can be anything at all.
output = sys.stdin.buffer.read().split()
if output == [b"NONE"]:
    if answer_path.read_bytes().split() != output:
        reject(f"{n} is not prime")
elif len(output) != 2 or not all(word.isdigit() and len(word) <= 10 for word in output):
    reject("expected two integers or NONE")
elif min(map(int, output)) < 2 or int(output[0]) * int(output[1]) != n:
    reject(f"these are not two factors of {n} greater than 1")
sys.exit(42)
