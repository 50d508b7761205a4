"""Usage: interactor.py INPUT ANSWER FEEDBACK_DIR. Exits with 42 to accept, 43 to reject.

Standard input comes from the solution, and standard output goes to it.
"""

import sys
from pathlib import Path
from typing import NoReturn

GUESSES = 20


def reject(why: str) -> NoReturn:
    (Path(sys.argv[3]) / "judgemessage.txt").write_text(why)
    sys.exit(43)


n, secret = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)
for _ in range(GUESSES):
    line = sys.stdin.buffer.readline(100).strip()
    if not line.isdigit():
        reject("expected a guess")
    if int(line) == secret:
        print("correct", flush=True)
        sys.exit(42)
    print("higher" if secret > int(line) else "lower", flush=True)
reject(f"the secret was not found in {GUESSES} guesses")
